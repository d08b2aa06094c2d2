"""Joint positions from Blender's own evaluation: slower, and right for any rig.

A stand-in for the armature plays in a scene of its own. The user's playhead stays where it is, and
skinned meshes, which would take most of the time, are left out.
"""

import numpy as np
from bpy.types import Object

from ...core.numeric import Floats
from ..blender import versions
from ..blender.jobs import Status, Steps
from ..state.source import TakeSource
from .joints import Joints
from .stand_in import stand_ins


def evaluated_positions(source: TakeSource, joints: Joints, action_frames: Floats) -> Steps[Floats]:
    """Return world positions (frames, joints, 3)."""
    bones = source.armature.pose.bones
    owners = [bones.find(name) for name in joints.owners]
    lengths = np.array(joints.lengths, np.float32)[:, None]
    matrices = np.empty((len(bones), 4, 4), np.float32)  # Transposed: each row is an axis.
    positions = np.empty((len(action_frames), len(owners), 3), np.float32)
    placement = source.placement
    with stand_ins(source.armature) as (scene, copies):
        armature = copies[source.armature]
        _play_alone(armature, source)
        for number, action_frame in enumerate(action_frames.tolist()):
            frame, subframe = divmod(placement.scene_frame(action_frame), 1)
            scene.frame_set(int(frame), subframe=subframe)
            posed = armature.evaluated_get(scene.view_layers[0].depsgraph)
            posed.pose.bones.foreach_get("matrix", matrices.reshape(-1))
            local = matrices[owners, 3] + lengths * matrices[owners, 1]
            positions[number] = local @ np.array(posed.matrix_world)[:3].T
            yield Status("Evaluating the rig", number / len(positions))
    return positions


def _play_alone(armature: Object, source: TakeSource) -> None:
    """Play the whole action, at the scene frames at which its targets expect it."""
    animation, placement = armature.animation_data, source.placement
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
