"""Find where else a stretch of motion occurs, and what it might be called."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .edits import checked_segment, set_class, with_level
from .matching.descriptions import is_person, main_moves, read_spans
from .matching.signature import SAME_CLASS, Points, TakeFeatures, embedded, units
from .matching.vocabulary import Example, Vocabulary
from .naming.model import OTHER, shipped_model
from .naming.recognition import PLAIN, kind_named
from .numeric.arrays import Floats
from .values.errors import TakecutError
from .values.segment import HOLD, Segment, index_at
from .values.segmentation import Segmentation

_LEAST_LIKENESS = 0.6
_SPEEDS = np.geomspace(0.7, 1 / 0.7, 7)
_ACTION_SECONDS = 2.5
"""A stretch this long also matches whole actions, whatever their number of repeats."""
_OFFSET_WEIGHT = 0.25
"""Holding a limb elsewhere matters less than moving it differently."""
_LEAST_VARIANCE = 0.02
_SNAP_SECONDS = 0.2
_MOST_MATCHES = 200
_SURE_NAME = 0.9


@dataclass(frozen=True)
class Match:
    """Source frames of one of the takes that were searched, which `take` counts from 0."""

    take: int
    start: int
    end: int
    likeness: float
    """From 0 to 1."""


def find_similar(
    segmentation: Segmentation, start: float, end: float, others: Sequence[Segmentation] = ()
) -> list[Match]:
    """Find where else a stretch of motion occurs.

    Args:
        segmentation: The take that holds the stretch.
        start, end: Its source frames, end exclusive.
        others: More takes to search. They count from 1, after `segmentation`.

    Returns:
        The other occurrences, the most alike first.

    Raises:
        TakecutError: The frames lie outside the take, or the result holds no motion.

    Example:
        >>> best = find_similar(found, 120, 180)[0]
    """
    start, end = max(round(start), segmentation.start), min(round(end), segmentation.end)
    if start >= end:
        raise TakecutError("the range lies outside the take")
    home = TakeFeatures(segmentation)
    unit = units(home.space, [home.signature([(segmentation.start, segmentation.end)])])
    sought = home.values[home.curve.span(start, end)] / unit
    signature = embedded(home.signatures([[Segment(start, end)]]), unit)

    matches = []
    for take, features in _comparable([segmentation, *others]):
        other = others[take - 1] if take else segmentation
        found = _paths(take, other, features, features.values / unit, sought, home.rate)
        candidates = sorted(found, key=lambda match: -match.likeness)
        if end - start >= _ACTION_SECONDS * segmentation.fps:
            candidates = [*_segments(take, other.actions, features, signature, unit), *candidates]
        if is_person(segmentation) and is_person(other):  # Another performer takes another path.
            moves = [move for move in other.moves if move.label != HOLD]
            candidates += _segments(take, moves, features, signature, unit)
        taken = np.zeros(other.end, dtype=bool)
        if not take:
            taken[start:end] = True
        for match in candidates:
            if taken[match.start : match.end].mean() < 0.25:
                taken[match.start : match.end] = True
                matches.append(match)
    return sorted(matches, key=lambda match: -match.likeness)[:_MOST_MATCHES]


def name_look_alikes(results: Sequence[Segmentation], index: int) -> list[Segmentation]:
    """Give one segment's name to the segments that look like it.

    Args:
        results: The takes to look in. The first holds the segment.
        index: Its place among the first take's `segments`. The same level is looked at in all.

    Returns:
        Each take, with the names as corrections. Names that the user typed are left alone.

    Raises:
        TakecutError: There is no such segment, or the first result holds no motion.

    Example:
        >>> first, second = name_look_alikes([edits.set_class(first, 3, "jab"), second], 3)
    """
    home, segment, level = (
        TakeFeatures(results[0]),
        checked_segment(results[0], index),
        results[0].level,
    )
    [signature] = home.signatures([[segment]])
    example = Example(segment.label, level, signature, side=segment.kind.side)
    vocabulary = Vocabulary(home.space, (example,))
    named = list(results)
    for take, features in _comparable(results):
        found = with_level(results[take], level)
        free = {
            index: one
            for index, one in enumerate(found.segments)
            if one.label not in (HOLD, segment.label) and not found.corrected.name_of(one)
        }
        signatures = dict(zip(free, features.signatures([[s] for s in free.values()]), strict=True))
        for alike in vocabulary.recognised(
            signatures, {i: s.kind.side for i, s in free.items()}, level
        ):
            found = set_class(found, alike, segment.label)
        named[take] = with_level(found, results[take].level)
    return named


def likeliest_names(segmentation: Segmentation, index: int) -> list[str]:
    """Return the three likeliest names for a person's segment whose name is unsure; else none."""
    segment = checked_segment(segmentation, index)
    if not is_person(segmentation) or segment.label == HOLD:
        return []
    kinds, limbs = shipped_model().kinds, segmentation.curves["limbs"]
    chances = read_spans(segmentation, main_moves(segmentation, [segment])).probabilities.mean(0)
    if segment.kind.name not in PLAIN and chances.max() > _SURE_NAME:
        return []
    likeliest = [kinds[row] for row in np.argsort(-chances) if kinds[row] != OTHER][:3]
    return [str(kind_named(name, limbs.between(segment.start, segment.end))) for name in likeliest]


