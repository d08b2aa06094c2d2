"""The sidebar's lists of classes, segments and similar stretches.

Blender's lists need a collection to stand on. Those of classes and segments are blank rows, kept
on the window manager and so neither saved nor undone; the text comes from the segmentation.
"""

from typing import Any

import bpy
from bpy.props import CollectionProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context, PropertyGroup, UILayout, UIList

from ..state.store import Segmented
from ..views import framing, playhead, review, solo
from .library import show_take
from .look import look_of

_ROWS = 5
_WIDE = 370  # Pixels of sidebar that leave room for each segment's range.


def _get_segment(self: "TakecutLists") -> int:
    segmented = review.active()
    return segmented.index_at(bpy.context.scene.frame_current) if segmented else 0


def _set_segment(self: "TakecutLists", index: int) -> None:
    segmented = review.active()
    if segmented and 0 <= index < len(segmented.segmentation.segments):
        playhead.go_to(segmented, index, bpy.context.scene)


def _get_class(self: "TakecutLists") -> int:
    segmented = review.active()
    if segmented is None:
        return 0
    label = segmented.segmentation.segments[_get_segment(self)].label
    return [total.label for total in look_of(segmented).totals].index(label)


def _set_class(self: "TakecutLists", index: int) -> None:
    segmented = review.active()
    if segmented and 0 <= index < len(segmented.segmentation.classes):
        labels = [segment.label for segment in segmented.segmentation.segments]
        _set_segment(self, labels.index(segmented.segmentation.classes[index]))


def _go_to_match(self: "TakecutLists", context: Context) -> None:
    if 0 <= self.match < len(self.matches):
        match, objects = self.matches[self.match], context.view_layer.objects
        armature = objects.get(match.name)
        if armature and armature.takecut_hidden:
            show_take(armature.name)
        elif armature and armature != objects.active and context.mode in ("OBJECT", "POSE"):
            solo.activate(context, armature)
        context.scene.frame_current = match.first
        framing.reveal_in_editors(context.scene, match.first)


def _search(self: "TakecutLists", context: Context) -> None:
    if self.words.strip() and bpy.ops.takecut.search.poll():
        bpy.ops.takecut.search("INVOKE_DEFAULT", words=self.words)


class TakecutRow(PropertyGroup):
    """A blank row."""


class TakecutMatch(PropertyGroup):
    """What a search found: scene frames `first` to `last` of the armature `name`."""

    first: IntProperty()
    last: IntProperty()
    likeness: FloatProperty()


class TakecutLists(PropertyGroup):
    """On the window manager, as `takecut`."""

    segments: CollectionProperty(type=TakecutRow)
    segment: IntProperty(
        name="Segment", description="Click to go to it", get=_get_segment, set=_set_segment
    )
    classes: CollectionProperty(type=TakecutRow)
    class_index: IntProperty(
        name="Class", description="Click to go to its first segment", get=_get_class, set=_set_class
    )
    matches: CollectionProperty(type=TakecutMatch)
    match: IntProperty(name="Match", description="Click to go to it", update=_go_to_match)
    sought: StringProperty(description="What the matches are for")
    words: StringProperty(
        name="Search",
        description="Find moves in all the file's takes, such as: right kick",
        update=_search,
    )


def draw_rows(layout: UILayout, context: Context, rows: str, active: str, count: int) -> None:
    lists = context.window_manager.takecut
    collection = getattr(lists, rows)
    for index in reversed(range(count, len(collection))):
        collection.remove(index)
    for _ in range(len(collection), count):
        collection.add()
    shown = max(min(count, _ROWS), 2)
    layout.template_list(f"TAKECUT_UL_{rows}", "", lists, rows, lists, active, rows=shown)


def _columns(layout: UILayout, name: str, colour: tuple[float, ...], share: float) -> UILayout:
    """Draw a swatch and a name, and return a row for the figures on their right."""
    split = layout.split(factor=share, align=True)
    left = split.row(align=True)
    swatch = left.row()
    swatch.ui_units_x = 0.8
    swatch.template_node_socket(color=(*colour, 1))
    left.label(text=name, translate=False)
    figures = split.row(align=True)
    figures.alignment = "RIGHT"
    return figures


class _SegmentationList(UIList):
    def names(self, segmented: Segmented) -> tuple[str, ...]:
        raise NotImplementedError

    def draw_row(self, layout: UILayout, segmented: Segmented, index: int) -> None:
        raise NotImplementedError

    def draw_item(
        self,
        context: Context,
        layout: UILayout,
        data: Any,
        item: Any,
        icon: int,
        active_data: Any,
        active_property: str,
        index: int,
    ) -> None:
        if segmented := review.active():
            self.draw_row(layout, segmented, index)

    def draw_filter(self, context: Context, layout: UILayout) -> None:
        layout.prop(self, "filter_name", text="", icon="VIEWZOOM")

    def filter_items(self, context: Context, data: Any, rows: str) -> tuple[list[int], list[int]]:
        wanted, segmented = self.filter_name.casefold(), review.active()
        names = self.names(segmented) if wanted and segmented else ()
        return [self.bitflag_filter_item * (wanted in name.casefold()) for name in names], []


class TAKECUT_UL_classes(_SegmentationList):
    def names(self, segmented: Segmented) -> tuple[str, ...]:
        return segmented.segmentation.classes

    def draw_row(self, layout: UILayout, segmented: Segmented, index: int) -> None:
        look = look_of(segmented)
        total = look.totals[index]
        figures = _columns(layout, total.label, look.colours[total.label], 0.6)
        figures.label(text=f"{total.count}\N{MULTIPLICATION SIGN}   {total.seconds:.1f} s")


class TAKECUT_UL_segments(_SegmentationList):
    def names(self, segmented: Segmented) -> tuple[str, ...]:
        return look_of(segmented).names

    def draw_row(self, layout: UILayout, segmented: Segmented, index: int) -> None:
        look, found = look_of(segmented), segmented.segmentation
        segment = found.segments[index]
        layout.active = not found.corrected.excludes(segment)
        wide = bpy.context.region.width > _WIDE * bpy.context.preferences.system.ui_scale
        figures = _columns(
            layout, look.names[index], look.colours[segment.label], 0.42 if wide else 0.56
        )
        frames = "{}-{}   ".format(*segmented.scene_range(index)) if wide else ""
        figures.label(text=f"{frames}{(segment.end - segment.start) / found.fps:.1f} s")
        mark = figures.row(align=True)
        mark.ui_units_x, mark.alignment, mark.alert = 1.9, "RIGHT", index in look.doubtful
        if segment.start in found.corrected.cuts:
            mark.label(icon="PINNED")
        else:
            mark.label(text=f"{segment.confidence:.0%}" if index else " ")


class TAKECUT_UL_matches(UIList):
    def draw_item(
        self,
        context: Context,
        layout: UILayout,
        data: Any,
        item: TakecutMatch,
        icon: int,
        active_data: Any,
        active_property: str,
    ) -> None:
        layout.label(text=item.name, icon="ARMATURE_DATA", translate=False)
        figures = layout.row()
        figures.alignment = "RIGHT"
        figures.label(text=f"{item.first}-{item.last}   {item.likeness:.0%}")


CLASSES = (
    TakecutRow,
    TakecutMatch,
    TakecutLists,
    TAKECUT_UL_classes,
    TAKECUT_UL_segments,
    TAKECUT_UL_matches,
)
