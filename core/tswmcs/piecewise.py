"""Bottom-Up piecewise linear approximation: Algorithm 1."""

import heapq

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.jit import kernel


def bottom_up(curves: Floats, pieces: int) -> Ints:
    """Return the bounds (pieces + 1,) of straight lines that fit curves (samples, channels).

    It starts from pieces of two samples, the last of three if one is left over, and keeps joining
    the two neighbours whose joint line has the least mean squared residual.
    """
    return np.flatnonzero(_join(np.array(curves, dtype=np.float64, order="C"), max(pieces, 1)))


@kernel
def _join(curves: Floats, pieces: int) -> Ints:
    """Return a flag for each bound between samples: 1 if it is left."""
    total = len(curves)
    kept = np.zeros(total + 1, np.int64)
    before, after = np.zeros(total + 1, np.int64), np.zeros(total + 1, np.int64)
    count = max(total // 2, 1)
    for piece in range(count):
        start, end = 2 * piece, total if piece == count - 1 else 2 * piece + 2
        kept[start], kept[end], after[start], before[end] = 1, 1, end, start

    # An entry is the cost of dropping a bound. It is stale once either neighbour has gone.
    queue = [(0.0, 0, 0, 0) for _ in range(0)]
    for bound in range(2, 2 * count, 2):
        start, end = before[bound], after[bound]
        heapq.heappush(queue, (_residual(curves, start, end), bound, start, end))
    while count > pieces:
        _, bound, start, end = heapq.heappop(queue)
        if not (kept[start] and kept[bound] and kept[end]):
            continue
        kept[bound], after[start], before[end] = 0, end, start
        count -= 1
        for bound in (start, end):
            if 0 < bound < total:
                low, high = before[bound], after[bound]
                heapq.heappush(queue, (_residual(curves, low, high), bound, low, high))
    return kept


@kernel
def _residual(curves: Floats, start: int, end: int) -> float:
    """Return the mean squared residual of the regression line through these samples."""
    n, residual = end - start, 0.0
    for channel in range(curves.shape[1]):
        total = squares = moment = 0.0
        for i in range(n):
            y = curves[start + i, channel] - curves[start, channel]
            total, squares, moment = total + y, squares + y * y, moment + y * (i - (n - 1) / 2)
        residual += squares - total * total / n - moment * moment * 12 / (n * (n * n - 1.0))
    return residual / n
