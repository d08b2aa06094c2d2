"""Independent pieces of work on a thread pool, with the same results at any pool size."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from threading import Event, Lock
from typing import TypeVar

from .cores import cores

Item = TypeVar("Item")
Result = TypeVar("Result")
Other = TypeVar("Other")
Report = Callable[[float], None]


def in_order(
    work: Callable[[Item, Report], Result],
    items: Sequence[Item],
    progress: Report,
    threads: int | None = None,
) -> Generator[Result, None, None]:
    """Yield `work(item, report)` for each item, in order, while the next ones are worked on.

    Closing the generator, or an error in one piece, stops the others at their next report.
    """
    shares, done, stop, lock = [0.0] * len(items), 0.0, Event(), Lock()

    def run(index: int) -> Result:
        def report(share: float) -> None:
            nonlocal done
            if stop.is_set():
                raise CancelledError
            with lock:
                done, shares[index] = done + share - shares[index], share
                progress(done / len(items))

        return work(items[index], report)

    if (workers := min(threads or cores(), len(items))) <= 1:
        yield from map(run, range(len(items)))
        return
    with ThreadPoolExecutor(workers) as pool:
        try:
            yield from pool.map(run, range(len(items)))
        finally:
            stop.set()


def in_blocks(work: Callable[[slice], Result], count: int, size: int) -> list[Result]:
    """Return `work(block)` for each slice of `size` out of `count` items, on every core."""
    if count <= size:
        return [work(slice(0, count))]
    blocks = [slice(start, min(start + size, count)) for start in range(0, count, size)]
    return list(in_order(lambda block, _: work(block), blocks, lambda _: None))


def both(
    first: Callable[[], Result], second: Callable[[], Other], *, at_once: bool
) -> tuple[Result, Other]:
    """Return the results of two calls. `at_once` says that they are long enough for two threads."""
    if not at_once or cores() == 1:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(second)
        return first(), other.result()
