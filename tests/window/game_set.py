"""Runs inside Blender's window: from a folder of takes to a game's set, as a user would.

Arguments: TAKES OUT.
"""

import sys
from pathlib import Path

import bpy

sys.path.append(str(Path(__file__).parent))
import driver
from driver import area, call, is_running, module, until, window

TAKES, OUT = map(Path, driver.arguments()[:2])
hands = driver.Hands()


def browse(folder):
    yield from until(lambda: any(one.type == "FILE_BROWSER" for one in window().screen.areas))
    with bpy.context.temp_override(window=window(), area=area("FILE_BROWSER")):
        area("FILE_BROWSER").spaces.active.params.directory = bytes(folder)
    yield 1.0
    yield from hands.hover("FILE_BROWSER")


def undo():
    yield from hands.hover("VIEW_3D")
    yield from hands.press("Z", ctrl=True)


def clips():
    with bpy.context.temp_override(window=window()):
        listing = module("addon.clips.listing")
        playing = listing.playing(bpy.context)
        return [clip.name for clip in listing.listed(bpy.context)], playing and playing.name


def import_and_export():
    count = len(list(TAKES.glob("*.bvh")))
    call(bpy.ops.wm.read_homefile, use_empty=True)
    yield from driver.settle()
    call(bpy.ops.takecut.import_and_segment, "INVOKE_DEFAULT", True)
    yield from browse(TAKES)
    yield from hands.press("A")
    yield from hands.press("RET")
    yield from until(lambda: len(bpy.data.objects) == count and not is_running(), 300)

    yield from hands.search("Export Clips")
    yield from browse(OUT)
    yield from hands.press("RET")
    yield from until(lambda: (OUT / "clips.json").exists() and not is_running())
    assert len(bpy.data.actions) == count


def each_step_in_the_list_is_undone_alone():
    yield from hands.search("Make Clips")
    yield from until(lambda: clips()[0] and not is_running())
    made = clips()[0]
    walk = next(name for name in made if name.endswith("_walk_01_loop"))
    state = bpy.context.window_manager.takecut_clip_list
    with bpy.context.temp_override(window=window(), area=area("VIEW_3D")):
        state.index = bpy.data.actions.find(walk)
    yield from until(lambda: window().scene.frame_current > 0)
    assert window().screen.is_animation_playing and clips() == (made, walk)

    call(bpy.ops.takecut.rename_clips, "EXEC_DEFAULT", True, name="stroll")
    call(bpy.ops.takecut.set_clips, "EXEC_DEFAULT", True, mirror="on")
    call(bpy.ops.takecut.stop_clip, "EXEC_DEFAULT", True)
    assert "stroll_mirrored" in clips()[0] and not window().screen.is_animation_playing
    yield from undo()
    yield from undo()
    assert clips() == (["stroll" if name == walk else name for name in made], "stroll")
    yield from undo()
    assert clips() == (made, walk)
    assert not any(
        take.segmentation.corrections for take in module("addon.state.library").segmented_takes()
    )
    yield from undo()
    assert clips() == (made, None)
    yield from undo()
    assert clips() == ([], None)


def tell():
    yield from import_and_export()
    yield from each_step_in_the_list_is_undone_alone()


driver.play(tell())
