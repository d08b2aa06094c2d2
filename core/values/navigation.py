"""Stepping through a segmentation. Indices count `Segmentation.segments`."""

from collections.abc import Iterator
from dataclasses import dataclass

from .segment import by_class
from .segmentation import Segmentation


@dataclass(frozen=True)
class ClassTotal:
    """How often a class occurs, and for how long in all."""

    label: str
    count: int
    seconds: float


def next_repeat(segmentation: Segmentation, index: int, step: int = 1) -> int | None:
    """Return the next segment of the same class, or with `step` -1 the previous, wrapping round."""
    segments = segmentation.segments
    label = segments[index].label
    others = _round_from(index, len(segments), step)
    return next((i for i in others if i != index and segments[i].label == label), None)


def next_doubtful(segmentation: Segmentation, index: int, step: int = 1) -> int | None:
    """Return the next segment that starts at a doubtful cut, wrapping round."""
    doubtful = set(segmentation.doubtful)
    others = _round_from(index, len(segmentation.segments), step)
    return next((i for i in others if i in doubtful), None)


def class_totals(segmentation: Segmentation) -> tuple[ClassTotal, ...]:
    """Return the classes in order of appearance."""
    return tuple(
        ClassTotal(label, len(some), sum(s.end - s.start for s in some) / segmentation.fps)
        for label, some in by_class(segmentation.segments).items()
    )


def _round_from(index: int, count: int, step: int) -> Iterator[int]:
    """Visit every index once, `index` last."""
    return ((index + step * distance) % count for distance in range(1, count + 1))
