"""Reads an armature's action into a take. This package loads numpy, so import it late."""

from dataclasses import dataclass

import bpy
import numpy as np

from ...core.errors import TakecutError
from ...core.take import Take, check_size
from .. import store
from ..jobs import Steps
from ..source import Source
from ..timing import Grid, scene_fps
from .evaluated import evaluated_positions
from .joints import find_joints
from .keyed import keyed_positions, keys_suffice
from .keys import read_keys


@dataclass(frozen=True)
class Reading:
    """A take, where its frames lie in the action, and the fingerprint of the keys behind it."""

    take: Take
    grid: Grid
    fingerprint: str


def read(source: Source) -> Steps[Reading]:
    """Return the take. Its rate is None unless it is stored, or evident from the keys' spacing."""
    if not source.armature.data.bones:
        raise TakecutError(f"'{source.armature.name}' has no bones")
    bpy.context.view_layer.update()
    keys = yield from read_keys(source)
    grid, joints = keys.grid, find_joints(source.armature)
    name, fps = source.action.name, known_rate(source, grid)
    check_size(grid.frames, len(joints.names))
    action_frames = grid.first + grid.step * np.arange(grid.frames, dtype=np.float64)
    if keys_suffice(source, keys, joints):
        positions = yield from keyed_positions(source, keys, joints, action_frames)
    else:
        positions = yield from evaluated_positions(source, joints, action_frames)
    take = Take(positions, fps, joints.parents, joints.names, name)
    return Reading(take, grid, keys.fingerprint)


def known_rate(source: Source, grid: Grid) -> float | None:
    """Keys that are not one a frame were spread out by an importer that knew the capture rate."""
    from_spacing = None if grid.step == 1 else round(scene_fps(bpy.context.scene) / grid.step, 2)
    return store.capture_rate(source) or from_spacing
