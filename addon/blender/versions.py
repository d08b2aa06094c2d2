"""Everything that differs between Blender 4.2 and 5.x. No other module asks which one runs.

Slots came with 4.4. Before that, `slot` is always None.
"""

from collections.abc import Callable, Sequence
from functools import cache

import bpy
from bpy.types import (
    ID,
    Action,
    ActionGroup,
    AnimData,
    FCurve,
    NlaStrip,
    Object,
    PoseBone,
    Scene,
    bpy_struct,
)

Slot = bpy_struct | None

HAS_SLOTS = bpy.app.version >= (4, 4)
_FIRST_HANDLE = 0x37627BF6
"""Blender gives this to the first slot of every action, also of one from before slots."""


def slot_of(player: AnimData | NlaStrip) -> Slot:
    """Return the slot that an object's animation data, or a strip, plays."""
    return player.action_slot if HAS_SLOTS else None


def slots(action: Action) -> Sequence[Slot]:
    return list(action.slots) if HAS_SLOTS else [None]


def likely_slot(action: Action, owner: Object) -> Slot:
    """Return an action's only slot for objects, or else the one that is named after `owner`."""
    if not HAS_SLOTS:
        return None
    suitable = [s for s in action.slots if s.target_id_type in ("OBJECT", "UNSPECIFIED")]
    return next((s for s in suitable if len(suitable) == 1 or s.name_display == owner.name), None)


def slot_names(action: Action) -> list[str]:
    return [slot.name_display for slot in action.slots] if HAS_SLOTS else []


def groups(action: Action) -> Sequence[ActionGroup]:
    """Return the channel groups of all an action's slots."""
    if not HAS_SLOTS:
        return list(action.groups)
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    return [group for bag in bags for group in bag.groups]


def handle(slot: Slot) -> int:
    """Return a number for a slot that outlasts renaming it and copying its action."""
    return 0 if slot is None else int(slot.handle)


def handle_key(number: int) -> str:
    """Return a key for a `handle` that stays the same when a file from before slots is opened."""
    return "0" if number == _FIRST_HANDLE else str(number)


def slot_with(action: Action, wanted: int) -> Slot:
    """Invert `handle`. An action from before slots has become the first slot of its successor."""
    if not HAS_SLOTS:
        return None
    return next((slot for slot in action.slots if wanted in (0, slot.handle)), None)


def assign(player: AnimData | NlaStrip, action: Action | None, slot: Slot = None) -> None:
    """Have an object's animation data, or a strip, play an action."""
    player.action = action
    if slot is not None:
        player.action_slot = slot


def fcurves(action: Action, slot: Slot) -> Sequence[FCurve]:
    """Return the curves that an action holds for one slot."""
    if not HAS_SLOTS:
        return list(action.fcurves)
    strips = (strip for layer in action.layers for strip in layer.strips)
    bags = (strip.channelbag(slot) for strip in strips if slot is not None)
    return [fcurve for bag in bags if bag for fcurve in bag.fcurves]


def has_fcurve(action: Action, data_path: str) -> bool:
    """Look a curve up in an action that `new_action` made."""
    holder = action.layers[0].strips[0].channelbags[0] if HAS_SLOTS else action
    return holder.fcurves.find(data_path) is not None


def new_action(name: str, owner: ID) -> tuple[Action, Slot]:
    """Make an empty action with a slot for `owner`, without assigning it."""
    action = bpy.data.actions.new(name)
    if not HAS_SLOTS:
        action.id_root = owner.id_type
        return action, None
    slot = action.slots.new(owner.id_type, owner.name)
    action.layers.new("Layer").strips.new(type="KEYFRAME").channelbags.new(slot)
    return action, slot


def curve_adder(action: Action, slot: Slot) -> Callable[[str, int, str], FCurve]:
    """Return `add(data_path, index, group)`, which adds a curve to an action from `new_action`."""
    if not HAS_SLOTS:
        return lambda path, index, group: action.fcurves.new(path, index=index, action_group=group)
    bag = action.layers[0].strips[0].channelbag(slot)
    new_curve = bag.fcurves.new

    @cache
    def group_named(name: str) -> ActionGroup:
        return bag.groups.get(name) or bag.groups.new(name)

    def add(data_path: str, index: int, group: str) -> FCurve:
        fcurve = new_curve(data_path, index=index)
        fcurve.group = group_named(group)
        return fcurve

    return add


def is_selected(bone: PoseBone) -> bool:
    return bool(bone.select if bpy.app.version >= (5, 0) else bone.bone.select)


def sequencer_scene(context: bpy.types.Context) -> Scene:
    """Return the scene whose strips the Video Sequencer shows."""
    return getattr(context, "sequencer_scene", None) or context.scene


def strip_frames(strip: bpy_struct) -> tuple[float, float, float, float]:
    """Return where a movie strip's whole file starts, its length, and the shown first and end."""
    if bpy.app.version >= (5, 1):
        start, length = strip.content_start, strip.content_duration
        before, after = strip.content_trim_start, strip.content_trim_end
        shown = strip.left_handle, strip.right_handle
    else:
        start, length = strip.frame_start, strip.frame_duration
        before, after = strip.animation_offset_start, strip.animation_offset_end
        shown = strip.frame_final_start, strip.frame_final_end
    return start - before, before + length + after, *shown
