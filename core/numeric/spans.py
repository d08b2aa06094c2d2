"""Runs in an array: where a flag holds, and where a value changes."""

import numpy as np

from .arrays import Bools, Ints


def spans_where(flags: Bools, shortest: float = 1) -> Ints:
    """Return (spans, 2): the start and the exclusive end of each stretch at least this long."""
    padded: Bools = np.concatenate([[False], flags, [False]])
    spans: Ints = (padded[1:] != padded[:-1]).nonzero()[0].reshape(-1, 2)
    return spans[spans[:, 1] - spans[:, 0] >= shortest]


def run_starts(values: Ints) -> Ints:
    """Return the index at which each run of equal values starts."""
    changed: Bools = np.concatenate([[True], values[1:] != values[:-1]])
    return changed.nonzero()[0]
