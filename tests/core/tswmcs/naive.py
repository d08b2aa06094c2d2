"""Slow, obvious twins of TS-WMCS's parts, written straight from the paper."""

from itertools import pairwise

import numpy as np


def members(total, i, reach):
    size = min(2 * reach + 1, total)
    start = min(max(i - reach, 0), total - size)
    return np.arange(start, start + size)


def centred(series, i, reach):
    """X hat, (dimensions, points)."""
    points = series[members(len(series), i, reach)].T
    return points - points.mean(axis=1, keepdims=True)


def basis(points, dimension):
    """Equation 5, on the full D x D matrix."""
    weights = np.diag(1 / np.linalg.norm(points, axis=0) ** 2)
    return np.linalg.eigh(points @ weights @ points.T)[1][:, ::-1][:, :dimension]


def squared_cosines(points, dimension):
    projected = basis(points, dimension).T @ points
    return np.sum((np.linalg.norm(projected, axis=0) / np.linalg.norm(points, axis=0)) ** 2)


def local_warp(series, reach, dimension):
    """Equation 4, from the angles themselves."""
    hoods = [centred(series, i, reach) for i in range(len(series))]
    return [squared_cosines(x, dimension) / np.linalg.norm(x, axis=0).sum() for x in hoods]


def intrinsic_dimension(series, reach, share):
    """Algorithm 3."""
    found = []
    for i in range(len(series)):
        points, dimension = centred(series, i, reach), 1
        while squared_cosines(points, dimension) / points.shape[1] < share:
            dimension += 1
        found.append(dimension)
    return np.mean(found)


def reaches(warp, reach, eta):
    changes = [abs(np.log(after / before)) for before, after in pairwise(warp)] + [0]
    found = []
    for c, change in zip(warp, changes, strict=True):
        if change > eta * np.mean(changes):
            found.append(int(np.ceil(reach / 2)))
        else:
            found.append(int(1.5 * reach) if c > eta * np.median(warp) else reach)
    return found


def alignment_matrix(series, warp, reaches, dimension):
    """B of equation 8, dense."""
    matrix = np.zeros((len(series), len(series)))
    for i, reach in enumerate(reaches):
        points, own = centred(series, i, reach), members(len(series), i, reach)
        theta, identity = basis(points, dimension).T @ points, np.eye(len(own))
        m = warp[i] * (identity - 1 / len(own)) @ (identity - np.linalg.pinv(theta) @ theta)
        matrix[np.ix_(own, own)] += m @ m.T
    return matrix


def bottom_up(curves, pieces):
    """Algorithm 1, refitting every line at every step."""

    def error(start, end):
        design = np.column_stack([np.ones(end - start), np.arange(end - start)])
        fitted = design @ np.linalg.lstsq(design, curves[start:end], rcond=None)[0]
        return np.sum((curves[start:end] - fitted) ** 2) / (end - start)

    bounds = [0, *range(2, len(curves) - 1, 2), len(curves)]
    while len(bounds) - 1 > pieces:
        del bounds[
            min(range(1, len(bounds) - 1), key=lambda i: error(bounds[i - 1], bounds[i + 1]))
        ]
    return bounds


def select_cuts(scores, candidates, delta, epsilon, summits):
    """Algorithm 4, steps 5 to 8."""
    heights = [-np.inf, *scores[candidates], -np.inf]
    left = [c for i, c in enumerate(candidates) if heights[i] < scores[c] >= heights[i + 2]]
    left = [c for c in left if delta / 2 < c < len(scores) - 1 - delta / 2]
    cuts = []
    while left:
        cuts.append(max(left, key=lambda c: scores[c]))
        left = [c for c in left if abs(c - cuts[-1]) > delta / 2]
    return sorted(
        cut
        for cut in cuts
        if scores[cut] >= scores.mean() + epsilon or any(abs(cut - s) <= delta / 2 for s in summits)
    )
