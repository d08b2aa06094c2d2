"""Menu entries, which also let Blender's search find the operators and users bind keys to them."""

import bpy
from bpy.types import Context, Menu

_STEPS = {"SEGMENT": "Segment", "REPEAT": "Repeat", "DOUBTFUL": "Doubtful Cut"}


class TAKECUT_MT_take(Menu):
    bl_label = "Takecut"

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("takecut.segment", text="Segment Take")
        layout.operator("takecut.clear", text="Clear Segments")
        layout.operator("takecut.fit_scene")
        layout.operator("takecut.show_take")
        layout.operator("takecut.show_all_takes")
        layout.separator()
        for to, name in _STEPS.items():
            layout.operator("takecut.step", text=f"Next {name}").to = to
            previous = layout.operator("takecut.step", text=f"Previous {name}")
            previous.to, previous.backwards = to, True
        layout.operator("takecut.loop")
        layout.operator("takecut.find_similar")
        layout.separator()
        layout.operator("takecut.split")
        layout.operator("takecut.merge", text="Merge with Previous").side = "PREVIOUS"
        layout.operator("takecut.merge", text="Merge with Next").side = "NEXT"
        for name in (
            "move_cut",
            "set_class",
            "name_look_alikes",
            "rename_class",
            "merge_classes",
            "exclude",
        ):
            layout.operator(f"takecut.{name}")
        layout.separator()
        layout.operator("takecut.make_clips")
        layout.operator("takecut.export_clips")


def _take_entry(menu: Menu, context: Context) -> None:
    menu.layout.separator()
    menu.layout.menu("TAKECUT_MT_take")


def _import_entry(menu: Menu, context: Context) -> None:
    menu.layout.operator("takecut.import_and_segment", text="Import and Segment (.bvh)")


_HOSTS = ("VIEW3D_MT_object_animation", "TIME_MT_marker", "DOPESHEET_MT_marker", "NLA_MT_marker")
_ENTRIES = {"TOPBAR_MT_file_import": _import_entry, **dict.fromkeys(_HOSTS, _take_entry)}


def register() -> None:
    bpy.utils.register_class(TAKECUT_MT_take)
    for name, entry in _ENTRIES.items():
        if menu := getattr(bpy.types, name, None):
            menu.append(entry)


def unregister() -> None:
    for name, entry in _ENTRIES.items():
        if menu := getattr(bpy.types, name, None):
            menu.remove(entry)
    bpy.utils.unregister_class(TAKECUT_MT_take)
