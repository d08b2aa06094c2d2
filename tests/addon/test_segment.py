from dataclasses import replace

import bpy
import numpy as np
import pytest

from tests.real_data import DATA, needs_real_data
from tests.working_tree import module

from . import scenes
from .scenes import SAMPLE, TRUTH, assert_views_agree, markers, refusal, stored, strips

core = module("core")
segmenting = module("addon.tasks.segmenting")
segment = bpy.ops.takecut.segment


def assert_same_cuts(found, expected):
    for level in ("actions", "moves"):
        ours, theirs = ([s.start for s in getattr(one, level)] for one in (found, expected))
        distances = np.abs(np.subtract.outer(ours, theirs)) / expected.fps
        for nearest in (distances.min(axis=0), distances.min(axis=1)):
            assert np.mean(nearest <= 0.1) >= 0.95


def test_segment_gives_what_core_gives_for_the_file(rig):
    assert segment(fps=30) == {"FINISHED"}
    assert_views_agree(rig)
    assert_same_cuts(stored(rig), core.segment(SAMPLE.take()))


@needs_real_data
@pytest.mark.parametrize("keep_rate", ["use_fps_scale", "update_scene_fps"])
def test_a_real_take_whose_rate_the_importer_kept(keep_rate):
    path = DATA / "actions" / "86_01.bvh"
    bpy.ops.import_anim.bvh(filepath=str(path), **{keep_rate: True})
    segment()
    found = stored(bpy.context.object)
    assert (found.fps, found.fps_guessed) == (120, False)
    assert_same_cuts(found, core.segment(path))


def test_a_guessed_rate_retimes_nothing_until_it_is_confirmed(scene):
    rig = scenes.sample_rig()
    scenes.forget_the_import()
    scene.render.fps = 25
    segment()
    guess = stored(rig).fps
    assert stored(rig).fps_guessed and scene.takecut.fps == guess
    bpy.ops.takecut.fit_scene()
    assert (scene.frame_start, scene.frame_end, scene.render.fps) == (1, SAMPLE.frames, 25)
    bpy.ops.takecut.confirm_rate()
    bpy.ops.takecut.fit_scene()
    assert (stored(rig).fps_guessed, scene.render.fps) == (False, guess)


def test_the_user_overrules_the_rate_and_it_outlasts_clear(rig, scene):
    scenes.forget_the_import()
    segment()
    scene.takecut.fps = 50
    assert stored(rig).fps_guessed
    bpy.ops.takecut.clear()
    segment()
    assert (stored(rig).fps, stored(rig).fps_guessed) == (50, False)


def test_level_and_detail_change_the_take_at_once(rig, scene):
    segment(fps=30)
    found = stored(rig)
    scene.takecut.level = "moves"
    assert len(markers()) == len(found.moves) > len(found.actions)
    for detail in (-3, 3):
        scene.takecut.detail = detail
        assert stored(rig).segments == found.details[detail].moves
        assert_views_agree(rig)
    segment()
    assert (stored(rig).level, stored(rig).detail) == ("moves", 3)


def test_the_sidebars_settings_reach_core(rig, scene):
    settings = scene.takecut
    settings.method, settings.classes, settings.restarts, settings.fps = "gp-hsmm", 2, 1, 30
    settings.use_range, settings.frame_start, settings.frame_end = True, 51, 400
    segment()
    found = stored(rig)
    assert (found.method, len(found.classes), found.start, found.end) == ("gp-hsmm", 2, 50, 400)


def test_every_setting_of_core_is_offered(scene):
    by_other_means = {"bones", "start_frame", "end_frame"}
    offered = set(scene.takecut.bl_rna.properties.keys())
    assert set(module("core.values.settings").OPTIONS) - by_other_means <= offered


def test_only_selected_bones(rig, scene):
    scene.takecut.only_selected_bones = True
    chosen = [bone.name for bone in rig.pose.bones[-3:]]
    for names in ([], chosen):
        for bone in rig.pose.bones:
            (bone if hasattr(bone, "select") else bone.bone).select = bone.name in names
        if not names:
            assert "no bone of the body is selected" in refusal(segment)
    segment(fps=30)
    assert_same_cuts(stored(rig), core.segment(SAMPLE.take(), bones=chosen))


def test_segmenting_again_keeps_corrections_unless_asked(rig, scene):
    segment(fps=30)
    first = stored(rig)
    scene.frame_current = 61
    bpy.ops.takecut.split()
    bpy.ops.takecut.set_class(label="stroll")
    segment()
    assert ("stroll 01", 61) in markers()
    assert_views_agree(rig)
    segment(keep_corrections=False)
    assert stored(rig).actions == first.actions


def test_segmenting_again_leaves_a_moved_strip(segmented, rig):
    rig.animation_data.nla_tracks[0].strips[-1].frame_start_ui += 100
    arranged = strips(rig)
    segment(level="moves")
    assert strips(rig) == arranged
    segment(replace_rearranged=True)
    assert_views_agree(rig)


def test_starting_from_the_users_markers(rig, scene):
    assert "none of the markers" in refusal(segment, from_markers=True).lower()
    mine = [("stroll", 41), ("F_101", 101)]
    for name, frame in mine:
        scene.timeline_markers.new(name, frame=frame)
    segment(from_markers=True, fps=30)
    by_start = {s.start: s for s in stored(rig).actions}
    assert (by_start[40].label, by_start[40].end) == ("stroll", 100)
    assert not by_start[100].label.startswith("F_")
    bpy.ops.takecut.clear()
    assert markers() == mine


