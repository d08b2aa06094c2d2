import os
from functools import partial

from takecut import TakecutError
from takecut.batch.plan import Host
from takecut.batch.workers import Workers


def task(what, progress):
    progress(0.5)
    print("chatter that must not pass for a result")
    if what == "crash":
        os._exit(1)
    if what == "fail":
        raise KeyError(what)
    return 1.5 if what == "float" else os.getpid()


def test_a_crash_or_a_fault_costs_only_its_own_task():
    tasks = [partial(task, what) for what in ("pid", "crash", "fail", "float", "pid")]
    shares = []
    with Workers(Host().worker, 2) as workers:
        results = dict(workers.run(tasks, shares.append))
    assert isinstance(results[1], TakecutError) and "crashed" in str(results[1])
    assert "KeyError" in str(results[2])
    assert results[3] == 1.5
    assert all(isinstance(results[i], int) and results[i] != os.getpid() for i in (0, 4))
    assert round(max(shares), 6) == 1


def test_a_worker_starts_with_one_blas_thread(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    *python, code = Host().worker
    check = "import os; assert os.environ['OPENBLAS_NUM_THREADS'] == '1'"
    with Workers((*python, f"{check}; {code}"), 2) as workers:
        assert dict(workers.run([partial(task, "float")], lambda share: None)) == {0: 1.5}


def chatty(progress):
    for step in range(100_000):
        progress(step / 100_000)
    progress(1)


def test_a_worker_reports_its_progress_but_not_every_step():
    shares = []
    with Workers(Host().worker, 2) as workers:
        list(workers.run([chatty], shares.append))
    assert shares[0] == 0 and shares[-2:] == [1, 1] and len(shares) < 10_000
