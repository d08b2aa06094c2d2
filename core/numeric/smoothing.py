"""Smoothing and peak placing along time. (scipy.ndimage would add 0.1 s to every start.)"""

from functools import lru_cache

import numpy as np

from .arrays import Floats, Ints

_BLOCK = 16


def smoothed(values: Floats, samples: float) -> Floats:
    """Blur (samples, ...) along time with a Gaussian of this deviation, mirrored at the ends."""
    count, reach = len(values), int(3 * samples + 0.5)
    if reach == 0:
        return values
    # One matrix product blurs a block of samples in every column, far faster than a convolution.
    blocks = -(-count // _BLOCK)
    mirrored = np.arange(-reach, blocks * _BLOCK + reach) % (2 * count)
    mirrored = np.minimum(mirrored, 2 * count - 1 - mirrored)
    rows = np.ascontiguousarray(values.reshape(count, -1).take(mirrored, axis=0), np.float64)
    shape, strides = (blocks, _BLOCK + 2 * reach, rows.shape[1]), rows.strides
    windows = np.ndarray(shape, rows.dtype, rows, 0, (_BLOCK * strides[0], *strides))
    blurred: Floats = _weights(samples, reach) @ windows
    return blurred.reshape(blocks * _BLOCK, *values.shape[1:])[:count]


@lru_cache(maxsize=128)
def _weights(samples: float, reach: int) -> Floats:
    """Return (_BLOCK, _BLOCK + 2 reach): in each row the Gaussian, one place further on."""
    offsets = np.arange(-reach, _BLOCK + reach) - np.arange(_BLOCK)[:, None]
    weights = np.exp(-0.5 * (offsets / samples) ** 2) * (np.abs(offsets) <= reach)
    return np.asarray(weights / weights[0].sum())


def between_samples(scores: Floats, peaks: Ints) -> Floats:
    """Move each peak, by half a sample at most, to the top of a parabola through its neighbours."""
    left, middle, right = scores.take(peaks + np.array([[-1], [0], [1]]), mode="clip")
    bend = np.maximum(2 * middle - left - right, 1e-12)
    return np.asarray(peaks + ((right - left) / (2 * bend)).clip(-0.5, 0.5))


def at_bounds(values: Floats) -> Floats:
    """Return (samples + 1,): the values before each sample and after the last."""
    return np.concatenate([values[:1], (values[1:] + values[:-1]) / 2, values[-1:]])
