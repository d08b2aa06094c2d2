"""Runs inside Blender's window, and prints a line for each story that holds.

Arguments: TAKE FOLDER [STORY...]. The first story saves the files that the others start from.
"""

import sys
import threading
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np

sys.path.append(str(Path(__file__).parent))
import driver
from driver import (
    area,
    call,
    enlarge_timeline,
    is_running,
    module,
    region,
    settle,
    until,
    until_idle,
    window,
)

TAKE, FOLDER = map(Path, driver.arguments()[:2])
hands = driver.Hands()


def rig():
    return window().view_layer.objects.active


def markers():
    return sorted((marker.frame, marker.name) for marker in window().scene.timeline_markers)


def state():
    """Return the segments, having checked that the markers and the strips say the same."""
    segmented = module("addon.views.review").segmented_or_none(rig())
    found = segmented.segmentation
    expected = [(s.start + 1, name) for s, name in zip(found.segments, found.names, strict=True)]
    [track] = rig().animation_data.nla_tracks
    assert markers() == expected == [(strip.frame_start, strip.name) for strip in track.strips]
    return found.segments


def poses(frames):
    heads = []
    for frame in frames:
        window().scene.frame_set(frame)
        heads.append([tuple(bone.head) for bone in rig().pose.bones])
    return np.array(heads)


def undo(**modifiers):
    yield from hands.hover("VIEW_3D")
    yield from hands.press("Z", ctrl=True, **modifiers)
    yield 0.4  # Long enough for the add-on to follow the markers, which it must not.


def import_through_the_browser(operator):
    call(bpy.ops.wm.read_homefile, use_empty=True)
    yield from settle()
    call(operator, "INVOKE_DEFAULT", True, filepath=str(TAKE))
    yield 0.5
    yield from hands.hover("FILE_BROWSER")
    yield from hands.press("RET")
    yield from until(rig)


def from_import_to_reopening():
    yield from import_through_the_browser(bpy.ops.import_anim.bvh)
    call(bpy.ops.wm.save_as_mainfile, filepath=str(FOLDER / "imported.blend"), copy=True)
    frames = range(0, int(rig().animation_data.action.frame_range[1]) + 3)
    before = poses(frames)

    yield from hands.click_segment()
    yield from until_idle()
    found = state()
    assert len(found) > 2 and rig().animation_data.action is None
    np.testing.assert_allclose(poses(frames), before, atol=1e-3)
    timeline = region("DOPESHEET_EDITOR")
    assert found[-1].end < timeline.view2d.region_to_view(timeline.width, 0)[0] < 1.2 * frames.stop

    yield from undo()
    assert not markers() and rig().animation_data.action and not rig().animation_data.nla_tracks
    yield from undo(shift=True)
    assert state() == found

    middle = (found[1].start + found[1].end) // 2
    window().scene.frame_current = middle + 1
    yield from hands.search("Split at Playhead")
    split = state()
    assert [s.start for s in split] == sorted([middle, *(s.start for s in found)])

    yield from hands.search("Merge with Next")
    merged = state()
    assert len(merged) == len(found) and (merged[2].start, merged[2].end) == (middle, found[2].end)

    yield from hands.search("Rename Class")
    yield from hands.type("hop")
    yield from hands.press("RET")
    yield from hands.press("RET")
    renamed = state()
    assert renamed[1].label == renamed[2].label == "hop"

    for expected in (merged, split):
        yield from undo()
        assert state() == expected
    for expected in (merged, renamed):
        yield from undo(shift=True)
        assert state() == expected

    call(bpy.ops.wm.save_as_mainfile, filepath=str(FOLDER / "corrected.blend"))
    call(bpy.ops.wm.read_homefile, use_empty=True)
    module("addon.state.store")._parsed.cache_clear()
    call(bpy.ops.wm.open_mainfile, filepath=str(FOLDER / "corrected.blend"))
    yield from settle()
    assert state() == renamed

    area("DOPESHEET_EDITOR").type = "NLA_EDITOR"
    yield from settle()
    call(bpy.ops.nla.select_all, action="SELECT", editor="NLA_EDITOR")
    yield from hands.hover("NLA_EDITOR")
    for inside in (True, False):
        yield from hands.press("TAB")
        assert rig().animation_data.use_tweak_mode == inside
    assert state() == renamed
    np.testing.assert_allclose(poses(frames), before, atol=1e-3)


def dragging_a_marker_is_one_undo_step():
    call(bpy.ops.wm.open_mainfile, filepath=str(FOLDER / "corrected.blend"))
    yield from enlarge_timeline()
    before, timeline = state(), region("DOPESHEET_EDITOR")
    x = timeline.x + timeline.view2d.view_to_region(before[1].start + 1, 0, clip=False)[0]
    yield from hands.click(x, timeline.y + 20)
    yield 0.5  # Or else it is a double click.
    yield from hands.drag(x, x - 40, timeline.y + 20)
    yield from until(
        lambda: rig().animation_data.nla_tracks[0].strips[1].frame_start <= before[1].start,
        seconds=10,
    )
    after = state()
    assert after[1].start < before[1].start
    found = module("addon.views.review").segmented_or_none(rig()).segmentation
    assert after[1].start in found.corrected.cuts
    yield from undo()
    assert state() == before
    yield from undo(shift=True)
    assert state() == after


