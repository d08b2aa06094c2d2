"""Grouping by relative distance: how far apart two things are, against how large they are."""

import numpy as np

from .arrays import Floats, Ints


def relative_distances(
    points: Floats, sizes: Floats, others: Floats, other_sizes: Floats
) -> Floats:
    """Return (points, others): |a - b|^2 over the sum of their sizes, which are squares too."""
    squares = np.einsum("pd,pd->p", points, points)[:, None] + np.einsum("pd,pd->p", others, others)
    return np.asarray((squares - 2 * points @ others.T).clip(0) / (sizes[:, None] + other_sizes))


def greedy_groups(points: Floats, sizes: Floats, limit: float, most: int) -> Ints:
    """Return each point's group. The worst-fitting point starts a new one, until all fit."""
    squares = np.einsum("pd,pd->p", points, points)
    groups, misfits = np.zeros(len(points), dtype=np.int64), np.full(len(points), np.inf)
    founder = int((squares - 2 * points @ points.mean(axis=0)).argmin())
    for group in range(most):
        gaps = squares + squares[founder] - 2 * (points @ points[founder])
        distances = gaps / (sizes + sizes[founder])
        groups[distances < misfits] = group
        misfits = np.minimum(misfits, distances)
        founder = int(misfits.argmax())
        if misfits[founder] < limit:
            break
    return groups
