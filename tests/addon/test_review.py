"""Navigating, correcting, and what the add-on notices by itself."""

from dataclasses import replace

import bpy
import pytest

from tests.working_tree import module

from . import scenes
from .scenes import TRUTH, assert_views_agree, markers, refusal, stored, strips

edits, freshness, watch = map(module, ("core.edits", "addon.state.freshness", "addon.views.watch"))
takecut = bpy.ops.takecut

STARTS = [segment.start + 1 for segment in TRUTH.actions]
JUMP = STARTS[1]


def tick():
    bpy.ops.ed.undo_push()  # With no window there is no undo stack until this.
    watch.tick()


@pytest.mark.parametrize(
    ("operator", "properties", "expected"),
    [
        ("split", {}, edits.split(TRUTH, JUMP + 9)),
        ("merge", {}, edits.merge(TRUTH, 1, 2)),
        ("merge", {"side": "PREVIOUS"}, edits.merge(TRUTH, 1, 0)),
        ("move_cut", {}, edits.move_cut(TRUTH, 1, JUMP + 9)),
        ("set_class", {"label": "walk"}, edits.set_class(TRUTH, 1, "walk")),
        ("rename_class", {"name": "hop"}, edits.rename_class(TRUTH, "jump", "hop")),
        ("rename_class", {"label": "walk", "name": "go"}, edits.rename_class(TRUTH, "walk", "go")),
        ("merge_classes", {"into": "wave"}, edits.merge_classes(TRUTH, "jump", "wave")),
        ("exclude", {}, edits.exclude(TRUTH, 1)),
        ("exclude", {"index": 3}, edits.exclude(TRUTH, 3)),
    ],
)
def test_each_correction_is_cores_edit(segmented, rig, scene, operator, properties, expected):
    scene.frame_current = JUMP + 10
    getattr(takecut, operator)(**properties)
    assert stored(rig) == expected
    assert_views_agree(rig)


def test_an_impossible_correction_says_why(segmented, scene):
    scene.frame_current = JUMP
    assert "a cut here already" in refusal(takecut.split)
    assert "needs a name" in refusal(takecut.set_class, label=" ")
    assert "no class called" in refusal(takecut.merge_classes, into="swim")
    assert "no segment 9" in refusal(takecut.exclude, index=9)
    scene.frame_current = 5000
    assert "inside the take" in refusal(takecut.split)
    assert "no neighbour" in refusal(takecut.merge)


def test_corrections_need_a_segmentation(rig):
    assert "not segmented yet" in refusal(takecut.split)


def test_a_correction_in_a_scaled_strip_lands_under_the_playhead(rig, scene):
    scenes.push_down(rig, start=100, scale=0.25)
    scenes.show(rig, TRUTH)
    scene.frame_current = 110
    takecut.split()
    assert stored(rig).cuts[0] == 40
    assert ("walk 02", 110) in markers()


def test_dragged_markers_move_their_cuts(segmented, rig, scene):
    tick()
    for name in ("jump 01", "walk 02"):
        scene.timeline_markers[name].frame -= 130
    tick()
    assert stored(rig).cuts[:2] == (TRUTH.cuts[0] - 130, TRUTH.cuts[1] - 130)
    assert stored(rig).cuts[0] in stored(rig).corrected.cuts
    assert_views_agree(rig)


@pytest.mark.parametrize(("name", "frame"), [("walk 01", 20), ("jump 01", STARTS[2] + 5)])
def test_a_marker_dragged_where_no_cut_can_be_goes_back(segmented, rig, scene, name, frame):
    scene.timeline_markers[name].frame = frame
    tick()
    assert stored(rig) == TRUTH
    assert_views_agree(rig)


def test_a_drag_counts_in_a_script_where_no_timer_fires(segmented, rig, scene):
    scene.timeline_markers["jump 01"].frame = 121
    takecut.segment()
    assert 120 in stored(rig).cuts


def test_markers_and_strips_follow_the_users_own_strip(rig):
    host = scenes.push_down(rig, start=1)
    scenes.show(rig, TRUTH)
    host.name, host.frame_start_ui = "renamed", 51
    tick()
    assert [frame for _, frame in markers()] == [start + 50 for start in STARTS]
    assert [(name, start) for name, start, _ in strips(rig) if name != "renamed"] == markers()


