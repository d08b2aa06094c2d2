"""Reading a BVH file down to its Frame Time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TextIO

from ...values.errors import GIVE_RATE, TakecutError
from ...values.take import check_size
from ..files import open_text, reading
from ..timing import rate_of
from .value import LARGEST, POSITIONS, ROTATIONS, Joint

MAX_DEPTH = 500
MAX_LINES = 200_000
MAX_LINE_LENGTH = 4_000

_BRACE = re.compile(r"([{}])")
_BRACE_BESIDE_NAME = re.compile(r"((?<!\S)[{}](?!\S)|\{$)")  # a name may hold braces too
_NAMING = re.compile(r"\b(root|joint)\b", re.IGNORECASE)
_STATEMENT = re.compile(r"(end\s*site|frame\s*time|[^\s:]+|:)\s*(.*)", re.IGNORECASE)
_CHANNELS = {channel.lower(): channel for channel in POSITIONS + ROTATIONS}


@dataclass(frozen=True)
class Header:
    """`frames` is the count that the file claims, if any; `lines` is how many were read."""

    joints: tuple[Joint, ...]
    frames: int | None
    frame_seconds: float
    lines: int

    @property
    def fps(self) -> float:
        """The stated rate. Raises `TakecutError` if the Frame Time cannot be true."""
        if not 1e-6 <= self.frame_seconds < 1:
            raise TakecutError(
                f"Frame Time is {self.frame_seconds:g}, so the capture rate is unknown: "
                f"mend that line or {GIVE_RATE}"
            )
        return rate_of(self.frame_seconds)


class _Statement(NamedTuple):
    line: int
    keyword: str
    rest: str
    text: str

    def error(self, problem: str) -> TakecutError:
        return TakecutError(f"line {self.line}: {problem}: {self.text[:60]!r}")

    def numbers(self, count: int) -> tuple[float, ...]:
        try:
            numbers = tuple(map(float, self.rest.lstrip(":").replace(",", ".").split()))
        except ValueError:
            numbers = ()
        if len(numbers) != count or not all(abs(number) < LARGEST for number in numbers):
            raise self.error("expected a number" if count == 1 else f"expected {count} numbers")
        return numbers


def bvh_timing(path: Path) -> tuple[float, int | None]:
    """Return the rate and the number of frames that a BVH file declares, without reading them."""
    with reading(path), open_text(path) as file:
        header = read_header(file)
        return header.fps, header.frames


def read_header(file: TextIO) -> Header:
    """Read the hierarchy and the timing, and leave `file` at the first frame."""
    statements = _statements(file)
    joints = _hierarchy(statements)
    frames = None
    for statement in statements:
        if statement.keyword == "frametime":
            return Header(joints, frames, statement.numbers(1)[0], statement.line)
        if statement.keyword != "frames":
            raise statement.error("expected Frames or Frame Time")
        count = statement.rest.lstrip(":").strip()
        frames = int(count) if re.fullmatch(r"[0-9]{1,18}", count) else None
    raise TakecutError("has no frames: the file ends before its Frame Time")


def _statements(file: TextIO) -> Iterator[_Statement]:
    for number in range(1, MAX_LINES):
        line = file.readline(MAX_LINE_LENGTH)
        if not line:
            return
        for parts in _split(line):
            yield _Statement(number, *parts)
        if len(line) == MAX_LINE_LENGTH:
            raise TakecutError(f"line {number} is past the limit of {MAX_LINE_LENGTH:,} characters")
    raise TakecutError(f"the hierarchy is past the limit of {MAX_LINES:,} lines")


@lru_cache(maxsize=512)  # Most lines come again, in this file and in the next.
def _split(line: str) -> list[tuple[str, str, str]]:
    """Return the keyword, the rest and the whole text of each statement in a line."""
    if line.lstrip().startswith(("#", "//")):
        return []
    texts = (_BRACE_BESIDE_NAME if _NAMING.search(line) else _BRACE).split(line.strip())
    matches = filter(None, (_STATEMENT.match(text.strip()) for text in texts))
    return [("".join(match[1].lower().split()), match[2], match[0]) for match in matches]


def _hierarchy(statements: Iterator[_Statement]) -> tuple[Joint, ...]:
    first = next(statements, None)
    if first is None:
        raise TakecutError("the file is empty")
    if first.keyword != "hierarchy":
        raise TakecutError("not a BVH file: it does not start with HIERARCHY in UTF-8 text")
    joints: list[Joint] = []
    inside: list[int] = []
    for statement in statements:
        keyword = statement.keyword
        in_joint = bool(inside and joints[inside[-1]].name)
        if keyword == "motion":
            if inside:
                raise statement.error("a closing brace is missing before")
            return tuple(joints)
        if in_joint if keyword == "endsite" else keyword in ("root", "joint"):
            if inside and not in_joint:
                raise statement.error("a joint inside an End Site")
            if next(statements, statement).keyword != "{":
                raise statement.error("an opening brace is missing after")
            name = "" if keyword == "endsite" else statement.rest or "joint"
            joints.append(_named(name, inside[-1] if inside else -1))
            inside.append(len(joints) - 1)
            check_size(0, len(joints))
            if len(inside) > MAX_DEPTH:
                raise TakecutError(f"the joints are nested past the limit of {MAX_DEPTH} deep")
        elif keyword == "}" and inside:
            inside.pop()
        elif keyword == "offset" and inside:
            joints[inside[-1]] = replace(joints[inside[-1]], offset=statement.numbers(3))
        # Channels after a child would leave the order of the columns in doubt.
        elif keyword == "channels" and in_joint and inside[-1] == len(joints) - 1:
            joints[-1] = replace(joints[-1], channels=_channels(statement))
        else:
            raise statement.error("out of place in a BVH hierarchy")
    raise TakecutError("has no frames: the file ends before its MOTION section")


def _named(name: str, parent: int) -> Joint:
    """Keep the bytes of a name that is not UTF-8, and show them as Windows would."""
    written = name.encode(errors="surrogateescape")
    if written == name.encode(errors="replace"):
        return Joint(name, parent)
    return Joint(written.decode("cp1252", errors="replace"), parent, written=written)


def _channels(statement: _Statement) -> tuple[str, ...]:
    names = statement.rest.lower().split()
    if names[:1] != [str(len(set(names[1:])))] or len(set(names)) != len(names):
        raise statement.error("expected a count and that many different channels")
    if not all(name in _CHANNELS for name in names[1:]):
        raise statement.error("only position and rotation channels can be read")
    return tuple(_CHANNELS[name] for name in names[1:])
