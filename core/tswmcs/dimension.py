"""Intrinsic dimension by the cosine metric: Algorithm 3."""

import numpy as np

from ..numeric.arrays import Floats
from .warp import Shapes

SHARE = 0.99
"""The paper's eta_d, to which it gives no value."""


def intrinsic_dimension(series: Floats, reach: int, share: float = SHARE) -> float:
    """Return the mean number of tangent directions that hold `share` of the squared cosines."""
    return dimension_of(Shapes.of(series, reach), share)


def dimension_of(shapes: Shapes, share: float = SHARE) -> float:
    """The same, for shapes that are at hand. A still neighbourhood counts as one dimension."""
    held = np.cumsum(shapes.shares, axis=1)
    return float(1 + np.mean(np.sum(held < share * held[:, -1:], axis=1)))
