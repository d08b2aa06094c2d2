"""Joint positions from the keys alone: the fast way, right for a plain chain of bones."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from bpy.types import Object, PoseBone

from ...core.numeric import Floats, Poses, Rig
from ...core.values import Progress
from ..blender.jobs import Steps
from ..blender.links import moves_itself
from ..state.rest import active_constraints
from ..state.source import TakeSource
from ..state.timing import Grid
from .hierarchy import is_control_rig
from .joints import find_joints, inherits_plainly, parent_space, rig_of
from .keys import Keys
from .table import Table

_FRAMES_PER_BLOCK = 1024


def keys_suffice(source: TakeSource, keys: Keys, bones: Iterable[str]) -> bool:
    """Whether nothing but the action's keys, inherited in the usual way, moves these bones."""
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
        and not (source.borrowed or source.layers or source.is_changed_by_host)
        and not is_control_rig(armature)
        and not (active_constraints(armature) or armature.animation_data.drivers)
        and stands_still(armature.parent)
        and all(_is_plain(armature.pose.bones[name]) for name in bones)
        and not any(map(_pulls_its_chain, armature.pose.bones))
    )


def _pulls_its_chain(posed: PoseBone) -> bool:
    """Whether a bone has IK, which moves its ancestors even if it is only a control."""
    return any(c.type in ("IK", "SPLINE_IK") for c in active_constraints(posed))


def stands_still(candidate: Object | None) -> bool:
    """Whether nothing could move an object."""
    return candidate is None or (not moves_itself(candidate) and stands_still(candidate.parent))


def _is_plain(posed: PoseBone) -> bool:
    return inherits_plainly(posed.bone) and not active_constraints(posed)


@dataclass(frozen=True, eq=False)
class KeyedRig:
    """An armature and its keys. Joint 0 is the object, then come the body's, then the controls."""

    rig: Rig
    table: Table

    @classmethod
    def read(cls, source: TakeSource, keys: Keys, grid: Grid, moves: bool) -> Steps["KeyedRig"]:
        """Unless the object `moves`, it is left out, so that poses are in its own space."""
        armature = source.armature
        rig = rig_of(armature, find_joints(armature), armature.data.bones.keys())
        if moves:
            rig.rests[0], rig.slides[0] = parent_space(armature), True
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
