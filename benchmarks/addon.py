"""Time the add-on in Blender's real window, beside Blender's own import of the same take.

    python benchmarks/addon.py BLENDER

It builds the zip and installs it in a clean profile, so the first run compiles every kernel.
Blender runs this same file to take the measurements.
"""

import sys
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
sys.path += [str(HERE), str(HERE.parent / "tests" / "window")]  # Blender adds neither

from measure import timed  # noqa: E402

FRAMES, BONES, FPS, SEGMENTS, REPEATS = 10_000, 31, 120, 2_000, 5
# With no graphics card, drawing a large window would take longer than anything measured here.
WINDOWS = {"first_run": (480, 360), "later_run": (480, 360), "many_segments": (1600, 500)}
ENABLE = """
import addon_utils, bpy, time
start = time.perf_counter()
addon_utils.enable("bl_ext.user_default.takecut", default_set=True)
print(f"seconds={time.perf_counter() - start}")
"""


def launch(executable):
    from executable import Blender

    with tempfile.TemporaryDirectory() as folder:
        blender = Blender(executable, Path(folder)).install(enable=False)
        outputs = [blender.run("-b", "--python-expr", ENABLE) for _ in range(1 + REPEATS)]
        first, *later = (float(text.split("seconds=")[1].split()[0]) for text in outputs)
        report("Enabling once installed, as Blender unpacks the wheels", first)
        report("Enabling", *later)
        blender.run("-b", "--python-expr", ENABLE + "bpy.ops.wm.save_userpref()")
        for part, window in WINDOWS.items():
            output = blender.run("-P", __file__, "--", folder, part, window=window)
            print(*(line for line in output.splitlines() if line.startswith("|")), sep="\n")


def report(what, *seconds):
    spread = f" (least {1000 * min(seconds):.1f})" if len(seconds) > 1 else ""
    print(f"| {what} | {1000 * median(seconds):.1f} ms{spread} |", flush=True)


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


def constrain():
    """Now the keys do not tell the pose, and Blender must evaluate every frame."""
    driver.window().view_layer.objects.active.pose.bones[2].constraints.new("LIMIT_ROTATION")


def click_to_markers():
    """Return the seconds until the markers are there, and the longest stall by two clocks.

    The main thread's own processor time leaves out waiting for a window drawn in software.
    """
    yield 0.5
    scene, start = driver.window().scene, time.perf_counter()
    walls, threads, done = [start], [time.thread_time()], None
    call(bpy.ops.takecut.segment, "INVOKE_DEFAULT", True)
    while done is None or time.perf_counter() < done + 0.5:
        yield 0.001
        walls.append(time.perf_counter())
        threads.append(time.thread_time())
        done = done or (walls[-1] if scene.timeline_markers else None)
    call(bpy.ops.takecut.clear, "EXEC_DEFAULT", True)
    return done - start, *(max(b - a for a, b in pairwise(ticks)) for ticks in (walls, threads))


def report_clicks(what, repeats=1):
    runs = []
    for _ in range(repeats):
        runs.append((yield from click_to_markers()))
    rows = (what, "Longest stall in it", "Longest stall in it, by the main thread's clock")
    for row, seconds in zip(rows, zip(*runs, strict=True), strict=True):
        report(row, *seconds)


def first_run():
    import_take()
    call(bpy.ops.wm.save_as_mainfile, filepath=str(FOLDER / "take.blend"))
    yield from report_clicks("First run ever, compilation included")


def later_run():
    call(bpy.ops.wm.open_mainfile, filepath=str(FOLDER / "take.blend"))
    yield from report_clicks("First run after a restart")
    report("Baseline: Blender's import of the take", *(import_take() for _ in range(3)))
    report("Baseline: one redraw of the window", *(redraw() for _ in range(REPEATS)))
    yield from report_clicks("Click to markers", REPEATS)
    add_skin()
    yield from report_clicks("Click to markers, with a skinned mesh", REPEATS)
    constrain()
    yield from report_clicks("Click to markers, with a constraint too")


def constrained():
    """For against_release.py, which has put the take in the folder and compiled the kernels."""
    import_take()
    add_skin()
    constrain()
    yield from click_to_markers()
    yield from report_clicks("Click to markers", 2)


def redraw():
    return timed(call, bpy.ops.wm.redraw_timer, type="DRAW_WIN_SWAP", iterations=1)


def many_segments():
    import_take()
    core, window = module("core"), driver.window()
    length = FRAMES // SEGMENTS
    segments = tuple(
        core.Segment(i * length, (i + 1) * length, f"class {i % 10}", i % 20 / 10)
        for i in range(SEGMENTS)
    )
    source = module("addon.state.source").find_source(window.view_layer.objects.active)
    segmentation = core.Segmentation("take", FPS, segments, segments)
    module("addon.tasks.importing").attach(source, segmentation, window.scene)
    yield from driver.enlarge_timeline()

    ui, draws = module("addon.ui"), []
    timeline = bpy.types.SpaceDopeSheetEditor
    timeline.draw_handler_add(lambda: draws.append(timed(ui.draw_band)), (), "WINDOW", "POST_PIXEL")
    for what, last in (("all in view", FRAMES), ("zoomed in, with names", 30 * length)):
        module("addon.views.framing").frame_in_editors(window.scene, 1, last)
        yield 0.5
        draws.clear()
        while len(draws) < 20:
            driver.area("DOPESHEET_EDITOR").tag_redraw()
            yield
        report(f"Band, {SEGMENTS:,} segments, {what}", *draws)

    for name, properties in (("split", {}), ("merge", {}), ("set_class", {"label": "other"})):
        edits = []
        for repeat in range(REPEATS):
            window.scene.frame_set(100 * repeat + 103)
            edits.append(
                timed(call, getattr(bpy.ops.takecut, name), "EXEC_DEFAULT", True, **properties)
            )
            yield 0.3
        report(f"Edit, {SEGMENTS:,} segments: {name}", *edits)
    report("Baseline: adding any one strip there", *(add_strip(source) for _ in range(REPEATS)))


def add_strip(source):
    """Blender then rebuilds its dependency graph, over every curve of every strip."""
    start = time.perf_counter()
    source.armature.animation_data.nla_tracks.new().strips.new("one more", 1, source.action)
    driver.window().view_layer.update()
    call(bpy.ops.ed.undo_push)
    return time.perf_counter() - start


if "bpy" in sys.modules:
    import bpy
    import driver
    from driver import call, module

    FOLDER = Path(driver.arguments()[0])
    driver.play(globals()[driver.arguments()[1]]())
elif len(sys.argv) == 2:
    launch(sys.argv[1])
else:
    sys.exit(__doc__)
