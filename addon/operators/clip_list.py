"""The operators of the list of clips: playing one, and setting how one or several are made."""

from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Action, Context, Event

from ...core.clips import CLIP_OPTIONS, other_side
from ...core.values import TakecutError
from .. import clips
from ..clips import library, watching
from ..clips.listing import listed, picked
from ..clips.recipe import scene_takes
from ..state.library import armatures_among
from ..state.store import Segmented
from ..views import review, solo
from ..views.running import Job
from .base import Outcome, TakecutOperator

_UNSAVED = {"SKIP_SAVE"}
_CLIP = StringProperty(
    name="Clip",
    description="The clip's name; by default the ticked clips, or else the one that plays",
    options={"HIDDEN", *_UNSAVED},
)
_VALUES = {"auto": None, "on": True, "off": False}


def _with_takes(context: Context, actions: list[Action]) -> list[tuple[Segmented, Action]]:
    takes = scene_takes(context.scene, list(filter(None, [review.active()])))
    return [
        (t, action) for t in takes for action in library.clips_of(t.source) if action in actions
    ]


def _named(context: Context, name: str) -> list[tuple[Segmented, Action]]:
    if found := _with_takes(context, [bpy.data.actions.get(name)]):
        return found
    raise TakecutError(f"no segmented take in this scene has a clip named '{name}'")


def _switch(name: str, auto: str, on: str, off: str) -> Any:
    items = [("auto", "Auto", auto), ("on", "On", on), ("off", "Off", off)]
    return EnumProperty(name=name, items=items, options=_UNSAVED)


class TAKECUT_OT_play_clip(TakecutOperator):
    """Play this clip over and over, with its take shown alone"""

    bl_idname = "takecut.play_clip"
    bl_label = "Play Clip"

    clip: _CLIP

    @classmethod
    def demand(cls, context: Context) -> None:
        Job.check_idle()
        solo.check_can_switch(context)

    def run(self, context: Context) -> None:
        (take, action), *_ = _named(context, self.clip)
        armature, active = take.source.armature, review.active()
        is_shown = active and active.source == take.source and not armature.takecut_hidden
        if not is_shown or len(armatures_among(context.visible_objects)) > 1:
            solo.show_alone(context, armature)
        watching.watch(armature, action, context.scene)
        if not (bpy.app.background or context.screen.is_animation_playing):
            bpy.ops.screen.animation_play()


class TAKECUT_OT_stop_clip(TakecutOperator):
    """Stop playing the clip, and show the whole take again"""

    bl_idname = "takecut.stop_clip"
    bl_label = "Back to the Take"

    @classmethod
    def demand(cls, context: Context) -> None:
        Job.check_idle()

    def run(self, context: Context) -> None:
        watching.stop(context.scene)
        if not bpy.app.background:
            bpy.ops.screen.animation_cancel(restore_frame=False)


class TAKECUT_OT_untick_clips(TakecutOperator):
    """Untick all the clips"""

    bl_idname = "takecut.untick_clips"
    bl_label = "Untick All"

    def run(self, context: Context) -> None:
        for action in listed(context):
            action.takecut_clip.is_ticked = False


class _ChoiceOperator(TakecutOperator):
    """Subclasses have `clip`, and define `choices`."""

    def choices(self, take: Segmented, action: Action) -> dict[str, Any]:
        raise NotImplementedError

    def run(self, context: Context) -> None:
        found = _named(context, self.clip) if self.clip else _with_takes(context, picked(context))
        if not found:
            raise TakecutError("click a clip, or tick several")
        clips.set_choices(found, self.choices, context.scene)


