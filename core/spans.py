"""From a flag on each frame or sample to the stretches in which it holds."""

import numpy as np

from .arrays import Bools, Ints


def spans_where(flags: Bools, shortest: float = 1) -> Ints:
    """Return (spans, 2): the start and the exclusive end of each stretch at least this long."""
    spans = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    return spans[spans[:, 1] - spans[:, 0] >= shortest]