def test_several_armatures_share_their_classes(rig):
    script = (("jump", 4.0), ("walk", 5.0))
    other = scenes.import_bvh(module("core.sample").sample_bvh(1, script, fps=30)[0], "other")
    rig.select_set(True)
    segment(fps=30)
    assert stored(other).classes[::-1] == stored(rig).classes[:2]
    assert len(markers()) == len(strips(rig)) + len(strips(other))


def test_a_skinned_mesh_stands_for_its_armature(rig):
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.modifiers.new("skin", "ARMATURE").object = rig
    segment()
    assert_views_agree(rig)


def hold_still(rig):
    rig.animation_data.action = None
    for frame in (1, 200):
        rig.pose.bones[0].keyframe_insert("location", frame=frame)


def in_tweak_mode(rig):
    scenes.push_down(rig, 1)
    rig.animation_data.nla_tracks.active = rig.animation_data.nla_tracks[0]
    rig.animation_data.use_tweak_mode = True


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda rig: scenes.activate(None), "Select an armature"),
        (lambda rig: bpy.ops.mesh.primitive_cube_add(), "'Cube' is not an armature"),
        (lambda rig: rig.animation_data_clear(), "'sample' has no action"),
        (lambda rig: setattr(rig.animation_data, "action", bpy.data.actions.new("a")), "no keys"),
        (lambda rig: bpy.ops.object.mode_set(mode="EDIT"), "Edit Mode"),
        (lambda rig: setattr(bpy.context.scene.takecut, "vocabulary", "none.json"), "none.json"),
        (in_tweak_mode, "tweak mode"),
        (hold_still, "move"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(rig, spoil, cause):
    spoil(rig)
    assert cause in refusal(segment)


@pytest.mark.parametrize("stage", ["Reading keys", "Segmenting"])
@pytest.mark.parametrize("loss", ["armature", "action"])
def test_a_job_whose_take_is_deleted_writes_nothing(rig, scene, stage, loss):
    found = scenes.source.find_source(rig)
    steps = segmenting.segment([found], scene, segmenting.Request())
    next(status for status in steps if status.text == stage)
    bpy.data.batch_remove([getattr(found, loss)])
    with pytest.raises(core.TakecutError, match="was deleted"):
        scenes.jobs.finish(steps)
    assert markers() == []


def test_a_job_whose_action_is_swapped_writes_nothing(rig, scene):
    steps = segmenting.segment([scenes.source.find_source(rig)], scene, segmenting.Request())
    next(status for status in steps if status.text == "Segmenting")
    rig.animation_data.action = rig.animation_data.action.copy()
    with pytest.raises(core.TakecutError, match="another action"):
        scenes.jobs.finish(steps)
    assert (markers(), strips(rig)) == ([], [])


def test_import_and_segment_several_files_at_true_speed(scene, tmp_path):
    scenes.write_bvh(tmp_path / "a.bvh")
    scenes.write_bvh(tmp_path / "b.bvh", replace(SAMPLE, values=SAMPLE.values[::2], fps=15))
    files = [{"name": "a.bvh"}, {"name": "b.bvh"}]
    bpy.ops.takecut.import_and_segment(directory=str(tmp_path), files=files)
    assert (scene.render.fps, scene.frame_end) == (30, SAMPLE.frames)
    for name, fps in (("a", 30), ("b", 15)):
        rig = bpy.data.objects[name]
        assert (stored(rig).fps, stored(rig).fps_guessed) == (fps, False)
        assert strips(rig)[-1][2] == pytest.approx(SAMPLE.frames, abs=1.01)


def test_importing_beside_other_animation_leaves_the_scenes_timing(rig, scene, tmp_path):
    scene.render.fps, scene.render.fps_base = 24, 1.001
    bpy.ops.takecut.import_and_segment(filepath=str(scenes.write_bvh(tmp_path / "a.bvh")))
    assert (scene.render.fps, scene.frame_end) == (24, 250)
    last = 1 + (SAMPLE.frames - 1) * 24 / 1.001 / 30
    assert strips(bpy.context.object)[-1][2] == pytest.approx(last, abs=0.01)


def test_a_file_that_blenders_importer_cannot_read(tmp_path):
    values = SAMPLE.values.copy()
    values[[0, 100], 4] = np.nan
    path = scenes.write_bvh(tmp_path / "a.bvh", replace(SAMPLE, values=values))
    path.write_text("\ufeff" + path.read_text()[:-40], encoding="utf-8")
    bpy.ops.takecut.import_and_segment(filepath=str(path))
    rig = bpy.context.object
    assert stored(rig).end == TRUTH.end - 1 and stored(rig).repairs
    assert np.isfinite(scenes.poses(rig, [1, 101])).all()


def test_one_broken_file_imports_nothing(tmp_path):
    scenes.write_bvh(tmp_path / "a.bvh")
    (tmp_path / "b.bvh").write_text("HIERARCHY\nROOT hips\n")
    files = [{"name": "a.bvh"}, {"name": "b.bvh"}]
    message = refusal(bpy.ops.takecut.import_and_segment, directory=str(tmp_path), files=files)
    assert "b.bvh: line 2" in message
