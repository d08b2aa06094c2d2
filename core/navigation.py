"""Finding one's way round a segmentation. Indices count `Segmentation.segments`."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from .segmentation import DOUBTFUL, Segment, Segmentation, Segments, by_class


@dataclass(frozen=True)
class ClassTotal:
    """How often a class occurs, and for how long in all."""

    label: str
    count: int
    seconds: float


def index_at(segments: Segments, frame: float) -> int:
    """Return the segment that holds a source frame; outside them all, the nearest."""
    return max(bisect_right(segments, frame, key=attrgetter("start")) - 1, 0)


def is_doubtful(segment: Segment) -> bool:
    """Tell whether the cut at a segment's start is worth a look."""
    return segment.confidence < DOUBTFUL and not segment.pinned_cut


def next_repeat(segmentation: Segmentation, index: int, step: int = 1) -> int | None:
    """Return the next segment of the same class, or with `step` -1 the last, wrapping round."""
    segments = segmentation.segments
    label = segments[index].label
    others = _round_from(index, len(segments), step)
    return next((i for i in others if i != index and segments[i].label == label), None)


def next_doubtful(segmentation: Segmentation, index: int, step: int = 1) -> int | None:
    """Return the next segment that starts at a doubtful cut, wrapping round."""
    segments = segmentation.segments
    others = _round_from(index, len(segments), step)
    return next((i for i in others if i > 0 and is_doubtful(segments[i])), None)


def class_totals(segmentation: Segmentation) -> tuple[ClassTotal, ...]:
    """Return the classes in order of appearance."""
    return tuple(
        ClassTotal(label, len(some), sum(s.end - s.start for s in some) / segmentation.fps)
        for label, some in by_class(segmentation.segments).items()
    )


def _round_from(index: int, count: int, step: int) -> Iterator[int]:
    """Visit every index once, `index` last."""
    return ((index + step * distance) % count for distance in range(1, count + 1))
