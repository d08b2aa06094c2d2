"""Array mathematics that knows nothing about takes or segments."""

from . import kinematics
from .arrays import Floats, Ints
from .rig import Poses, Rig, inverted, standing_axis

__all__ = ["Floats", "Ints", "Poses", "Rig", "inverted", "kinematics", "standing_axis"]
