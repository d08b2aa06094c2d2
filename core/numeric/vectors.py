"""Lengths of many short vectors, for which `np.linalg.norm` is three times as slow."""

import numpy as np

from .arrays import Floats


def lengths(vectors: Floats) -> Floats:
    """Return the norms along the last axis, with no array of squares in between."""
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)))
