"""How long a game set takes, small and large. Needs the bpy module.

    python benchmarks/game_set.py [evaluated] [mirror] [library] [command]

The times are CPU seconds, each beside what Blender itself needs for the nearest job. `command` runs
`blender -c takecut` in this process with one job, so it leaves out Blender's start.
"""

import io
import os
import tempfile
import time
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from measure import chosen

from tests import working_tree

FPS = 30
TAKE_SECONDS = (20, 300)
LIBRARIES = ((3, 20), (30, 30))
"""How many takes, of how many seconds."""


def cpu(job, *arguments, **named):
    start = time.process_time()
    with redirect_stdout(io.StringIO()):
        job(*arguments, **named)
    return time.process_time() - start


def show(case, seconds, baseline, baselines_seconds):
    print(f"{case:44}{seconds:7.2f} s   {baseline} {baselines_seconds:.2f} s", flush=True)


def shoot(takes, seconds):
    """Write the takes, start an empty file, and return the seconds that importing them takes."""
    sample, formats = map(working_tree.module, ("core.sample", "core.formats"))
    folder = Path(tempfile.mkdtemp(dir=PROFILE))
    files = [{"name": f"day {seed}.bvh"} for seed in range(takes)]
    for seed, file in enumerate(files):
        bvh, _ = sample.sample_bvh(seed, fps=FPS, seconds=seconds, bones=31)
        (folder / file["name"]).write_bytes(formats.bvh_bytes(bvh))
    bpy.ops.wm.read_homefile(use_empty=True)
    return folder, cpu(bpy.ops.takecut.import_and_segment, directory=str(folder), files=files)


def evaluated():
    from bpy_extras import anim_utils

    switches = dict.fromkeys(anim_utils.BakeOptions.__annotations__, False)
    switches.update(do_pose=True, do_visual_keying=True, do_location=True, do_rotation=True)
    for seconds in TAKE_SECONDS:
        folder, _ = shoot(1, seconds)
        rig = bpy.context.object
        rig.pose.bones["Head"].constraints.new("LIMIT_ROTATION").use_limit_x = True
        made = cpu(bpy.ops.takecut.make_clips)
        exported = cpu(bpy.ops.takecut.export_clips, directory=str(folder))
        bake = partial(anim_utils.bake_action, bake_options=anim_utils.BakeOptions(**switches))
        baked = cpu(bake, rig, action=None, frames=range(300)) * seconds * FPS / 300
        show(f"evaluated, {seconds} s: Make Clips", made, "bake_action, scaled up", baked)
        show(f"evaluated, {seconds} s: Export", exported, "bake_action, scaled up", baked)


def mirror():
    listing = working_tree.module("addon.clips.listing")
    for seconds in TAKE_SECONDS:
        shoot(1, seconds)
        plain = cpu(bpy.ops.takecut.make_clips)
        for clip in listing.listed(bpy.context):
            clip.takecut_clip.is_ticked = True
        both = cpu(bpy.ops.takecut.set_clips, mirror="on")
        show(f"mirror, {seconds} s: both sides of every clip", both, "Make Clips of one", plain)


def blenders_gltf_export():
    """Return its seconds for a frame, in a file that holds one take's clips and nothing else."""
    folder, _ = shoot(1, 20)
    cpu(bpy.ops.takecut.make_clips)
    cpu(bpy.ops.takecut.clear)
    bpy.data.actions.remove(bpy.context.object.animation_data.action)
    frames = sum(action.frame_range[1] + 1 for action in bpy.data.actions)
    return cpu(bpy.ops.export_scene.gltf, filepath=str(folder / "own.glb")) / frames


def library():
    listing = working_tree.module("addon.clips.listing")
    per_frame = blenders_gltf_export()
    for takes, seconds in LIBRARIES:
        (folder, imported), size = shoot(takes, seconds), f"{takes} takes of {seconds} s"
        export = partial(bpy.ops.takecut.export_clips, directory=str(folder), all_takes=True)
        at_once, made = cpu(export), cpu(bpy.ops.takecut.make_clips, all_takes=True)
        again, clips = cpu(export, overwrite=True), listing.listed(bpy.context)
        frames = sum(clip.frame_range[1] + 1 for clip in clips)
        one = cpu(bpy.ops.takecut.set_clips, clip=clips[0].name, root_motion="in-place")
        redraw = cpu(listing.listed, bpy.context)
        baseline = "Blender's glTF export, scaled up", per_frame * frames
        show(f"{size}: Export, {len(clips)} clips", at_once, *baseline)
        show(f"{size}: Make Clips", made, "Import and Segment", imported)
        show(f"{size}: Export after Make Clips", again, *baseline)
        show(f"{size}: a choice for one clip", one, "Make Clips", made)
        print(f"{size}: listing the clips for a redraw {1000 * redraw:.1f} ms", flush=True)


def command():
    execute = working_tree.module("addon.batch").execute
    for takes, seconds in LIBRARIES:
        folder, _ = shoot(takes, seconds)
        line = ["segment", *map(str, folder.glob("*.bvh")), "--jobs", "1", "--out"]
        split = cpu(execute, [*line, str(folder / "split"), "--split"])
        joined = cpu(execute, [*line, str(folder / "out"), "--export", "glb"])
        assert (folder / "out/clips/day_set/day_set.glb").exists()
        show(f"{takes} takes of {seconds} s: blender -c --export", joined, "--split", split)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as PROFILE:
        working_tree.enable(PROFILE)
        import bpy

        warm_up, _ = shoot(1, 10)
        cpu(bpy.ops.takecut.export_clips, directory=str(warm_up))
        for part in chosen(evaluated, mirror, library, command):
            part()
    os._exit(0)  # Once it has exported glTF, bpy 4.5 hangs in its own teardown.
