"""A result does not depend on how many cores computed it."""

import pytest

import takecut
from takecut.batch.process import python_worker
from takecut.batch.workers import Workers
from takecut.formats import bvh_text, to_json
from takecut.numeric.cores import LIMIT, cores
from takecut.numeric.threads import in_blocks
from takecut.sample import sample_bvh


def test_a_long_take_gives_the_same_bytes_on_any_number_of_cores(tmp_path, monkeypatch):
    path = tmp_path / "long.bvh"
    path.write_bytes(bvh_text(sample_bvh(3, fps=60, seconds=300)[0]).encode())
    monkeypatch.setattr("takecut.formats.bvh.reader._LARGE_BYTES", 0)
    results = set()
    for count in ("1", "2", "7"):
        monkeypatch.setenv(LIMIT, count)
        results.add(to_json(takecut.segment(path)))
    assert len(results) == 1


@pytest.mark.parametrize("count", [0, 1, 4, 5, 12])
def test_blocks_cover_everything_once_and_in_order(count, monkeypatch):
    monkeypatch.setenv(LIMIT, "3")
    blocks = in_blocks(lambda block: range(block.start, block.stop), count, 4)
    assert [item for block in blocks for item in block] == list(range(count))
    assert max(map(len, blocks)) <= 4


@pytest.mark.parametrize("text", ["", "0", "-1", "two"])
def test_a_limit_that_is_no_count_is_ignored(text, monkeypatch):
    monkeypatch.delenv(LIMIT, raising=False)
    unlimited = cores()
    monkeypatch.setenv(LIMIT, text)
    assert cores() == unlimited


def own_cores(progress):
    return cores()


def test_the_workers_of_a_batch_share_the_cores(monkeypatch):
    monkeypatch.setenv(LIMIT, "7")
    with Workers(python_worker(), 2) as workers:
        assert [found for _, found in workers.run([own_cores] * 2, lambda _: None)] == [3, 3]
