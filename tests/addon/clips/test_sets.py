"""Make Clips and Export over all the takes of a library."""

import json
import struct
from pathlib import Path

import bpy
import numpy as np
import pytest

from tests.addon import scenes
from tests.working_tree import module

from . import setups
from .playing import clips, height, played, shoot, versions
from .test_export import animations_in, import_file

takecut = bpy.ops.takecut
SET = [
    "day_1_walk_01_loop",
    "day_2_jump_01",
    "day_2_jump_02",
    "day_3_run_01_loop",
]


def listed(folder):
    return json.loads((folder / "clips.json").read_text(encoding="utf-8"))["clips"]


def names(rigs):
    return [action.name for rig in rigs for action in clips(rig)]


def document(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def test_one_export_writes_the_set_with_its_facts_and_changes_nothing(tmp_path):
    rigs = shoot()
    setups.dress(rigs[2])
    takecut.show_take(name=rigs[1].name)

    def state():
        data = (bpy.data.actions, bpy.data.objects, bpy.data.scenes)
        return [some.keys() for some in data], [(len(r.data.bones), r.hide_viewport) for r in rigs]

    before, bpy.context.scene.takecut_clips.use_root_bone = state(), True
    takecut.export_clips(directory=str(tmp_path), all_takes=True)
    assert state() == before and rigs[0].takecut_hidden
    assert sorted(path.name for path in tmp_path.iterdir()) == ["clips.json", "day_set.glb"]
    entries, glb = listed(tmp_path), document(tmp_path / "day_set.glb")
    assert [entry["name"] for entry in entries] == SET
    assert [{"file": "day_set.glb", **one["extras"]} for one in glb["animations"]] == entries
    assert [mesh["name"] for mesh in glb["meshes"]] == ["Skin"]

    walk = entries[0]
    times, places = animations_in(tmp_path / "day_set.glb")[SET[0]]["root", "translation"]
    assert walk["loop"] and walk["seconds"] == pytest.approx(times[-1, 0])
    assert walk["speed"] == pytest.approx(np.linalg.norm(places[-1]) / times[-1, 0], rel=0.01)
    assert (walk["direction"], walk["turn"], walk["left_plants"]) == (0, 0, [0])


@pytest.mark.parametrize("kind", ["glb", "fbx"])
def test_takes_set_out_side_by_side_play_on_one_character(tmp_path, kind):
    rigs = shoot()
    takecut.make_clips(all_takes=True)
    bones = [bone.name for bone in rigs[0].pose.bones]
    wanted = {clip.name: played(rig, clip) for rig in rigs for clip in clips(rig)}
    speed, tolerance = bpy.data.actions[SET[3]].takecut_clip.speed, 1e-3 * height(rigs[0])
    rigs[1].location.x, rigs[2].rotation_euler.z, rigs[2].scale = 3, 1, (2, 2, 2)
    takecut.export_clips(directory=str(tmp_path), all_takes=True, kind=kind)
    assert list(wanted) == SET and listed(tmp_path)[3]["speed"] == pytest.approx(speed, rel=1e-3)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = 30
    imported = import_file(tmp_path / f"day_set.{kind}")
    for name, heads in wanted.items():
        (action,) = (action for action in bpy.data.actions if name in action.name)
        assert np.abs(played(imported, action, bones) - heads).max() < tolerance, name


def test_takes_whose_objects_are_keyed_but_still_play_in_one_place(tmp_path):
    for number, rig in enumerate(shoot()):  # An FBX import keys the object.
        found = scenes.stored(scenes.activate(rig))
        takecut.clear()
        setups.key(rig, "location", {1: (3 * number, 0, 0)})
        scenes.show(rig, found)
    takecut.export_clips(directory=str(tmp_path), all_takes=True)
    for channels in animations_in(tmp_path / "day_set.glb").values():
        assert np.abs(channels["Armature", "translation"][1]).max() < 1e-5


def test_a_take_whose_only_clip_is_edited_and_out_of_date_is_cut_afresh(tmp_path):
    rigs = shoot()
    takecut.make_clips(all_takes=True)
    bpy.data.actions[SET[0]]["note"] = "mine"
    scenes.show(rigs[0], module("core.edits").rename_class(scenes.stored(rigs[0]), "walk", "amble"))
    takecut.export_clips(directory=str(tmp_path), all_takes=True)
    assert [entry["name"] for entry in listed(tmp_path)] == ["day_1_amble_01_loop", *SET[1:]]


def test_hidden_takes_are_exported_alike_after_the_file_is_opened_again(tmp_path):
    for rig in shoot():
        rig.parent = setups.linked("stand")
        rig.parent.rotation_euler.z, rig.scale = 1, (0.01, 0.01, 0.01)
    bpy.context.view_layer.update()
    takecut.show_take(name="day 1")
    takecut.export_clips(directory=str(tmp_path / "before"), all_takes=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "set.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "set.blend"))
    takecut.export_clips(directory=str(tmp_path / "after"), all_takes=True)
    assert listed(tmp_path / "after") == listed(tmp_path / "before")
    before, after = (animations_in(tmp_path / one / "day_set.glb") for one in ("before", "after"))
    for channel, (_, values) in before[SET[3]].items():
        np.testing.assert_allclose(after[SET[3]][channel][1], values, atol=1e-5)


def test_the_clips_of_an_armatures_earlier_action_stay_in_the_set(tmp_path):
    rig, other = shoot({"day 1": [("walk", 4.5)], "day 3": [("run", 3.0)]})
    takecut.clear()
    run = other.animation_data.action
    bpy.data.objects.remove(other)
    scenes.activate(rig)
    takecut.make_clips()
    versions.assign(rig.animation_data, run, versions.slots(run)[0])
    takecut.segment(fps=30)
    takecut.make_clips()
    shown = [clip.name for clip in module("addon.clips.listing").listed(bpy.context)]
    takecut.export_clips(directory=str(tmp_path), all_takes=True)
    assert sorted(entry["name"] for entry in listed(tmp_path)) == sorted(shown) and SET[0] in shown
    takecut.play_clip(clip=SET[0])
    takecut.rename_clips(name="stroll")
    assert "stroll" in bpy.data.actions and scenes.source.find_source(rig).action == run


def test_the_best_of_each_class_and_a_file_for_each_skeleton(tmp_path):
    rigs = shoot()
    bvh, truth = module("core.sample").sample_bvh(script=[("jump", 3)], fps=30, bones=23)
    scenes.show(other := scenes.import_bvh(bvh, "other"), truth)
    takecut.make_clips(all_takes=True, which="best-overall", template="{class}{loop}")
    assert names([*rigs, other]) == ["walk_loop", "jump", "run_loop", "jump_2"]
    takecut.export_clips(directory=str(tmp_path), all_takes=True)
    assert [entry["file"] for entry in listed(tmp_path)] == [*["day_set.glb"] * 3, "other.glb"]


def test_plain_copies_share_a_file_too(tmp_path):
    shoot()
    bpy.context.scene.takecut_clips.loops = "none"
    takecut.export_clips(directory=str(tmp_path), all_takes=True)
    assert [entry["file"] for entry in listed(tmp_path)] == ["day_set.glb"] * 3


def test_a_script_gets_the_active_take_and_the_list_grows_with_the_folder(tmp_path):
    rigs = shoot()
    takecut.make_clips(all_takes=True)
    for rig in rigs[1:]:
        scenes.activate(rig)
        takecut.export_clips(directory=str(tmp_path))
    assert [entry["name"] for entry in listed(tmp_path)] == SET[1:]
    (tmp_path / "day 2.glb").unlink()
    takecut.export_clips(directory=str(tmp_path), overwrite=True)
    assert [entry["name"] for entry in listed(tmp_path)] == SET[3:]
    (tmp_path / "clips.json").write_text("mine")
    assert "clips.json exists" in scenes.refusal(
        takecut.export_clips, directory=str(tmp_path), kind="bvh"
    )


def test_a_new_take_joins_the_set_and_deleted_clips_stay_away(tmp_path):
    rigs = shoot()
    takecut.make_clips(all_takes=True)
    rigs[2].animation_data.nla_tracks.remove(rigs[2].animation_data.nla_tracks[SET[3]])
    shoot({"day 4": [("walk", 2.5), ("squat", 2.2)]})
    takecut.export_clips(directory=str(tmp_path), all_takes=True)
    assert [entry["name"] for entry in listed(tmp_path)] == [*SET[:3], "day_4_squat_01"]


def test_one_take_that_fails_is_named_and_nothing_changes(tmp_path):
    rigs = shoot()
    takecut.make_clips(all_takes=True)
    scenes.source.find_source(rigs[1]).fcurves[0].keyframe_points[3].co.y += 1
    assert "'day 2': the keys" in scenes.refusal(
        takecut.make_clips, all_takes=True, use_root_bone=True
    )
    assert "root" not in rigs[0].data.bones and names(rigs) == SET


def test_a_cancel_half_way_leaves_all_as_it_was(scene):
    shoot()
    before = set(bpy.data.actions)
    request = module("addon.clips.settings").ClipRequest()
    takes = module("addon.state.library").segmented_takes()
    steps = module("addon.clips").make_clips(takes, scene, request)
    while set(bpy.data.actions) == before:
        next(steps)
    steps.close()
    assert set(bpy.data.actions) == before


def test_a_batch_gives_the_same_set(tmp_path, monkeypatch):
    def run(*flags):
        arguments = ["segment", "takes", "--out", "out", "--export", "glb", "--jobs", "1", *flags]
        assert module("addon.batch").execute(arguments) == 0

    monkeypatch.chdir(tmp_path)
    bpy.context.scene.takecut_clips.property_unset("loops")
    Path("takes").mkdir()
    for number, name in enumerate(("walk", "run")):
        bvh, _ = module("core.sample").sample_bvh(script=[(name, 4), ("jump", 3)], fps=30)
        scenes.write_bvh(Path(f"takes/day {number}.bvh"), bvh)
    files = [{"name": path.name} for path in sorted(Path("takes").iterdir())]
    takecut.import_and_segment(directory=str(tmp_path / "takes"), files=files)
    takecut.export_clips(directory=str(tmp_path), all_takes=True)
    run("--together")
    folder = Path("out/clips/day_set")
    assert listed(folder) == listed(tmp_path) and len(list(folder.parent.iterdir())) == 1
    ours, theirs = (animations_in(one / "day_set.glb") for one in (folder, tmp_path))
    for name, channels in theirs.items():
        for channel in channels:
            ends = [own[name][channel][1][[0, -1]] for own in (ours, theirs)]
            np.testing.assert_allclose(*ends, atol=1e-4)

    written = (folder / "day_set.glb").stat().st_mtime_ns
    run("--together")
    assert (folder / "day_set.glb").stat().st_mtime_ns == written
    run("--file-per-take", "--split")
    assert {Path(one["file"]).suffix for one in listed(Path("out/clips/day 0"))} == {".bvh", ".glb"}


@pytest.mark.parametrize(
    ("takes", "name"),
    [
        (["Male1_B1", "Male1_B2"], "Male1_set"),
        (["mon 01", "mon 01 b"], "mon 01_set"),
        (["walk", "waltz"], "walk_set"),
        (["walk"], "walk"),
    ],
)
def test_a_file_is_named_after_what_its_takes_names_share(takes, name):
    assert module("addon.clips.export").set_name(takes) == name


@pytest.mark.parametrize("remedy", ["segment", "delete"])
def test_the_advice_for_an_earlier_action_whose_keys_changed_works(tmp_path, remedy):
    rig, other = shoot({"day 1": [("walk", 4.5)], "day 3": [("run", 3.0)]})
    takecut.clear()
    run, animation = other.animation_data.action, rig.animation_data
    bpy.data.objects.remove(other)
    walk = scenes.source.find_source(scenes.activate(rig))
    takecut.make_clips()
    versions.assign(animation, run, versions.slots(run)[0])
    takecut.segment(fps=30)
    takecut.make_clips()
    walk.fcurves[0].keyframe_points[3].co.y += 0.01
    advice = scenes.refusal(takecut.make_clips, all_takes=True)
    assert "assign this action to 'day 1' and segment it, or delete its clips' NLA tracks" in advice
    if remedy == "segment":
        versions.assign(animation, walk.action, walk.slot)
        takecut.segment(fps=30)
    else:
        animation.nla_tracks.remove(animation.nla_tracks[SET[0]])
    takecut.export_clips(directory=str(tmp_path), all_takes=True)
    assert len({entry["take"] for entry in listed(tmp_path)}) == 1 + (remedy == "segment")
    takecut.make_clips(all_takes=True)


@pytest.mark.parametrize("together", [False, True])
def test_a_takes_last_deleted_clip_stays_away(tmp_path, scene, capfd, together):
    def exported():
        takecut.export_clips(directory=str(tmp_path), all_takes=True, overwrite=True)
        return [entry["name"] for entry in listed(tmp_path)]

    def delete_clips(rig):
        for name in names([rig]):
            rig.animation_data.nla_tracks.remove(rig.animation_data.nla_tracks[name])

    rigs = shoot({"day 1": [("walk", 4.5)], "day 3": [("run", 3.0)]})
    for rig in rigs:
        scenes.activate(rig)
        takecut.make_clips(all_takes=together)
    delete_clips(rigs[1])
    assert exported() == SET[:1]
    assert "clips of day 3 were deleted" in capfd.readouterr().out
    scene.takecut_clips.root_motion = "in-place"
    assert exported() == SET[:1]
    delete_clips(rigs[0])
    with pytest.raises(RuntimeError, match="were deleted: press Make Clips"):
        exported()
    takecut.make_clips(all_takes=True)
    assert exported()[-2:] == [SET[0], SET[3]]


def test_a_take_follows_the_panel_after_clips_are_made_of_another(tmp_path, scene):
    rigs = shoot({"day 1": [("walk", 4.5)], "day 3": [("run", 3.0)]})
    for rig in rigs:
        scenes.activate(rig)
        takecut.make_clips()
        scene.takecut_clips.root_motion = "in-place"
    takecut.export_clips(directory=str(tmp_path), all_takes=True)
    assert [entry["root_motion"] for entry in listed(tmp_path)] == ["in-place"] * 2
    takecut.make_clips(root_motion="keep")
    takecut.set_clips(clip=SET[3], mirror="on")
    takecut.export_clips(directory=str(tmp_path), all_takes=True, overwrite=True)
    assert [entry["root_motion"] for entry in listed(tmp_path)] == ["in-place", "keep", "keep"]


def test_an_edited_clip_that_other_settings_drop_is_not_blamed_on_the_take(tmp_path, scene, capfd):
    shoot()
    takecut.make_clips(all_takes=True)
    for jump in SET[1:3]:
        bpy.data.actions[jump]["note"] = "mine"
    scene.takecut_clips.which = "best"
    takecut.export_clips(directory=str(tmp_path), all_takes=True)
    said = capfd.readouterr().out
    assert "the settings have changed since" in said and "the take has changed" not in said
