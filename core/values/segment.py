"""One segment, its kind of motion, and lookups in a sorted tuple of segments."""

from bisect import bisect_right
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple

HOLD = "hold"
"""The class of a move in which the body rests."""

UNLABELLED = "unlabelled"
"""The class of the frames that a file of labels, or two frame ranges, leave out."""


class Kind(NamedTuple):
    """What kind of motion something is, whatever its class is called. `str` spells it.

    Attributes:
        name: Such as "walk" or "sit down".
        manner: Such as "backward", "in place" or "seated".
        event: In a gait: "start", "stop" or "turn".
        side: "left" or "right", where one side leads.
        degrees: The angle of a turn.
    """

    name: str = "motion"
    manner: str = ""
    event: str = ""
    side: str = ""
    degrees: int = 0

    def __str__(self) -> str:
        return " ".join(str(word) for word in self if word)


@dataclass(frozen=True, slots=True)
class Segment:
    """Source frames `start` up to, but not including, `end`.

    Attributes:
        label: The name of its class, which repeats share.
        confidence: In the cut at `start`, from 0 to 1.
        kind: The motion that Takecut recognised. Renaming the class leaves this alone.
    """

    start: int
    end: int
    label: str = ""
    confidence: float = 1.0
    kind: Kind = Kind()

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


Segments = tuple[Segment, ...]


def index_at(segments: Segments, frame: float) -> int:
    """Return the last segment that starts at or before a source frame, or else the first."""
    return max(bisect_right(segments, frame, key=attrgetter("start")) - 1, 0)


def overlapping(segments: Segments, start: int, end: int) -> slice:
    """Return which segments share a frame with `start` up to `end`."""
    first = bisect_right(segments, start, key=attrgetter("end"))
    return slice(first, bisect_right(segments, end - 1, first, key=attrgetter("start")))


def by_class(segments: Iterable[Segment]) -> dict[str, list[Segment]]:
    """Return each class's segments, the classes in order of appearance."""
    classes: dict[str, list[Segment]] = {}
    for segment in segments:
        classes.setdefault(segment.label, []).append(segment)
    return classes


def joined(segments: Iterable[Segment], kept: Container[int] = ()) -> Segments:
    """Join the segments that touch and have the same label, except at the frames in `kept`."""
    result: list[Segment] = []
    for segment in segments:
        same = result and (result[-1].end, result[-1].label) == (segment.start, segment.label)
        if same and segment.start not in kept:
            result[-1] = replace(result[-1], end=segment.end)
        else:
            result.append(segment)
    return tuple(result)


def overwritten(segments: Segments, start: int, end: int, *new: Segment) -> Segments:
    """Clear the frames from `start` up to `end`, trimming what overlaps, and put `new` there."""
    span = overlapping(segments, start, end)
    before = [replace(s, end=start) for s in segments[span][:1] if s.start < start]
    after = [replace(s, start=end) for s in segments[span][-1:] if s.end > end]
    return (*segments[: span.start], *before, *new, *after, *segments[span.stop :])
