"""Opening, naming and writing files, with errors that name the file and the cause."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO, TypeVar

from ..values.errors import TakecutError

Parsed = TypeVar("Parsed")

MAX_NAME_BYTES = 180
PARTIAL = ".takecut-partial"
"""How the name of a file starts until it is complete."""

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn what goes wrong while `path` is read into an error that starts with its name."""
    try:
        yield
    except TakecutError as error:
        raise TakecutError(f"{path.name}: {error}") from None
    except OSError as error:
        raise TakecutError(f"{path.name}: cannot be read: {error.strerror}") from None
    except MemoryError:
        raise TakecutError(f"{path.name}: too large for the memory that is free") from None


def open_text(path: Path, errors: str = "replace") -> TextIO:
    """Open UTF-8 with any line ending. A stray byte in a name must not cost the user the take."""
    return path.open(encoding="utf-8-sig", errors=errors)


def read_with(parse: Callable[[str], Parsed], path: str | os.PathLike[str]) -> Parsed:
    """Parse the whole of a text file."""
    with reading(Path(path)), open_text(Path(path)) as file:
        return parse(file.read())


def read_text(path: Path) -> str:
    return read_with(str, path)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn what goes wrong while `path` is written into an error that names it."""
    try:
        yield
    except OSError as error:
        cause = "a file is in the way" if isinstance(error, FileExistsError) else error.strerror
        raise TakecutError(f"cannot write {path}: {cause}") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path to write to, which takes the place of `path` if the block ends well."""
    partial = path.with_name(f"{PARTIAL}-{os.urandom(6).hex()}{path.suffix}")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield partial
            partial.replace(path)
        finally:
            with suppress(OSError):
                partial.unlink()


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write the whole file or leave it as it was. Text becomes UTF-8; missing folders are made."""
    with replacing(Path(path)) as partial:
        partial.write_bytes(encoded(content) if isinstance(content, str) else content)


def encoded(text: str) -> bytes:
    """Return text as it is written. A file's name may have brought in a stray byte."""
    return text.encode(errors="replace")


def safe_name(name: str) -> str:
    """Return `name` as one visible file name that Linux, macOS and Windows all accept."""
    name = _FORBIDDEN.sub("_", name).encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    name = name.strip(". ")
    return f"_{name}" if not name or name[0] == "-" or _DEVICE.match(name) else name


def name_key(name: str) -> str:
    """Return what two names share if macOS or Windows would take them for one file."""
    return unicodedata.normalize("NFC", name).casefold()
