"""The segmentation goes wherever its action goes, and in and out of files."""

import json
from dataclasses import replace
from pathlib import Path

import bpy
import pytest

from tests.working_tree import EXTENSION, module

from . import scenes
from .scenes import TRUTH, assert_views_agree, markers, refusal, store, stored, strips

takecut = bpy.ops.takecut
edits, values = module("core.edits"), module("core.values.segmentation")
CORRECTED = replace(
    edits.set_class(edits.split(TRUTH, 50), 1, "stroll"),
    details={0: values.Levels(TRUTH.actions, TRUTH.moves)},
    curves={"warp": module("core").Curve([[0.5], [0.25]], 0, 2)},
)


def reopen(path):
    bpy.ops.wm.read_homefile(use_empty=True)
    store._parsed.cache_clear()
    bpy.ops.wm.open_mainfile(filepath=str(path))


def test_it_survives_renaming_and_saving_with_the_addon_disabled(rig, tmp_path):
    scenes.show(rig, CORRECTED).source.action.name = "renamed"
    rig.name = "someone"
    bpy.ops.preferences.addon_disable(module=EXTENSION)
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
        reopen(tmp_path / "a.blend")
    finally:
        bpy.ops.preferences.addon_enable(module=EXTENSION)
    rig = bpy.context.object
    assert stored(rig) == CORRECTED
    takecut.clear()
    assert (markers(), strips(rig), rig.animation_data.action.name) == ([], [], "renamed")


@pytest.mark.parametrize("kind", ["objects", "actions"])
def test_it_survives_appending(rig, tmp_path, kind):
    scenes.show(rig, CORRECTED)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    store._parsed.cache_clear()
    with bpy.data.libraries.load(str(tmp_path / "a.blend")) as (_, loaded):
        setattr(loaded, kind, ["sample"])
    if kind == "objects":
        bpy.context.scene.collection.objects.link(loaded.objects[0])
        rig = scenes.activate(loaded.objects[0])
    else:
        rig = scenes.sample_rig()
        rig.animation_data.action = loaded.actions[0]
    assert stored(rig) == CORRECTED
    takecut.write()
    assert_views_agree(rig)


def test_a_linked_take_can_be_browsed_but_not_changed(segmented, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "a.blend"), link=True) as (_, loaded):
        loaded.objects = ["sample"]
    bpy.context.scene.collection.objects.link(loaded.objects[0])
    scenes.activate(loaded.objects[0])
    takecut.step()
    assert bpy.context.scene.frame_current == TRUTH.cuts[0] + 1
    assert "linked from a library" in refusal(takecut.segment)


def test_a_copy_of_the_action_has_its_own_segmentation(segmented, rig):
    other = scenes.sample_rig()
    other.animation_data.action = segmented.source.action.copy()
    takecut.rename_class(name="stroll")
    assert (stored(other).classes[0], stored(rig).classes[0]) == ("stroll", "walk")


def test_a_copy_outlasts_the_original_and_nothing_is_left_at_the_end(rig):
    action = scenes.show(rig, CORRECTED).source.action
    scenes.show(rig, CORRECTED)
    copy = action.copy()
    takecut.clear()
    store._parsed.cache_clear()
    rig.animation_data.action = copy
    assert stored(rig) == CORRECTED
    takecut.clear()
    assert not bpy.data.texts


def test_a_file_in_format_1_from_blender_4_2():
    reopen(Path(__file__).with_name("version_1.blend"))
    rig = bpy.context.object
    found = stored(rig)
    assert (found.names, found.cuts, found.fps) == (("walk 01", "hop 01"), (10,), 30)
    assert found.corrected.name_of(found.actions[1]) and found.details[0].actions[1].label == "jump"
    takecut.rename_class(name="stroll")
    assert_views_agree(rig)
    takecut.clear()
    assert (markers(), strips(rig)) == ([], [])
    assert scenes.read(rig).take.frames == 20


def test_a_library_with_results_in_format_2_from_blender_4_2(tmp_path):
    """Take b is hidden, a's walk has been renamed, and its first clip is set to be in place."""
    reopen(Path(__file__).with_name("version_2.blend"))
    assert stored(bpy.data.objects["a"]).names == ("stroll 01", "wave right 01")
    takecut.export_clips(directory=str(tmp_path), all_takes=True)
    listed = json.loads((tmp_path / "clips.json").read_text())["clips"]
    assert [clip["root_motion"] for clip in listed] == ["in-place", *["re-origin"] * 3, "keep"]
    assert listed[-1]["name"] == "b_jump_01" and not any(clip.get("edited") for clip in listed)
    takecut.show_all_takes()
    assert not bpy.data.objects["b"].hide_viewport


