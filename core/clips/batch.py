"""Several clips end to end. Short clips are many times quicker to compute together than alone."""

from collections.abc import Sequence

import numpy as np

from ..numeric.arrays import Floats
from .clip import Clip


class ClipBatch:
    """Says which rows of an array (rows, ...) belong to which clip.

    Attributes:
        frames: (rows,) the source frame of each.
        owners: (rows,) the clip of each. `by_clip[owners]` repeats a value over a clip's rows.
        firsts, lasts: (clips,) each one's first and last row.
        spans: Each one's rows.
    """

    def __init__(self, clips: Sequence[Clip]) -> None:
        lengths = np.array([len(clip.frames) for clip in clips])
        self.clips = clips
        self.frames = np.concatenate([clip.frames for clip in clips])
        self.owners = np.repeat(np.arange(len(clips)), lengths)
        self.lasts = np.cumsum(lengths) - 1
        self.firsts = self.lasts + 1 - lengths
        self.spans = list(map(slice, self.firsts, self.lasts + 1))

    def gaps(self, values: Floats) -> Floats:
        """Return for each row its clip's first value less its last."""
        return np.asarray((values[self.firsts] - values[self.lasts])[self.owners])
