"""Several takes in one file: showing one alone, editing all, and importing many."""

from dataclasses import replace

import bpy
import numpy as np
import pytest

from tests.working_tree import EXTENSION, module

from . import scenes
from .scenes import SAMPLE, markers, refusal, stored, strips

core, values = module("core"), module("core.values.segmentation")
library, solo, panel, importing, segmenting = (
    module(f"addon.{name}")
    for name in ("state.library", "views.solo", "ui.library", "tasks.importing", "tasks.segmenting")
)
ops = bpy.ops.takecut


def row(*segments):
    return tuple(core.Segment(*segment) for segment in segments)


def cut(frames, second):
    """Two actions. At Detail 1 the second is cut again, and the moves have a class of their own."""
    actions = row((0, 40, "walk"), (40, frames, second, 0.2))
    finer = row((0, 40, "walk"), (40, 60, second), (60, frames, "nod"))
    details = {0: values.Levels(actions, finer), 1: values.Levels(finer, finer)}
    return core.Segmentation("take", 30, actions, finer, details=details)


@pytest.fixture
def takes(scene):
    """Three takes, of 100, 200 and 300 frames, all shown. "c" is the active one."""
    rigs = []
    for name, frames, second in (("a", 100, "jump"), ("b", 200, "jump"), ("c", 300, "wave")):
        bvh = replace(SAMPLE, name=name, values=SAMPLE.values[:frames])
        rigs.append(module("addon.tasks.bvh_import").import_bvh(bvh, scene).armature)
        scenes.show(rigs[-1], cut(frames, second))
    return rigs


def visible():
    return sorted(one.name for one in bpy.context.view_layer.objects if one.visible_get())


def scene_range():
    return bpy.context.scene.frame_start, bpy.context.scene.frame_end


def mesh(name, parent=None, deformer=None):
    made = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    bpy.context.scene.collection.objects.link(made)
    made.parent = parent
    if deformer:
        made.modifiers.new("skin", "ARMATURE").object = deformer
    return made


def test_a_take_alone_has_its_own_markers_and_range_and_show_all_brings_the_rest_back(takes, scene):
    a, b, _ = takes
    mesh("skin", deformer=a)
    mesh("sword", parent=b)
    mesh("floor")
    scene.timeline_markers.new("mine", frame=7)
    before = visible(), [frame for _, frame in markers()], scene_range()
    played = scenes.poses(a, [30])

    ops.show_take(name="b")
    assert (visible(), bpy.context.selected_objects) == (["b", "floor", "sword"], [b])
    assert markers() == [("walk 01", 1), ("mine", 7), ("jump 01", 41)]
    assert scene_range() == (1, 200) and bpy.context.object == b
    ops.show_take(name="a")
    assert visible() == ["a", "floor", "skin"]
    np.testing.assert_allclose(scenes.poses(a, [30]), played)

    ops.show_all_takes()
    assert (visible(), [frame for _, frame in markers()], scene_range()) == before
    assert not solo.is_on(scene)


def test_what_the_user_hid_renamed_or_set_stays_theirs(takes, scene):
    a, b, c = takes
    unsegmented = scenes.sample_rig()
    mesh("helmet", parent=b).hide_viewport = True
    a.hide_viewport = True
    b.hide_set(True)
    scene.timeline_markers["b: jump 01"].name = "keep this"
    ops.show_take(name="c")
    assert visible() == ["c", unsegmented.name]
    assert markers() == [("walk 01", 1), ("keep this", 41), ("wave 01", 41)]
    ops.show_take(name="a")
    assert a.hide_viewport and panel.state_of(a).text == "You disabled it in viewports"

    c.hide_viewport = False
    bpy.context.view_layer.update()
    c.hide_viewport, scene.frame_end = True, 77
    ops.show_all_takes()
    assert visible() == [unsegmented.name] and not b.hide_viewport
    assert bpy.data.objects["helmet"].hide_viewport and scene.frame_end == 77


def test_a_marker_dragged_just_before_switching_moves_its_cut(takes, scene):
    scene.timeline_markers["c: wave 01"].frame = 31
    ops.show_take(name="a")
    assert stored(takes[2]).cuts == (30,)


def test_pose_mode_and_a_loop_pass_on_to_the_chosen_take(takes, scene):
    bpy.ops.object.mode_set(mode="POSE")
    scene.frame_current = 50
    ops.loop()
    ops.show_take(name="a")
    assert [rig.mode for rig in takes] == ["POSE", "OBJECT", "OBJECT"]
    assert (scene.frame_preview_start, scene.frame_preview_end) == (1, 40)


