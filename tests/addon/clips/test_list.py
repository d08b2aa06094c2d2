"""The list of clips: playing one, and the choices for one or several."""

import re

import bpy
import numpy as np
import pytest

from tests.addon import scenes
from tests.real_data import DATA, needs
from tests.working_tree import module

from . import setups
from .playing import clips, height, played, shoot
from .test_export import animations_in, cut_evenly, import_file
from .test_sets import SET, listed, names

takecut, listing = bpy.ops.takecut, module("addon.clips.listing")
WALK, JUMP, OTHER_JUMP, RUN = SET


@pytest.fixture
def rigs():
    rigs = shoot()
    takecut.make_clips(all_takes=True)
    return rigs


def action(name):
    return bpy.data.actions[name]


def test_a_click_plays_a_clip_alone_and_the_take_comes_back(rigs, scene):
    take, wanted = scenes.poses(rigs[0], [10, 90]), played(rigs[0], action(WALK))
    state = bpy.context.window_manager.takecut_clip_list
    assert [clip.name for clip in listing.listed(bpy.context)] == SET
    state.index = bpy.data.actions.find(JUMP)
    state.index = bpy.data.actions.find(WALK)
    assert bpy.context.visible_objects == [rigs[0]] and state.index == bpy.data.actions.find(WALK)
    assert (scene.frame_preview_start, scene.frame_preview_end) == (0, len(wanted) - 2)
    assert np.abs(scenes.poses(rigs[0], range(len(wanted))) - wanted).max() < 1e-5
    takecut.stop_clip()
    assert not any(track.is_solo for rig in rigs for track in rig.animation_data.nla_tracks)
    assert np.allclose(scenes.poses(rigs[0], [10, 90]), take) and not scene.use_preview_range


def test_showing_another_take_stops_the_clip(rigs, scene):
    takecut.play_clip(clip=WALK)
    takecut.show_take(name=rigs[1].name)
    assert not scene.use_preview_range
    assert not any(track.is_solo for track in rigs[0].animation_data.nla_tracks)


def test_a_name_for_a_mirror_image_never_goes_to_its_original(rigs):
    takecut.set_clips(clip=JUMP, mirror="on")
    image = "day_2_jump_mirrored_01"
    assert "needs a side" in scenes.refusal(takecut.rename_clips, clip=image, name="hop")
    takecut.rename_clips(clip=image, name="hop.L")
    assert action("hop.L").takecut_clip.is_mirrored
    action("hop.L").takecut_clip.is_ticked = action("hop.R").takecut_clip.is_ticked = True
    takecut.rename_clips(name="hop")
    assert names(rigs)[1:3] == ["hop", "hop_mirrored"]


def test_a_row_gives_length_speed_turn_and_match(rigs):
    record = action(WALK).takecut_clip
    seconds = action(WALK).frame_range[1] / 30
    text = f"{seconds:.2f} s   {record.speed:.2f} m/s   {record.score:.0%}"
    figures = module("addon.ui.clip_list").figures
    assert figures(action(WALK), bpy.context) == text
    record.facts = record.facts.replace('"turn": 0.0', '"turn": -90.0')
    assert "90° right" in figures(action(WALK), bpy.context)


def test_choices_for_several_outlast_segment_make_clips_and_saving(rigs, tmp_path):
    untouched, frames = action(JUMP), action(OTHER_JUMP).frame_range[1]
    for name in (WALK, RUN):
        action(name).takecut_clip.is_ticked = True
    takecut.set_clips(root_motion="in-place", loop="on")
    takecut.set_clips(mirror="on")
    assert action(JUMP) == untouched
    takecut.untick_clips()
    takecut.play_clip(clip=OTHER_JUMP)
    takecut.trim_clips(start=3, end=2)
    takecut.rename_clips(name="hop")
    assert listing.playing(bpy.context) == action("hop")
    takecut.stop_clip()

    def check():
        rigs = [bpy.data.objects[f"day {number}"] for number in (1, 2, 3)]
        assert action("hop").frame_range[1] == frames - 5
        for rig in rigs[::2]:
            loops = [clip for clip in clips(rig) if "in-place" in clip.takecut_clip.facts]
            assert [clip.takecut_clip.is_mirrored for clip in loops] == [False, True]
            assert all(np.ptp(played(rig, loop)[[0, -1]], axis=0).max() < 1e-3 for loop in loops)
            assert all(loop.use_cyclic for loop in loops)

    takecut.show_all_takes()
    check()
    for rig in rigs:
        scenes.activate(rig)
        takecut.segment()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "set.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "set.blend"))
    takecut.make_clips(all_takes=True)
    check()
    takecut.export_clips(directory=str(tmp_path), all_takes=True)
    exported = [entry["name"] for entry in listed(tmp_path)]
    assert exported == [clip.name for clip in listing.listed(bpy.context)]


def test_a_loop_is_overruled_and_reset(rigs):
    takecut.set_clips(clip=WALK, loop="off")
    takecut.set_clips(clip=JUMP, loop="on")
    assert sorted(names(rigs)[:3]) == ["day_1_walk_01", f"{JUMP}_loop", OTHER_JUMP]
    takecut.reset_clips(clip="day_1_walk_01")
    takecut.set_clips(clip=f"{JUMP}_loop", loop="auto")
    assert names(rigs) == SET and not any(scenes.stored(rig).corrections.clips for rig in rigs)


def test_trimming_nothing_leaves_a_clips_length(rigs):
    for name in (WALK, JUMP, RUN):
        frames = action(name).frame_range[1]
        for _ in range(3):
            takecut.trim_clips(clip=name)
        assert action(name).frame_range[1] == frames


