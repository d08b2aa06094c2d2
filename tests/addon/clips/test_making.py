import json
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
import pytest

from tests.addon import scenes
from tests.working_tree import module

from .playing import clips, expected, height, played, versions

edits, making = module("core.edits"), module("addon.clips.making")
NAMES = [f"{scenes.TRUTH.take}_{name}" for name in ("walk_01", "jump_01", "walk_02", "wave_01")]


def names(rig):
    return [action.name for action in clips(rig)]


def curves(action):
    return versions.fcurves(action, versions.slots(action)[0])


def test_each_segment_becomes_a_stashed_action_at_true_speed(rig):
    take = rig.animation_data.action or rig.takecut.action
    before = scenes.poses(rig, range(1, 400, 37))
    bpy.ops.takecut.make_clips()
    assert names(rig) == NAMES
    for action, segment in zip(clips(rig), scenes.TRUTH.actions, strict=True):
        track = rig.animation_data.nla_tracks[action.name]
        assert track.mute and versions.slot_of(track.strips[0]) == versions.slots(action)[0]
        assert action.frame_range[0] == 0
        assert abs(action.frame_range[1] - (segment.end - segment.start) * 24 / 30) <= 1
        assert np.abs(played(rig, action) - expected(rig, action)).max() < 1e-4
    assert np.array_equal(scenes.poses(rig, range(1, 400, 37)), before)
    assert scenes.source.find_source(rig).action == take


def test_a_guessed_rate_retimes_nothing_until_it_is_confirmed(rig):
    scenes.show(rig, replace(scenes.TRUTH, fps_guessed=True))
    frames = scenes.TRUTH.actions[0].end
    bpy.ops.takecut.make_clips()
    assert clips(rig)[0].frame_range[1] == frames - 1
    bpy.ops.takecut.confirm_rate()
    bpy.ops.takecut.make_clips()
    assert clips(rig)[0].frame_range[1] == pytest.approx(frames * 24 / 30, abs=1)


@pytest.mark.parametrize("baked", [False, True])
def test_an_angle_that_wraps_round_does_not_spin_the_clip(rig, baked):
    rig.data.bones["LeftArm"].use_inherit_rotation = not baked
    bpy.ops.takecut.make_clips()
    smooth = played(rig, clips(rig)[0])
    turning = next(f for f in curves(rig.takecut.action) if f.data_path.endswith("euler"))
    for key in list(turning.keyframe_points)[::2]:
        key.co.y += 2 * np.pi
    scenes.show(rig, scenes.TRUTH)
    bpy.ops.takecut.make_clips()
    assert np.abs(played(rig, clips(rig)[0]) - smooth).max() < 1e-3


def test_running_again_replaces_only_untouched_clips(rig):
    bpy.ops.takecut.make_clips()
    edited, renamed, used, _ = clips(rig)
    curves(edited)[0].keyframe_points[3].co.y += 1
    renamed.name = "mine"
    rig.animation_data.nla_tracks.new().strips.new("mix", 900, used)
    bpy.ops.takecut.make_clips()
    bpy.ops.takecut.make_clips()
    assert {edited, renamed, used} < set(clips(rig))
    assert sorted(names(rig)) == sorted([*NAMES, "mine", f"{NAMES[0]}_2", f"{NAMES[2]}_2"])
    assert len(bpy.data.actions) == 8


def test_a_licence_or_a_blended_strip_counts_as_an_edit(rig):
    bpy.ops.takecut.make_clips(mark_assets=True)
    licensed, blended, *_ = clips(rig)
    licensed.asset_data.license = "CC0"
    rig.animation_data.nla_tracks[blended.name].strips[0].blend_in = 3
    bpy.ops.takecut.make_clips(mark_assets=True)
    assert sorted(names(rig)) == sorted([*NAMES, f"{NAMES[0]}_2", f"{NAMES[1]}_2"])


def test_clips_of_a_copy_of_the_take_leave_the_originals_alone(rig):
    bpy.ops.takecut.make_clips()
    copy = rig.takecut.action.copy()
    versions.assign(rig.animation_data, copy, versions.slots(copy)[0])
    scenes.show(rig, scenes.TRUTH)
    bpy.ops.takecut.make_clips()
    assert names(rig) == [f"{name}_2" for name in NAMES]
    assert set(NAMES) < set(bpy.data.actions.keys())


def test_chosen_segments_add_to_the_clips_made_before(rig, scene):
    scene.frame_current = scenes.TRUTH.actions[1].start + 5
    bpy.ops.takecut.make_clips(which="chosen")
    assert names(rig) == NAMES[1:2]
    scene.timeline_markers["wave 01"].select = True
    rig.animation_data.nla_tracks[0].strips["walk 01"].select = True
    bpy.ops.takecut.make_clips(which="chosen")
    assert names(rig) == [NAMES[0], NAMES[1], NAMES[3]]