def test_a_take_that_cannot_be_shown_is_refused(takes, scene):
    assert "no segmented take named 'd'" in refusal(ops.show_take, name="d")
    shelf = bpy.data.collections.new("shelf")
    scene.collection.children.link(shelf)
    shelf.objects.link(takes[0])
    scene.collection.objects.unlink(takes[0])
    bpy.context.view_layer.layer_collection.children["shelf"].exclude = True
    assert "excludes" in refusal(ops.show_take, name="a")
    bpy.ops.object.mode_set(mode="EDIT")
    assert "Object Mode" in refusal(ops.show_take, name="b")


def test_hidden_takes_are_listed_after_reopening_and_come_back_with_the_add_on_off(takes, tmp_path):
    ops.show_take(name="b")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "library.blend"))
    assert [take.segmentation.end for take in library.segmented_takes()] == [100, 200, 300]
    assert visible() == ["b"]
    bpy.ops.preferences.addon_disable(module=EXTENSION)
    bpy.ops.preferences.addon_enable(module=EXTENSION)
    assert visible() == ["a", "b", "c"] and len(markers()) == 6 and scene_range() == (1, 250)


def test_deleting_the_shown_take_leaves_the_others_within_reach(takes, scene):
    ops.show_take(name="b")
    bpy.data.batch_remove(takes[1:])
    assert panel.poll(bpy.context)
    ops.show_take(name="a")
    assert visible() == ["a"] and markers() == [("walk 01", 1), ("jump 01", 41)]


def test_the_files_takes_come_once_each_from_every_scene(takes, scene):
    scene.collection.objects.link(takes[0].copy())
    bpy.data.scenes.new("other").collection.objects.link(takes[1])
    scene.collection.objects.unlink(takes[1])
    scenes.sample_rig()
    takes[2].animation_data.action = bpy.data.actions.new("a clip")
    assert [take.source.armature for take in library.segmented_takes()] == takes
    assert [take.source.armature for take in library.segmented_takes(scene)] == takes[::2]


def test_a_hidden_take_is_read_as_it_plays_even_where_blender_must_evaluate_it(takes):
    limit = takes[0].pose.bones[1].constraints.new("LIMIT_ROTATION")
    limit.use_limit_x = True
    shown = scenes.read(takes[0]).take.values
    ops.show_take(name="b")
    np.testing.assert_allclose(scenes.read(takes[0]).take.values, shown, atol=1e-5)
    assert visible() == ["b"]


def test_the_list_follows_the_scene_and_a_click_shows_the_take(takes):
    rows = bpy.context.window_manager.takecut_library
    bpy.context.scene.frame_set(20)
    ops.split()
    takes[0].name, takes[2].name = "c10", "c9"
    assert [panel.state_of(rig).text for rig in panel.list_takes(bpy.context)] == [
        "Segmented",
        "Corrected",
        "Segmented",
    ]
    assert rows.rows.keys() == ["b", "c9", "c10"] and rows.index == 1
    rows.index = 2
    assert visible() == ["c10"] and rows.index == 2
    bpy.context.scene.takecut.fps = 60
    assert panel.state_of(takes[0]).text == "Out of date"


def test_a_match_in_a_hidden_take_shows_that_take(takes, scene):
    ops.show_take(name="a")
    lists = bpy.context.window_manager.takecut
    lists.matches.clear()
    match = lists.matches.add()
    match.name, match.first = "c", 120
    lists.match = 0
    assert visible() == ["c"] and scene.frame_current == 120


def test_level_and_detail_reach_hidden_takes_only_when_asked_and_add_no_markers(takes, scene):
    ops.show_take(name="a")
    scene.takecut.level = "moves"
    assert [stored(rig).level for rig in takes] == ["moves", "actions", "actions"]
    scene.takecut.all_takes = True
    scene.takecut.level = "moves"
    assert [len(strips(rig)) for rig in takes] == [3, 3, 3]
    scene.takecut.level, scene.takecut.detail = "actions", 1
    assert [stored(rig).cuts for rig in takes] == [(40, 60)] * 3
    scenes.assert_views_agree(takes[0])


