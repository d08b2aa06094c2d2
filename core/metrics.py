"""How well found segments agree with true ones.

Segments are anything with `start`, `end` and `label`, in frames, end exclusive. Frames that the
true segments leave unlabelled do not count.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

import numpy as np
from scipy.optimize import linear_sum_assignment

from .numeric.arrays import Floats, Ints
from .values.errors import TakecutError


class Labelled(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def label(self) -> Hashable: ...


Segments = Sequence[Labelled]


@dataclass(frozen=True)
class CutScore:
    """Counts of cuts (GP-HSMM's equations 12 to 14). Add scores to pool takes."""

    matched: int = 0
    found: int = 0
    true: int = 0

    def __add__(self, other: "CutScore") -> "CutScore":
        return CutScore(
            self.matched + other.matched, self.found + other.found, self.true + other.true
        )

    @property
    def precision(self) -> float:
        return self.matched / self.found if self.found else float(not self.true)

    @property
    def recall(self) -> float:
        return self.matched / self.true if self.true else 1.0

    @property
    def f(self) -> float:
        return 2 * self.matched / (self.found + self.true) if self.found + self.true else 1.0


def cuts_of(segments: Segments) -> list[int]:
    """Return the frames at which each segment but the first starts."""
    return [segment.start for segment in segments[1:]]


def cuts_within(true: Iterable[float], found: Iterable[float], tolerance: float) -> CutScore:
    """Match each true cut with at most one found cut, no more than `tolerance` frames away."""
    return cuts_in_ranges([(cut - tolerance, cut + tolerance) for cut in true], found)


def cuts_in_ranges(ranges: Iterable[tuple[float, float]], found: Iterable[float]) -> CutScore:
    """Match each transition (first frame, last frame) with at most one found cut inside it."""
    transitions, free = sorted(ranges, key=lambda span: span[1]), sorted(found)
    total = len(free)
    # Giving the range that closes first the earliest cut in it makes the most matches.
    for first, last in transitions:
        index = bisect_left(free, first)
        if index < len(free) and free[index] <= last:
            del free[index]
    return CutScore(total - len(free), total, len(transitions))


def confusion(pairs: Iterable[tuple[Segments, Segments]], fps: Sequence[float] = ()) -> Floats:
    """Return the frames that each true label (rows) shares with each found one (columns).

    Args:
        pairs: (true, found) for one take, or for several that share their labels.
        fps: Each take's rate, if they differ; frames are then counted at the first one's.
    """
    rows: dict[Hashable, int] = {}
    columns: dict[Hashable, int] = {}
    cells = []
    for take, (true, found) in enumerate(pairs):
        at_true, at_found, shared = _overlaps(true, found)
        if shared.sum() != sum(segment.end - segment.start for segment in true):
            raise TakecutError("the found segments must cover every labelled frame once")
        row = np.array([rows.setdefault(segment.label, len(rows)) for segment in true])
        column = np.array([columns.setdefault(segment.label, len(columns)) for segment in found])
        cells.append((row[at_true], column[at_found], shared * (fps[0] / fps[take] if fps else 1)))
    table = np.zeros((len(rows), len(columns)))
    for row, column, frames in cells:
        np.add.at(table, (row, column), frames)
    return table


def hamming(table: Floats) -> float:
    """Return the share of a `confusion` left over by the best one-to-one matching of labels."""
    return float(1 - table[linear_sum_assignment(table, maximize=True)].sum() / table.sum())


def adjusted_rand(table: Floats) -> float:
    """Return the adjusted Rand index of a `confusion`: 1 for the same classes, 0 for chance."""
    both, true, found, total = (
        float(np.sum(n * (n - 1) / 2)) for n in (table, table.sum(1), table.sum(0), table.sum())
    )
    if true == found == both:
        return 1.0
    chance = true * found / total
    return (both - chance) / ((true + found) / 2 - chance)


def segment_iou(true: Segments, found: Segments) -> Floats:
    """Return each true segment's best intersection over union with any one found segment."""
    at_true, at_found, shared = _overlaps(true, found)
    sizes = [np.array([s.end - s.start for s in side]) for side in (true, found)]
    best = np.zeros(len(true))
    np.maximum.at(best, at_true, shared / (sizes[0][at_true] + sizes[1][at_found] - shared))
    return best


def _overlaps(true: Segments, found: Segments) -> tuple[Ints, Ints, Ints]:
    """Return the indices of each true and found segment that meet, and the frames they share."""
    if not (true and found):
        raise TakecutError("there are no segments to compare")
    if any(left.end > right.start for left, right in pairwise(found)):
        raise TakecutError("the found segments must be in order, with no overlap")
    starts, ends = [s.start for s in found], [s.end for s in found]
    meetings = [
        (i, j, min(segment.end, ends[j]) - max(segment.start, starts[j]))
        for i, segment in enumerate(true)
        for j in range(bisect_right(ends, segment.start), bisect_left(starts, segment.end))
    ]
    at_true, at_found, shared = np.array(meetings, dtype=np.int64).reshape(-1, 3).T
    return at_true, at_found, shared
