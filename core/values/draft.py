"""What a method must respect and what it finds, before its classes have names."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..numeric.arrays import Bools, Floats, Ints
from ..numeric.spans import run_starts
from .curve import Curve

HOLD_CLASS = -1
ONE_OFF_CLASS = -2
"""A move that the method leaves for `naming` to group with its repeats."""


@dataclass(frozen=True)
class Constraints:
    """What is already decided about one level, in frames of the motion.

    Attributes:
        cuts: Rising frames, inside the motion, at which there must be a cut.
        wholes: The start and end of each stretch that must not be cut. Both are among `cuts`, or
            at the motion's ends.
    """

    cuts: tuple[int, ...] = ()
    wholes: tuple[tuple[int, int], ...] = ()

    def allow(self, frames: Ints) -> Bools:
        """Return whether a cut may lie at each of these frames."""
        if not self.wholes:
            return np.ones(np.shape(frames), dtype=bool)
        starts, ends = np.array([(-1, -1), *self.wholes]).T
        return np.asarray(frames >= ends[np.searchsorted(starts, frames) - 1])


@dataclass(frozen=True, eq=False)
class Tiling:
    """Segments that cover a motion.

    Attributes:
        bounds: (segments + 1,) rising frames of the motion, from 0 to its length.
        classes: (segments,) from 0 up, or `HOLD_CLASS` or `ONE_OFF_CLASS`.
        confidence: (segments,) in the cut at each one's start.
    """

    bounds: Ints
    classes: Ints
    confidence: Floats

    @property
    def contents(self) -> tuple[bytes, bytes, bytes]:
        """What two equal tilings share, as a dictionary's key."""
        return self.bounds.tobytes(), self.classes.tobytes(), self.confidence.tobytes()

    def joined(self) -> "Tiling":
        """Join neighbours of one class."""
        starts = run_starts(self.classes)
        bounds = np.append(self.bounds[starts], self.bounds[-1])
        return Tiling(bounds, self.classes[starts], self.confidence[starts])

    def constrained(self, constraints: Constraints) -> "Tiling":
        """Add the cuts that are required, and drop those that are forbidden."""
        if not (constraints.cuts or constraints.wholes) and np.diff(self.bounds).min() > 0:
            return self
        allowed = self.bounds[constraints.allow(self.bounds)]
        bounds = np.union1d(allowed, np.array(constraints.cuts, dtype=np.int64))
        starts, middles = (
            np.searchsorted(self.bounds, frames, side="right") - 1
            for frames in (bounds[:-1], (bounds[:-1] + bounds[1:]) // 2)
        )
        required = np.isin(bounds[:-1], constraints.cuts)
        return Tiling(bounds, self.classes[middles], np.where(required, 1, self.confidence[starts]))


@dataclass(frozen=True, eq=False)
class Draft:
    """One take's result.

    Attributes:
        details: (actions, moves) at each value of Detail that the method offers; always at 0.
            Every action starts a move. A move whose class is also an action's class at that Detail
            shares its name.
        curves: To keep with the result, in frames of the motion.
    """

    details: Mapping[int, tuple[Tiling, Tiling]]
    curves: Mapping[str, Curve] = field(default_factory=dict)
