"""Long work as a generator of short steps, and the thread that does its computing.

A job reads and writes Blender's data on the main thread and yields often. It hands plain values to
`in_background` for everything else. Closing the generator cancels the job. Each call has a thread
of its own, which ends with it, as do the pools that core starts from there.
"""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

from ...core.values import Cancelled, Progress

Result = TypeVar("Result")

_THREAD_NAME = "takecut job"


@dataclass(frozen=True)
class Status:
    """What a job is doing.

    Attributes:
        waiting: It has nothing to do on the main thread and holds on to no curve or bone, so the
            user may carry on working.
        long_step_next: The window should be drawn first, so that no other work adds to that stall.
    """

    text: str
    done: float
    waiting: bool = False
    long_step_next: bool = False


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
    """Run `work`, which must not touch bpy, on a thread that is gone when this returns.

    Cancelling does not wait, since a kernel that is being compiled would freeze the window. The
    thread then ends at the work's next report of progress, and the next job waits for that.
    """
    cancelled = threading.Event()
    done = 0.0
    results: list[Result] = []
    errors: list[BaseException] = []

    def progress(share: float) -> None:
        nonlocal done
        if cancelled.is_set():
            raise Cancelled
        done = share

    def run() -> None:
        try:
            results.append(work(progress))
        except BaseException as error:
            errors.append(error)

    while _threads():
        yield Status(text, done, waiting=True)
    thread = threading.Thread(target=run, name=_THREAD_NAME)
    try:
        thread.start()
        while thread.is_alive():
            yield Status(text, done, waiting=True)
    finally:
        cancelled.set()
    if errors:
        raise errors.pop()
    return results.pop()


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


def described(steps: Steps[Result], status: Status) -> Steps[Result]:
    """Yield `status` in place of the steps' own, as for one part of a longer job."""
    with closing(steps):
        while True:
            try:
                next(steps)
            except StopIteration as stop:
                result: Result = stop.value
                return result
            yield status


def shut_down() -> None:
    """Wait for cancelled work to end. Blender cannot unload code that a thread still runs."""
    for thread in _threads():
        thread.join()


def _threads() -> list[threading.Thread]:
    return [thread for thread in threading.enumerate() if thread.name == _THREAD_NAME]
