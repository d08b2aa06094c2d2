"""Confirming a capture rate, and asking for one before clips are exported."""

from textwrap import wrap

import bpy
from bpy.props import BoolProperty
from bpy.types import Context, Event

from ...core.values import OPTIONS
from ..blender.properties import property_of
from ..state import rate
from .base import Outcome, TakecutOperator, active_take

_DIALOG_WIDTH, _LINE_LETTERS = 380, 60


class TAKECUT_OT_confirm_rate(TakecutOperator):
    """Accept the capture rate, so that the scene and clips may be timed by it"""

    bl_idname = "takecut.confirm_rate"
    bl_label = "Confirm Capture Rate"

    fps: property_of(OPTIONS["fps"], options={"SKIP_SAVE"})
    then_export: BoolProperty(options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: Context, event: Event) -> Outcome:
        if not self.then_export:
            return self.execute(context)
        self.fps = context.scene.takecut.fps
        dialog = context.window_manager.invoke_props_dialog
        return set(dialog(self, width=_DIALOG_WIDTH, title="How fast was this take captured?"))

    def draw(self, context: Context) -> None:
        reason, lines = (
            rate.doubt(active_take(context), context.scene),
            self.layout.column(align=True),
        )
        for line in wrap(f"Its clips may have the wrong speed: {reason}.", _LINE_LETTERS):
            lines.label(text=line)
        self.layout.prop(self, "fps")

    def run(self, context: Context) -> None:
        segmented = active_take(context)
        rate.confirm(segmented, round(self.fps, 3) or segmented.segmentation.fps)
        if self.then_export:
            bpy.ops.takecut.export_clips("INVOKE_DEFAULT")


CLASSES = (TAKECUT_OT_confirm_rate,)
