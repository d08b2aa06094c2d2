"""Showing one take of the library alone, or all of them."""

from bpy.props import StringProperty
from bpy.types import Context

from ...core.values import TakecutError
from ..clips import watching
from ..state.library import armatures_among
from ..state.source import armature_of
from ..views import solo
from ..views.running import Job
from .base import TakecutOperator


class TAKECUT_OT_show_take(TakecutOperator):
    """Show this take alone, with its own markers and range. Show All brings the others back"""

    bl_idname = "takecut.show_take"
    bl_label = "Show Take Alone"

    name: StringProperty(
        name="Armature",
        description="The name of the take's armature; by default the active one",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    @classmethod
    def demand(cls, context: Context) -> None:
        Job.check_idle()
        solo.check_can_switch(context)

    def run(self, context: Context) -> None:
        name = self.name or armature_of(context.object).name
        armature = context.scene.objects.get(name)
        if armature is None or not armatures_among([armature]):
            raise TakecutError(f"this scene has no segmented take named '{name}'")
        solo.show_alone(context, armature)
        if not watching.watched(armature):
            watching.stop(context.scene)


class TAKECUT_OT_show_all_takes(TakecutOperator):
    """Bring back the takes and markers that Takecut hid, and the scene's own range"""

    bl_idname = "takecut.show_all_takes"
    bl_label = "Show All Takes"

    @classmethod
    def demand(cls, context: Context) -> None:
        Job.check_idle()

    def run(self, context: Context) -> None:
        solo.show_all(context.scene)


CLASSES = (TAKECUT_OT_show_take, TAKECUT_OT_show_all_takes)
