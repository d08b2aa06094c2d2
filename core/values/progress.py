"""How a long job reports its progress and learns that it should stop."""

from collections.abc import Callable
from functools import partial

Progress = Callable[[float], None]
"""Called, from any thread, with the share of the job that is done. Raise `Cancelled` to stop it."""


def ignore(done: float) -> None:
    """A progress callback that does nothing."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Return the callback for a step that fills `start` to `end` of the whole job."""
    return lambda done: progress(start + (end - start) * done)


def parts(progress: Progress, count: int) -> list[Progress]:
    """Return the callbacks for `count` equal steps, which may run in any order or side by side."""
    shares, total = [0.0] * count, 0.0

    def advance(index: int, done: float) -> None:
        nonlocal total
        total, shares[index] = total + done - shares[index], done
        progress(total / count)

    return [partial(advance, index) for index in range(count)]