def test_a_newer_format_is_refused(segmented):
    segmented.source.action.takecut[0].version = store.VERSION + 1
    assert "newer Takecut" in refusal(takecut.segment)


def test_json_out_and_in(rig, tmp_path):
    scenes.show(rig, CORRECTED)
    takecut.export_segmentation(filepath=str(tmp_path / "a.json"))
    takecut.clear()
    takecut.import_segmentation(filepath=str(tmp_path / "a.json"))
    assert stored(rig) == CORRECTED
    assert_views_agree(rig)


def test_csv_out_and_in_is_kept_by_segment(rig, tmp_path):
    scenes.show(rig, CORRECTED)
    before = markers()
    takecut.export_segmentation(filepath=str(tmp_path / "a.csv"))
    takecut.clear()
    takecut.import_segmentation(filepath=str(tmp_path / "a.csv"))
    assert markers() == before
    takecut.segment()
    assert markers() == before


def test_files_that_cannot_be_used(segmented, rig, tmp_path):
    longer = replace(TRUTH.actions[0], end=TRUTH.end + 1)
    text = module("core.formats.results").to_json(
        replace(TRUTH, actions=(longer,), moves=(longer,))
    )
    for name, content, cause in [
        ("long.json", text, "long.json: the segments run to frame"),
        ("bad.json", "{", "bad.json: not a takecut-segmentation"),
        ("bad.csv", "a,b\n", "bad.csv: expected a header"),
    ]:
        (tmp_path / name).write_text(content)
        assert cause in refusal(takecut.import_segmentation, filepath=str(tmp_path / name))
    assert "must end in" in refusal(takecut.export_segmentation, filepath=str(tmp_path / "a.blend"))


def test_a_saved_vocabulary_names_another_take(rig, scene, tmp_path):
    takecut.segment(fps=30)
    takecut.rename_class(name="stroll")
    takecut.save_vocabulary(filepath=str(tmp_path / "words.json"))
    script = (("squat", 4.0), ("walk", 5.0))
    other = scenes.import_bvh(module("core.sample").sample_bvh(1, script, fps=30)[0], "other")
    scene.takecut.vocabulary = str(tmp_path / "words.json")
    takecut.segment(fps=30)
    assert [label == "stroll" for label in stored(other).classes] == [False, True]


def test_a_csv_of_a_range_keeps_its_level_and_follows_its_seconds(rig, tmp_path):
    part = edits.retimed(TRUTH, lambda frame: min(frame, TRUTH.actions[2].start))
    scenes.show(rig, edits.with_level(part, "moves"))
    path, cut = tmp_path / "a.csv", part.moves[1].start
    takecut.export_segmentation(filepath=str(path))
    path.write_text(path.read_text().replace(f"{cut / 30:.3f}", f"{(cut + 3) / 30:.3f}"))
    takecut.import_segmentation(filepath=str(path))
    assert (stored(rig).actions, stored(rig).cuts[0]) == (part.actions, cut + 3)


@pytest.mark.parametrize("edited", ["seconds", "frames"])
@pytest.mark.parametrize("evidence", ["old result", "json", "choice"])
def test_an_edited_csv_is_followed_with_no_current_result(
    segmented, rig, tmp_path, edited, evidence
):
    path, cut = tmp_path / "a.csv", TRUTH.cuts[0]
    takecut.export_segmentation(filepath=str(path))
    cell = {"seconds": lambda frame: f"{frame / 30:.3f}", "frames": "{},".format}[edited]
    path.write_text(path.read_text().replace(cell(cut), cell(cut + 3)))
    if evidence == "json":
        takecut.export_segmentation(filepath=str(path.with_suffix(".json")))
    if evidence == "old result":
        segmented.source.fcurves[0].keyframe_points[3].co.y += 1
    else:
        takecut.clear()
    if evidence == "choice":
        assert "which were edited" in refusal(takecut.import_segmentation, filepath=str(path))
    times = edited if evidence == "choice" else "auto"
    takecut.import_segmentation(filepath=str(path), times=times)
    assert stored(rig).cuts == (cut + 3, *TRUTH.cuts[1:])
