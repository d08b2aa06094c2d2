"""Curvature sequence warp space alignment (CSWSA): equations 7 and 8, and Algorithm 2."""

import numpy as np
from scipy.linalg import cho_solve_banded, cholesky_banded

from ..numeric.arrays import Floats, Ints
from ..values.progress import Progress, ignore
from .warp import neighbourhoods, tangent_bases

_ROUNDING = 1e-10
# Added to the diagonal, as a share of its mean, since B is singular.
_SHIFT = 1e-10
_SPARE_VECTORS = 5
_MOST_ITERATIONS = 30


def neighbourhood_reaches(warp: Floats, reach: int, eta: float = 2.0) -> Ints:
    """Return each sample's own reach: Algorithm 2, step 2.

    It contracts by half where d_i, the change in log c, passes `eta` times its mean, since no one
    flat fits there. Otherwise it expands by half where c passes `eta` times its median, since so
    little of the curve is too sparse to show a tangent.
    """
    change = np.abs(np.diff(np.log(warp), append=np.log(warp[-1])))
    steady = np.where(warp > eta * np.median(warp), reach + reach // 2, reach)
    return np.where(change > eta * change.mean() + _ROUNDING, (reach + 1) // 2, steady)


def feature_curves(
    series: Floats, warp: Floats, reaches: Ints, dimension: int, progress: Progress = ignore
) -> Floats:
    """Return the temporal feature curves T (samples, dimension), orthonormal and of mean zero.

    Within every neighbourhood they are as near as can be to an affine image of its tangent
    coordinates. Each is signed so that its farthest point is its highest.
    """
    band = alignment_band(series, warp, reaches, dimension, progress)
    curves = _lowest_eigenvectors(band, min(dimension, len(series) - 1))
    return np.asarray(curves * np.sign(curves.max(axis=0) + curves.min(axis=0) + _ROUNDING))


def alignment_band(
    series: Floats, warp: Floats, reaches: Ints, dimension: int, progress: Progress = ignore
) -> Floats:
    """Return the lower band of B, as band[k, i] = B[i + k, i]: Algorithm 2, steps 3 and 4.

    Neighbours are neighbours in time, so B is zero outside this band, and its cost is linear.
    """
    total, done = len(series), 0
    band = np.zeros((total, min(2 * int(reaches.max()) + 1, total)))
    for reach in np.unique(reaches).tolist():
        group = np.flatnonzero(reaches == reach)
        for centres, starts, points in neighbourhoods(series, group, reach):
            progress(done / total)
            done += len(centres)
            size = points.shape[1]
            spans = _orthonormal(points @ tangent_bases(points, dimension))
            # M M' = c^2 J (I - G G') J, and G is already centred.
            blocks = np.eye(size) - 1 / size - spans @ spans.transpose(0, 2, 1)
            blocks *= np.square(warp[centres])[:, None, None]
            # At the series' ends several neighbourhoods share a start.
            starts, firsts = np.unique(starts, return_index=True)
            blocks = np.add.reduceat(blocks, firsts) if len(starts) < len(centres) else blocks
            for column in range(size):
                band[starts + column, : size - column] += blocks[:, column, column:]
    return band.T


def _orthonormal(coordinates: Floats) -> Floats:
    """Return G: orthonormal columns with the span of each (points, dimension), or zeros."""
    values, vectors = np.linalg.eigh(coordinates.transpose(0, 2, 1) @ coordinates)
    real = values > _ROUNDING * values[:, -1:]
    return np.asarray(coordinates @ (vectors / np.sqrt(np.where(real, values, np.inf))[:, None]))


def _lowest_eigenvectors(band: Floats, count: int) -> Floats:
    """Return eigenvectors 2 to count + 1, by inverse iteration on a block. The first is constant.

    The number of steps is bounded, which keeps the time linear. Vectors that have not parted by
    then have eigenvalues so close that any mix of them aligns the neighbourhoods about as well.
    """
    total = band.shape[1]
    shifted = band.copy()
    shifted[0] += _SHIFT * band[0].mean() or 1.0
    factor = cholesky_banded(shifted, lower=True), True
    block = np.random.default_rng(0).normal(size=(total, min(count + _SPARE_VECTORS, total - 1)))
    before = np.zeros(count)
    for _ in range(_MOST_ITERATIONS):
        block = np.linalg.qr(block - block.mean(axis=0))[0]
        image = cho_solve_banded(factor, block, check_finite=False)
        image -= image.mean(axis=0)
        values, vectors = np.linalg.eigh(block.T @ image)
        values, block = values[: -count - 1 : -1], image @ vectors[:, ::-1]
        if np.allclose(values, before, rtol=1e-9, atol=0):
            break
        before = values
    return np.asarray(np.linalg.qr(block[:, :count])[0])