def test_markers_that_slid_with_the_strips_are_no_correction(segmented, rig, scene):
    for strip in reversed(rig.animation_data.nla_tracks[0].strips):
        strip.frame_start_ui += 10
        scene.timeline_markers[strip.name].frame += 10
    tick()
    assert stored(rig) == TRUTH
    assert [frame for _, frame in markers()] == [start + 10 for start in STARTS]


def test_changed_keys_make_it_out_of_date_until_segment(segmented, rig):
    def is_out_of_date():
        bpy.context.view_layer.update()
        while freshness.advance(segmented.source):
            pass
        return freshness.is_out_of_date(scenes.store.require(segmented.source))

    rig.pose.bones[1].name = "renamed"
    assert not is_out_of_date()
    segmented.source.fcurves[4].keyframe_points[9].co_ui.y += 0.01
    assert is_out_of_date()
    takecut.segment()
    assert not is_out_of_date()


def test_stepping(rig, scene):
    actions = (*TRUTH.actions[:3], replace(TRUTH.actions[3], confidence=0.1))
    scenes.show(rig, replace(TRUTH, actions=actions))
    for properties, index in [
        ({"to": "REPEAT"}, 2),
        ({"backwards": True}, 1),
        ({"to": "REPEAT"}, 1),
        ({"to": "DOUBTFUL"}, 3),
        ({}, 0),
    ]:
        takecut.step(**properties)
        assert scene.frame_current == STARTS[index]


def test_clicking_a_row_goes_there_and_the_loop_follows(segmented, scene):
    lists = bpy.context.window_manager.takecut
    lists.segment = 2
    assert (scene.frame_current, lists.class_index) == (STARTS[2], 0)
    takecut.loop()
    assert (scene.frame_preview_start, scene.frame_preview_end) == (STARTS[2], STARTS[3] - 1)
    lists.class_index = 1
    assert (scene.frame_preview_start, scene.frame_preview_end) == (STARTS[1], STARTS[2] - 1)
    takecut.loop()
    assert not scene.use_preview_range


def test_stepping_reaches_every_segment_of_fractional_keys(scene):
    scene.render.fps = 7
    scenes.show(scenes.import_bvh(use_fps_scale=True), replace(TRUTH, level="moves"))
    for index, (_, frame) in enumerate(markers()):
        assert (bpy.context.window_manager.takecut.segment, scene.frame_current) == (index, frame)
        takecut.step()


def test_find_similar_looks_in_every_segmented_take(rig, scene):
    other = scenes.sample_rig()
    for armature in (other, rig):
        scenes.activate(armature)
        takecut.segment(fps=30)
    lists = bpy.context.window_manager.takecut
    takecut.find_similar()
    assert {(m.name, m.first < JUMP) for m in lists.matches} >= {
        (rig.name, False),
        (other.name, True),
    }
    takecut.find_similar(like="FRAMES", frame_start=JUMP + 10, frame_end=JUMP + 50)
    best = lists.matches[0]
    assert best.name == other.name and abs(best.first - JUMP - 10) < 8
    lists.match = 0
    assert (bpy.context.object, scene.frame_current) == (other, best.first)


def test_the_users_marker_stays_theirs_under_the_name_of_a_deleted_one(segmented, rig, scene):
    before = stored(rig)
    scene.timeline_markers.remove(scene.timeline_markers["jump 01"])
    tick()
    scene.timeline_markers.new("jump 01", frame=100)
    tick()
    assert stored(rig) == before
    bpy.ops.takecut.clear()
    assert scenes.markers() == [("jump 01", 100)]


def test_the_users_marker_stays_theirs_under_the_name_of_a_renamed_one(segmented, rig, scene):
    before, mine = stored(rig), scene.timeline_markers.new("mine", frame=100)
    tick()
    for marker, name in ((scene.timeline_markers["jump 01"], "old"), (mine, "jump 01")):
        marker.name = name
        tick()
    mine.frame += 1
    tick()
    assert stored(rig) == before
