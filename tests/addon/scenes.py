"""Rigs to test on, and ways to look at a scene that do not go through the add-on."""

import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import bpy
import numpy as np
import pytest

from tests.working_tree import module

jobs, reading, source, store, views = (
    module(f"addon.{name}")
    for name in ("blender.jobs", "reading", "state.source", "state.store", "views")
)

SCRIPT = (("walk", 5.0), ("jump", 4.0), ("walk", 4.0), ("wave", 4.0))
SAMPLE, TRUTH = module("core.sample").sample_bvh(script=SCRIPT, fps=30)


def write_bvh(path, bvh=SAMPLE):
    path.write_text(module("core.formats.bvh").bvh_text(bvh), encoding="utf-8")
    return path


def import_bvh(bvh=SAMPLE, name="sample", **options):
    """Import with Blender's own importer, and return the armature."""
    with tempfile.TemporaryDirectory() as folder:
        path = write_bvh(Path(folder, f"{name}.bvh"), bvh)
        bpy.ops.import_anim.bvh(filepath=str(path), **options)
    return bpy.context.object


@cache
def _library():
    """Appending the sample is several times quicker than importing it."""
    folder = tempfile.TemporaryDirectory()
    rig = import_bvh()
    bpy.data.libraries.write(f"{folder.name}/sample.blend", {rig})
    bpy.data.batch_remove([rig.animation_data.action, rig.data, rig])
    return folder


def sample_rig():
    with bpy.data.libraries.load(f"{_library().name}/sample.blend") as (available, loaded):
        loaded.objects = available.objects
    bpy.context.scene.collection.objects.link(loaded.objects[0])
    return activate(loaded.objects[0])


def forget_the_import():
    """Drop the active take's stated rate, as in a file that was made without Takecut."""
    bpy.context.object.animation_data.action.takecut_stated_fps = 0


def activate(chosen):
    """Select only this object, and make it the active one."""
    bpy.context.view_layer.update()
    for other in bpy.context.view_layer.objects:
        other.select_set(other == chosen)
    bpy.context.view_layer.objects.active = chosen
    return chosen


def read(rig):
    return jobs.finish(reading.read(source.find_source(rig)))


def show(rig, segmentation):
    """Store and show a given segmentation, as Segment would its own. Return the `Segmented`."""
    found = source.find_source(rig)
    keys = jobs.finish(reading.read_keys(found))
    segmented = store.save(found, segmentation, keys.grid, keys.fingerprint)
    views.show(segmented, bpy.context.scene)
    return segmented


def stored(rig):
    return store.require(source.find_source(rig)).segmentation


def poses(rig, frames):
    """Return the world position of each bone's head, as Blender plays it: (frames, bones, 3)."""
    heads = []
    for frame in frames:
        bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
        heads.append([rig.matrix_world @ bone.head for bone in rig.pose.bones])
    return np.array(heads)


def markers(holder=None):
    held = bpy.context.scene.timeline_markers if holder is None else holder.pose_markers
    return sorted(((marker.name, marker.frame) for marker in held), key=lambda mark: mark[::-1])


def strips(rig):
    """Return each strip's name, start and end, in order of time."""
    found = (strip for track in rig.animation_data.nla_tracks for strip in track.strips)
    return sorted(((s.name, s.frame_start, s.frame_end) for s in found), key=lambda row: row[1])


def assert_views_agree(rig):
    """The markers and strips of a default import say what the stored segmentation says."""
    segmentation = stored(rig)
    starts = [segment.start + 1 for segment in segmentation.segments]
    expected = list(zip(segmentation.names, starts, strict=True))
    assert markers() == expected
    assert [(name, start) for name, start, _ in strips(rig)] == expected


def push_down(rig, start, scale=1.0):
    """Move the action into a strip of the user's own."""
    animation = rig.animation_data
    strip = animation.nla_tracks.new().strips.new("mine", start, animation.action)
    strip.scale, animation.action = scale, None
    return strip


def refusal(operator, **properties):
    """Return the one line with which an operator refuses, having checked that nothing changed."""

    def everything():
        animated = [o for o in bpy.data.objects if o.animation_data]
        records = [r.current_id for action in bpy.data.actions for r in action.takecut]
        played = [(o.animation_data.action, strips(o)) for o in animated]
        return list(bpy.data.objects), list(bpy.data.actions), records, played, markers()

    before = everything()
    with pytest.raises(RuntimeError) as caught:
        operator(**properties)
    [line] = str(caught.value).strip().splitlines()
    assert everything() == before
    return line


def sized(height):
    """Return the sample's first seconds, with a person who is this many units tall."""
    factor = height / module("core.motion.body").find_body(SAMPLE.take()).height
    joints = tuple(replace(j, offset=tuple(factor * x for x in j.offset)) for j in SAMPLE.joints)
    turns, places = SAMPLE.pose(slice(120))
    return replace(SAMPLE, joints=joints).posed(turns, factor * places)


def height(rig):
    """Return how far the highest bone's head is above the lowest, on the first frame."""
    return np.ptp(poses(rig, [1])[0, :, 2])
