"""Uses an installed Takecut, in Blender or the bpy module, with nothing but the zip's wheels."""

import argparse
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import bpy

parser = argparse.ArgumentParser()
parser.add_argument("--zip", help="install this first")
parser.add_argument("take")
parser.add_argument("film")
parser.add_argument("methods", nargs="+")
given = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :])
profile = Path(os.environ["BLENDER_USER_RESOURCES"])

heavy = {"numpy", "numba"}
if given.zip:
    heavy -= set(sys.modules)  # Windows's bpy module loads numpy itself.
    bpy.ops.extensions.package_install_files(
        filepath=given.zip, repo="user_default", enable_on_install=True
    )
assert not heavy & set(sys.modules), "enabling must stay quick"

bpy.ops.import_anim.bvh(filepath=given.take)
for method in given.methods:
    assert bpy.ops.takecut.segment(method=method) == {"FINISHED"}
    [track] = bpy.context.object.animation_data.nla_tracks
    assert len(track.strips) == len(bpy.context.scene.timeline_markers) > 2

assert not find_spec("av")
command = import_module("bl_ext.user_default.takecut.addon.batch")
assert command.execute(["segment", given.film, "--out", str(profile / "out"), "--jobs", "1"]) == 0

assert all(profile in Path(sys.modules[name].__file__).parents for name in ("numba", "scipy"))
kernels = [path.relative_to(profile) for path in profile.rglob("*.nbc")]
assert kernels and all(".user" in path.parts for path in kernels)
# Takecut itself needs no short paths, but Explorer and Blender's Uninstall do.
usual = "C:/Users//AppData/Roaming/Blender Foundation/Blender/4.5/"
spare = 259 - len(usual) - max(len(str(path)) for path in kernels)
assert spare >= 40, f"only {spare} characters are left for the names of the user and repository"
print(f"all is well, with {spare} characters to spare", flush=True)