def test_corrections_leave_the_clips_alone(rig):
    bpy.ops.takecut.make_clips()
    scenes.show(rig, edits.exclude(edits.split(scenes.TRUTH, 50), 0))
    assert names(rig) == NAMES
    bpy.ops.takecut.make_clips()
    assert clips(rig)[0].takecut_clip.span[0] == 50


@pytest.mark.parametrize("mode", ["QUATERNION", "ZXY", "AXIS_ANGLE"])
def test_a_loop_in_place_closes_in_any_rotation_mode(mode):
    rig = scenes.import_bvh(rotate_mode=mode.replace("AXIS_ANGLE", "QUATERNION"))
    if mode == "AXIS_ANGLE":
        spell_as_axis_angle(rig)
    rig.location, rig.rotation_euler.z = (5, 2, 0), 1
    scenes.show(rig, scenes.TRUTH)
    bpy.ops.takecut.make_clips(which="chosen", loops="cyclic", root_motion="in-place")
    (loop,) = clips(rig)
    heads = played(rig, loop)
    assert loop.use_cyclic and loop.name.endswith("_loop") and loop.takecut_clip.score > 0.8
    assert np.abs(heads[-1] - heads[0]).max() < 1e-4
    assert np.abs(heads[:, 0, :2] - (5, 2)).max() < 0.1
    assert 0.02 < np.abs(np.diff(heads, axis=0)).max() < 0.25


def spell_as_axis_angle(rig):
    action = rig.animation_data.action
    for bone in rig.pose.bones:
        own = [f for f in curves(action) if f.data_path == bone.path_from_id("rotation_quaternion")]
        points = np.array(list(map(module("addon.blender.keying").points_of, own))).reshape(
            4, -1, 2
        )
        points[0, :, 1] = 2 * np.arctan2(np.linalg.norm(points[1:, :, 1], axis=0), points[0, :, 1])
        for fcurve, keys in zip(own, points, strict=True):
            fcurve.keyframe_points.foreach_set("co", keys.ravel())
            fcurve.data_path = bone.path_from_id("rotation_axis_angle")
        bone.rotation_mode = "AXIS_ANGLE"


def test_travel_on_the_object_is_removed_too(rig):
    take = rig.takecut.action
    for index in range(3):
        fcurve = versions.curve_adder(take, versions.slots(take)[0])("location", index, "Object")
        for frame in (1, 500):
            fcurve.keyframe_points.insert(frame, (index < 2) * frame / 50).interpolation = "LINEAR"
    scenes.show(rig, scenes.TRUTH)
    bpy.ops.takecut.make_clips(which="chosen", root_motion="in-place")
    assert np.abs(played(rig, clips(rig)[0])[[0, -1], 0, :2]).max() < 1e-3


def test_a_root_bone_is_added_once_and_takes_the_travel(rig):
    bones = [bone.name for bone in rig.pose.bones]
    before = scenes.poses(rig, [70])
    bpy.ops.object.mode_set(mode="POSE")
    for _ in range(2):
        bpy.ops.takecut.make_clips(which="chosen", use_root_bone=True)
    assert rig.mode == "POSE"
    bpy.ops.object.mode_set(mode="OBJECT")
    assert [bone.name for bone in rig.pose.bones] == ["root", *bones]
    assert np.allclose(scenes.poses(rig, [70])[:, 1:], before, atol=1e-4)
    (clip,) = clips(rig)
    heads = played(rig, clip)
    assert np.abs(heads - expected(rig, clip))[:, 1:].max() < 1e-3 * height(rig)
    assert np.abs(heads[:, 0, 2]).max() < 1e-4
    assert np.abs(heads[:, 0] - heads[:, 1])[:, :2].max() < 0.2
    travel = np.linalg.norm(np.diff(heads[:, 0], axis=0), axis=1).mean() * 24
    assert clip.takecut_clip.speed == pytest.approx(travel, rel=0.01)


def watch(rig, clip):
    """Solo a clip and go to its end, as the manual says. Return its track."""
    track = rig.animation_data.nla_tracks[clip.name]
    track.is_solo = True
    scenes.poses(rig, [clip.frame_range[1]])
    return track


@pytest.mark.parametrize("cleared", [False, True])
def test_the_take_plays_as_before_once_a_root_bone_clip_has_been_watched(rig, cleared):
    before = scenes.poses(rig, [30, 200])
    bpy.ops.takecut.make_clips(use_root_bone=True)
    first = clips(rig)[0]
    if cleared:
        bpy.ops.takecut.clear()
    track = watch(rig, first)
    assert rig.pose.bones["root"].location.length > 1
    track.is_solo = False
    assert np.allclose(scenes.poses(rig, [30, 200])[:, 1:], before, atol=1e-4)


