"""Runs in an array: where a flag holds, and where a value changes."""

import numpy as np

from .arrays import Bools, Ints


def spans_where(flags: Bools, shortest: float = 1) -> Ints:
    """Return (spans, 2): the start and the exclusive end of each stretch at least this long."""
    spans = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    return spans[spans[:, 1] - spans[:, 0] >= shortest]


def run_starts(values: Ints) -> Ints:
    """Return the index at which each run of equal values starts."""
    return np.flatnonzero(np.diff(values, prepend=values[0] - 1))
