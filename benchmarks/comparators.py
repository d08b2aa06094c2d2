"""The three methods that the TS-WMCS paper compares with (its section III).

Each takes a series (samples, dimensions) and the reach of a neighbourhood to either side.
"""

import numpy as np
from scipy.linalg import eigh

from takecut.tswmcs.warp import neighbourhoods

_KEPT_VARIANCE = 0.9


def _windows(series, reach):
    return np.concatenate([p for *_, p in neighbourhoods(series, np.arange(len(series)), reach)])


def _dimension(variances):
    """How many components hold most of the variance, given in falling order along the last axis."""
    held = np.cumsum(variances, axis=-1)
    return 1 + round(np.mean(np.sum(held < _KEPT_VARIANCE * held[..., -1:], axis=-1)))


def pca_error(series, reach):
    """Equation 1: what each neighbourhood has outside its principal subspace."""
    variances = np.linalg.svd(_windows(series, reach), compute_uv=False) ** 2
    return variances[:, _dimension(variances) :].sum(axis=1)


def lpp_error(series, reach):
    """Equation 2: how far apart each neighbourhood's points lie after its own LPP, weighted.

    The projection has unit columns; under LPP's own constraint the error would have no scale.
    """
    windows = _windows(series, reach)
    dimension = _dimension(np.linalg.svd(windows, compute_uv=False) ** 2)
    errors = []
    for points in windows:
        # LPP starts from a PCA, or it would pick directions in which nothing moves.
        _, sizes, axes = np.linalg.svd(points, full_matrices=False)
        points = points @ axes[: max(dimension + 1, _dimension(sizes**2))].T
        weights = np.exp(-np.square(points[:, None] - points).sum(axis=2) / 2)
        degrees = np.diag(weights.sum(axis=1))
        spread = points.T @ (degrees - weights) @ points
        mass = points.T @ degrees @ points + 1e-12 * np.eye(points.shape[1])
        projection = eigh(spread, mass)[1][:, :dimension]
        projection /= np.linalg.norm(projection, axis=0)
        errors.append(2 * np.trace(projection.T @ spread @ projection))
    return np.array(errors)


def ppca_cuts(series, reach, threshold):
    """Equation 3, forwards and then backwards. Cuts that both passes find count once."""
    forwards = _ppca_pass(series, 2 * reach, threshold)
    backwards = [len(series) - cut for cut in _ppca_pass(series[::-1], 2 * reach, threshold)]
    more = [cut for cut in backwards if all(abs(cut - other) > 2 * reach for other in forwards)]
    return np.array(sorted(forwards + more), dtype=int)


def _ppca_pass(series, length, threshold):
    """Cut at each peak of the distance that stands `threshold` above the valley before it."""
    cuts, start = [], 0
    end, valley, peak = length, np.inf, (-np.inf, 0)
    while end + length <= len(series):
        distance = _mahalanobis(series[start:end], series[end : end + length])
        if peak[0] - valley > threshold and distance < peak[0]:
            start = peak[1]
            cuts.append(start)
            end, valley, peak = start + length, np.inf, (-np.inf, 0)
            continue
        if distance < valley:
            valley, peak = distance, (distance, end)
        peak, end = max(peak, (distance, end)), end + 1
    return cuts


def _mahalanobis(past, future):
    variances, axes = np.linalg.eigh(np.cov(past, rowvar=False))
    variances, axes = variances[::-1].clip(1e-12), axes[:, ::-1]
    kept = min(_dimension(variances), len(variances) - 1)
    variances[kept:] = variances[kept:].mean()
    return np.mean(np.square((future - past.mean(axis=0)) @ axes) @ (1 / variances))
