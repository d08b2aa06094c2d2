"""Classes as stationary Gaussian processes: a mean and a full covariance of pose and velocity.

A class is kept as its moments, the sum over its samples of [1, x] [1, x]^T, so that joining two
classes is an addition.
"""

import math

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.jit import kernel

FLOOR = 0.016
"""In leg lengths: differences below this, in any direction, tell no two classes apart."""

ENOUGH_SECONDS = 15.0
"""A class counts for this much evidence at most. Else a long take would prove every nuance."""


class Samples:
    """A take's features (samples, dimensions), with the sums and scores that classes need."""

    def __init__(self, values: Floats, rate: float) -> None:
        self.rate = rate
        self._columns = np.vstack([np.ones(len(values)), values.T]).copy()
        self._single = self._columns.astype(np.float32)

    def __len__(self) -> int:
        return len(self._columns[0])

    def moments(self, bounds: Ints, classes: Ints) -> Floats:
        """Return (classes, d + 1, d + 1) in seconds, for segments between these sample bounds."""
        moments = np.zeros((classes.max() + 1, len(self._columns), len(self._columns)))
        _add_moments(self._columns, bounds, classes, 1 / self.rate, moments)
        return moments

    def scores(self, whiteners: Floats, start: int, end: int) -> Floats:
        """Return (samples, classes) log likelihoods, in nats times seconds, but for a constant."""
        scores = np.empty((end - start, len(whiteners)), np.float32)
        work = np.zeros((2, end - start), np.float32)
        _scores(self._single, start, whiteners, -0.5 / self.rate, work[0], work[1], scores)
        return scores


def whiteners(moments: Floats) -> Floats:
    """Return (classes, d + 1, d + 1) W such that |W [1, x]|^2 is minus twice x's log likelihood."""
    found = np.zeros(moments.shape, dtype=np.float32)
    _whiteners(moments, FLOOR, np.empty(moments.shape[1:]), np.empty(moments.shape[1]), found)
    return found


def evidence(moments: Floats) -> Floats:
    """Return (classes,) the share of each class's time that counts."""
    return np.asarray(np.minimum(1, ENOUGH_SECONDS / moments[:, 0, 0]))


def joining_costs(moments: Floats, pairs: Ints) -> Floats:
    """Return (pairs,) the log likelihood, in nats times seconds, lost by joining two classes."""
    moments = moments * evidence(moments)[:, None, None]
    return np.asarray(_joined_lengths(moments, pairs) - description_length(moments)[pairs].sum(1))


def outlines(moments: Floats) -> Floats:
    """Return (classes, 2 d) means and spreads: classes that are cheap to join lie close here."""
    seconds = moments[:, 0, :1]
    mean, square = moments[:, 0, 1:] / seconds, moments.diagonal(0, 1, 2)[:, 1:] / seconds
    return np.concatenate([mean, np.sqrt(square - mean**2 + FLOOR**2)], axis=1)


def description_length(moments: Floats) -> Floats:
    """Return (classes,) minus the log likelihood of each one's samples, but for a constant."""
    return _joined_lengths(moments, np.arange(len(moments))[:, None])


def _joined_lengths(moments: Floats, groups: Ints) -> Floats:
    """Return (groups,) the `description_length` of the classes in each row, taken as one."""
    lengths = np.empty(len(groups))
    _lengths(moments, np.ascontiguousarray(groups), FLOOR, np.empty(moments.shape[1:]), lengths)
    return lengths


@kernel
def _add_moments(
    columns: Floats, bounds: Ints, classes: Ints, seconds: float, moments: Floats
) -> None:
    for segment in range(len(classes)):
        start, end, own = bounds[segment], bounds[segment + 1], moments[classes[segment]]
        for i in range(len(columns)):
            for j in range(i + 1):
                total = 0.0
                for t in range(np.uint64(start), np.uint64(end)):  # unsigned, to be vectorised
                    total += columns[i, t] * columns[j, t]
                own[i, j] = own[j, i] = own[i, j] + total * seconds


@kernel
def _scores(
    columns: Floats,
    start: int,
    whiteners: Floats,
    scale: float,
    white: Floats,
    squares: Floats,
    scores: Floats,
) -> None:
    # The whiteners are lower triangular. `white` and `squares` are zero between uses.
    for c in range(len(whiteners)):
        for i in range(len(columns)):
            for j in range(i + 1):
                factor, values = whiteners[c, i, j], columns[j, start:]
                for t in range(len(white)):
                    white[t] += factor * values[t]
            for t in range(len(white)):
                squares[t], white[t] = squares[t] + white[t] * white[t], 0
        for t in range(len(white)):
            scores[t, c], squares[t] = scale * squares[t], 0


@kernel
def _factor(root: Floats, floor: float) -> float:
    # Turns one class's moments into [[1, 0], [mean, L]], where L L^T is the covariance with its
    # floor (Cholesky's method, on the lower triangle), and returns log det L.
    share, volume = 1 / root[0, 0], 1.0
    for j in range(len(root)):
        pivot = 1.0
        for i in range(j, len(root)):
            rest = root[i, j] * share
            for k in range(j):
                rest -= root[i, k] * root[j, k]
            if i == j > 0:
                rest += floor * floor
                pivot = 1 / np.sqrt(rest)
                volume /= pivot
            root[i, j] = rest * pivot
    return math.log(volume)


@kernel
def _lengths(moments: Floats, groups: Ints, floor: float, root: Floats, lengths: Floats) -> None:
    for group in range(len(groups)):
        for member in range(groups.shape[1]):
            own = moments[groups[group, member]]
            for i in range(len(root)):
                for j in range(i + 1):
                    root[i, j] = own[i, j] + (root[i, j] if member else 0)
        seconds = root[0, 0]
        lengths[group] = seconds * _factor(root, floor)


@kernel
def _whiteners(moments: Floats, floor: float, root: Floats, column: Floats, found: Floats) -> None:
    # W is the inverse of `_factor`'s result, with the terms that do not depend on x in its corner.
    for c in range(len(moments)):
        for i in range(len(root)):
            for j in range(i + 1):
                root[i, j] = moments[c, i, j]
        corner = 2 * (_factor(root, floor) - (len(root) - 1) * np.log(floor))
        for j in range(len(root)):
            for i in range(j, len(root)):
                rest = 1.0 if i == j else 0.0
                for k in range(np.uint64(j), np.uint64(i)):
                    rest -= root[i, k] * column[k]
                found[c, i, j] = column[i] = rest / root[i, i]
                # The floor is noise on the sample too, or a still class would win on its
                # determinant alone.
                corner += (floor * column[i]) ** 2 if j else 0
        found[c, 0, 0] = np.sqrt(corner)
