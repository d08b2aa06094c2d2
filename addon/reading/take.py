"""An armature's action as a take: joint positions and, where it is known, the capture rate."""

from dataclasses import dataclass
from functools import partial

import bpy
import numpy as np

from ...core import Take, check_size
from ...core.formats import rate_of
from ...core.values import TakecutError
from ..blender.jobs import Steps, in_background
from ..state import store
from ..state.source import TakeSource
from ..state.timing import Grid, scene_fps
from .evaluated import evaluated_positions
from .joints import find_joints, rest_axis
from .keyed import KeyedRig, keys_suffice
from .keys import read_keys

_FASTEST_PROJECT_FPS = 60


@dataclass(frozen=True)
class Reading:
    """A take, where its frames lie in the action, and the fingerprint of the keys behind it."""

    take: Take
    grid: Grid
    fingerprint: str


def read(source: TakeSource) -> Steps[Reading]:
    """Return the take. Its rate is None unless it is stored, or evident from the keys' spacing."""
    if not source.armature.data.bones:
        raise TakecutError(f"'{source.armature.name}' has no bones")
    bpy.context.view_layer.update()
    keys = yield from read_keys(source)
    grid, joints = keys.grid, find_joints(source.armature)
    name, fps = source.name, known_rate(source, grid)
    check_size(grid.frames, len(joints.names))
    if keys_suffice(source, keys, joints.bones):
        keyed = yield from KeyedRig.read(source, keys, grid, moves=True)
        pose = partial(keyed.positions, grid.frames, len(joints.names))
        positions = yield from in_background("Posing", pose)
    else:
        action_frames = grid.action_frame(np.arange(grid.frames, dtype=np.float64))
        positions = yield from evaluated_positions(source, joints, action_frames)
    take = Take(positions, fps, joints.parents, joints.names, name, (), rest_axis(source.armature))
    return Reading(take, grid, keys.fingerprint)


def known_rate(source: TakeSource, grid: Grid) -> float | None:
    """Return the stored capture rate, or one that an importer has left a trace of."""
    scene = bpy.context.scene
    # An importer that knew the rate either spread the keys, or set the scene to a rate that
    # nobody would choose, such as one over a Frame Time of 0.008333. With several actions in the
    # file there is no telling whose rate that was.
    odd = round(scene.render.fps_base, 6) not in (1, 1.001)
    fast = scene.render.fps > _FASTEST_PROJECT_FPS
    # The FBX importer names actions "object|take", and sets the rate anew for every file.
    owners = {a.name.partition("|")[0] for a in bpy.data.actions if "|" in a.name}
    imported = [o for o in bpy.data.objects if o.type == "ARMATURE" and o.name in owners]
    from_fbx = "|" in source.action.name and len(imported) <= 1
    evident = grid.step != 1 or from_fbx or ((odd or fast) and len(bpy.data.actions) == 1)
    return store.capture_rate(source) or (
        rate_of(grid.step / scene_fps(scene)) if evident else None
    )
