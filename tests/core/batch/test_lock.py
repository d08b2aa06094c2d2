from concurrent.futures import ThreadPoolExecutor
from threading import Event

from takecut.batch.plan import Plan
from takecut.batch.run import run_batch

from .library import contents, write_takes


def test_two_batches_into_one_folder_keep_both_results(tmp_path):
    first, second = write_takes(tmp_path, "monday/walk.bvh", "tuesday/walk.bvh")
    plan, started, waiting = Plan(tmp_path / "out", jobs=1), Event(), Event()

    def stall(share):
        started.set()
        assert waiting.wait(30)

    with ThreadPoolExecutor() as threads:
        early = threads.submit(run_batch, [first], plan, stall)
        assert started.wait(30)
        outcomes = run_batch([second], plan, remark=lambda line: waiting.set()) + early.result()
    assert [(one.source.name, one.error) for one in outcomes] == [
        ("tuesday-walk", ""),
        ("walk", ""),
    ]
    files = contents(plan.out)
    assert files["walk.csv"] != files["tuesday-walk.csv"]
