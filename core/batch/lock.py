"""One batch at a time in an output folder. Two would give different takes the same name."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..formats.files import writing
from .ledger import FOLDER

_RETRY_SECONDS = 0.2


@contextmanager
def locked(out: Path, waiting: Callable[[], None]) -> Iterator[None]:
    """Make the folder and hold it. While another batch does, call `waiting` now and then.

    The lock is SQLite's, which works on every system and ends with its process, however that ends.
    """
    path = out / FOLDER / ".lock"
    with writing(out):
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():  # Closing any handle on the file would drop this process's lock.
            path.touch()
    with closing(sqlite3.connect(path, timeout=_RETRY_SECONDS, isolation_level=None)) as lock:
        while _is_held_by_another(lock):
            waiting()
        yield


def _is_held_by_another(lock: sqlite3.Connection) -> bool:
    """Try to take the lock. Some network drives have none, and a batch must still run there."""
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False
