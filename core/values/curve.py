"""Values along a take, sampled at an even step."""

import math
from dataclasses import dataclass

import numpy as np

from ..numeric.arrays import Floats


@dataclass(frozen=True, eq=False)
class Curve:
    """Values (samples, channels) along a take: sample i lies at source frame `start + i * step`."""

    values: Floats
    start: float
    step: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", np.asarray(self.values, dtype=np.float32))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Curve)
            and (self.start, self.step) == (other.start, other.step)
            and np.array_equal(self.values, other.values)
        )

    @property
    def source_frames(self) -> Floats:
        return self.start + self.step * np.arange(len(self.values), dtype=np.float64)

    def extended(self, other: "Curve") -> "Curve":
        """Return this curve with the samples of `other` that lie before and after it."""
        own, theirs = self.source_frames, other.source_frames
        before, after = theirs < own[0], theirs > own[-1]
        first = -int((own[0] - theirs[0]) / self.step) if before.any() else 0
        count = int((theirs[-1] - own[0]) / self.step) + 1 if after.any() else len(own)
        frames = self.start + self.step * np.arange(first, count)
        known = np.concatenate([theirs[before], own, theirs[after]])
        values = np.concatenate([other.values[before], self.values, other.values[after]])
        columns = [np.interp(frames, known, column) for column in values.T]
        return Curve(np.transpose(columns), float(frames[0]), self.step)

    def between(self, start: int, end: int) -> Floats:
        """Return the values within these source frames, and always at least one."""
        return self.values[self.span(start, end)]

    def span(self, start: int, end: int) -> slice:
        """Return the samples that `between` gives."""
        first, last = (math.ceil((frame - self.start) / self.step) for frame in (start, end))
        first = min(max(first, 0), len(self.values) - 1)
        return slice(first, max(last, first + 1))
