"""Time a file of fifty takes beside a file of one, in Blender's real window.

    python benchmarks/library.py BLENDER

Times are the processor's, so that neither a busy machine nor drawing in software on other threads
counts. Blender runs this same file to take the measurements.
"""

import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "tests" / "window"))

TAKES, SECONDS, FPS, REPEATS = 50, 30, 30, 41
WINDOW = (900, 1000)


def launch(executable):
    from executable import Blender

    with tempfile.TemporaryDirectory() as folder:
        blender = Blender(executable, Path(folder)).install()
        output = blender.run("-P", __file__, "--", folder, window=WINDOW)
        print(*(line for line in output.splitlines() if line.startswith("|")), sep="\n")


def milliseconds(job, repeats=REPEATS, clock=time.thread_time):
    """Return the median time of `job`, which is given the number of the repeat."""
    times = []
    for repeat in range(repeats):
        start = clock()
        job(repeat)
        times.append(clock() - start)
    return 1000 * median(times)


def import_takes(count):
    """Import and segment so many files, and return the longest step on the main thread."""
    call(bpy.ops.wm.read_homefile, use_empty=True)
    yield from driver.settle()
    paths = [FOLDER / f"take {seed:02}.bvh" for seed in range(count)]
    for seed, path in enumerate(paths):
        bvh, _ = module("core.sample").sample_bvh(seed, fps=FPS, seconds=SECONDS)
        path.write_text(module("core.formats").bvh_text(bvh), encoding="utf-8")
    request = module("addon.tasks.segmenting").Request()
    ticks = [time.thread_time()]
    with bpy.context.temp_override(window=driver.window()):
        for status in module("addon.tasks.importing").import_and_segment(paths, request):
            time.sleep(0.01 if status.waiting else 0)
            ticks.append(time.thread_time())
    ticks.append(time.thread_time())
    return 1000 * max(after - before for before, after in pairwise(ticks))


def redraw_sidebar():
    """Return the median milliseconds of a turn of Blender's main loop that redraws the sidebar."""
    ticks = [time.thread_time()]
    for _ in range(REPEATS):
        driver.region("VIEW_3D", "UI").tag_redraw()
        yield 0.001
        ticks.append(time.thread_time())
    return 1000 * median(after - before for before, after in pairwise(ticks))


def measure(what):
    yield from driver.open_sidebar("VIEW_3D")
    yield 0.5
    scene = driver.window().scene
    # Blender evaluates armatures on threads of its own.
    frame = milliseconds(lambda repeat: scene.frame_set(1 + 7 * repeat), clock=time.process_time)
    yield 0.5
    sidebar = yield from redraw_sidebar()
    watching = milliseconds(lambda _: module("addon.views.watch").tick())
    print(f"| {what} | {frame:.2f} | {sidebar:.1f} | {watching:.2f} |", flush=True)


def set_all_levels(repeat):
    with bpy.context.temp_override(window=driver.window()):
        settings = bpy.context.scene.takecut
        settings.all_takes, settings.level = True, ("moves", "actions")[repeat % 2]
        bpy.context.view_layer.update()


def show_take(repeat):
    call(bpy.ops.takecut.show_take, "EXEC_DEFAULT", True, name=f"take {repeat + 1:02}")


def measurements():
    print("| Milliseconds | A frame of playback | Drawing the sidebar | Watching for drags |")
    yield from import_takes(1)
    yield from measure("One take")
    yield from import_takes(6)
    yield from measure("6 takes, which fill the list, one shown alone")
    stall = yield from import_takes(TAKES)
    yield from measure(f"{TAKES} takes, one shown alone")
    print(f"| Longest step of their import | {stall:.0f} |")
    print(f"| Showing another | {milliseconds(show_take, 9):.0f} |")
    print(f"| Level, for all | {milliseconds(set_all_levels, 4):.0f} |")
    call(bpy.ops.takecut.show_all_takes)
    yield from measure(f"Baseline: {TAKES} takes, all shown")


if "bpy" in sys.modules:
    import bpy
    import driver
    from driver import call, module

    FOLDER = Path(driver.arguments()[0])
    driver.play(measurements())
elif len(sys.argv) == 2:
    launch(sys.argv[1])
else:
    sys.exit(__doc__)
