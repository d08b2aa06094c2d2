"""Stepping through a segmented take."""

import bpy
from bpy.props import BoolProperty, EnumProperty
from bpy.types import Context

from ...core.values import TakecutError, next_doubtful, next_repeat
from ..state import store
from ..state.source import find_source
from ..views import playhead
from .base import TakecutOperator, active_take

_TARGETS = {"SEGMENT": "segment", "REPEAT": "repeat of this class", "DOUBTFUL": "doubtful cut"}


class ViewingOperator(TakecutOperator):
    """Changes no take, so it also works on linked data, in tweak mode and beside a job."""

    @classmethod
    def demand(cls, context: Context) -> None:
        store.require(find_source(context.object))


class TAKECUT_OT_step(ViewingOperator):
    """Move the playhead to another segment"""

    bl_idname = "takecut.step"
    bl_label = "Step"
    bl_options = {"UNDO_GROUPED"}
    bl_undo_group = "Frame Change"

    to: EnumProperty(
        name="To",
        items=[(key, key.title(), f"The next {words}") for key, words in _TARGETS.items()],
        options={"SKIP_SAVE"},
    )
    backwards: BoolProperty(name="Backwards", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Context, properties: "TAKECUT_OT_step") -> str:
        return (
            f"Go to the {'previous' if properties.backwards else 'next'} {_TARGETS[properties.to]}"
        )

    def run(self, context: Context) -> None:
        segmented = active_take(context)
        segmentation, step = segmented.segmentation, -1 if self.backwards else 1
        index = segmented.index_at(context.scene.frame_current)
        target: int | None = (index + step) % len(segmentation.segments)
        if self.to != "SEGMENT":
            search = next_repeat if self.to == "REPEAT" else next_doubtful
            target = search(segmentation, index, step)
        if target is None:
            self.report({"INFO"}, f"There is no other {_TARGETS[self.to]}")
        else:
            playhead.go_to(segmented, target, context.scene)


class TAKECUT_OT_loop(ViewingOperator):
    """Play the current segment over and over in the preview range, or stop doing so"""

    bl_idname = "takecut.loop"
    bl_label = "Loop Segment"

    def run(self, context: Context) -> None:
        segmented, scene = active_take(context), context.scene
        start = not playhead.is_looping(segmented, scene)
        if start:
            first, last = segmented.scene_range(segmented.index_at(scene.frame_current))
            if last <= first:
                raise TakecutError("this segment is too short to loop")
            playhead.loop(scene, first, last)
        else:
            scene.use_preview_range = False
        if not bpy.app.background and context.screen.is_animation_playing != start:
            bpy.ops.screen.animation_play()


CLASSES = (TAKECUT_OT_step, TAKECUT_OT_loop)
