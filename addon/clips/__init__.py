"""Make Clips and Export Clips.

    keyed_take (an action, as core sees it) -> core.clips -> library (actions) -> export

`making.make_clips` and `export.export_clips` are plain functions, for scripts too.
"""

import bpy
from bpy.props import PointerProperty
from bpy.types import Action, Scene

from .library import TakecutClip
from .operators import TAKECUT_OT_export_clips, TAKECUT_OT_make_clips
from .settings import TakecutClipSettings

_CLASSES = (TakecutClip, TakecutClipSettings, TAKECUT_OT_make_clips, TAKECUT_OT_export_clips)


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    Scene.takecut_clips = PointerProperty(type=TakecutClipSettings)
    Action.takecut_clip = PointerProperty(type=TakecutClip)


def unregister() -> None:
    del Scene.takecut_clips, Action.takecut_clip
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
