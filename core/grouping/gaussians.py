"""Classes as stationary Gaussian processes: a mean and a full covariance of pose and velocity.

A class is kept as its moments, the sum over its samples of [1, x] [1, x]^T, so that joining two
classes is an addition.
"""

import numpy as np

from ..numeric.arrays import Floats, Ints

FLOOR = 0.016
"""In leg lengths: differences below this, in any direction, tell no two classes apart."""

ENOUGH_SECONDS = 15.0
"""A class counts for this much evidence at most. Else a long take would prove every nuance."""


class Samples:
    """A take's features (samples, dimensions), with the sums and scores that classes need."""

    def __init__(self, values: Floats, rate: float) -> None:
        self.rate = rate
        self._rows = np.column_stack([np.ones(len(values)), values])
        self._single = self._rows.astype(np.float32)

    def __len__(self) -> int:
        return len(self._rows)

    def moments(self, bounds: Ints, classes: Ints) -> Floats:
        """Return (classes, d + 1, d + 1) in seconds, for segments between these sample bounds."""
        size = self._rows.shape[1]
        moments = np.zeros((classes.max() + 1, size, size))
        for start, end, label in zip(bounds[:-1], bounds[1:], classes, strict=True):
            moments[label] += self._rows[start:end].T @ self._rows[start:end]
        return moments / self.rate

    def scores(self, whiteners: Floats, start: int, end: int) -> Floats:
        """Return (samples, classes) log likelihoods, in nats times seconds, but for a constant."""
        white = self._single[start:end] @ whiteners.reshape(-1, whiteners.shape[2]).T
        white = white.reshape(end - start, len(whiteners), -1)
        return np.asarray(np.einsum("scd,scd->sc", white, white) / np.float32(-2 * self.rate))


def whiteners(moments: Floats) -> Floats:
    """Return (classes, d + 1, d + 1) W such that |W [1, x]|^2 is minus twice x's log likelihood."""
    mean, covariance = _mean_and_covariance(moments)
    inverse = np.linalg.inv(np.linalg.cholesky(covariance))
    # The floor is noise on the sample too, or a still class would win on its determinant alone.
    noise = FLOOR**2 * np.square(inverse).sum(axis=(1, 2))
    volume = -2 * np.log(FLOOR * np.diagonal(inverse, axis1=1, axis2=2)).sum(axis=1)
    found = np.zeros(moments.shape, dtype=np.float32)
    found[:, 0, 0] = np.sqrt(noise + volume)
    found[:, 1:, :1], found[:, 1:, 1:] = -inverse @ mean[:, :, None], inverse
    return found


def evidence(moments: Floats) -> Floats:
    """Return (classes,) the share of each class's time that counts."""
    return np.asarray(np.minimum(1, ENOUGH_SECONDS / moments[:, 0, 0]))


def joining_costs(moments: Floats, pairs: Ints) -> Floats:
    """Return (pairs,) the log likelihood, in nats times seconds, lost by joining two classes."""
    moments = moments * evidence(moments)[:, None, None]
    alone = description_length(moments)
    chunks = np.array_split(pairs, 1 + len(pairs) // 2000)
    joined = [description_length(moments[some[:, 0]] + moments[some[:, 1]]) for some in chunks]
    return np.asarray(np.concatenate(joined) - alone[pairs].sum(axis=1))


def outlines(moments: Floats) -> Floats:
    """Return (classes, 2 d) means and spreads: classes that are cheap to join lie close here."""
    mean, covariance = _mean_and_covariance(moments)
    return np.hstack([mean, np.sqrt(np.diagonal(covariance, axis1=1, axis2=2))])


def _mean_and_covariance(moments: Floats) -> tuple[Floats, Floats]:
    averages = moments / moments[:, :1, :1]
    mean = averages[:, 0, 1:]
    covariance = averages[:, 1:, 1:] - mean[:, :, None] * mean[:, None]
    return mean, covariance + FLOOR**2 * np.eye(mean.shape[1])


def description_length(moments: Floats) -> Floats:
    """Return (classes,) minus the log likelihood of each one's samples, but for a constant."""
    roots = np.linalg.cholesky(_mean_and_covariance(moments)[1])
    return np.asarray(moments[:, 0, 0] * np.log(np.diagonal(roots, axis1=1, axis2=2)).sum(axis=1))
