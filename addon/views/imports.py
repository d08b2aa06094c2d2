"""Notices the actions that Blender's importers make, to keep the rate that their file stated.

Later the rate is lost: the BVH importer drops the rate, and the others leave it in the scene,
where the user or the next import changes it.
"""

import sys
from pathlib import Path
from traceback import walk_stack
from typing import ClassVar

import bpy
from bpy.types import Operator, Scene

from .. import reading
from ..state.timing import scene_fps

_BVH = "IMPORT_ANIM_OT_bvh"
_IMPORTERS = (_BVH, "IMPORT_SCENE_OT_fbx", "IMPORT_SCENE_OT_gltf")
_COMPILED_IMPORTER = "WM_OT_fbx_import"

Import = tuple[Path | None, float]
"""The file if it is BVH, and the scene's rate."""


class _Last:
    """The state at the last update: the newest action, and any import that was under way."""

    newest: ClassVar[int | None] = None
    under_way: ClassVar[Import | None] = None


def look(scene: Scene) -> None:
    """Call this at each update of the scene. Importers cause some before they make an action."""
    actions, operators = bpy.data.actions, bpy.context.window_manager.operators
    origin = _Last.under_way
    if operators and operators[-1].bl_idname == _COMPILED_IMPORTER:
        origin = origin or (None, scene_fps(scene))
    if origin and _Last.newest is not None:
        for action in (action for action in actions if action.session_uid > _Last.newest):
            reading.note_import(action, *origin)
    _Last.newest = max([_Last.newest or 0, *(action.session_uid for action in actions)])
    _Last.under_way = _import_under_way(scene)


def restart() -> None:
    """Call this when a file has loaded. Blender's compiled FBX importer causes no update first."""
    _Last.newest = max((action.session_uid for action in bpy.data.actions), default=0)
    _Last.under_way = None


def _import_under_way(scene: Scene) -> Import | None:
    """Find a running importer on the call stack: Blender lists none that a script calls."""
    for frame, _ in walk_stack(sys._getframe()):
        caller = frame.f_locals.get("self") if frame.f_code.co_name == "execute" else None
        if isinstance(caller, Operator) and caller.bl_idname in _IMPORTERS:
            return Path(caller.filepath) if caller.bl_idname == _BVH else None, scene_fps(scene)
    return None
