from dataclasses import replace
from itertools import pairwise

import bpy
import numpy as np
import pytest

from tests.working_tree import module

from . import scenes
from .scenes import TRUTH, assert_views_agree, markers, poses, show, strips

edits = module("core.edits")
values = module("core.values.segmentation")

EVERY_FRAME = range(-5, TRUTH.end + 10)
SOME_FRAMES = [-5, *range(1, TRUTH.end, 37), *(c + d for c in TRUTH.cuts for d in (0, 1, 2)), 999]


def cut_at(*bounds, label="walk"):
    segments = tuple(module("core").Segment(start, end, label) for start, end in pairwise(bounds))
    return values.Segmentation("sample", 30, segments, segments)


def commit(rig, segmentation):
    scenes.views.commit(scenes.source.find_source(rig), segmentation, bpy.context.scene)


def toggle_tweak_mode(rig):
    track = rig.animation_data.nla_tracks[-1]
    rig.animation_data.nla_tracks.active, track.strips[0].select = track, True
    for inside in (True, False):
        rig.animation_data.use_tweak_mode = inside
        assert rig.animation_data.use_tweak_mode == inside


@pytest.mark.parametrize("layout", ["SINGLE", "CLASSES"])
def test_the_strips_play_every_frame_as_the_action_did(rig, scene, layout):
    scene.takecut.layout = layout
    before = poses(rig, EVERY_FRAME)
    show(rig, replace(TRUTH, level="moves"))
    assert rig.animation_data.action is None
    tracks = len({move.label for move in TRUTH.moves}) if layout == "CLASSES" else 1
    assert len(rig.animation_data.nla_tracks) == tracks
    assert_views_agree(rig)
    np.testing.assert_allclose(poses(rig, EVERY_FRAME), before, atol=1e-4)
    toggle_tweak_mode(rig)
    np.testing.assert_allclose(poses(rig, EVERY_FRAME), before, atol=1e-4)


def test_moving_a_strip_moves_its_motion(segmented, rig):
    strip = rig.animation_data.nla_tracks[0].strips[-1]
    frames = np.arange(strip.frame_start + 1, strip.frame_end, 10)
    before = poses(rig, frames)
    strip.frame_start_ui += 100
    np.testing.assert_allclose(poses(rig, frames + 100), before, atol=1e-4)


def test_fractional_keys_and_segments_shorter_than_a_frame(scene):
    scene.render.fps = 7
    rig = scenes.import_bvh(use_fps_scale=True)
    frames = np.arange(0, 125, 0.7)
    before = poses(rig, frames)
    show(rig, cut_at(0, 101, 203, 307, TRUTH.end))
    for bounds in ((0, 101, 152, 203, 307), (0, 101, 102, 152, 203, 307), (0, 99, 307)):
        commit(rig, cut_at(*bounds, TRUTH.end))
        starts = [start for _, start, _ in strips(rig)]
        np.testing.assert_allclose(starts, 1 + np.array(bounds) * 7 / 30, atol=1e-3)
        np.testing.assert_allclose(poses(rig, frames), before, atol=1e-3)


def test_frames_outside_a_limited_range_still_play(rig):
    before = poses(rig, SOME_FRAMES)
    show(rig, cut_at(100, 200, 300))
    assert markers() == [("walk 01", 101), ("walk 02", 201)]
    np.testing.assert_allclose(poses(rig, SOME_FRAMES), before, atol=1e-4)


def test_a_cyclic_action_still_repeats_through_the_scene(rig, scene):
    scene.frame_end = 1000
    for fcurve in scenes.source.find_source(rig).fcurves:
        fcurve.modifiers.new("CYCLES")
    before = poses(rig, SOME_FRAMES[1:])
    show(rig, TRUTH)
    np.testing.assert_allclose(poses(rig, SOME_FRAMES[1:]), before, atol=1e-4)