def markers_follow_slid_strips_through_undo():
    call(bpy.ops.wm.open_mainfile, filepath=str(FOLDER / "corrected.blend"))
    area("DOPESHEET_EDITOR").type = "NLA_EDITOR"
    yield from settle()
    before = markers()
    call(bpy.ops.nla.select_all, "EXEC_DEFAULT", True, action="SELECT", editor="NLA_EDITOR")
    slide = {"mode": "TRANSLATION", "value": (5, 0, 0, 0), "editor": "NLA_EDITOR"}
    call(bpy.ops.transform.transform, "EXEC_DEFAULT", True, **slide)
    yield from until(lambda: markers() == [(frame + 5, name) for frame, name in before], seconds=10)
    yield from undo()
    yield from until(lambda: markers() == before, seconds=10)


def changed_keys_make_it_out_of_date():
    call(bpy.ops.wm.open_mainfile, filepath=str(FOLDER / "corrected.blend"))
    yield 1.0
    segmented = module("addon.views.review").segmented_or_none(rig())
    assert not module("addon.state.freshness").is_out_of_date(segmented)
    segmented.source.fcurves[5].keyframe_points[9].co_ui.y += 1
    yield from until(lambda: module("addon.state.freshness").is_out_of_date(segmented), seconds=10)


def every_panel_and_band_draws():
    """Blender prints what goes wrong in drawing, and the test looks for that."""
    call(bpy.ops.wm.open_mainfile, filepath=str(FOLDER / "corrected.blend"))
    for panel in module("addon.ui.panels").CLASSES:
        bpy.utils.unregister_class(panel)
        panel.bl_options = set()
        bpy.utils.register_class(panel)
    window().scene.takecut.show_curve = True
    call(bpy.ops.takecut.segment, method="ts-wmcs")
    call(bpy.ops.takecut.find_similar)
    main = area("VIEW_3D")
    for editor in ("VIEW_3D", "NLA_EDITOR", "DOPESHEET_EDITOR", "SEQUENCE_EDITOR", "CLIP_EDITOR"):
        main.type = editor
        driver.show_regions(main, ui=True)
        yield 0.3
        yield from settle()
        next(r for r in main.regions if r.type == "UI").active_panel_category = "Takecut"
        main.tag_redraw()
        yield from settle()


def import_and_segment():
    yield from import_through_the_browser(bpy.ops.takecut.import_and_segment)
    yield from until_idle()
    scene = window().scene
    assert (scene.render.fps, scene.frame_end) == (120, state()[-1].end)
    yield from undo()
    assert not bpy.data.objects and not markers()


def import_a_library():
    """Start importing six takes, of which each is longer than the one before."""
    bvh = module("core.sample").sample_bvh(script=[("walk", 5), ("jump", 5)], fps=30)[0]
    files = [{"name": f"take {number}.bvh"} for number in range(6)]
    for number, file in enumerate(files):
        part = replace(bvh, values=bvh.values[: 250 + 10 * number])
        (FOLDER / file["name"]).write_text(module("core.formats").bvh_text(part), encoding="utf-8")
    call(bpy.ops.takecut.import_and_segment, "INVOKE_DEFAULT", True, directory=f"{FOLDER}/")
    yield 0.5
    browser = area("FILE_BROWSER").spaces.active
    browser.params.filter_search, browser.params.filename = "take ?.bvh", files[0]["name"]
    yield 0.5
    yield from hands.hover("FILE_BROWSER")
    yield from hands.press("A")
    hands.send("RET", "PRESS")
    hands.send("RET", "RELEASE")


def visible():
    return [one.name for one in window().view_layer.objects if one.visible_get()]


def library():
    return [take.segmentation for take in module("addon.state.library").segmented_takes()]


def escape_cancels_an_import_half_way():
    call(bpy.ops.wm.read_homefile, use_empty=True)
    yield from settle()
    yield from import_a_library()
    while not bpy.data.objects:  # This runs only if the window is alive between two files.
        yield
    assert is_running() and len(bpy.data.objects) < 6
    yield from hands.press("ESC")
    assert not (is_running() or bpy.data.objects or bpy.data.actions or bpy.data.texts or markers())
    assert window().scene.render.fps == 24


