"""Time the add-on in Blender's real window, beside Blender's own import of the same take.

    python benchmarks/addon.py BLENDER

It builds the zip and installs it in a clean profile, so the first run compiles every kernel. With
no screen, put `xvfb-run -a` in front. Blender runs this same file to take the measurements.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[1]
FRAMES, BONES, FPS, SEGMENTS, REPEATS = 10_000, 31, 120, 2_000, 5
ENABLE = """
import addon_utils, bpy, time
start = time.perf_counter()
addon_utils.enable("bl_ext.user_default.takecut", default_set=True)
print(f"seconds={time.perf_counter() - start}")
"""


def launch(blender):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BLENDER_USER_RESOURCES"] = folder
        os.environ.pop("TAKECUT_CACHE", None)

        def run(*command):
            return subprocess.run(command, check=True, capture_output=True, text=True).stdout

        ask = "import sys; print('python=%d.%d' % sys.version_info[:2])"
        python = run(blender, "-b", "--python-expr", ask).split("python=")[1].split()[0]
        archive = run(sys.executable, ROOT / "build.py", "--python", python, "--out", folder)
        run(blender, "-c", "extension", "install-file", "-r", "user_default", archive.strip())
        enablings = (run(blender, "-b", "--python-expr", ENABLE) for _ in range(REPEATS))
        report("Enabling", *(float(text.split("seconds=")[1].split()[0]) for text in enablings))
        run(blender, "-b", "--python-expr", ENABLE + "bpy.ops.wm.save_userpref()")
        for part in ("first_run", "later_run"):
            output = run(blender, "--enable-event-simulate", "-P", __file__, "--", folder, part)
            print(*(line for line in output.splitlines() if line.startswith("|")), sep="\n")


def report(what, *seconds):
    spread = f" (least {1000 * min(seconds):.1f})" if len(seconds) > 1 else ""
    print(f"| {what} | {1000 * median(seconds):.1f} ms{spread} |", flush=True)


def timed(function, *arguments, **named):
    start = time.perf_counter()
    function(*arguments, **named)
    return time.perf_counter() - start


def import_take():
    path = FOLDER / "take.bvh"
    if not path.exists():
        bvh, _ = module("core.sample").sample_bvh(fps=FPS, seconds=FRAMES / FPS + 1, bones=BONES)
        text = module("core.formats.bvh").bvh_text(replace(bvh, values=bvh.values[:FRAMES]))
        path.write_text(text, encoding="utf-8")
    call(bpy.ops.wm.read_homefile, use_empty=True)
    return timed(call, bpy.ops.import_anim.bvh, "EXEC_DEFAULT", True, filepath=str(path))


def add_skin():
    rig = driver.window().view_layer.objects.active
    call(bpy.ops.mesh.primitive_uv_sphere_add, segments=128, ring_count=128)
    skin = driver.window().view_layer.objects.active
    for number, bone in enumerate(rig.data.bones):
        vertices = range(number, len(skin.data.vertices), BONES)
        skin.vertex_groups.new(name=bone.name).add(vertices, 1, "REPLACE")
    skin.modifiers.new("skin", "ARMATURE").object = rig
    skin.display_type = "BOUNDS"
    driver.window().view_layer.objects.active = rig


def click_to_markers():
    """Return the seconds until the markers are there, and the longest that Blender did not answer."""
    yield 0.5
    scene, start = driver.window().scene, time.perf_counter()
    call(bpy.ops.takecut.segment, "INVOKE_DEFAULT", True)
    ticks, done = [start], None
    while done is None or time.perf_counter() < done + 0.5:
        yield 0.001
        ticks.append(time.perf_counter())
        done = done or (ticks[-1] if scene.timeline_markers else None)
    call(bpy.ops.takecut.clear, "EXEC_DEFAULT", True)
    return done - start, max(later - earlier for earlier, later in pairwise(ticks))


def first_run():
    import_take()
    call(bpy.ops.wm.save_as_mainfile, filepath=str(FOLDER / "take.blend"))
    seconds, stall = yield from click_to_markers()
    report("First run ever, compilation included", seconds)
    report("Longest stall in it", stall)


def later_run():
    call(bpy.ops.wm.open_mainfile, filepath=str(FOLDER / "take.blend"))
    seconds, stall = yield from click_to_markers()
    report("First run after a restart", seconds)
    report("Longest stall in it", stall)
    report("Baseline: Blender's import of the take", *(import_take() for _ in range(3)))
    report("Baseline: one redraw of the window", *(redraw() for _ in range(REPEATS)))
    for what in ("bare rig", "skinned mesh"):
        runs = []
        for _ in range(REPEATS):
            runs.append((yield from click_to_markers()))
        report(f"Click to markers, {what}", *(seconds for seconds, _ in runs))
        report("Longest stall in it", *(stall for _, stall in runs))
        add_skin()
    yield from many_segments()


def redraw():
    return timed(call, bpy.ops.wm.redraw_timer, type="DRAW_WIN_SWAP", iterations=1)


def many_segments():
    import_take()
    values, window = module("core.segmentation"), driver.window()
    length = FRAMES // SEGMENTS
    segments = tuple(
        values.Segment(i * length, (i + 1) * length, f"class {i % 10}", i % 20 / 10)
        for i in range(SEGMENTS)
    )
    source = module("addon.source").find_source(window.view_layer.objects.active)
    segmentation = values.Segmentation("take", FPS, segments, segments)
    module("addon.importing").attach(source, segmentation, window.scene)
    yield from driver.enlarge_timeline()

    ui, draws = module("addon.ui"), []
    timeline = bpy.types.SpaceDopeSheetEditor
    timeline.draw_handler_add(lambda: draws.append(timed(ui.draw_band)), (), "WINDOW", "POST_PIXEL")
    for what, last in (("all in view", FRAMES), ("zoomed in, with names", 30 * length)):
        module("addon.framing").frame_in_editors(window.scene, 1, last)
        yield 0.5
        draws.clear()
        while len(draws) < 20:
            driver.area("DOPESHEET_EDITOR").tag_redraw()
            yield
        report(f"Band, {SEGMENTS:,} segments, {what}", *draws)

    for name, properties in (("split", {}), ("merge", {}), ("set_class", {"label": "other"})):
        edits, updates = [], []
        for repeat in range(REPEATS):
            window.scene.frame_set(100 * repeat + 103)
            edits.append(timed(call, getattr(bpy.ops.takecut, name), "EXEC_DEFAULT", **properties))
            updates.append(timed(window.view_layer.update))
            yield 0.3
        report(f"Edit, {SEGMENTS:,} segments: {name}", *edits)
        report("Blender's own update after it", *updates)
    report("Blender's own undo step", *(timed(call, bpy.ops.ed.undo_push) for _ in range(REPEATS)))


if "bpy" in sys.modules:
    import bpy

    sys.path.append(str(ROOT / "tests" / "window"))
    import driver
    from driver import call, module

    FOLDER = Path(driver.arguments()[0])
    driver.play({"first_run": first_run, "later_run": later_run}[driver.arguments()[1]]())
elif len(sys.argv) == 2:
    launch(sys.argv[1])
else:
    sys.exit(__doc__)
