"""The location, rotation and scale of an object or bone, as its action plays them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from bpy.types import Object, PoseBone

from ...core import kinematics
from ...core.arrays import Floats
from ..jobs import Status, Steps
from ..source import Source
from .keys import READING, Keys, sample


@dataclass(frozen=True, eq=False)
class Transform:
    """The channels of one object or bone. Those with no curve repeat their present value.

    Attributes:
        location: (frames, 3)
        rotation: (frames, 3) Euler angles, (frames, 4) quaternions, or (frames, 4) angle and axis.
        scale: (frames, 3)
        mode: Blender's `rotation_mode`.
    """

    location: Floats
    rotation: Floats
    scale: Floats
    mode: str


def turns_of(rotations: Floats, mode: str) -> Floats:
    """Turn rotation channels (..., 3 or 4) in this mode into matrices (..., 3, 3)."""
    if mode == "QUATERNION":
        return kinematics.quaternion_to_matrix(rotations)
    if mode == "AXIS_ANGLE":
        return kinematics.axis_angle_to_matrix(rotations[..., 1:], rotations[..., 0])
    return kinematics.euler_to_matrix(rotations, mode)


def rotation_property(mode: str) -> str:
    """Return the name of the property that holds a rotation in this mode."""
    names = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
    return names.get(mode, "rotation_euler")


def read_transforms(
    source: Source, keys: Keys, owners: Sequence[Object | PoseBone], action_frames: Floats
) -> Steps[list[Transform]]:
    """Sample the armature itself, or some of its pose bones, at rising action frames."""
    fcurves = {(fcurve.data_path, fcurve.array_index): fcurve for fcurve in source.fcurves}

    def read(owner: Object | PoseBone, name: str) -> Steps[Floats]:
        present = np.array(getattr(owner, name), np.float32)
        path = owner.path_from_id(name)
        keyed = [index for index in range(len(present)) if (path, index) in fcurves]
        if not keyed:
            return np.broadcast_to(present, (len(action_frames), len(present)))
        values = np.repeat(present[:, None], len(action_frames), axis=1)
        for i in keyed:
            values[i] = yield from sample(fcurves[path, i], keys.curves[path, i], action_frames)
        return values.T

    transforms = []
    for number, owner in enumerate(owners):
        location = yield from read(owner, "location")
        rotation = yield from read(owner, rotation_property(owner.rotation_mode))
        scale = yield from read(owner, "scale")
        transforms.append(Transform(location, rotation, scale, owner.rotation_mode))
        yield Status(READING, number / len(owners))
    return transforms