@pytest.mark.parametrize("rooted", [False, True])
def test_clips_can_be_made_again_while_one_is_watched(rig, rooted):
    before = scenes.poses(rig, [30, 200])
    bpy.ops.takecut.make_clips(use_root_bone=True)
    wanted = played(rig, clips(rig)[1])[:, 1:]
    watch(rig, clips(rig)[0])
    bpy.ops.takecut.make_clips(use_root_bone=rooted)
    assert np.allclose(played(rig, clips(rig)[1])[:, 1:], wanted, atol=1e-3)
    assert np.allclose(scenes.poses(rig, [30, 200])[:, 1:], before, atol=1e-4)


def test_a_guessed_rate_keeps_the_speed_of_a_scaled_strip():
    rig = scenes.sample_rig()
    scenes.push_down(rig, 1, scale=0.5)
    scenes.show(rig, replace(scenes.TRUTH, fps_guessed=True))
    bpy.ops.takecut.make_clips()
    assert clips(rig)[0].frame_range[1] == pytest.approx(scenes.TRUTH.actions[0].end / 2, abs=1)


def test_foot_plants_and_assets(rig):
    bpy.ops.takecut.make_clips(foot_plants=True, mark_assets=True)
    bpy.ops.takecut.make_clips(foot_plants=True, mark_assets=True)
    assert names(rig) == NAMES
    walk = clips(rig)[0]
    feet = [name for name, _ in scenes.markers(walk)]
    assert len(feet) > 5 and set(feet[::2]) ^ set(feet[1::2]) == {"plant.L", "plant.R"}
    assert walk.asset_data.tags.keys() == ["walk"]


def test_a_failure_leaves_everything_as_it_was(rig, monkeypatch):
    bpy.ops.takecut.make_clips()
    before = set(bpy.data.actions), len(rig.data.bones)
    monkeypatch.setattr(making, "foot_plants", lambda *_: 1 / 0)
    with pytest.raises(RuntimeError, match="ZeroDivision"):
        bpy.ops.takecut.make_clips(foot_plants=True, use_root_bone=True)
    assert (set(bpy.data.actions), len(rig.data.bones)) == before


def test_what_cannot_be_done_is_refused_with_its_cause(rig):
    with pytest.raises(RuntimeError, match="name template"):
        bpy.ops.takecut.make_clips(template="{nope}")
    with pytest.raises(RuntimeError, match="above the hips"):
        bpy.ops.takecut.make_clips(root_bone="LeftLeg")
    curves(rig.takecut.action)[0].keyframe_points[0].co.y += 1
    with pytest.raises(RuntimeError, match="keys have changed"):
        bpy.ops.takecut.make_clips()
    assert not clips(rig)


def test_clips_saved_by_version_1_are_still_known():
    """The file, from Blender 4.2, has two clips, of which the second was edited."""
    bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).with_name("version_1.blend")))
    rig = bpy.context.object
    assert names(rig) == ["take_part_01", "take_part_02"]
    bpy.ops.takecut.make_clips()
    assert sorted(names(rig)) == ["take_part_01", "take_part_02", "take_part_02_2"]
    clips(rig)[0].takecut_clip.version = 2
    with pytest.raises(RuntimeError, match="newer Takecut"):
        bpy.ops.takecut.make_clips()


def test_only_the_edited_clips_of_version_1_are_marked_so(tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).with_name("version_1.blend")))
    bpy.ops.takecut.export_clips(directory=str(tmp_path))
    listed = json.loads((tmp_path / "clips.json").read_text())["clips"]
    assert [clip.get("edited") for clip in listed] == [None, True]


@pytest.mark.parametrize("settings", [{"lead_in": 9}, {"loops": "all", "root_motion": "in-place"}])
@pytest.mark.parametrize("guessed", [True, False])
def test_clips_of_version_1_go_out_at_the_true_speed(rig, tmp_path, guessed, settings):
    scenes.show(rig, replace(scenes.TRUTH, fps_guessed=guessed))
    bpy.ops.takecut.make_clips(**settings)
    for clip in clips(rig):
        clip.takecut_clip.recipe = clip.takecut_clip.facts = ""
    clips(rig)[0]["note"] = "mine"
    bpy.ops.takecut.confirm_rate(fps=30)
    bpy.ops.takecut.export_clips(directory=str(tmp_path))
    listed = json.loads((tmp_path / "clips.json").read_text())["clips"]
    shown = [np.ptp(list(clip.takecut_clip["frames"])) / 30 for clip in clips(rig)]
    assert [clip["seconds"] for clip in listed] == pytest.approx(shown, abs=0.07)


def test_short_loops_of_version_1_are_not_taken_for_slow_ones(rig, tmp_path):
    scenes.show(rig, edits.from_cuts("take", 30, 510, dict.fromkeys([*range(0, 60, 9), 150], "a")))
    bpy.ops.takecut.make_clips(loops="all")
    for clip in clips(rig):
        clip.takecut_clip.recipe = ""
    bpy.ops.takecut.export_clips(directory=str(tmp_path))
    listed = json.loads((tmp_path / "clips.json").read_text())["clips"]
    assert {clip["rate"] for clip in listed} == {24}
