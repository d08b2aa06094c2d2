"""Export writes the take as it is now, and Make Clips keeps whatever the user has touched."""

from dataclasses import replace

import bpy
import numpy as np
import pytest

from tests.addon import scenes

from . import setups
from .playing import clips, played, versions
from .test_export import animations_in, edits
from .test_making import curves

CUTS = {0: "a", 20: "b", 50: "c"}


def segment(rig):
    return scenes.show(rig, edits.from_cuts("take", setups.FPS, setups.FRAMES, CUTS))


@pytest.fixture
def rig():
    rig = setups.walker()
    segment(rig)
    bpy.ops.takecut.make_clips(loops="none")
    return rig


@pytest.fixture
def export(tmp_path):
    def exported(**options):
        bpy.ops.takecut.export_clips(directory=str(tmp_path), overwrite=True, **options)
        return animations_in(tmp_path / "walker.glb")

    return exported


def lengths(animations):
    return {name[5:]: len(own["Hips", "translation"][0]) for name, own in animations.items()}


def test_export_follows_cuts_names_and_exclusions(rig, export, scene):
    before = set(bpy.data.actions)
    scenes.show(rig, edits.split(edits.rename_class(scenes.stored(rig), "a", "z"), 60))
    assert lengths(export()) == {"z_01": 20, "b_01": 30, "c_01": 10, "c_02": 30}
    scenes.show(rig, edits.exclude(scenes.stored(rig), 0))
    scene.timeline_markers["c 01"].frame -= 5
    assert lengths(export()) == {"b_01": 25, "c_01": 15, "c_02": 30}
    assert set(bpy.data.actions) == before


def test_export_follows_keys(rig, export):
    before = export()["take_a_01"]["LeftArm", "rotation"][1]
    setups.key_set_after_segment(rig)
    after = export()["take_a_01"]["LeftArm", "rotation"][1]
    assert np.ptp(before, axis=0).max() > 0.01 and np.ptp(after, axis=0).max() < 1e-5
    curves(rig.takecut.action)[0].keyframe_points[5].co.y += 1
    with pytest.raises(RuntimeError, match="keys have changed"):
        export()


def test_a_deleted_clip_stays_away_and_a_chosen_one_keeps_its_settings(rig, export, scene):
    rig.animation_data.nla_tracks.remove(rig.animation_data.nla_tracks["take_c_01"])
    scene.frame_current = 30
    bpy.ops.takecut.make_clips(which="chosen", loops="none", lead_in=4)
    assert lengths(export()) == {"a_01": 20, "b_01": 34}
    scenes.show(rig, edits.move_cut(scenes.stored(rig), 1, 18))
    assert lengths(export()).items() >= {"a_01": 18, "b_01": 36}.items()


def test_an_edited_clip_goes_out_while_its_own_stretch_is_unchanged(rig, export):
    def change_key(frame):
        curves(rig.takecut.action)[4].keyframe_points[frame].co.y += 0.01
        segment(rig)

    def is_exported(**options):
        return any(own["Hips", "translation"][1].max() > 50 for own in export(**options).values())

    clip = clips(rig)[0]
    for fcurve in curves(clip)[:3]:
        fcurve.keyframe_points[1].co.y = 100
    change_key(70)
    assert is_exported() and len(export()) == 3
    clip.name = "mine"
    scenes.show(rig, edits.rename_class(scenes.stored(rig), "a", "z"))
    assert is_exported()
    change_key(10)
    assert not is_exported() and len(export()) == 3
    assert is_exported(outdated=True) and len(export(outdated=True)) == 3
    scenes.show(rig, edits.exclude(scenes.stored(rig), 0))
    assert not is_exported(outdated=True)


def test_a_clip_that_is_only_renamed_follows_the_take_under_its_new_name(rig, export):
    for clip, name in zip(clips(rig), ("mine_x", "mine_y", "mine_z"), strict=True):
        clip.name = name
    assert lengths(export()) == {"x": 20, "y": 30, "z": 40}
    scenes.show(rig, edits.split(edits.move_cut(scenes.stored(rig), 1, 15), 80))
    setups.key_set_after_segment(rig)
    assert lengths(found := export()) == {"x": 15, "y": 35, "z": 30, "c_02": 10}
    assert np.ptp(found["mine_x"]["LeftArm", "rotation"][1], axis=0).max() < 1e-5
    bpy.ops.takecut.make_clips(loops="none")
    assert lengths(export()).items() >= {"x": 15, "a_01": 15}.items() and len(export()) == 7


