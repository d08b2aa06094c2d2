"""Joint positions from the keys alone: the fast way, right for a plain chain of bones."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Object, PoseBone

from ...core.numeric import Floats, Poses, Rig
from ...core.values import Progress
from ..blender.jobs import Steps
from ..state.source import TakeSource
from ..state.timing import Grid
from .joints import Joints, find_joints, parent_space, rest_in_parent
from .keys import Keys
from .table import Table

_FRAMES_PER_BLOCK = 1024


def keys_suffice(source: TakeSource, keys: Keys, joints: Joints) -> bool:
    """Whether nothing but the action's keys, inherited in the usual way, moves the joints."""
    armature = source.armature
    deltas = (*armature.delta_location, *armature.delta_rotation_euler)
    no_deltas = (
        not any(deltas)
        and tuple(armature.delta_rotation_quaternion) == (1, 0, 0, 0)
        and tuple(armature.delta_scale) == (1, 1, 1)
        and not any(path.startswith("delta_") for path, _ in keys.curves)
    )
    return (
        no_deltas
        and not (_is_constrained(armature) or armature.animation_data.drivers)
        and _stands_still(armature.parent)
        and all(_is_plain(armature.pose.bones[name]) for name in joints.bones)
        and not any(map(_pulls_its_chain, armature.pose.bones))
    )


def _is_constrained(owner: Object | PoseBone) -> bool:
    return any(constraint.enabled for constraint in owner.constraints)


def _pulls_its_chain(posed: PoseBone) -> bool:
    """Even a control that is no part of the body moves its ancestors, if it has IK."""
    return any(c.enabled and c.type in ("IK", "SPLINE_IK") for c in posed.constraints)


def _stands_still(parent: Object | None) -> bool:
    if parent is None:
        return True
    return not (parent.animation_data or _is_constrained(parent)) and _stands_still(parent.parent)


def _is_plain(posed: PoseBone) -> bool:
    bone = posed.bone
    inherits = bone.use_inherit_rotation and bone.inherit_scale == "FULL"
    return bool(inherits and bone.use_local_location and not _is_constrained(posed))


@dataclass(frozen=True, eq=False)
class KeyedRig:
    """An armature and its keys. Joint 0 is the object, then come the body's, then the controls."""

    rig: Rig
    table: Table

    @classmethod
    def read(cls, source: TakeSource, keys: Keys, grid: Grid, moves: bool) -> Steps["KeyedRig"]:
        """Unless the object `moves`, it is left out, so that poses are in its own space."""
        armature = source.armature
        rig = _rig(armature, find_joints(armature), moves)
        owners = [armature if moves else None, *map(armature.pose.bones.get, rig.names[1:])]
        return cls(rig, (yield from Table.read(source, keys, grid, owners)))

    def poses(self, frames: Floats) -> Poses:
        """Return the poses at any source frames."""
        return self._poses(self.table.at(frames))

    def positions(self, frames: int, joints: int, progress: Progress) -> Floats:
        """Return (frames, joints, 3) for the body's joints. This touches no Blender data."""
        positions = np.empty((frames, joints, 3), np.float32)
        for start in range(0, frames, _FRAMES_PER_BLOCK):
            progress(start / frames)
            block = slice(start, start + _FRAMES_PER_BLOCK)
            posed = self.rig.positions(self._poses(self.table.rows(block)))
            positions[block] = posed[:, 1 : 1 + joints]
        return positions

    def _poses(self, rows: Floats) -> Poses:
        poses = self.table.poses(rows)
        poses.translations[:, ~self.rig.slides] = 0
        return poses


def _rig(armature: Object, joints: Joints, moves: bool) -> Rig:
    names, parents = ["", *joints.names], [-1, *(parent + 1 for parent in joints.parents)]
    rests = np.tile(np.eye(4), (len(names), 1, 1))
    rests[1:, 1, 3] = joints.lengths
    if moves:
        rests[0] = parent_space(armature)
    bones = armature.data.bones
    # A control's children follow it, so only those that hang from the body or the object count.
    body = {name: joint for joint, name in enumerate(names) if name}
    for bone in bones:
        if bone.name not in body and (bone.parent is None or bone.parent.name in body):
            names.append(bone.name)
            parents.append(body[bone.parent.name] if bone.parent else 0)
    rests = np.concatenate([rests, np.empty((len(names) - len(rests), 4, 4))])
    slides = np.zeros(len(names), bool)
    slides[0] = moves
    for joint, name in enumerate(names):
        if name:
            rests[joint], slides[joint] = rest_in_parent(bones[name]), not bones[name].use_connect
    return Rig(tuple(parents), tuple(names), rests, slides)
