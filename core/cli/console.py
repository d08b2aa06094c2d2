"""What the command line shows: a progress bar on a terminal, and plain lines elsewhere."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import TextIO

from ..values.errors import GIVE_RATE
from ..values.progress import Progress, ignore


def set_up_streams() -> None:
    """Write UTF-8 to files and pipes, unless PYTHONIOENCODING says otherwise.

    Windows would use a code page there, which holds the names of one language only. A terminal
    keeps its encoding, and shows an escape for a character that it lacks.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")


def say(line: str, file: TextIO | None = None) -> None:
    """Print one line, above the bar if there is one. Control characters are escaped."""
    line = "".join(c if c.isprintable() else repr(c)[1:-1] for c in line)
    bars = sys.modules.get("tqdm")
    # A closed pipe, as after `| head`, must not stop a long batch.
    with suppress(OSError), bars.tqdm.external_write_mode() if bars else nullcontext():
        print(line, file=file, flush=True)


def complain(line: str) -> None:
    """Print an error."""
    say(f"error: {line}".replace(GIVE_RATE, GIVE_RATE.replace("fps", "--fps")), sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield a progress callback, which draws a bar if the output is a terminal."""
    if not sys.stderr.isatty():
        yield ignore
        return
    from tqdm import tqdm

    layout = "{percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} left"
    with tqdm(total=1000, bar_format=layout, leave=False, dynamic_ncols=True) as bar:

        def advance(done: float) -> None:
            bar.update(max(min(int(1000 * done), 1000) - bar.n, 0))

        yield advance


def counted(count: int, noun: str) -> str:
    """Return "1 take", "2 takes" or "3 classes"."""
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"