class TAKECUT_OT_set_clips(_ChoiceOperator):
    """Set this for the ticked clips, or else for the one that plays"""

    bl_idname = "takecut.set_clips"
    bl_label = "Set Clips"

    clip: _CLIP
    loop: _switch("Loop", "Loop it if it repeats", "Close it into a loop", "Keep all its frames")
    mirror: _switch(
        "Mirror", "As for all clips", "Also make the other side's clip", "Make this side's only"
    )
    root_motion: EnumProperty(
        name="Root Motion",
        items=[
            ("auto", "Auto", "As for all clips"),
            *(
                (key, key.title().replace("In-", "In "), text)
                for key, text in CLIP_OPTIONS["root_motion"].choices.items()
                if key != "auto"
            ),
        ],
        options=_UNSAVED,
    )

    def choices(self, take: Segmented, action: Action) -> dict[str, Any]:
        given = filter(self.properties.is_property_set, ("loop", "mirror", "root_motion"))
        return {name: _VALUES.get(value := getattr(self, name), value) for name in given}


class TAKECUT_OT_trim_clips(_ChoiceOperator):
    """Take frames off the ends of the ticked clips, or else of the one that plays"""

    bl_idname = "takecut.trim_clips"
    bl_label = "Trim Clips"

    clip: _CLIP
    start: IntProperty(
        name="Off the Start", description="Clip frames; below 0 adds some", options=_UNSAVED
    )
    end: IntProperty(
        name="Off the End", description="Clip frames; below 0 adds some", options=_UNSAVED
    )

    def invoke(self, context: Context, event: Event) -> Outcome:
        return set(context.window_manager.invoke_props_dialog(self))

    def choices(self, take: Segmented, action: Action) -> dict[str, Any]:
        found, record = take.segmentation, action.takecut_clip
        shown = record["frames"]
        # A loop that was turned to begin on a foot does not list the last frame of its lap.
        is_turned = shown[0] == shown[-1] > min(shown)
        step = (max(shown) - min(shown)) / (len(shown) - 1 - is_turned)
        first = max(round(min(shown) + self.start * step), found.start)
        end = min(round(max(shown) + (is_turned - self.end) * step) + 1, found.end)
        if end - first < 3:
            raise TakecutError(f"'{action.name}' has only {len(shown)} frames")
        return {"trim": (first, end), "loop": action.use_cyclic}


class TAKECUT_OT_rename_clips(_ChoiceOperator):
    """Name the ticked clips, or else the one that plays"""

    bl_idname = "takecut.rename_clips"
    bl_label = "Rename Clips"
    bl_property = "name"

    clip: _CLIP
    name: StringProperty(
        name="Name",
        description="Several clips get _2, _3 and so on. Godot loops a clip that ends in _loop",
        options=_UNSAVED,
    )

    def invoke(self, context: Context, event: Event) -> Outcome:
        self.name = next((action.name for action in picked(context)), "")
        return set(context.window_manager.invoke_props_dialog(self))

    def choices(self, take: Segmented, action: Action) -> dict[str, Any]:
        """What is stored is the name of the side that was captured."""
        name = self.name.strip()
        if action.takecut_clip.is_mirrored:
            if name and other_side(name) == name and not name.endswith("_mirrored"):
                raise TakecutError(
                    "a mirror image is named after its original, so its name needs a side, such "
                    "as left or .L, or the ending _mirrored"
                )
            name = other_side(name.removesuffix("_mirrored"))
        return {"name": name or None}


class TAKECUT_OT_reset_clips(_ChoiceOperator):
    """Forget all that you set for the ticked clips, or else for the one that plays"""

    bl_idname = "takecut.reset_clips"
    bl_label = "Reset Clips"

    clip: _CLIP

    def choices(self, take: Segmented, action: Action) -> dict[str, Any]:
        return dict.fromkeys(("loop", "root_motion", "mirror", "trim", "name"))


CLASSES = (
    TAKECUT_OT_play_clip,
    TAKECUT_OT_stop_clip,
    TAKECUT_OT_untick_clips,
    TAKECUT_OT_set_clips,
    TAKECUT_OT_trim_clips,
    TAKECUT_OT_rename_clips,
    TAKECUT_OT_reset_clips,
)
