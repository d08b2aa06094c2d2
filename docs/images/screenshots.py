"""Make the screenshots, from the sample take, in Blender's real window. Needs Linux, ImageMagick.

    xvfb-run -a -s "-screen 0 1600x1000x24" python docs/images/screenshots.py BLENDER

Blender runs this same file, and leaves a note in a folder whenever a picture is due.
"""

import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "tests" / "window"))


def photograph(executable):
    from executable import Blender

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        blender = Blender(executable, Path(folder)).install()
        running = pool.submit(blender.run, "-P", __file__, "--", folder, window=(1600, 1000))
        while not running.done():
            for note in Path(folder).glob("*.due"):
                picture = HERE / f"{note.stem}.png"
                options = ["-crop", note.read_text(), "+repage", "-strip"]
                subprocess.run(["import", "-window", "root", *options, picture], check=True)
                note.unlink()
            time.sleep(0.2)
        running.result()


def pose_for(name, crop):
    yield 1.0
    note = FOLDER / f"{name}.due"
    note.write_text(crop)
    yield from driver.until(lambda: not note.exists())


def look_at(rig, yaw=0.5):
    view = driver.area("VIEW_3D").spaces.active
    driver.show_regions(driver.area("VIEW_3D"), toolbar=False, tool_header=False)
    view.overlay.show_cursor = False
    view.overlay.show_object_origins = view.overlay.show_relationship_lines = False
    hips = rig.matrix_world @ rig.pose.bones[0].head
    view.region_3d.view_location, view.region_3d.view_distance = hips, 4.2
    view.region_3d.view_rotation = Euler((1.38, 0, yaw)).to_quaternion()


def pictures():
    bpy.context.preferences.system.viewport_aa = "8"
    call(bpy.ops.wm.read_homefile, use_empty=True)
    path = FOLDER / "sample.bvh"
    path.write_text(module("core.formats.bvh").bvh_text(module("core.sample").sample_bvh()[0]))
    call(bpy.ops.takecut.import_and_segment, filepath=str(path))
    window, hands = driver.window(), driver.Hands()
    rig = window.view_layer.objects.active
    segmented = module("addon.views.review").segmented_or_none(rig)
    run = next(action for action in segmented.segmentation.actions if action.label == "run")
    window.scene.frame_set(segmented.clock.marker_frame((run.start + run.end) // 2))
    look_at(rig)

    yield from driver.enlarge_timeline(90)
    for editor in ("PROPERTIES", "OUTLINER"):
        call(bpy.ops.screen.area_close, editor=editor)
        yield 0.5
    yield from driver.open_sidebar("VIEW_3D")
    sidebar = driver.region("VIEW_3D", "UI")
    yield from hands.drag(sidebar.x + 6, sidebar.x - 110, sidebar.y + sidebar.height - 120)
    yield from hands.hover("VIEW_3D")
    call(bpy.ops.takecut.fit_scene)
    yield from pose_for("takecut", "1600x1000+0+0")

    yield from driver.enlarge_timeline(190)
    driver.area("DOPESHEET_EDITOR").type = "NLA_EDITOR"
    editor = driver.area("NLA_EDITOR")
    driver.show_regions(editor, ui=False)
    window.scene.takecut.layout = "CLASSES"
    yield 0.5
    call(bpy.ops.nla.view_all, editor="NLA_EDITOR")
    call(bpy.ops.takecut.fit_scene)
    yield from pose_for("tracks", f"1600x{editor.height}+0+{1000 - editor.y - editor.height}")

    editor.type = "DOPESHEET_EDITOR"
    yield from driver.enlarge_timeline(-190)
    files = [{"name": f"monday {seed:02}.bvh"} for seed in range(1, 9)]
    for seed, file in enumerate(files):
        bvh, _ = module("core.sample").sample_bvh(seed, fps=30, seconds=20 + 7 * (seed % 5))
        (FOLDER / file["name"]).write_text(module("core.formats").bvh_text(bvh))
    call(bpy.ops.takecut.import_and_segment, directory=str(FOLDER), files=files)
    call(bpy.ops.takecut.show_take, name="monday 03")
    window.scene.frame_set(200)
    call(bpy.ops.takecut.split)
    look_at(window.view_layer.objects.active)
    yield from hands.hover("VIEW_3D")
    yield from pose_for("library", "1000x752+600+26")

    yield from clips_picture(hands)


def clips_picture(hands):
    window = driver.window()
    for label in ("library", "take", "segments", "classes", "find", "clips", "output", "advanced"):
        panel = getattr(bpy.types, f"TAKECUT_PT_view_3d_{label}")
        bpy.utils.unregister_class(panel)
        if label == "clips":  # No script can open or close a panel.
            panel.bl_idname, panel.bl_options = f"TAKECUT_PT_open_{label}", set()
            bpy.utils.register_class(panel)
    call(bpy.ops.takecut.make_clips, all_takes=True)
    clips = module("addon.clips.listing").listed(bpy.context)
    walk = next(clip.name for clip in clips if clip.name.endswith("_walk_01_loop"))
    call(bpy.ops.takecut.play_clip, clip=walk, editor="VIEW_3D")
    call(bpy.ops.screen.animation_cancel, editor="VIEW_3D")
    look_at(window.view_layer.objects.active, yaw=1.1)
    yield from hands.hover("VIEW_3D")
    yield from pose_for("clips", "1000x752+600+26")


if "bpy" in sys.modules:
    import bpy
    import driver
    from driver import call, module
    from mathutils import Euler

    FOLDER = Path(driver.arguments()[0])
    driver.play(pictures())
elif len(sys.argv) == 2:
    photograph(sys.argv[1])
else:
    sys.exit(__doc__)
