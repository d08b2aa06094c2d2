"""How long a stretch of motion takes to repeat."""

import numpy as np

from ..numeric.arrays import Floats
from ..numeric.smoothing import between_samples

SHORTEST_SECONDS, LONGEST_SECONDS = 0.3, 4.0
MOST_DIFFERENCE = 0.55
"""A cycle differs from the next by less than this share of what unrelated moments do."""

_DOUBT_A_SECOND = 0.1
_NEAR_TIE = 0.1
_LEAST_SWING = 0.015
"""In leg lengths; less is a still body's sway."""


def self_difference(values: Floats, longest: int) -> Floats:
    """Return (longest + 1,): how (samples, channels) differ from themselves at each lag.

    That is sum |x[t] - x[t + lag]|^2 over sum |x[t]|^2 + |x[t + lag]|^2, about the mean.
    """
    centred, count, lags = values - values.mean(axis=0), len(values), np.arange(longest + 1)
    energy = np.append(0, np.cumsum(np.square(centred).sum(axis=1)))
    size = 1 << (count + longest).bit_length()
    products = np.fft.irfft(np.square(np.abs(np.fft.rfft(centred, size, axis=0))).sum(axis=1))
    both = energy[count - lags] + energy[count] - energy[lags]
    return np.asarray(1 - 2 * products[lags] / np.maximum(both, 1e-30))


def find_period(values: Floats, rate: float) -> float | None:
    """Return the period in samples, or None unless the motion repeats one and a half times."""
    longest = min(round(LONGEST_SECONDS * rate), 2 * len(values) // 3)
    if longest < 4 or values.var(axis=0).sum() < _LEAST_SWING**2:
        return None
    difference = self_difference(values, longest + 1)
    # A long lag has few samples to disagree on, and two cycles repeat as well as one.
    doubt = _DOUBT_A_SECOND * np.arange(len(difference)) / rate
    before, here, after = difference[:-2], difference[1:-1], difference[2:]
    dips = 1 + np.flatnonzero(
        (here < before) & (here <= after) & (here + doubt[1:-1] < MOST_DIFFERENCE)
    )
    dips = dips[dips >= max(3, SHORTEST_SECONDS * rate)]
    if not len(dips):
        return None
    depths = (difference + doubt)[dips]
    first = dips[depths < depths.min() + _NEAR_TIE][:1]
    return float(between_samples(-difference, first)[0])
