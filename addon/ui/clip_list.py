"""The list of clips, and what can be set for each. It stands on the file's own list of actions."""

from typing import Any

import bpy
from bpy.props import IntProperty
from bpy.types import Action, Context, PropertyGroup, UILayout, UIList

from ...core.clips import ClipChoice
from ..clips import library, listing
from ..clips.recipe import scene_takes
from ..state.timing import scene_fps
from .library import call_from_list
from .text import ending, letters_across

_ROWS = 5
_ICONS_PIXELS = 112  # Of the sidebar's width, all that is not a clip's name.
_WORDS = {None: "Auto", True: "On", False: "Off", "in-place": "In Place"}


def _get_index(self: "TakecutClipList") -> int:
    action = listing.playing(bpy.context)
    return int(bpy.data.actions.find(action.name)) if action else -1


def _set_index(self: "TakecutClipList", index: int) -> None:
    if 0 <= index < len(bpy.data.actions):
        call_from_list(bpy.ops.takecut.play_clip, clip=bpy.data.actions[index].name)


class TakecutClipList(PropertyGroup):
    """On the window manager, as `takecut_clip_list`."""

    index: IntProperty(
        name="Clip",
        description="Click to play it. The figures are its length, its speed, by how much it "
        "turns left or right, and how well a loop's ends matched before blending",
        get=_get_index,
        set=_set_index,
    )


class TAKECUT_UL_clips(UIList):
    def draw_item(
        self,
        context: Context,
        layout: UILayout,
        data: Any,
        item: Action,
        icon: int,
        active_data: Any,
        active_property: str,
    ) -> None:
        lines = layout.column(align=True)
        title, about = lines.row(align=True), lines.row(align=True)
        name = ending(item.name, letters_across(context, less_pixels=_ICONS_PIXELS))
        title.label(
            text=name, icon="FILE_REFRESH" if item.use_cyclic else "ACTION", translate=False
        )
        tick = "CHECKBOX_HLT" if item.takecut_clip.is_ticked else "CHECKBOX_DEHLT"
        title.prop(item.takecut_clip, "is_ticked", text="", icon=tick, emboss=False)
        about.scale_y = 0.8
        about.label(text=figures(item, context), icon="BLANK1", translate=False)

    def draw_filter(self, context: Context, layout: UILayout) -> None:
        layout.prop(self, "filter_name", text="", icon="VIEWZOOM")

    def filter_items(self, context: Context, data: Any, rows: str) -> tuple[list[int], list[int]]:
        """List the clips in the order of their takes, and of their places in them."""
        wanted = self.filter_name.casefold().replace(" ", "_")
        clips = (one for one in listing.listed(context) if wanted in one.name.casefold())
        places = {action: place for place, action in enumerate(dict.fromkeys(clips))}
        actions = data.actions.values()
        others = iter(range(len(places), len(actions)))
        order = [places[action] if action in places else next(others) for action in actions]
        return [self.bitflag_filter_item * (action in places) for action in actions], order


def figures(action: Action, context: Context) -> str:
    """Return a clip's length, speed, turn and loop match, where it has them."""
    facts, scene = library.facts(action), context.scene
    parts = [f"{facts['seconds']:.2f} s"]
    if abs(facts["rate"] - scene_fps(scene)) > 0.01:
        parts.append(f"{facts['rate']:.5g} fps")
    if "speed" in facts:
        speed = facts["speed"] * scene.unit_settings.scale_length
        parts.append(f"{speed:.{2 if speed < 10 else 0}f} m/s")
    if turn := round(facts.get("turn", 0)):
        parts.append(f"{abs(turn)}° {'left' if turn > 0 else 'right'}")
    if facts.get("match") is not None:
        parts.append(f"{facts['match']:.0%}")
    return "   ".join(parts)


def draw(layout: UILayout, context: Context) -> None:
    clips = listing.listed(context)
    if not clips:
        return
    column = layout.column()
    column.enabled = bpy.ops.takecut.play_clip.poll()
    state, rows = context.window_manager.takecut_clip_list, max(min(len(clips), _ROWS), 2)
    column.template_list("TAKECUT_UL_clips", "", bpy.data, "actions", state, "index", rows=rows)
    picked = listing.picked(context, clips)
    if not picked:
        column.label(text=f"Clips: {len(clips)}. Click one to play it", icon="INFO")
        return
    row = column.row()
    if picked[0].takecut_clip.is_ticked:
        row.label(text=f"Ticked: {len(picked)} of {len(clips)}")
        row.operator("takecut.untick_clips")
    _draw_choices(column, _choices(picked, context))
    draw_playing(column, context)


def _choices(picked: list[Action], context: Context) -> list[ClipChoice | None]:
    """Return what is stored for each clip."""
    stored = {
        (library.take_key(take.source), (choice.start, choice.end)): choice
        for take in scene_takes(context.scene)
        for choice in take.segmentation.corrections.clips
    }
    return [stored.get((library.cut_from(a), tuple(a.takecut_clip.choice))) for a in picked]


def _draw_choices(layout: UILayout, choices: list[ClipChoice | None]) -> None:
    menus = layout.column()
    for name, label in (("loop", "Loop"), ("root_motion", "Root Motion"), ("mirror", "Mirror")):
        value, *others = {getattr(choice, name, None) for choice in choices}
        split = menus.split(factor=0.4)
        caption = split.row()
        caption.alignment = "RIGHT"
        caption.label(text=label)
        text = "Mixed" if others else _WORDS.get(value) or str(value).title()
        split.operator_menu_enum("takecut.set_clips", name, text=text)
    row = layout.row(align=True)
    for operator, label, name in (("trim", "Trim", "trim"), ("rename", "Rename", "name")):
        is_set = any(getattr(choice, name, None) for choice in choices)
        row.operator(f"takecut.{operator}_clips", text=label, depress=is_set)
    row = row.row(align=True)
    row.enabled = any(choices)
    row.operator("takecut.reset_clips", text="Reset")


def draw_playing(layout: UILayout, context: Context) -> None:
    """Offer the way back, if the armature plays a clip in place of its take."""
    if listing.playing(context):
        layout.operator("takecut.stop_clip", icon="LOOP_BACK")


CLASSES = (TakecutClipList, TAKECUT_UL_clips)
