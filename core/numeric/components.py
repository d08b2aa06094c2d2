"""Fewer and fairer columns: weighing them alike, and their principal components."""

import numpy as np

from .arrays import Floats

_MOST_EXACT_COLUMNS = 300


def weighed_alike(series: Floats) -> Floats:
    """Give the columns mean 0 and variance 1, since their units may differ. Constant ones go."""
    ranges = np.ptp(series, axis=0)
    varying = series[:, ranges > 1e-7 * ranges.max()]  # the rest is rounding
    centred = varying - varying.mean(axis=0, dtype=np.float64)
    return np.asarray(centred / centred.std(axis=0))


def principal_axes(centred: Floats, count: int) -> Floats:
    """Return (columns, count), the largest first."""
    if centred.shape[1] <= max(_MOST_EXACT_COLUMNS, 3 * count):
        return np.asarray(np.linalg.eigh(centred.T @ centred)[1][:, : -count - 1 : -1])
    # The exact way is cubic in the columns, so subspace iteration first narrows them.
    basis = np.random.default_rng(0).normal(size=(centred.shape[1], 2 * count))
    for _ in range(3):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    return np.asarray(basis @ principal_axes(centred @ basis, count))
