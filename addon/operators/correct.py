"""The corrections. Each calls one of core's edits, and is one undo step."""

from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Event, OperatorProperties

from ... import core
from ...core.edits import (
    checked_segment,
    exclude,
    merge,
    move_cut,
    rename_class,
    set_class,
    split,
    with_level,
)
from ...core.values import Segmentation, TakecutError
from .. import views
from ..state.library import armatures_among
from ..state.store import Segmented
from ..tasks.editing import edit_takes, takes_in_scope
from ..views import review
from ..views.running import Job
from .base import Outcome, TakecutOperator, active_take


def _labels(segmentation: Segmentation) -> set[str]:
    return {segment.label for segment in (*segmentation.actions, *segmentation.moves)}


def _renamed(found: Segmentation, label: str, name: str) -> Segmentation:
    """Rename a class, if the take has it at either level."""
    for at_level in (with_level(found, "actions"), with_level(found, "moves")):
        if label in at_level.classes:
            return with_level(rename_class(at_level, label, name), found.level)
    return found


def _in_all_takes(operator: "ClassRenaming", context: Context) -> bool:
    """Follow the sidebar, unless the dialog or a script says otherwise."""
    given = operator.properties.is_property_set("all_takes")
    return bool((operator if given else context.scene.takecut).all_takes)


def _class_names(self: OperatorProperties, context: Context, typed: str) -> list[str]:
    takes = takes_in_scope(context, getattr(self, "all_takes", False))
    return list(dict.fromkeys(label for take in takes for label in take.segmentation.classes))


def _likeliest_first(self: OperatorProperties, context: Context, typed: str) -> list[str]:
    """Offer the model's three best guesses, where the name is unsure, before the take's classes."""
    guesses = []
    if take := review.active():
        index = self.index if self.index >= 0 else take.index_at(context.scene.frame_current)
        guesses = core.likeliest_names(take.segmentation, index)
    return list(dict.fromkeys([*guesses, *_class_names(self, context, typed)]))


def _class_property(name: str, description: str, may_be_new: bool = False) -> object:
    return StringProperty(
        name=name,
        description=description,
        search=_likeliest_first if may_be_new else _class_names,
        search_options={"SUGGESTION"} if may_be_new else set(),
        options={"SKIP_SAVE"},
    )


class Correction(TakecutOperator):
    """Subclasses define `edit`."""

    index: IntProperty(
        name="Segment",
        description="Its place in the list, from 0; -1 for the one under the playhead",
        default=-1,
        min=-1,
        options={"HIDDEN", "SKIP_SAVE"},
    )

    def edit(self, segmented: Segmented, index: int, playhead: int) -> Segmentation:
        """Return the corrected segmentation. `playhead` is a source frame."""
        raise NotImplementedError

    def chosen_index(self, segmented: Segmented, context: Context) -> int:
        index = self.index if self.index >= 0 else segmented.index_at(context.scene.frame_current)
        checked_segment(segmented.segmentation, index)
        return int(index)

    def run(self, context: Context) -> None:
        segmented, frame = active_take(context), context.scene.frame_current
        index = self.chosen_index(segmented, context)
        edited = self.edit(segmented, index, segmented.clock.source_frame(frame))
        views.commit(segmented.source, edited, context.scene)


class Naming(Correction):
    """Asks for a name first, in the property that `bl_property` names."""

    def invoke(self, context: Context, event: Event) -> Outcome:
        segmented = active_take(context)
        if self.index < 0:  # The playhead may move on while the dialog is open.
            self.index = segmented.index_at(context.scene.frame_current)
        self.title = self.prepare(segmented.segmentation.segments[self.index].label)
        return set(context.window_manager.invoke_props_dialog(self, title=self.title))

    def prepare(self, label: str) -> str:
        """Fill in the dialog for a segment of this class, and return its title."""
        raise NotImplementedError

    def draw(self, context: Context) -> None:
        self.layout.activate_init = True
        self.layout.prop(self, self.bl_property, text="")


class TAKECUT_OT_split(Correction):
    """Cut the current segment in two at the playhead"""

    bl_idname = "takecut.split"
    bl_label = "Split at Playhead"

    def edit(self, segmented: Segmented, index: int, playhead: int) -> Segmentation:
        segmentation, clock = segmented.segmentation, segmented.clock
        start = segmentation.segments[index].start
        on_its_marker = clock.marker_frame(start) == clock.marker_frame(playhead)
        return split(segmentation, start if on_its_marker else playhead)


class TAKECUT_OT_merge(Correction):
    """Merge the current segment with a neighbour"""

    bl_idname = "takecut.merge"
    bl_label = "Merge"

    side: EnumProperty(
        name="Side",
        items=[("PREVIOUS", "Previous", "The one before"), ("NEXT", "Next", "The one after")],
        default="NEXT",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: Context, properties: "TAKECUT_OT_merge") -> str:
        return f"Grow the current segment over the {properties.side.lower()} one"

    def edit(self, segmented: Segmented, index: int, playhead: int) -> Segmentation:
        return merge(segmented.segmentation, index, index + (1 if self.side == "NEXT" else -1))


