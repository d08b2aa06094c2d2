"""What the user sees: the sidebar, the band, and menu entries."""

import sys

import bpy
from bpy.props import PointerProperty
from bpy.types import SpaceDopeSheetEditor, SpaceNLA, WindowManager

from ..views import review
from . import clip_list, library, lists, menus, panels

_CLASSES = (*lists.CLASSES, *library.CLASSES, *clip_list.CLASSES, *panels.CLASSES)
_handles: dict[type[bpy.types.Space], object] = {}


def draw_band() -> None:
    context = bpy.context
    if context.scene.takecut.show_band and (segmented := review.segmented_or_none(context.object)):
        from . import band

        band.draw(segmented, context)


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    WindowManager.takecut = PointerProperty(type=lists.TakecutLists)
    WindowManager.takecut_library = PointerProperty(type=library.TakecutLibrary)
    WindowManager.takecut_clip_list = PointerProperty(type=clip_list.TakecutClipList)
    menus.register()
    for space in (SpaceDopeSheetEditor, SpaceNLA):
        _handles[space] = space.draw_handler_add(draw_band, (), "WINDOW", "POST_PIXEL")


def unregister() -> None:
    while _handles:
        space, handle = _handles.popitem()
        space.draw_handler_remove(handle, "WINDOW")
    if band := sys.modules.get(f"{__name__}.band"):
        band.forget()
    menus.unregister()
    del WindowManager.takecut, WindowManager.takecut_library, WindowManager.takecut_clip_list
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
