"""Segment, Clear, and the operators that put the result in its place in the scene."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import bpy
from bpy.props import BoolProperty
from bpy.types import Context, Event, Operator

from ...core.values import OPTIONS, Settings, TakecutError
from .. import views
from ..blender.jobs import Steps
from ..blender.properties import property_of, setting_of
from ..state import store
from ..state.library import segmented_takes
from ..state.source import TakeSource, armature_of, find_source, shown_source
from ..state.store import Segmented
from ..tasks import segmenting
from ..tasks.settings import EXPOSED
from ..views import framing, review, strips
from ..views.running import Job
from .base import JobOperator, Outcome, TakecutOperator, active_take


def selected_sources(context: Context, all_takes: bool = False) -> list[TakeSource]:
    """Return the active armature's take, then those of the other selected armatures.

    With `all_takes`, the scene's other segmented takes follow, if they can be changed.
    """
    active = find_source(context.object)
    sources = {(active.action, active.slot): active}
    for other in context.view_layer.objects.selected:
        if other.type == "ARMATURE" and active.armature.select_get():
            source = find_source(other)
            sources.setdefault((source.action, source.slot), source)
    for take in segmented_takes(context.scene) if all_takes else ():
        if review.is_editable(take.source):
            sources.setdefault((take.source.action, take.source.slot), take.source)
    return list(sources.values())


def request_from(context: Context, operator: Operator | None = None) -> segmenting.Request:
    """Return the sidebar's settings, or instead those that a script gave the operator."""
    sidebar = context.scene.takecut
    values = {name: getattr(sidebar, name) for name in EXPOSED}
    if operator:
        for name in (name for name in OPTIONS if hasattr(operator, name)):
            if operator.properties.is_property_set(name):
                values[name] = getattr(operator, name)
    return segmenting.Request(
        Settings(**{name: setting_of(OPTIONS[name], value) for name, value in values.items()}),
        Path(bpy.path.abspath(sidebar.vocabulary)) if sidebar.vocabulary else None,
    )


def summary(done: Sequence[Segmented]) -> str:
    found = [segmented.segmentation for segmented in done]
    segments, classes = sum(len(s.segments) for s in found), {c for s in found for c in s.classes}
    parts = [f"{found[0].level.title()}: {segments}, classes: {len(classes)}"]
    parts += {f"capture rate guessed: {s.fps:g} fps" for s in found if s.fps_guessed}
    if any(strips.are_rearranged(segmented.source.armature) for segmented in done):
        parts.append("the strips that you rearranged were left as they are")
    return "; ".join(parts)


def _switch(name: str, description: str, default: bool = False) -> object:
    return BoolProperty(name=name, description=description, default=default, options={"SKIP_SAVE"})


class TAKECUT_OT_segment(JobOperator):
    """Cut the selected armatures' takes into named segments, written as markers and NLA strips"""

    bl_idname = "takecut.segment"
    bl_label = "Segment"

    keep_corrections: _switch("Keep Corrections", "Keep the cuts and names that you chose", True)
    from_markers: _switch("From Markers", "Cut at your own timeline markers, and use their names")
    replace_rearranged: _switch("Replace Rearranged", "Also replace strips that you have moved")

    @classmethod
    def description(cls, context: Context, properties: "TAKECUT_OT_segment") -> str:
        if properties.from_markers:
            return "Segment, cutting at your own timeline markers and using their names"
        if not properties.keep_corrections:
            return "Segment again, dropping every correction"
        return (
            f"{cls.__doc__}.\nCorrections are kept. Apply To All Takes includes the whole library"
        )

    @classmethod
    def demand(cls, context: Context) -> None:
        Job.check_idle()
        source = find_source(context.object)
        source.check_editable()
        store.load(source)

    def steps(self, context: Context) -> Steps[str]:
        scene, sidebar = context.scene, context.scene.takecut
        request = replace(
            request_from(context, self),
            scene_range=(sidebar.frame_start, sidebar.frame_end) if sidebar.use_range else None,
            only_selected_bones=sidebar.only_selected_bones,
            keep_corrections=self.keep_corrections,
            from_markers=self.from_markers,
            replace_rearranged=self.replace_rearranged,
        )
        # These describe the takes in sight. Nor are corrections dropped out of sight.
        for_selected = (
            request.from_markers
            or request.settings.fps
            or request.scene_range
            or request.only_selected_bones
        )
        all_takes = sidebar.all_takes and self.keep_corrections and not for_selected
        sources = selected_sources(context, all_takes)
        first_time = not any(source.is_shown for source in sources)
        done = yield from segmenting.segment(sources, scene, request)
        if first_time:
            framing.frame_in_editors(scene, *framing.extent(done))
        return summary(done)


