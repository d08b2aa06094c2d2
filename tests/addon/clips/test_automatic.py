"""The automatic choice and the stored choices, through Make Clips."""

import bpy
import numpy as np

from tests.addon import scenes
from tests.working_tree import module

from .playing import clips, height, played

choose, other_side = module("core.clips").choose, module("core.clips.names").other_side


def test_the_defaults_loop_a_walk_and_a_chosen_clip_is_mirrored(rig, scene):
    wave = scenes.TRUTH.actions[-1]
    choices = {"loop": False, "mirror": True, "name": "wave_right"}
    scenes.show(rig, choose(scenes.TRUTH, [(wave.start, wave.end)], **choices))
    scene.takecut_clips.property_unset("loops")
    bpy.ops.takecut.make_clips()
    made = {action.name: action for action in clips(rig)}
    walk = made[f"{scenes.TRUTH.take}_walk_01_loop"]
    stride = np.subtract(*played(rig, walk)[[-1, 0]])
    assert walk.use_cyclic and stride[0, 1] < -height(rig) / 2
    assert np.abs(stride - [0, stride[0, 1], 0]).max() < 1e-3 * height(rig)
    bones = rig.pose.bones.keys()
    right = played(rig, made["wave_right"], bones)
    left = played(rig, made["wave_left"], list(map(other_side, bones)))
    assert np.abs(left * [-1, 1, 1] - right).max() < 1e-3 * height(rig)