def _comparable(results: Sequence[Segmentation]) -> Iterator[tuple[int, TakeFeatures]]:
    """Yield the first take, and the others whose motion can be compared with it."""
    home = TakeFeatures(results[0])
    yield 0, home
    for take, other in enumerate(results[1:], 1):
        features = TakeFeatures(other) if other.motion_curve and home.space[0] != "pose" else None
        if features and features.space == home.space:
            yield take, features


def _segments(
    take: int, segments: Sequence[Segment], features: TakeFeatures, sought: Points, unit: Floats
) -> Iterator[Match]:
    """Yield the segments that are alike enough to be of the same class."""
    if segments:
        theirs = embedded(features.signatures([[segment] for segment in segments]), unit)
        for segment, distance in zip(segments, sought.distances(theirs)[0], strict=True):
            if distance < SAME_CLASS:
                likeness = 1 - (1 - _LEAST_LIKENESS) * distance / SAME_CLASS
                yield Match(take, segment.start, segment.end, float(likeness))


def _paths(
    take: int,
    segmentation: Segmentation,
    features: TakeFeatures,
    values: Floats,
    sought: Floats,
    rate: float,
) -> Iterator[Match]:
    """Yield the stretches that take the same path, at any of a range of speeds."""
    values, sought = values.reshape(len(values), -1), sought.reshape(len(sought), -1)
    values, sought = values - sought.mean(axis=0), sought - sought.mean(axis=0)
    size = 1 << len(values).bit_length()
    spectrum = np.fft.rfft(values, size, axis=0)
    sums = np.cumsum(np.vstack([0 * values[:1], values]), axis=0)
    energy = np.append(0, np.cumsum(np.square(values).sum(axis=1)))
    for length in np.unique(np.rint(_SPEEDS * len(sought) * features.rate / rate).astype(int)):
        if not 2 <= length <= len(values):
            continue
        path = sought[((np.arange(length) + 0.5) * len(sought) / length).astype(int)]
        path = path - path.mean(axis=0)
        both = (spectrum * np.fft.rfft(path, size, axis=0).conj()).sum(axis=1)
        products = np.fft.irfft(both)[: len(values) - length + 1]
        offset = np.square(sums[length:] - sums[:-length]).sum(axis=1) / length
        variance = energy[length:] - energy[:-length] - offset + np.square(path).sum()
        misfit = variance - 2 * products + _OFFSET_WEIGHT * offset
        likeness = 1 - misfit / (variance + _LEAST_VARIANCE * length)
        beside = np.pad(likeness, 1)
        for at in np.flatnonzero(
            likeness > np.maximum(beside[:-2], beside[2:]).clip(_LEAST_LIKENESS)
        ):
            edges = (
                features.curve.start
                + 0.5
                + (np.array([at, at + length]) - 0.5) * features.curve.step
            )
            start, end = (_snapped(segmentation, round(edge)) for edge in edges)
            if start < end:
                yield Match(take, start, end, float(min(likeness[at], 1)))


def _snapped(segmentation: Segmentation, frame: int) -> int:
    """Move to a cut close by."""
    move = segmentation.moves[index_at(segmentation.moves, frame)]
    cut = min(move.start, move.end, key=lambda cut: abs(cut - frame))
    near = abs(cut - frame) <= _SNAP_SECONDS * segmentation.fps
    return cut if near else min(max(frame, segmentation.start), segmentation.end)
