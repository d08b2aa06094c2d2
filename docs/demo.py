"""Install the zip in a throwaway profile, segment the sample take, and save a .blend.

`python build.py demo` runs this with the bpy module: demo.py ZIP FOLDER
"""

import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

archive, folder = (Path(argument).resolve() for argument in sys.argv[1:])
folder.mkdir(parents=True, exist_ok=True)
take, blend = folder / "sample.bvh", folder / "sample.blend"

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
    os.environ["BLENDER_USER_RESOURCES"] = profile
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.extensions.package_install_files(
        filepath=str(archive), repo="user_default", enable_on_install=True
    )
    core = "bl_ext.user_default.takecut.core"
    sample, _ = import_module(f"{core}.sample").sample_bvh()
    take.write_text(import_module(f"{core}.formats.bvh").bvh_text(sample), encoding="utf-8")

    bpy.ops.takecut.import_and_segment(filepath=str(take))

    bpy.ops.wm.save_as_mainfile(filepath=str(blend))
    for marker in sorted(bpy.context.scene.timeline_markers, key=lambda marker: marker.frame):
        print(f"{marker.frame:6}  {marker.name}")
    print(f"Open {blend} in Blender. To correct it there, install {archive}.")
