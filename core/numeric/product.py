"""A compiled matrix product, for the networks and other large products.

Blender's numpy comes without an optimised BLAS, so there `@` is ten or more times slower than this.
"""

import numpy as np

from .arrays import Floats
from .jit import kernel
from .simd import LANES, fill, load, store

SIMD_CHECKSUM = "8d5519e0"
"""Of `simd.py`. It makes this file change, and so compile again, whenever that one does."""


def product(left: Floats, right: Floats) -> Floats:
    """Return `left @ right` in float32, for (rows, inner) and (inner, columns)."""
    inner, columns = right.shape
    if left.shape[1] != inner:
        raise ValueError(f"cannot multiply {left.shape} by {right.shape}")
    if spare := -columns % LANES:
        right = np.hstack([right, np.zeros((inner, spare), right.dtype)])
    found = np.empty((len(left), columns + spare), np.float32)
    _product(np.ascontiguousarray(left, np.float32), np.ascontiguousarray(right, np.float32), found)
    return found[:, :columns]


@kernel
def _product(left: Floats, right: Floats, found: Floats) -> None:
    # Four rows at a time keep the processor busy. Past the end, the last row is done again.
    last = len(left) - 1
    for a in range(0, len(left), 4):
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        for column in range(0, right.shape[1], LANES):
            of_a = of_b = of_c = of_d = fill(np.float32(0))
            for k in range(len(right)):
                weights = load(right, (k, column))
                of_a, of_b = of_a + left[a, k] * weights, of_b + left[b, k] * weights
                of_c, of_d = of_c + left[c, k] * weights, of_d + left[d, k] * weights
            store(found, (a, column), of_a)
            store(found, (b, column), of_b)
            store(found, (c, column), of_c)
            store(found, (d, column), of_d)
