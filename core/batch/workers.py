"""Running tasks in other processes, one for each core.

`multiprocessing` cannot start a Blender, and loses every running task when one worker crashes. So a
worker here is any command that calls `serve`, and a crash costs only the task that caused it.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from time import monotonic
from typing import IO, Any, Self, TypeVar, cast

from ..numeric.cores import LIMIT, cores
from ..values.errors import Cancelled, TakecutError
from ..values.progress import Progress, parts
from .process import ONE_BLAS_THREAD, tune_process

Result = TypeVar("Result")
Task = Callable[[Progress], Result]

_READY = b"takecut worker ready\n"
_PROGRESS_SECONDS = 0.05
"""The least time between two reports of progress, since each wakes the parent. A report of 1 is
always sent, so that a task can make sure that it is still wanted."""


def attempt(task: Task[Result], progress: Progress) -> Result | TakecutError:
    """Return the task's result or its failure, so that one take cannot stop the others."""
    try:
        return task(progress)
    except Cancelled:
        raise
    except TakecutError as error:
        return error
    except MemoryError:
        return TakecutError("too large for the memory that is free")
    except Exception as error:
        return TakecutError(f"unexpected {type(error).__name__}: {' '.join(str(error).split())}")


class Workers:
    """Up to `count` processes. With one, or no `command`, the tasks run in this process instead."""

    def __init__(self, command: Sequence[str], count: int) -> None:
        self._workers = [
            _Worker(command, max(1, cores() // count))
            for _ in range(count if command and count > 1 else 0)
        ]
        self._threads = ThreadPoolExecutor(max(count, 1))
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.stop()
        self._threads.shutdown()

    def run(
        self, tasks: Sequence[Task[Result]], progress: Progress
    ) -> Iterator[tuple[int, Result | TakecutError]]:
        """Yield each task's index and result as it ends."""
        steps = parts(progress, len(tasks))

        def run_one(index: int) -> tuple[int, Result | TakecutError]:
            result = (self._lend if self._workers else attempt)(tasks[index], steps[index])
            steps[index](1.0)
            return index, result

        if not self._workers:
            return map(run_one, range(len(tasks)))
        return _as_they_end([self._threads.submit(run_one, index) for index in range(len(tasks))])

    def _lend(self, task: Task[Result], progress: Progress) -> Result | TakecutError:
        worker = self._idle.get()
        try:
            return worker.run(task, progress)
        finally:
            self._idle.put(worker)


def _as_they_end(futures: Sequence[Future[Result]]) -> Iterator[Result]:
    """Like `as_completed`, which Ctrl+C cannot interrupt on Windows."""
    ended: SimpleQueue[Future[Result]] = SimpleQueue()
    for future in futures:
        future.add_done_callback(ended.put)
    left = len(futures)
    while left:
        with suppress(Empty):
            yield ended.get(timeout=0.2).result()
            left -= 1


class _Worker:
    """One process, started when it is first needed and again after a crash."""

    def __init__(self, command: Sequence[str], own_cores: int) -> None:
        self._command = command
        self._environment = {**ONE_BLAS_THREAD, **os.environ, LIMIT: str(own_cores)}
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False

    def run(self, task: Task[Result], progress: Progress) -> Result | TakecutError:
        try:
            tasks, replies = self._pipes()
            _send(tasks, task)
            while isinstance(reply := pickle.load(replies), float):
                progress(reply)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._end()
            return TakecutError("its worker crashed; if memory ran out, try fewer --jobs")
        return cast(Result | TakecutError, reply[0])

    def stop(self) -> None:
        self._stopped = True
        self._end()

    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        fresh = self._process is None
        process = self._process = self._process or subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=self._environment,
        )
        assert process.stdin and process.stdout
        # Blender prints a greeting first.
        if self._stopped or (fresh and not any(line.endswith(_READY) for line in process.stdout)):
            raise EOFError
        return process.stdin, process.stdout

    def _end(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def serve() -> None:
    """Be a worker: run the tasks that arrive on standard input, until it closes."""
    tune_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle
    sys.stdout.flush()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(
        os.open(os.devnull, os.O_WRONLY), 1
    )  # whatever a task prints must not be read as a reply

    last_sent = 0.0

    def progress(share: float) -> None:
        nonlocal last_sent
        if share < 1 and monotonic() < last_sent + _PROGRESS_SECONDS:
            return
        last_sent = monotonic()
        try:
            _send(replies, float(share))
        except OSError:
            raise Cancelled from None  # the parent was killed

    with suppress(EOFError, OSError, Cancelled, pickle.UnpicklingError), replies:
        replies.write(_READY)
        replies.flush()
        while True:
            _send(replies, [attempt(pickle.load(sys.stdin.buffer), progress)])


def _send(pipe: IO[bytes], message: Any) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()
