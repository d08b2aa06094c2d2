"""Array mathematics that knows nothing about takes or segments."""

from . import kinematics
from .arrays import Bools, Floats, Ints
from .rig import Poses, Rig, inverted, standing_axis
from .threads import in_order

__all__ = [
    "Bools",
    "Floats",
    "Ints",
    "Poses",
    "Rig",
    "in_order",
    "inverted",
    "kinematics",
    "standing_axis",
]
