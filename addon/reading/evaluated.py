"""Joint positions from Blender's own evaluation: slower, and right for any rig.

A stand-in for the armature plays in a scene of its own. The user's playhead stays where it is, and
skinned meshes, which would take most of the time, are left out.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...core.arrays import Floats
from .. import versions
from ..jobs import Status, Steps
from ..source import Source
from ..views.strips import remove_all_tracks
from .joints import Joints


def evaluated_positions(source: Source, joints: Joints, action_frames: Floats) -> Steps[Floats]:
    """Return world positions (frames, joints, 3)."""
    bones = source.armature.pose.bones
    owners = [bones.find(name) for name in joints.owners]
    lengths = np.array(joints.lengths, np.float32)[:, None]
    matrices = np.empty((len(bones), 4, 4), np.float32)  # Transposed: each row is an axis.
    positions = np.empty((len(action_frames), len(owners), 3), np.float32)
    placement = source.placement
    with posing(source.armature), _stand_in(source) as (scene, armature):
        for number, action_frame in enumerate(action_frames.tolist()):
            frame, subframe = divmod(placement.scene_frame(action_frame), 1)
            scene.frame_set(int(frame), subframe=subframe)
            posed = armature.evaluated_get(scene.view_layers[0].depsgraph)
            posed.pose.bones.foreach_get("matrix", matrices.reshape(-1))
            local = matrices[owners, 3] + lengths * matrices[owners, 1]
            positions[number] = local @ np.array(posed.matrix_world)[:3].T
            yield Status("Evaluating the rig", number / len(positions))
    return positions


@contextmanager
def posing(armature: Object) -> Iterator[None]:
    """Leave Rest Position for a while. Copies of an armature share it, and would stand still."""
    data = armature.data
    if data.pose_position == "POSE":
        yield
        return
    data.pose_position = "POSE"
    try:
        yield
    finally:
        data.pose_position = "REST"


@contextmanager
def _stand_in(source: Source) -> Iterator[tuple[Scene, Object]]:
    scene, armature = bpy.data.scenes.new("Takecut"), source.armature.copy()
    try:
        scene.render.fps = bpy.context.scene.render.fps
        scene.render.fps_base = bpy.context.scene.render.fps_base
        scene.collection.objects.link(armature)
        armature.hide_viewport = False
        _play_alone(armature, source)
        yield scene, armature
    finally:
        bpy.data.batch_remove([scene, armature])


def _play_alone(armature: Object, source: Source) -> None:
    """Play the whole action, at the scene frames at which its targets expect it."""
    animation, placement = armature.animation_data, source.placement
    animation.action = None
    animation.use_nla = True
    remove_all_tracks(armature)
    strip = animation.nla_tracks.new().strips.new("take", 0, source.action)
    versions.assign(strip, source.action, source.slot)
    ends = [end for fcurve in source.fcurves for end in fcurve.range()]
    strip.use_sync_length = False
    strip.action_frame_end = max(ends)
    strip.action_frame_start = min(ends)
    strip.scale, strip.use_reverse = abs(placement.scale), placement.scale < 0
    strip.frame_start_raw, strip.frame_end_raw = sorted(
        map(placement.scene_frame, (min(ends), max(ends)))
    )
