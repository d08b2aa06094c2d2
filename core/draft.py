"""What a segmenter finds, before its classes have names."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from .arrays import Floats, Ints
from .segmentation import Curve

HOLD_CLASS = -1


@dataclass(frozen=True, eq=False)
class Tiling:
    """Segments that cover a motion.

    Attributes:
        bounds: (segments + 1,) rising frames of the motion, from 0 to its length.
        classes: (segments,) from 0 up, or `HOLD_CLASS`.
        confidence: (segments,) in the cut at each one's start.
    """

    bounds: Ints
    classes: Ints
    confidence: Floats

    def keeping(self, starts: Ints) -> "Tiling":
        """Keep the segments with these rising indices; each grows over those dropped after it."""
        bounds = np.append(self.bounds[starts], self.bounds[-1])
        return Tiling(bounds, self.classes[starts], self.confidence[starts])

    def joined(self) -> "Tiling":
        """Join neighbours of one class."""
        return self.keeping(np.flatnonzero(np.diff(self.classes, prepend=self.classes[0] - 1)))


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