def test_another_takes_start_follows_its_loop_and_its_edited_clip_stays(rigs):
    (other,) = shoot({"day 4": [("idle", 0.6), ("walk", 2.8), ("idle", 0.6)]})
    takecut.segment()
    takecut.make_clips(all_takes=True)
    edited = next(clip for clip in clips(other) if WALK in clip.takecut_clip.facts)
    edited["note"], name, count = "mine", edited.name, len(clips(other))
    for new_name in ("stroll", "amble"):
        takecut.rename_clips(clip=names(rigs)[0], name=new_name)
        assert f'"{new_name}"' in action(f"{name}_2").takecut_clip.facts
        assert edited.name == name and len(clips(other)) == count + 1


def test_an_edited_clip_is_kept_and_hides_no_other(rigs, tmp_path):
    edited = action(JUMP)
    edited.name = edited["note"] = "mine"
    scenes.show(rigs[1], module("core.edits").rename_class(scenes.stored(rigs[1]), "jump", "hop"))
    takecut.export_clips(directory=str(tmp_path), all_takes=True)
    entries = listed(tmp_path)
    assert [entry.get("edited") for entry in entries] == [None, True, None, None]
    takecut.set_clips(clip="mine", root_motion="keep")
    assert edited in clips(rigs[1]) and len(clips(rigs[1])) == 3


def test_what_cannot_be_set_is_refused(rigs):
    assert "a clip, or tick" in scenes.refusal(takecut.set_clips, loop="on")
    assert "no segmented take" in scenes.refusal(takecut.play_clip, clip="nope").lower()
    assert "has only" in scenes.refusal(takecut.trim_clips, clip=JUMP, start=500)
    scenes.source.find_source(rigs[0]).fcurves[0].keyframe_points[3].co.y += 1
    assert "keys have changed" in scenes.refusal(takecut.set_clips, clip=WALK, mirror="on")


def other_side(bone):
    sides = {"Left": "Right", "Right": "Left", ".L": ".R", ".R": ".L"}
    return re.sub(r"Left|Right|\.[LR]\b", lambda side: sides[side[0]], bone)


def assert_mirrors(rig, bones, tolerance):
    """The mirror image of a clip is its reflection in some plane, with the sides swapped."""
    cut_evenly(rig, 1, 40)
    takecut.make_clips(loops="none", root_motion="re-origin")
    takecut.set_clips(clip=clips(rig)[0].name, mirror="on")
    ours = played(rig, clips(rig)[0], bones).reshape(-1, 3)
    theirs = played(rig, clips(rig)[1], list(map(other_side, bones))).reshape(-1, 3)
    left, _, right = np.linalg.svd(ours.T @ theirs)
    assert np.linalg.det(left @ right) < 0
    assert np.linalg.norm(ours @ left @ right - theirs, axis=1).max() < tolerance * height(rig)


@pytest.mark.parametrize("setup", [setups.keyed, setups.foot_ik_on_an_empty, setups.driver])
def test_a_clip_is_mirrored(setup):
    rig = setup()
    assert_mirrors(rig, rig.data.bones.keys(), 1e-3)


def mirrored_exports(rig, folder):
    """Return the channels of a clip and of its mirror image, and of that again once edited."""
    cut_evenly(rig, 1, 40)
    takecut.make_clips(loops="none")
    takecut.set_clips(clip=clips(rig)[0].name, mirror="on")
    takecut.export_clips(directory=str(folder))
    plain, mirrored = animations_in(folder / "walker.glb").values()
    clips(rig)[1]["note"] = "mine"
    takecut.export_clips(directory=str(folder), overwrite=True)
    return plain, mirrored, [*animations_in(folder / "walker.glb").values()][1]


def test_a_mirrored_clip_swaps_left_and_right_shape_keys(tmp_path):
    rig = setups.walker()
    skin = setups.dress(rig)
    skin.shape_key_add(name="Basis")
    shapes = ("wink.L", "wink.R", "R_brow", "L_brow", "eyeUpLeft", "eyeUpRight", "jaw", "scar.L")
    for number, name in enumerate(shapes):
        setups.key(skin.shape_key_add(name=name), "value", {1: 0, 40: (number + 1) / 10})
    plain, *mirrored = (
        next(values for (_, kind), (_, values) in own.items() if kind == "weights").reshape(-1, 8)
        for own in mirrored_exports(rig, tmp_path)
    )
    for weights in mirrored:
        np.testing.assert_allclose(weights, plain[:, [1, 0, 3, 2, 5, 4, 6, 7]], atol=1e-6)


@pytest.mark.parametrize(
    "setup", [setups.parented_and_constrained_props, setups.prop_on_a_second_armature]
)
def test_in_a_mirrored_clip_each_prop_stays_as_it_is_held(setup, tmp_path):
    rig = setup()
    plain, *mirrored = mirrored_exports(rig, tmp_path)
    for node, kind in plain:
        if node not in rig.data.bones:
            for own in mirrored:
                ends = (one[node, kind][1][[0, -1]] for one in (own, plain))
                np.testing.assert_allclose(*ends, atol=1e-4, err_msg=f"{node} {kind}")


@needs("hard-cases")
def test_a_rigify_clip_is_mirrored():
    rig = setups.rigify()
    assert_mirrors(rig, [bone.name for bone in rig.data.bones if bone.use_deform], 1e-3)


@needs("rigs")
@pytest.mark.parametrize("name", ["cmu_karate_135_01_keijiro.fbx", "brekel_kinect.fbx"])
def test_an_imported_character_is_mirrored(name):
    rig = import_file(DATA / "rigs" / name)
    assert_mirrors(rig, rig.data.bones.keys(), 2e-2)
