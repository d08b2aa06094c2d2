import threading
from contextlib import closing

import pytest

from takecut.numeric.threads import in_order


@pytest.mark.parametrize("threads", [1, 3])
def test_results_come_in_order_and_progress_rises_to_one(threads):
    def work(item, report):
        report(0.5)
        report(1)
        return item**2

    seen = []
    assert list(in_order(work, range(9), seen.append, threads)) == [n**2 for n in range(9)]
    assert seen == sorted(seen) and seen[-1] == 1


def test_closing_stops_the_work_that_is_under_way():
    def work(item, report):
        while item:
            report(0)

    before = threading.active_count()
    with closing(in_order(work, range(50), lambda done: None, 3)) as results:
        next(results)
    assert threading.active_count() == before
