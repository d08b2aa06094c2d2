"""Writing a curve's keys all at once. Setting them one at a time is a call into Blender each."""

from array import array
from typing import TYPE_CHECKING

from bpy.types import FCurve

if TYPE_CHECKING:
    from ..core.arrays import Floats

CONSTANT, LINEAR = 0, 1
"""`Keyframe.interpolation`, as `foreach_get` and `foreach_set` spell it."""


def set_keys(fcurve: FCurve, points: "Floats", interpolation: int = LINEAR) -> None:
    """Replace a curve's keys with these float32 (keys, 2) frames and values."""
    keys = fcurve.keyframe_points
    keys.clear()
    keys.add(len(points))
    keys.foreach_set("co", points.ravel())
    keys.foreach_set("interpolation", array("i", [interpolation]) * len(points))
    fcurve.update()
