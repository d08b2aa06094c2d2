"""Long work as a generator of short steps, and the add-on's only thread.

A job reads and writes Blender's data on the main thread and yields often. It hands plain values to
`in_background` for everything else. Closing the generator cancels the job.
"""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from ...core.values import Cancelled, Progress

if TYPE_CHECKING:
    from concurrent.futures import Executor

Result = TypeVar("Result")


@dataclass(frozen=True)
class Status:
    """What a job is doing.

    Attributes:
        waiting: It has nothing to do on the main thread and holds on to no curve or bone, so the
            user may carry on working.
    """

    text: str
    done: float
    waiting: bool = False


Steps = Generator[Status, None, Result]


def finish(steps: Steps[Result]) -> Result:
    """Run a job to its end, as a script expects."""
    try:
        while True:
            if next(steps).waiting:
                time.sleep(0.001)
    except StopIteration as stop:
        result: Result = stop.value
        return result
    finally:
        steps.close()


def in_background(text: str, work: Callable[[Progress], Result]) -> Steps[Result]:
    """Run `work`, which must not touch bpy, on the worker thread."""
    cancelled = threading.Event()
    done = 0.0

    def progress(share: float) -> None:
        nonlocal done
        if cancelled.is_set():
            raise Cancelled
        done = share

    future = _worker().submit(work, progress)
    try:
        while not future.done():
            yield Status(text, done, waiting=True)
        return future.result()
    finally:
        cancelled.set()
        future.cancel()


def guarded(steps: Steps[Result], check: Callable[[], None]) -> Steps[Result]:
    """Call `check` before each step, so that it can refuse to go on with data that is gone."""
    with closing(steps):
        while True:
            check()
            try:
                status = next(steps)
            except StopIteration as stop:
                result: Result = stop.value
                return result
            yield status


def shut_down() -> None:
    """Wait for cancelled work to end. Blender cannot unload code that a thread still runs."""
    if _worker.cache_info().currsize:
        _worker().shutdown()
        _worker.cache_clear()


@cache
def _worker() -> "Executor":
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(max_workers=1, thread_name_prefix="takecut")