class TAKECUT_OT_move_cut(Correction):
    """Move the nearest cut to the playhead, or confirm one that is there.
    Dragging a marker also moves its cut"""

    bl_idname = "takecut.move_cut"
    bl_label = "Move Cut to Playhead"

    def edit(self, segmented: Segmented, index: int, playhead: int) -> Segmentation:
        segments = segmented.segmentation.segments
        if self.index < 0:
            cuts = [i for i in (index, index + 1) if 0 < i < len(segments)]
            index = min(cuts, key=lambda i: abs(segments[i].start - playhead), default=0)
        return move_cut(segmented.segmentation, index, playhead)


class TAKECUT_OT_set_class(Naming):
    """Put the current segment in another class, or in a new one"""

    bl_idname = "takecut.set_class"
    bl_label = "Change Class"
    bl_property = "label"

    label: _class_property("Class", "An existing class or a new name", may_be_new=True)

    def prepare(self, label: str) -> str:
        return f"Change This Segment from '{label}' To"

    def edit(self, segmented: Segmented, index: int, playhead: int) -> Segmentation:
        return set_class(segmented.segmentation, index, self.label)


class ClassRenaming(Naming):
    """Gives the class `label` the name in `bl_property`, in the active take or in all of them."""

    all_takes: BoolProperty(
        name="In All Takes",
        description="Change the class of this name in every take of the library",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, event: Event) -> Outcome:
        self.all_takes = _in_all_takes(self, context)
        return super().invoke(context, event)

    def draw(self, context: Context) -> None:
        super().draw(context)
        if self.all_takes or len(armatures_among(context.scene.objects)) > 1:
            self.layout.prop(self, "all_takes")

    def required(self, label: str) -> tuple[str, ...]:
        """Return the classes that must exist already."""
        return (label,)

    def run(self, context: Context) -> None:
        segmented, all_takes = active_take(context), _in_all_takes(self, context)
        index = self.chosen_index(segmented, context)
        label = self.label or segmented.segmentation.segments[index].label
        name = getattr(self, self.bl_property)
        known = {c for t in takes_in_scope(context, all_takes) for c in _labels(t.segmentation)}
        for required in self.required(label):
            if required not in known:
                raise TakecutError(f"there is no class called {required!r}")
        if locked := edit_takes(context, all_takes, lambda found: _renamed(found, label, name)):
            names = ", ".join(take.source.armature.name for take in locked)
            self.report({"WARNING"}, f"Not changed, being linked or in tweak mode: {names}")


class TAKECUT_OT_rename_class(ClassRenaming):
    """Rename the current segment's class everywhere in this take, or in all takes"""

    bl_idname = "takecut.rename_class"
    bl_label = "Rename Class"
    bl_property = "name"

    label: _class_property("Class", "The class to rename; by default the current segment's")
    name: StringProperty(name="Name", description="The new name", options={"SKIP_SAVE"})

    def prepare(self, label: str) -> str:
        self.name = self.label or label
        return f"Rename '{self.name}'"


class TAKECUT_OT_merge_classes(ClassRenaming):
    """Put every segment of the current segment's class in another class"""

    bl_idname = "takecut.merge_classes"
    bl_label = "Merge Classes"
    bl_property = "into"

    label: _class_property("Class", "The class to give up; by default the current segment's")
    into: _class_property("Into", "The class that takes its segments")

    def prepare(self, label: str) -> str:
        return f"Merge '{self.label or label}' Into"

    def required(self, label: str) -> tuple[str, ...]:
        return label, self.into


class TAKECUT_OT_exclude(Correction):
    """Leave this segment out of clips and their export, or take it back in"""

    bl_idname = "takecut.exclude"
    bl_label = "Exclude from Export"

    def edit(self, segmented: Segmented, index: int, playhead: int) -> Segmentation:
        found = segmented.segmentation
        return exclude(found, index, not found.corrected.excludes(found.segments[index]))


class TAKECUT_OT_follow_markers(TakecutOperator):
    """Move the cuts to where their markers have been dragged"""

    bl_idname = "takecut.follow_markers"
    bl_label = "Follow Markers"
    # Sharing the name of the drag's own undo step replaces that step, so the two undo as one.
    bl_options = {"UNDO_GROUPED", "INTERNAL"}
    bl_undo_group = "Move Time Marker"

    @classmethod
    def demand(cls, context: Context) -> None:
        Job.check_idle()

    def run(self, context: Context) -> None:
        for segmented in review.dragged_takes(context.scene):
            review.settle(segmented, context.scene)


CLASSES = (
    TAKECUT_OT_split,
    TAKECUT_OT_merge,
    TAKECUT_OT_move_cut,
    TAKECUT_OT_set_class,
    TAKECUT_OT_rename_class,
    TAKECUT_OT_merge_classes,
    TAKECUT_OT_exclude,
    TAKECUT_OT_follow_markers,
)