TAKECUT_OT_segment.__annotations__.update(
    {name: property_of(OPTIONS[name], options={"SKIP_SAVE"}) for name in (*EXPOSED, "fps")}
)


class TAKECUT_OT_cancel(TakecutOperator):
    """Stop the running job and change nothing"""

    bl_idname = "takecut.cancel"
    bl_label = "Cancel"
    bl_options = {"INTERNAL"}

    @classmethod
    def demand(cls, context: Context) -> None:
        if not Job.running:
            raise TakecutError("no job is running")

    def run(self, context: Context) -> None:
        Job.stop()


class TAKECUT_OT_clear(TakecutOperator):
    """Remove Takecut's markers, strips and segmentation, and assign the action again"""

    bl_idname = "takecut.clear"
    bl_label = "Clear"

    @classmethod
    def demand(cls, context: Context) -> None:
        Job.check_idle()
        cls.source(context).check_editable()

    @staticmethod
    def source(context: Context) -> TakeSource:
        """Return the take that the sidebar shows, or else one whose strips are left behind."""
        segmented = review.segmented_or_none(context.object)
        left_behind = None if segmented else shown_source(armature_of(context.object))
        return left_behind or store.require(find_source(context.object)).source

    def invoke(self, context: Context, event: Event) -> Outcome:

        source = self.source(context)
        segmented = store.load(source)
        corrected = segmented and segmented.segmentation.corrections
        if corrected or strips.are_rearranged(source.armature):
            message = "Your corrections, and strips that you have moved, go too."
            return set(context.window_manager.invoke_confirm(self, event, message=message))
        return self.execute(context)

    def run(self, context: Context) -> None:
        source = self.source(context)
        if source.is_shown:
            views.take_down(source.armature)
        if not any(views.duplicates(source)):
            views.remove_pose_markers(source)
            store.forget(source)
            source.drop_empty_action()


class TAKECUT_OT_write(TakecutOperator):
    """Write the markers and strips afresh from the segmentation, replacing any that you moved"""

    bl_idname = "takecut.write"
    bl_label = "Rewrite Markers and Strips"

    def run(self, context: Context) -> None:
        views.show(active_take(context), context.scene, replace_rearranged=True)


class TAKECUT_OT_fit_scene(TakecutOperator):
    """Set the scene's range to the take, and its rate so that the take plays at true speed.
    A guessed capture rate is not used until you confirm it"""

    bl_idname = "takecut.fit_scene"
    bl_label = "Fit Scene to Take"

    def run(self, context: Context) -> None:
        segmented, scene = active_take(context), context.scene
        first, last = framing.extent([segmented])
        framing.set_range(scene, first, last)
        framing.frame_in_editors(scene, first, last)
        if fps := framing.true_speed_fps(segmented):
            framing.set_rate(scene, fps)
        else:
            self.report({"INFO"}, "The scene keeps its rate until you confirm the capture rate")


CLASSES = (
    TAKECUT_OT_segment,
    TAKECUT_OT_cancel,
    TAKECUT_OT_clear,
    TAKECUT_OT_write,
    TAKECUT_OT_fit_scene,
)
