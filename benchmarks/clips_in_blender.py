"""How long Make Clips takes: 100 clips from 10,000 frames of 31 bones. Needs the bpy module.

    python benchmarks/clips_in_blender.py

The baselines, in the same run, are Blender's own import of the take, and what a script would do
without Takecut: bake each range with `anim_utils.bake_action`, timed on five ranges and scaled up.
"""

import tempfile
from dataclasses import replace
from functools import partial

from measure import timed

from tests import working_tree

FRAMES, CLIPS, FPS = 10_000, 100, 120
CASES: dict[str, dict[str, object]] = {
    "plain, in a 24 fps scene": {},
    "every frame kept (120 fps)": {"rate": FPS},
    "50 fps, between the keys": {"rate": 50},
    "in place, with foot plants": {"root_motion": "in-place", "foot_plants": True},
    "in place, all as blended loops": {"root_motion": "in-place", "loops": "all"},
}


def main() -> None:
    import bpy
    from bpy_extras import anim_utils

    from tests.addon import scenes

    library = working_tree.module("addon.clips.library")
    bvh, _ = working_tree.module("core.sample").sample_bvh(fps=FPS, seconds=85, bones=31)
    bvh = replace(bvh, values=bvh.values[:FRAMES])
    print(f"Blender {bpy.app.version_string}")
    print(f"{'import of the take':34}{timed(partial(scenes.import_bvh, bvh)):6.2f} s")
    rig, cuts = bpy.context.object, dict.fromkeys(range(0, FRAMES, FRAMES // CLIPS), "clip")
    segmentation = working_tree.module("core.edits").from_cuts("take", FPS, FRAMES, cuts)
    source = scenes.show(rig, segmentation).source

    for case, options in CASES.items():
        make, fresh, again = (
            partial(bpy.ops.takecut.make_clips, **{"loops": "none", **options}),
            [],
            [],
        )
        for _ in range(3):
            fresh.append(timed(make))
            again.append(timed(make))
            assert len(library.clips_of(source)) == CLIPS
            library.remove(rig, library.clips_of(source))
        print(f"{case:34}{min(fresh):6.2f} s; in place of 100 earlier ones {min(again):.2f} s")

    switches = dict.fromkeys(anim_utils.BakeOptions.__annotations__, False)
    switches.update(do_pose=True, do_location=True, do_rotation=True)
    bake = partial(anim_utils.bake_action, rig, action=None)
    bake = partial(bake, bake_options=anim_utils.BakeOptions(**switches))
    baked = sum(timed(partial(bake, frames=range(at, at + 100, 5))) for at in range(0, 500, 100))
    print(f"{'bake_action, every fifth frame':34}{baked * CLIPS / 5:6.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as profile:
        working_tree.enable(profile)
        main()
