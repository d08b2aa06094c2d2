"""Find where else a stretch of motion occurs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .matching.signature import SAME_CLASS, TakeFeatures, embedded, units
from .numeric.arrays import Floats
from .numeric.clustering import relative_distances
from .values.errors import TakecutError
from .values.segment import index_at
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


@dataclass(frozen=True)
class Match:
    """Source frames of the take searched from (`take` 0), or of `others[take - 1]`."""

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
        others: More takes to search.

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
    signature = embedded([home.signature([(start, end)])], unit)

    matches = []
    for take, other in enumerate([segmentation, *others]):
        if other.motion_curve is None:
            continue
        features = TakeFeatures(other)
        if take and (features.space != home.space or features.space[0] == "pose"):
            continue
        found = _paths(take, other, features, features.values / unit, sought, home.rate)
        candidates = sorted(found, key=lambda match: -match.likeness)
        if end - start >= _ACTION_SECONDS * segmentation.fps:
            candidates = [*_actions(take, other, features, signature, unit), *candidates]
        taken = np.zeros(other.end, dtype=bool)
        if not take:
            taken[start:end] = True
        for match in candidates:
            if taken[match.start : match.end].mean() < 0.25:
                taken[match.start : match.end] = True
                matches.append(match)
    return sorted(matches, key=lambda match: -match.likeness)[:_MOST_MATCHES]


def _actions(
    take: int,
    segmentation: Segmentation,
    features: TakeFeatures,
    sought: tuple[Floats, Floats],
    unit: Floats,
) -> Iterator[Match]:
    """Yield the actions that move in the same ways."""
    spans = [(action.start, action.end) for action in segmentation.actions]
    theirs = embedded([features.signature([span]) for span in spans], unit)
    for span, distance in zip(spans, relative_distances(*sought, *theirs)[0], strict=True):
        if distance < SAME_CLASS:
            yield Match(take, *span, float(1 - (1 - _LEAST_LIKENESS) * distance / SAME_CLASS))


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
