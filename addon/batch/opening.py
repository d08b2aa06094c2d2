"""Opening an input as the whole of Blender's session, and finding the take in it."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path

import bpy

from ...core.cli import Stored, read_file
from ...core.formats import BLENDER_SUFFIXES, VIDEO_SUFFIXES, read_bvh, split_performers
from ...core.values import Progress, TakecutError
from ..blender import versions
from ..blender.bundled import bundled
from ..blender.jobs import finish
from ..reading.take import read
from ..reading.video import read_video
from ..state import store
from ..state.source import TakeSource, find_source, sources_in_file
from ..tasks.bvh_import import import_bvh
from ..tasks.sizing import size_for
from ..views import review

_UNTOUCHED = "takecut_input"
"""A key in the driver namespace, which Blender empties whenever another file is loaded."""


@contextmanager
def quietly(doing: str) -> Iterator[None]:
    """Drop what Blender's importers and exporters print, and make their failures one line."""
    try:
        with redirect_stdout(io.StringIO()):
            yield
    except RuntimeError as error:
        if "KeyboardInterrupt" in str(error):  # Blender wraps whatever an operator raises.
            raise KeyboardInterrupt from None
        lines = [line for line in str(error).splitlines() if line and "Location:" not in line]
        cause = "".join(lines[-1:]).removeprefix("Error: ")
        raise TakecutError(f"Blender cannot {doing}: {cause}") from None


def read_input(path: Path, progress: Progress, fps: float | None, action: str) -> Stored:
    """Read any input. BVH files and tables are read as by `takecut segment`, for the same cuts."""
    if path.suffix.lower() in VIDEO_SUFFIXES:
        take = read_video(path, progress)
        return replace(take, fps=fps or take.fps), None
    if path.suffix.lower() not in BLENDER_SUFFIXES:
        return read_file(path, progress, fps, action)

    source, scene = _open(path, action), bpy.context.scene
    reading = finish(read(source))
    take = reading.take
    if not action and (count := len(_bone_actions())) > 1:
        note = f"Of {count} actions, '{source.action.name}' was segmented; --action picks another."
        take = replace(take, repairs=(*take.repairs, note))
    stored = store.load(source)
    bpy.app.driver_namespace[_UNTOUCHED] = ((path, action), source)
    return take, review.with_drags(stored, scene) if stored else None


def open_take(
    path: Path, fps: float | None, action: str, performer: int = 1, scale: float | None = None
) -> tuple[TakeSource, str]:
    """Return the file's take, to change at will, and what to say if a BVH file was scaled.

    The file itself is never saved.
    """
    opened, source = bpy.app.driver_namespace.pop(_UNTOUCHED, (None, None))
    if path.suffix.lower() != ".bvh":
        return source if opened == (path, action) else _open(path, action), ""
    with quietly("read it"):
        bpy.ops.wm.read_homefile(use_empty=True)
        bvh, scene = split_performers(read_bvh(path, fps=fps))[performer - 1], bpy.context.scene
        size = size_for(bvh, scene, scale)
        return import_bvh(bvh, scene, global_scale=size.bones), size.note


def _open(path: Path, action: str) -> TakeSource:
    suffix, absolute = path.suffix.lower(), str(path.absolute())
    if suffix not in BLENDER_SUFFIXES:
        raise TakecutError("has no skeleton, so there is nothing for Blender to save")
    with quietly("read it"):
        if suffix == ".blend":
            bpy.ops.wm.open_mainfile(filepath=absolute, load_ui=False, use_scripts=False)
            return _chosen(action)
        bpy.ops.wm.read_homefile(use_empty=True)
        bundled("import_scene.fbx" if suffix == ".fbx" else "import_scene.gltf")(filepath=absolute)
    return _chosen(action)


def _chosen(name: str) -> TakeSource:
    """Return the named action, or else the longest that an armature plays."""
    sources = [source for source in sources_in_file() if name in ("", source.action.name)]
    if sources:
        return max(sources, key=lambda s: s.action.frame_range[1] - s.action.frame_range[0])
    actions = _bone_actions()
    if name in actions:
        action = bpy.data.actions[name]
        armatures = (o for o in bpy.context.scene.objects if o.type == "ARMATURE")
        for armature, slot in ((a, s) for a in armatures for s in versions.slots(action)):
            paths = tuple(bone.path_from_id() for bone in armature.pose.bones)
            if any(fcurve.data_path.startswith(paths) for fcurve in versions.fcurves(action, slot)):
                versions.assign(armature.animation_data_create(), action, slot)
                return find_source(armature)
    problem = f"no armature has an action named '{name}'" if name else "no armature plays an action"
    raise TakecutError(problem + (f"; --action takes {', '.join(actions[:20])}" if actions else ""))


def _bone_actions() -> list[str]:
    """Return the names of the actions that move bones, other than Takecut's clips."""
    return [
        action.name
        for action in bpy.data.actions
        if not action.takecut_clip.version
        and any(
            fcurve.data_path.startswith("pose.bones")
            for slot in versions.slots(action)
            for fcurve in versions.fcurves(action, slot)
        )
    ]
