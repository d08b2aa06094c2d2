"""Standardising columns, and principal component analysis."""

import numpy as np

from .arrays import Bools, Floats

_MOST_EXACT_COLUMNS = 120
_ROUNDING = 2e-7


def weighed_alike(series: Floats) -> Floats:
    """Give the columns mean 0 and variance 1, since their units may differ. Constant ones go."""
    varying = series[:, _varies(series)]
    centred = varying - varying.mean(axis=0, dtype=np.float64)
    return np.asarray(centred / centred.std(axis=0))


def _varies(series: Floats) -> Bools:
    """Tell which columns hold more than rounding. A tiny one does if it is smooth."""
    ranges = np.ptp(series, axis=0)
    varies: Bools = ranges > _ROUNDING * np.abs(series).max(axis=0)
    for column in np.flatnonzero(varies & (ranges < _ROUNDING * ranges.max())):
        values = series[:, column].astype(np.float64)
        varies[column] = np.diff(values).std() < values.std()  # noise has 1.4 times as much
    return varies


def principal_axes(centred: Floats, count: int) -> Floats:
    """Return (columns, count), the largest first."""
    if centred.shape[1] <= max(_MOST_EXACT_COLUMNS, 3 * count):
        return np.asarray(np.linalg.eigh(centred.T @ centred)[1][:, : -count - 1 : -1])
    # The exact way is cubic in the columns, so subspace iteration first narrows them.
    basis = np.random.default_rng(0).random((centred.shape[1], 2 * count)) - 0.5
    for _ in range(3):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    return np.asarray(basis @ principal_axes(centred @ basis, count))
