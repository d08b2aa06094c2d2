"""The Library panel: the scene's takes, each with its length, doubtful cuts and state."""

from dataclasses import dataclass
from typing import Any

import bpy
from bpy.props import CollectionProperty, IntProperty
from bpy.types import Context, Object, PropertyGroup, UILayout, UIList

from ..state import freshness, store
from ..state.library import armatures_among
from ..state.store import Segmented
from ..views import review, solo
from .text import ending, letters_across

_ROWS = 6
_FIGURES_PIXELS = 188  # Of the sidebar's width, all that is not a take's name.


@dataclass(frozen=True)
class State:
    text: str
    icon: str


def out_of_date(segmented: Segmented) -> str:
    """Return why a take should be segmented again, or "" if it need not be."""
    fps = segmented.segmentation.fps
    if freshness.is_out_of_date(segmented):
        return "the keys have changed"
    other_rate = abs((store.capture_rate(segmented.source) or fps) - fps) > 0.01
    return f"cut at {fps:g} fps" if other_rate else ""


def state_of(armature: Object) -> State:
    """Return what most needs saying about an armature's take."""
    segmented = review.segmented_or_none(armature)
    if segmented is None:
        return State("Its current action is not segmented", "RADIOBUT_OFF")
    if out_of_date(segmented):
        return State("Out of date", "ERROR")
    if armature.hide_viewport and not armature.takecut_hidden:
        return State("You disabled it in viewports", "RESTRICT_VIEW_ON")
    if not review.is_editable(segmented.source):
        return State("Linked, or being edited", "LOCKED")
    if segmented.segmentation.fps_guessed:
        return State("Its capture rate is a guess", "QUESTION")
    if segmented.segmentation.corrections:
        return State("Corrected", "GREASEPENCIL")
    return State("Segmented", "CHECKMARK")


def _get_index(self: "TakecutLibrary") -> int:
    active = bpy.context.object
    armature = active and (active.find_armature() or active)
    return int(self.rows.find(armature.name)) if armature else -1


def _set_index(self: "TakecutLibrary", index: int) -> None:
    if 0 <= index < len(self.rows):
        show_take(self.rows[index].name)


def show_take(name: str) -> None:
    call_from_list(bpy.ops.takecut.show_take, name=name)


def call_from_list(operator: Any, **properties: str) -> None:
    """Run an operator as one undo step, which a click in these lists is not by itself."""
    try:
        operator("EXEC_DEFAULT", True, **properties)
    except RuntimeError as refusal:  # Blender would print it to the console, unseen.
        cause = str(refusal).removeprefix("Error: ").strip()
        bpy.context.window_manager.popup_menu(
            lambda menu, _: menu.layout.label(text=cause, translate=False), icon="ERROR"
        )


class TakecutTakeRow(PropertyGroup):
    """Its name is an armature's."""


class TakecutLibrary(PropertyGroup):
    """On the window manager, as `takecut_library`, and so neither saved nor undone."""

    rows: CollectionProperty(type=TakecutTakeRow)
    index: IntProperty(
        name="Take",
        description="Click to show it alone. The figures are its length and its doubtful cuts",
        get=_get_index,
        set=_set_index,
    )


class TAKECUT_UL_takes(UIList):
    def draw_item(
        self,
        context: Context,
        layout: UILayout,
        data: Any,
        item: TakecutTakeRow,
        icon: int,
        active_data: Any,
        active_property: str,
        index: int,
    ) -> None:
        armature = context.scene.objects[item.name]
        name = ending(item.name, letters_across(context, less_pixels=_FIGURES_PIXELS))
        row = layout.row(align=True)
        row.label(text=name, icon=state_of(armature).icon, translate=False)
        if segmented := review.segmented_or_none(armature):
            found, figures = segmented.segmentation, row.row(align=True)
            figures.ui_units_x, figures.alignment = 3.1, "RIGHT"
            minutes, seconds = divmod(round((found.end - found.start) / found.fps), 60)
            figures.label(text=f"{minutes}:{seconds:02}")
            mark, count = figures.row(align=True), len(found.doubtful)
            mark.ui_units_x, mark.alignment = 1.4, "RIGHT"
            mark.alert = index != data.index  # Red is hard to read on the highlight.
            mark.label(text=f"{count}?" if count else " ")


def poll(context: Context) -> bool:
    return solo.is_on(context.scene) or len(armatures_among(context.scene.objects)) > 1


def draw(layout: UILayout, context: Context) -> None:
    library, armatures = context.window_manager.takecut_library, list_takes(context)
    listed = layout.column()
    listed.enabled = bpy.ops.takecut.show_take.poll()
    rows = max(min(len(armatures), _ROWS), 2)
    listed.template_list("TAKECUT_UL_takes", "", library, "rows", library, "index", rows=rows)
    index = library.index
    state = state_of(armatures[index]) if index >= 0 else State("Click a take to show it", "INFO")
    layout.label(text=state.text, icon=state.icon)
    row = layout.row(align=True)
    alone, every = row.row(align=True), row.row(align=True)
    alone.enabled, every.active = index >= 0, solo.is_on(context.scene)
    alone.operator("takecut.show_take", text="Show Alone")
    every.operator("takecut.show_all_takes", text="Show All")


def list_takes(context: Context) -> list[Object]:
    """Bring the list's rows into line with the scene, and return their armatures."""
    rows = context.window_manager.takecut_library.rows
    armatures = armatures_among(context.scene.objects)
    if rows.keys() != [armature.name for armature in armatures]:
        rows.clear()
        for armature in armatures:
            rows.add().name = armature.name
    return armatures


CLASSES = (TakecutTakeRow, TakecutLibrary, TAKECUT_UL_takes)
