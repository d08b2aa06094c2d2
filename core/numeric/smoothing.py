"""Smoothing and peak placing along time. (scipy.ndimage would add 0.1 s to every start.)"""

import numpy as np

from .arrays import Floats, Ints


def smoothed(values: Floats, samples: float) -> Floats:
    """Blur (samples, ...) along time with a Gaussian of this deviation, mirrored at the ends."""
    reach = int(3 * samples + 0.5)
    if reach == 0:
        return values
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / samples) ** 2)
    columns = values.reshape(len(values), -1).T
    mirrored = np.arange(-reach, len(values) + reach) % (2 * len(values))
    mirrored = np.minimum(mirrored, 2 * len(values) - 1 - mirrored)
    blurred = [np.correlate(column, weights) for column in columns.take(mirrored, axis=1)]
    return np.asarray(np.array(blurred).T.reshape(values.shape) / weights.sum())


def between_samples(scores: Floats, peaks: Ints) -> Floats:
    """Move each peak, by half a sample at most, to the top of a parabola through its neighbours."""
    left, middle, right = scores.take(peaks + np.array([[-1], [0], [1]]), mode="clip")
    bend = np.maximum(2 * middle - left - right, 1e-12)
    return np.asarray(peaks + ((right - left) / (2 * bend)).clip(-0.5, 0.5))


def at_bounds(values: Floats) -> Floats:
    """Return (samples + 1,): the values before each sample and after the last."""
    return np.concatenate([values[:1], (values[1:] + values[:-1]) / 2, values[-1:]])
