"""How a long job reports its progress and learns that it should stop."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called, from any thread, with the share of the job that is done. Raise `Cancelled` to stop it."""


def ignore(done: float) -> None:
    """The progress callback of a job that nobody watches."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Return the callback for a step that fills `start` to `end` of the whole job."""
    return lambda done: progress(start + (end - start) * done)