def test_rename_and_merge_into_reach_every_take_with_the_class_at_either_level(takes, scene):
    ops.show_take(name="a")
    ops.rename_class(label="walk", name="stroll")
    assert [stored(rig).classes[0] for rig in takes] == ["stroll", "walk", "walk"]
    assert "no class called 'wave'" in refusal(ops.merge_classes, label="jump", into="wave")
    ops.merge_classes(label="jump", into="wave", all_takes=True)
    assert [strips(rig)[1][0] for rig in takes] == ["wave 01"] * 3
    scene.takecut.all_takes = True
    ops.rename_class(label="nod", name="bow")
    assert {(stored(rig).moves[-1].label, stored(rig).level) for rig in takes} == {
        ("bow", "actions")
    }
    assert "needs a name" in refusal(ops.rename_class, label="wave", name=" ")
    assert "no class called 'x'" in refusal(ops.rename_class, label="x", name="y")
    scenes.assert_views_agree(takes[0])


def test_a_take_in_tweak_mode_is_passed_over(takes):
    animation = takes[0].animation_data
    animation.nla_tracks.active = animation.nla_tracks[0]
    animation.nla_tracks[0].strips[0].select = animation.use_tweak_mode = True
    ops.rename_class(label="walk", name="stroll", all_takes=True)
    assert [stored(rig).classes[0] for rig in takes] == ["walk", "stroll", "stroll"]


@pytest.fixture
def files(tmp_path):
    lengths = {"x": 90, "y": 150, "z": 120}
    takes = {name: replace(SAMPLE, values=SAMPLE.values[:n]) for name, n in lengths.items()}
    return [scenes.write_bvh(tmp_path / f"{name}.bvh", bvh) for name, bvh in takes.items()]


def import_files(*paths):
    chosen = [{"name": path.name} for path in paths]
    ops.import_and_segment(directory=str(paths[0].parent), files=chosen)


def test_of_many_imported_takes_the_first_is_shown_alone(files):
    import_files(*files[:2])
    assert (visible(), scene_range()) == (["x"], (1, 90))
    scenes.assert_views_agree(bpy.context.object)
    import_files(files[2])
    assert (visible(), scene_range()) == (["z"], (1, 120))
    ops.show_all_takes()
    assert (visible(), scene_range()) == (["x", "y", "z"], (1, 150))


def test_importing_many_beside_the_users_animation_leaves_it_and_its_range(rig, files):
    import_files(*files)
    assert (visible(), scene_range()) == ([rig.name, "x"], (1, 250))


def everything():
    scene, data = bpy.context.scene, bpy.data
    blocks = [list(some) for some in (data.objects, data.armatures, data.actions, data.texts)]
    timing = scene.render.fps, scene.frame_current, scene_range()
    chosen = bpy.context.object, bpy.context.selected_objects, bpy.context.mode
    return blocks, timing, chosen, visible(), markers(), scene.takecut_markers.keys()


@pytest.mark.parametrize("in_use", [False, True])
def test_cancelling_an_import_half_way_leaves_all_as_it_was(request, scene, files, in_use):
    if in_use:
        request.getfixturevalue("takes")
        ops.show_take(name="b")
        bpy.ops.object.mode_set(mode="POSE")
    scene.frame_set(33)
    before = everything()
    steps = importing.import_and_segment(files, segmenting.Request())
    next(status for status in steps if status.text == "Importing 3 of 3")
    assert {"x", "y", "z"} <= set(bpy.data.objects.keys())
    steps.close()
    assert everything() == before


def test_segment_applies_to_all_takes_and_the_hidden_ones_stay_out_of_sight(takes, scene):
    takes[2].pose.bones["Head"].constraints.new("LIMIT_ROTATION")  # so that Blender evaluates it
    ops.show_take(name="b")
    scene.takecut.all_takes = True
    before = [stored(rig) for rig in takes]
    ops.segment(keep_corrections=False)
    assert [stored(rig) == old for rig, old in zip(takes, before, strict=True)] == [1, 0, 1]
    ops.segment()
    assert all(stored(rig).curves for rig in takes) and visible() == ["b"]
    assert "jump" in stored(takes[2]).classes
    scenes.assert_views_agree(takes[1])
    assert [name for name, *_ in strips(takes[2])] == list(stored(takes[2]).names)


@pytest.mark.parametrize("limit", ["fps", "use_range", "only_selected_bones"])
def test_one_takes_rate_range_or_bones_are_not_applied_to_all_takes(takes, scene, limit):
    ops.show_take(name="b")
    sidebar, before = scene.takecut, [stored(rig) for rig in takes]
    sidebar.all_takes, sidebar.frame_start, sidebar.frame_end = True, 1, 90
    bpy.ops.object.mode_set(mode="POSE")
    bpy.ops.pose.select_all(action="SELECT")
    if limit == "fps":
        ops.segment(fps=60)
    else:
        setattr(sidebar, limit, True)
        ops.segment()
    assert [stored(rig) == old for rig, old in zip(takes, before, strict=True)] == [1, 0, 1]