@pytest.mark.parametrize(
    "setup", [setups.animated_parent, setups.driver, setups.parented_and_constrained_props]
)
def test_an_edited_clip_keeps_its_baked_pose_and_its_props(setup, export):
    rig = scenes.activate(setup())
    segment(rig)
    bpy.ops.takecut.make_clips(loops="none", root_motion="re-origin")
    before = export()["take_b_01"]
    clips(rig)[1]["note"] = "mine"
    for channel, (_, values) in export()["take_b_01"].items():
        np.testing.assert_allclose(values[[0, -1]], before[channel][1][[0, -1]], atol=1e-4)


EDITS = {
    "muted group": lambda clip: setattr(curves(clip)[0].group, "mute", True),
    "renamed group": lambda clip: setattr(curves(clip)[0].group, "name", "mine"),
    "locked curve": lambda clip: setattr(curves(clip)[0], "lock", True),
    "other channel": lambda clip: setattr(curves(clip)[0], "data_path", "location"),
    "key type": lambda clip: setattr(curves(clip)[0].keyframe_points[1], "type", "BREAKDOWN"),
    "easing": lambda clip: setattr(curves(clip)[0].keyframe_points[1], "easing", "EASE_IN"),
    "handle": lambda clip: setattr(curves(clip)[0].keyframe_points[1], "handle_left_type", "FREE"),
}
if versions.HAS_SLOTS:
    EDITS["renamed slot"] = lambda clip: setattr(clip.slots[0], "name_display", "mine")
    EDITS["added slot"] = lambda clip: clip.slots.new("OBJECT", "prop")


@pytest.mark.parametrize("edit", EDITS)
def test_make_clips_keeps_a_clip_with_any_edit(rig, edit):
    clip = clips(rig)[0]
    EDITS[edit](clip)
    bpy.ops.takecut.make_clips(loops="none")
    assert len(clips(rig)) == 4 and clip in clips(rig)


@pytest.mark.parametrize("rate", [30, 50])
def test_a_repaired_spike_is_repaired_in_the_clips(rig, rate, export):
    def heads_and_turns():
        bpy.ops.takecut.make_clips(loops="none", which="all", rate=rate)
        return played(rig, clips(rig)[1]), export()["take_b_01"]["Hips", "rotation"][1]

    clean = heads_and_turns()
    path = rig.pose.bones["Hips"].path_from_id("rotation_euler")
    next(f for f in curves(rig.takecut.action) if f.data_path == path).keyframe_points[30].co.y += 2
    bpy.ops.takecut.segment(fps=setups.FPS, keep_corrections=False)
    (note,) = scenes.stored(rig).repairs
    scenes.show(rig, replace(segment(rig).segmentation, repairs=(note,)))
    for mended, wanted in zip(heads_and_turns(), clean, strict=True):
        assert np.abs(mended - wanted).max() < 0.01


def test_a_deleted_clip_stays_away_until_clips_are_made_again(rig, export):
    rig.animation_data.nla_tracks.remove(rig.animation_data.nla_tracks["take_c_01"])
    for mirror in ("on", "off", "on"):
        bpy.ops.takecut.set_clips(clip="take_a_01", mirror=mirror)
        assert len(clips(rig)) == len(export()) == 2 + (mirror == "on")
    scenes.show(rig, edits.move_cut(scenes.stored(rig), 1, 18))
    assert "c_01" not in lengths(export())
    bpy.ops.takecut.make_clips(loops="none")
    assert "c_01" in lengths(export())


def test_export_follows_the_settings_that_were_changed_in_the_panel_since(rig, export, scene):
    bpy.ops.takecut.make_clips(lead_in=4)
    panel = scene.takecut_clips
    panel.lead_out, panel.template = 2, "mine_{class}"
    assert lengths(export()) == {"a": 22, "b": 36, "c": 44}
    panel.property_unset("template")
    panel.which, scene.frame_current = "chosen", 30
    bpy.ops.takecut.make_clips()
    assert lengths(export()) == {"a_01": 20, "b_01": 32, "c_01": 44}
    panel.which, panel.lead_out = "auto", 0
    assert lengths(export()) == {"a_01": 20, "b_01": 32, "c_01": 44}


def test_export_says_what_becomes_of_edited_clips_when_settings_change(rig, export, scene, capfd):
    def said():
        capfd.readouterr()
        export()
        return capfd.readouterr().out

    clips(rig)[1]["note"] = "mine"
    assert "take_b_01" not in said()
    scene.takecut_clips.root_motion = "in-place"
    assert "Wrote the edited take_b_01 without the changes to the settings" in said()
    scene.takecut_clips.property_unset("root_motion")
    scenes.show(rig, edits.move_cut(scenes.stored(rig), 1, 18))
    assert "Left out the edited take_b_01: the take has changed" in said()
