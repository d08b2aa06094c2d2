"""TS-WMCS: cuts where a motion's curve changes its shape. Nothing needs to repeat.

Liu, Feng, Liu, Qiao, Wu and Wang, "Manifold Warp Segmentation of Human Action". Equation and
algorithm numbers in this package are that paper's. A series is (samples, dimensions).
"""

from .alignment import feature_curves, neighbourhood_reaches
from .dimension import intrinsic_dimension
from .piecewise import bottom_up
from .selection import select_cuts
from .warp import local_warp, tangent_bases

__all__ = [
    "bottom_up",
    "feature_curves",
    "intrinsic_dimension",
    "local_warp",
    "neighbourhood_reaches",
    "select_cuts",
    "tangent_bases",
]
