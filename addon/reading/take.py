"""An armature's action as a take: joint positions and, where it is known, the capture rate."""

from dataclasses import dataclass
from functools import partial

import bpy
import numpy as np

from ...core import Take, check_size
from ...core.values import TakecutError
from ..blender.jobs import Steps, in_background
from ..state.source import TakeSource
from ..state.timing import Grid
from .evaluated import evaluated_positions
from .joints import find_joints, rest_axis
from .keyed import KeyedRig, keys_suffice
from .keys import read_keys
from .rate import capture_rate


@dataclass(frozen=True)
class Reading:
    """A take, where its frames lie in the action, and the fingerprint of the keys behind it."""

    take: Take
    grid: Grid
    fingerprint: str


def read(source: TakeSource) -> Steps[Reading]:
    """Return the take. Its rate is None if nothing but the motion tells of it."""
    if not source.armature.data.bones:
        raise TakecutError(f"'{source.armature.name}' has no bones")
    bpy.context.view_layer.update()
    keys = yield from read_keys(source)
    grid, joints = keys.grid, find_joints(source.armature)
    fps, certainty = capture_rate(source, grid)
    check_size(grid.frames, len(joints.names))
    if keys_suffice(source, keys, joints.bones):
        keyed = yield from KeyedRig.read(source, keys, grid, moves=True)
        pose = partial(keyed.positions, grid.frames, len(joints.names))
        positions = yield from in_background("Posing", pose)
    else:
        action_frames = grid.action_frame(np.arange(grid.frames, dtype=np.float64))
        positions = yield from evaluated_positions(source, joints, action_frames)
    axis = rest_axis(source.armature)
    take = Take(positions, fps, joints.parents, joints.names, source.name, (), axis, certainty)
    return Reading(take, grid, keys.fingerprint)
