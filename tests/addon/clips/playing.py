"""Looking at clips as Blender plays them."""

from dataclasses import replace

import bpy
import numpy as np

from tests.addon import scenes
from tests.working_tree import module

library, versions = module("addon.clips.library"), module("addon.blender.versions")


def clips(rig):
    return library.clips_of(scenes.source.find_source(rig))


def played(rig, action, names=None, frames=None):
    """Return world positions (frames, bones, 3) while a copy of the rig plays only `action`."""
    copy = rig.copy()
    bpy.context.scene.collection.objects.link(copy)
    copy.animation_data_create().use_nla = False
    slots = [s for s in versions.slots(action) if s is None or s.target_id_type == "OBJECT"]
    versions.assign(copy.animation_data, action, slots[0])
    first, last = map(round, action.frame_range)
    heads = scenes.poses(copy, range(first, last + 1) if frames is None else frames)
    bpy.data.objects.remove(copy)
    return heads[:, [rig.pose.bones.find(name) for name in names]] if names else heads


def expected(rig, action):
    """Return the take's world positions at a clip's sample times, with no lead and no loop."""
    segmented = scenes.store.require(scenes.source.find_source(rig))
    step = segmented.segmentation.fps / action.takecut_clip.rate
    frames = action.takecut_clip.span[0] + step * np.arange(action.frame_range[1] + 1)
    frames = np.minimum(frames, segmented.grid.frames - 1)
    return played(rig, segmented.source.action, frames=segmented.grid.action_frame(frames))


def height(rig):
    return float(np.ptp(scenes.poses(rig, [2])[0], axis=0).max())


SHOOT = {"day 1": [("walk", 4.5)], "day 2": [("jump", 2.9)], "day 3": [("run", 3.0)]}


def with_kind(segment):
    return replace(segment, kind=module("core.values.segment").Kind(segment.label))


def shoot(scripts=SHOOT):
    """Import a segmented take for each script, and return the armatures. Clips are automatic."""
    bpy.context.scene.render.fps, rigs = 30, []
    bpy.context.scene.takecut_clips.property_unset("loops")
    for name, script in scripts.items():
        bvh, truth = module("core.sample").sample_bvh(script=script, fps=30)
        rigs.append(scenes.import_bvh(bvh, name))
        actions, moves = (tuple(map(with_kind, row)) for row in (truth.actions, truth.moves))
        scenes.show(rigs[-1], replace(truth, take=name, actions=actions, moves=moves))
    return rigs