def a_library_shows_one_take_and_edits_all():
    call(bpy.ops.wm.read_homefile, use_empty=True)
    yield from settle()
    yield from import_a_library()
    yield from until(lambda: len(bpy.data.objects) == 6 and not is_running())
    assert (visible(), window().scene.frame_end) == (["take 0"], state()[-1].end)

    yield from driver.open_sidebar("VIEW_3D")
    yield from hands.click_in_sidebar(below_top=90)  # the third row of the list
    assert (visible(), window().scene.frame_end, state()[-1].end) == (["take 2"], 270, 270)
    yield from undo()
    assert (visible(), window().scene.frame_end, state()[-1].end) == (["take 0"], 250, 250)

    before = library()
    yield from hands.click_in_sidebar(below_top=366, across=0.46)  # All Takes
    yield from hands.click_in_sidebar(below_top=320, across=0.75)  # Moves
    assert {found.level for found in library()} == {"moves"} and state() == before[0].moves
    yield from undo()
    assert library() == before and state() == before[0].actions

    label = before[0].actions[0].label
    yield from hands.search("Rename Class")
    yield from hands.type("hop")
    yield from hands.press("RET")
    yield from hands.press("RET")
    having = [label in found.classes for found in before]
    assert sum(having) > 1 and ["hop" in found.classes for found in library()] == having
    yield from undo()
    assert library() == before

    yield from hands.search("Show All Takes")
    assert len(visible()) == 6 and len(markers()) == sum(len(found.actions) for found in before)


def held_job():
    """Press Segment, and keep the worker in its job until it is cancelled or let go."""
    call(bpy.ops.wm.open_mainfile, filepath=str(FOLDER / "imported.blend"))
    yield from settle()
    segmenting, entered, release = (
        module("addon.tasks.segmenting"),
        threading.Event(),
        threading.Event(),
    )
    run_core = segmenting.run_core

    def held(inputs, request, progress):
        segmenting.run_core = run_core
        entered.set()
        while not release.wait(0.01):
            progress(0.5)
        return run_core(inputs, request, progress)

    segmenting.run_core = held
    yield from hands.click_segment()
    yield from until(entered.is_set, seconds=20)
    assert is_running()
    return release


def nothing_is_written(release):
    release.set()
    yield from until_idle()
    yield 0.5
    assert not markers()
    assert not any(action.takecut for action in bpy.data.actions)
    assert not any(o.animation_data and o.animation_data.nla_tracks for o in bpy.data.objects)
    assert not window().modal_operators
    assert not any(thread.name.startswith("takecut") for thread in threading.enumerate())


def escape_cancels_a_job():
    release = yield from held_job()
    yield from hands.press("ESC")
    assert not is_running()
    yield from nothing_is_written(release)


def deleting_the_armature_during_a_job():
    release = yield from held_job()
    yield from hands.hover("VIEW_3D")
    yield from hands.press("DEL")
    assert not window().scene.objects
    yield from nothing_is_written(release)


def undoing_during_a_job():
    release = yield from held_job()
    call(bpy.ops.object.empty_add, "EXEC_DEFAULT", True)
    yield from undo()
    assert len(bpy.data.objects) == 1
    yield from nothing_is_written(release)


def loading_a_file_during_a_job():
    release = yield from held_job()
    call(bpy.ops.wm.open_mainfile, filepath=str(FOLDER / "imported.blend"))
    yield from nothing_is_written(release)


def disabling_during_a_job():
    release = yield from held_job()
    call(bpy.ops.preferences.addon_disable, module=driver.EXTENSION)
    yield from hands.hover("VIEW_3D")
    assert not any(thread.name.startswith("takecut") for thread in threading.enumerate())
    call(bpy.ops.preferences.addon_enable, module=driver.EXTENSION)
    yield from nothing_is_written(release)


def segment_again_and_another_selection_during_a_job():
    release = yield from held_job()
    job, armature = module("addon.views.running").Job.running, rig()
    yield from hands.click_segment()
    yield from hands.search("Segment Take")
    yield from hands.hover("DOPESHEET_EDITOR")
    assert module("addon.views.running").Job.running is job
    call(bpy.ops.object.armature_add)
    release.set()
    yield from until_idle()
    assert rig().animation_data is None
    window().view_layer.objects.active = armature
    assert state()


def quitting_during_a_job():
    """The last story: Blender quits as it ends, and the test looks at the exit code."""
    yield from held_job()


STORIES = (
    from_import_to_reopening,
    dragging_a_marker_is_one_undo_step,
    markers_follow_slid_strips_through_undo,
    changed_keys_make_it_out_of_date,
    import_and_segment,
    escape_cancels_an_import_half_way,
    a_library_shows_one_take_and_edits_all,
    escape_cancels_a_job,
    deleting_the_armature_during_a_job,
    undoing_during_a_job,
    loading_a_file_during_a_job,
    segment_again_and_another_selection_during_a_job,
    disabling_during_a_job,
    every_panel_and_band_draws,
    quitting_during_a_job,
)


def tell_all():
    for story in [globals()[name] for name in driver.arguments()[2:]] or STORIES:
        yield from story()
        print(f"story holds: {story.__name__}", flush=True)


driver.play(tell_all())
