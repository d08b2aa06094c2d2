"""Reading and writing a curve's keys all at once, which is far quicker than one at a time."""

import zlib
from array import array
from collections.abc import Mapping
from typing import TYPE_CHECKING

from bpy.types import FCurve

if TYPE_CHECKING:
    from ...core.numeric import Floats

Channel = tuple[str, int]
"""A curve's data path and array index."""

CONSTANT, LINEAR = 0, 1
"""`Keyframe.interpolation`, as the integers of `foreach_get` and `foreach_set`."""


def rotation_property(mode: str) -> str:
    """Return the name of the property that holds a rotation in this mode."""
    names = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
    return names.get(mode, "rotation_euler")


def points_of(fcurve: FCurve) -> "array[float]":
    """Return each key's frame and value, one after another."""
    points = fcurve.keyframe_points or fcurve.sampled_points
    flat = array("f", bytes(8 * len(points)))
    points.foreach_get("co", flat)
    return flat


def checksum_of(points: "array[float] | memoryview") -> int:
    """A fingerprint is the sum of these, so renaming bones or sorting channels leaves it alone."""
    return zlib.crc32(points)


def set_keys(fcurve: FCurve, points: "Floats", interpolation: int = LINEAR) -> None:
    """Replace a curve's keys with these float32 (keys, 2) frames and values."""
    keys = fcurve.keyframe_points
    keys.clear()
    keys.add(len(points))
    keys.foreach_set("co", points.ravel())
    keys.foreach_set("interpolation", bytearray([interpolation]) * len(points))
    fcurve.update()


def all_keys_have(fcurve: FCurve, settings: Mapping[str, int]) -> bool:
    """Whether these enum properties have these values on every key of a curve."""
    keys = fcurve.keyframe_points
    values = bytearray(len(keys))  # Blender stores them as bytes, and copies those the fastest.
    for name, wanted in settings.items():
        keys.foreach_get(name, values)
        if values.count(wanted) < len(values):
            return False
    return True
