"""The best of several independent runs, on a thread pool."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import TypeVar

from ..numeric.cores import cores
from ..values.progress import Progress, part

Result = TypeVar("Result")


class _Abandoned(Exception):
    """Stops a run because another one failed or was cancelled."""


def best_of(
    run: Callable[[int, Progress], tuple[float, Result]],
    runs: int,
    threads: int | None,
    progress: Progress,
) -> tuple[float, Result]:
    """Return the highest (score, result) of run(0), run(1)...; of equal scores, the first."""
    if runs == 1:
        return run(0, progress)
    workers = min(threads or cores(), runs)
    stop = Event()

    def work(worker: int) -> tuple[float, int, Result]:
        # Workers have equal shares, so the first one's progress stands for all.
        def report(done: float) -> None:
            if stop.is_set():
                raise _Abandoned
            if worker == 0:
                progress(done)

        numbers = range(worker, runs, workers)
        steps = (part(report, n / len(numbers), (n + 1) / len(numbers)) for n in range(runs))
        found = ((run(number, step), number) for number, step in zip(numbers, steps, strict=False))
        return max((score, -number, result) for (score, result), number in found)

    if workers == 1:
        score, _, result = work(0)
        return score, result
    with ThreadPoolExecutor(workers - 1) as pool:
        try:
            others = [pool.submit(work, worker) for worker in range(1, workers)]
            score, _, result = max([work(0), *(other.result() for other in others)])
        finally:
            stop.set()
    return score, result
