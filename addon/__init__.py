"""Takecut in Blender: read an action, run core, keep the result, and show it.

    source -> reading -> core -> store -> views (markers, strips) and ui (band, sidebar)

Enabling the add-on imports neither numpy nor numba, so modules import those parts of core late.
"""

import os

import bpy
from bpy.props import CollectionProperty, PointerProperty
from bpy.types import Action, Scene

from . import clips, command, jobs, operators, shown, ui, watch
from .operators.base import Job
from .settings import TakecutSettings
from .store import TakecutRecord
from .views.markers import TakecutMarkers

_CLASSES = (TakecutSettings, TakecutRecord, TakecutMarkers, *operators.CLASSES)
_PROPERTIES = (
    (Scene, "takecut", PointerProperty(type=TakecutSettings)),
    *shown.PROPERTIES,
    (Action, "takecut", CollectionProperty(type=TakecutRecord)),
    (Scene, "takecut_markers", CollectionProperty(type=TakecutMarkers)),
    (Action, "takecut_markers", CollectionProperty(type=TakecutMarkers)),
)
_PARTS = (clips, ui, watch, command)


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
    for part in reversed(_PARTS):
        part.unregister()
    for owner, name, _ in _PROPERTIES:
        delattr(owner, name)
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