def test_the_actions_blending_over_other_tracks_is_kept(rig, scene):
    animation, action = rig.animation_data, rig.animation_data.action
    animation.nla_tracks.new().strips.new("base", 30, action.copy())
    animation.action_blend_type, animation.action_influence = "COMBINE", 0.5
    scene.takecut.layout = "CLASSES"
    before = poses(rig, SOME_FRAMES)
    show(rig, TRUTH)
    np.testing.assert_allclose(poses(rig, SOME_FRAMES), before, atol=1e-4)


@pytest.mark.parametrize("scale", [1, 0.3, 2.5])
def test_an_action_in_an_offset_or_scaled_strip(rig, scale):
    host = scenes.push_down(rig, start=100, scale=scale)
    frames = [100 + scale * frame for frame in SOME_FRAMES]
    before, mine = poses(rig, frames), strips(rig)
    show(rig, TRUTH)
    starts = [round(100 + scale * segment.start) for segment in TRUTH.segments]
    assert markers() == list(zip(TRUTH.names, starts, strict=True))
    np.testing.assert_allclose(poses(rig, frames), before, atol=1e-3)
    bpy.ops.takecut.clear()
    assert (strips(rig), markers(), host.mute, rig.animation_data.action) == (mine, [], False, None)


def test_a_trimmed_strip_gets_markers_only_where_it_plays(rig):
    host = scenes.push_down(rig, start=100)
    host.action_frame_start, host.action_frame_end = 161, 300
    show(rig, TRUTH)
    assert markers() == [("jump 01", 100), ("walk 02", 100 + TRUTH.cuts[1] - 160)]


def test_a_reversed_strip_gets_markers_but_is_not_covered(rig):
    scenes.push_down(rig, start=1).use_reverse = True
    show(rig, TRUTH)
    assert [name for name, *_ in strips(rig)] == ["mine"]
    assert dict(markers())["jump 01"] == TRUTH.end - TRUTH.cuts[0]


def test_clear_restores_what_was_there(rig, scene):
    animation, action = rig.animation_data, rig.animation_data.action
    scene.timeline_markers.new("walk 01", frame=1)
    animation.nla_tracks.new().name = "Takecut"
    animation.use_nla, scene.takecut.use_pose_markers = False, True
    action.pose_markers.new("mine")
    before = markers(), markers(action), poses(rig, SOME_FRAMES)
    show(rig, TRUTH)
    assert len(markers()) == len(markers(action)) == 1 + len(TRUTH.segments)
    np.testing.assert_allclose(poses(rig, SOME_FRAMES), before[2], atol=1e-4)
    bpy.ops.takecut.clear()
    assert (markers(), markers(action)) == before[:2]
    assert (animation.action, animation.use_nla, action.use_fake_user) == (action, False, False)
    assert [track.name for track in animation.nla_tracks] == ["Takecut"]
    assert (action.users, len(bpy.data.actions)) == (1, 1)
    np.testing.assert_array_equal(poses(rig, SOME_FRAMES), before[2])


def test_markers_that_the_user_renamed_or_copied_are_theirs(segmented, rig, scene):
    scene.timeline_markers["jump 01"].name = "my jump"
    scene.timeline_markers.new("wave 01", frame=7)
    bpy.ops.takecut.clear()
    assert markers() == [("wave 01", 7), ("my jump", TRUTH.cuts[0] + 1)]


@pytest.mark.parametrize(
    "change",
    [
        lambda track: setattr(track.strips[-1], "frame_start_ui", 600),
        lambda track: setattr(track.strips[1], "mute", True),
        lambda track: setattr(track.strips[1], "name", "mine"),
        lambda track: track.strips.remove(track.strips[1]),
        lambda track: track.strips.new("mine", 700, track.strips[0].action),
    ],
)
def test_rearranged_strips_are_replaced_only_when_asked(segmented, rig, change):
    change(rig.animation_data.nla_tracks[0])
    arranged = strips(rig)
    show(rig, edits.split(TRUTH, 50))
    assert strips(rig) == arranged
    assert ("walk 02", 51) in markers()
    bpy.ops.takecut.write()
    written = {name: start for name, start, _ in strips(rig)}
    assert ("mine" in written) == any(name == "mine" for name, *_ in arranged)
    assert [mark for mark in written.items() if mark[0] != "mine"] == markers()


