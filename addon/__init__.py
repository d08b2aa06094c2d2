"""Takecut in Blender: read an action, run core, keep the result, and show it.

    state -> reading -> core -> state -> views (markers, strips) and ui (band, sidebar)

Enabling the add-on imports neither numpy nor numba: what needs them loads on first use.
"""

import os

import bpy
from bpy.props import CollectionProperty, PointerProperty
from bpy.types import Action, Scene

from . import batch, operators, ui
from .blender import jobs
from .clips.library import TakecutClip
from .clips.settings import TakecutClipSettings
from .state import display, rate
from .state.store import TakecutRecord
from .tasks.settings import TakecutSettings
from .views import solo, watch
from .views.markers import TakecutMarkers
from .views.running import Job

_CLASSES = (
    TakecutSettings,
    TakecutRecord,
    TakecutMarkers,
    TakecutClip,
    TakecutClipSettings,
    *operators.CLASSES,
)
_PROPERTIES = (
    (Scene, "takecut", PointerProperty(type=TakecutSettings)),
    (Scene, "takecut_clips", PointerProperty(type=TakecutClipSettings)),
    (Action, "takecut_clip", PointerProperty(type=TakecutClip)),
    *display.PROPERTIES,
    rate.PROPERTY,
    *solo.PROPERTIES,
    (Action, "takecut", CollectionProperty(type=TakecutRecord)),
    (Scene, "takecut_markers", CollectionProperty(type=TakecutMarkers)),
    (Action, "takecut_markers", CollectionProperty(type=TakecutMarkers)),
)
_PARTS = (ui, watch, batch)


def register() -> None:
    extension = __name__.rpartition(".")[0]
    os.environ.setdefault("TAKECUT_CACHE", bpy.utils.extension_path_user(extension, path="cache"))
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    for owner, name, declaration in _PROPERTIES:
        setattr(owner, name, declaration)
    for part in _PARTS:
        part.register()


def unregister() -> None:
    Job.stop()
    jobs.shut_down()
    solo.show_everything()
    for part in reversed(_PARTS):
        part.unregister()
    for owner, name, _ in _PROPERTIES:
        delattr(owner, name)
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
