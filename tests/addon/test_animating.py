"""The animator carries on working on a segmented take, and loses nothing by it."""

import bpy
import numpy as np
import pytest

from tests.working_tree import module

from . import scenes
from .scenes import TRUTH, assert_views_agree, markers, poses, refusal, show, stored, strips

takecut, versions = bpy.ops.takecut, module("addon.blender.versions")
FRAMES = range(-5, TRUTH.end + 150, 23)


def split_at(frame):
    bpy.context.scene.frame_current = frame
    takecut.split()


def key_a_bone(rig):
    bone = rig.pose.bones[3]
    for frame, angle in ((1, 0.2), (200, 1.0)):
        bone.rotation_euler.x = angle
        bone.keyframe_insert("rotation_euler", frame=frame)
    return rig.animation_data.action


def assert_plays(rig, expected):
    np.testing.assert_allclose(poses(rig, FRAMES), expected, atol=1e-3)


@pytest.mark.parametrize("blend_type", ["REPLACE", "COMBINE"])
def test_keys_set_on_top_are_a_layer_and_not_a_new_take(segmented, rig, blend_type):
    layer = key_a_bone(rig)
    rig.animation_data.action_blend_type = blend_type
    before = poses(rig, FRAMES)
    split_at(50)
    takecut.segment(fps=30)
    assert stored(rig).end == TRUTH.end
    assert_views_agree(rig)
    assert_plays(rig, before)
    takecut.clear()
    assert (rig.animation_data.action, strips(rig)) == (layer, [("sample", 1, TRUTH.end)])
    assert_plays(rig, before)


def test_a_take_in_the_users_strip_is_found_beneath_a_layer(rig):
    scenes.push_down(rig, start=1)
    key_a_bone(rig)
    assert scenes.read(rig).take.frames == TRUTH.end


def test_corrections_stay_on_their_keys_when_the_first_are_deleted(segmented, rig):
    split_at(200)
    takecut.set_class(label="hop")
    for fcurve in segmented.source.fcurves:
        for _ in range(60):
            fcurve.keyframe_points.remove(fcurve.keyframe_points[0], fast=True)
    takecut.segment(fps=30)
    assert markers()[0][1] == 61
    assert ("hop 01", 200) in markers()


def test_the_take_stays_put_when_the_users_own_strip_is_deleted(rig):
    scenes.push_down(rig, start=100, scale=0.5)
    show(rig, TRUTH)
    before, tracks = poses(rig, FRAMES), rig.animation_data.nla_tracks
    tracks.remove(tracks[0])
    split_at(130)
    assert markers()[:2] == [("walk 01", 100), ("walk 02", 130)]
    assert_plays(rig, before)


def test_strips_slid_off_the_users_own_stay_there(rig):
    scenes.push_down(rig, start=100)
    show(rig, TRUTH)
    for strip in reversed(rig.animation_data.nla_tracks[1].strips):
        strip.frame_start_ui += 40
    arranged = strips(rig)
    split_at(130)
    assert strips(rig) == arranged


@pytest.mark.parametrize(
    ("name", "value"),
    [("blend_type", "ADD"), ("use_animated_influence", True), ("extrapolation", "NOTHING")],
)
def test_a_strip_whose_settings_were_changed_is_left_alone(segmented, rig, name, value):
    setattr(rig.animation_data.nla_tracks[0].strips[0], name, value)
    split_at(50)
    assert getattr(rig.animation_data.nla_tracks[0].strips[0], name) == value


def test_a_muted_track_stays_muted(segmented, rig, scene):
    rig.animation_data.nla_tracks[0].mute = True
    scene.takecut.layout = "CLASSES"
    assert [track.mute for track in rig.animation_data.nla_tracks] == [True] * 3


def test_the_empty_strips_of_a_deleted_action_make_way(segmented, rig):
    another = segmented.source.action.copy()
    bpy.data.actions.remove(segmented.source.action)
    versions.assign(rig.animation_data, another, versions.slots(another)[0])
    takecut.write()
    assert_views_agree(rig)


def test_mixing_that_blender_ignores_on_a_lone_action_is_ignored(rig):
    rig.animation_data.action_influence, rig.animation_data.action_extrapolation = 0.5, "NOTHING"
    before = poses(rig, FRAMES)
    show(rig, TRUTH)
    assert_plays(rig, before)


def test_tracks_that_were_switched_off_do_not_start_playing(rig):
    animation, take = rig.animation_data, scenes.source.find_source(rig)
    animation.action, rig.location.x = None, 5
    rig.keyframe_insert("location")
    scenes.push_down(rig, start=1)
    versions.assign(animation, take.action, take.slot)
    animation.use_nla, rig.location.x = False, 0
    before = poses(rig, FRAMES)
    show(rig, TRUTH)
    assert_plays(rig, before)


def test_a_library_override_keeps_its_take_through_saving(rig, scene, tmp_path):
    action = rig.animation_data.action  # Takecut has not so much as looked at the character.
    rig.animation_data_clear()
    bpy.data.libraries.write(str(tmp_path / "character.blend"), {rig})
    bpy.data.objects.remove(rig)
    with bpy.data.libraries.load(str(tmp_path / "character.blend"), link=True) as (_, loaded):
        loaded.objects = ["sample"]
    scene.collection.objects.link(loaded.objects[0])
    rig = scenes.activate(loaded.objects[0].override_create(remap_local_usages=True))
    rig.override_library.is_system_override = False
    versions.assign(rig.animation_data_create(), action, versions.slots(action)[0])
    show(rig, TRUTH)
    for change in (lambda: split_at(50), lambda: split_at(70), takecut.clear):
        assert_views_agree(rig)
        change()
        before = poses(rig, FRAMES)
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
        rig = scenes.activate(bpy.context.scene.objects[0])
        assert_plays(rig, before)
    assert (markers(), strips(rig), rig.animation_data.action.name) == ([], [], "sample")


def test_a_scene_rate_from_one_import_is_not_taken_for_the_next_takes(rig, scene):
    scenes.forget_the_import()
    scene.render.fps, scene.render.fps_base = 120, 0.999996
    assert scenes.read(rig).take.fps == 120
    assert scenes.read(scenes.sample_rig()).take.fps == 30


def test_an_index_past_the_last_segment(segmented):
    assert "no segment 9" in refusal(takecut.split, index=9)
    assert "no segment 9" in refusal(takecut.rename_class, index=9, name="stroll")