def test_strips_slid_together_take_the_markers_along(segmented, rig):
    for strip in reversed(rig.animation_data.nla_tracks[0].strips):
        strip.frame_start_ui += 40
    commit(rig, edits.split(TRUTH, 50))
    assert markers()[:2] == [("walk 01", 41), ("walk 02", 91)]
    assert [(name, start) for name, start, _ in strips(rig)] == markers()


def test_any_sequence_of_edits_keeps_the_views_in_step(segmented, rig, scene):
    random = np.random.default_rng(0)
    for step in range(40):
        bounds = sorted({0, TRUTH.end, *(20 * random.integers(1, 25, 8)).tolist()})
        labels = random.choice(["a", "b", "c"], len(bounds) - 1).tolist()
        segments = tuple(map(module("core").Segment, bounds, bounds[1:], labels))
        scene.takecut.layout = "CLASSES" if step % 10 > 6 else "SINGLE"
        commit(rig, values.Segmentation("sample", 30, segments, segments))
        assert_views_agree(rig)
        assert all(track.strips for track in rig.animation_data.nla_tracks)


def test_long_names_keep_their_numbers(rig):
    show(rig, cut_at(0, 100, TRUTH.end, label="歩く" * 30))
    assert [name[-3:] for name, _ in markers()] == [" 01", " 02"]
    assert [name for name, *_ in strips(rig)] == [name for name, _ in markers()]


def test_armatures_do_not_disturb_each_other(segmented, rig):
    first = markers()
    other = scenes.sample_rig()
    show(other, cut_at(0, 77, TRUTH.end))
    second = [("sample.001: walk 01", 1), ("sample.001: walk 02", 78)]
    assert set(markers()) == {*first, *second}
    scenes.activate(rig)
    bpy.ops.takecut.clear()
    assert markers() == second
    assert len(strips(other)) == 2


def test_clearing_a_duplicate_leaves_the_original(segmented, rig):
    bpy.ops.object.duplicate(linked=True)
    twin = bpy.context.object
    commit(rig, edits.split(TRUTH, 50))
    assert strips(twin) == strips(rig)
    bpy.ops.takecut.clear()
    assert strips(twin) == []
    assert_views_agree(rig)


def test_segmenting_another_action_keeps_the_first_in_the_file(segmented, rig):
    first = segmented.source.action
    rig.animation_data.action = first.copy()
    show(rig, cut_at(0, 77, TRUTH.end))
    assert_views_agree(rig)
    assert first.use_fake_user


def test_a_full_copy_of_the_scene_has_markers_of_its_own(segmented, rig, scene):
    before = markers()
    bpy.ops.scene.new(type="FULL_COPY")
    assert bpy.context.scene != scene
    bpy.ops.takecut.rename_class(name="stroll")
    assert_views_agree(bpy.context.object)
    bpy.ops.takecut.clear()
    assert markers() == []
    assert len(scene.timeline_markers) == len(before)


def test_a_deleted_armatures_markers_go_when_another_is_segmented(segmented, rig):
    bpy.data.objects.remove(rig)
    other = scenes.sample_rig()
    show(other, cut_at(0, 77, TRUTH.end))
    assert_views_agree(other)


def test_clearing_a_soloed_track_leaves_the_action_playing(rig):
    before = poses(rig, SOME_FRAMES)
    show(rig, TRUTH)
    rig.animation_data.nla_tracks[0].is_solo = True
    bpy.ops.takecut.clear()
    rig.animation_data.nla_tracks.new()
    np.testing.assert_allclose(poses(rig, SOME_FRAMES), before, atol=1e-4)
