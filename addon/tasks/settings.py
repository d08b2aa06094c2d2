"""The sidebar's settings, on each scene as `takecut`. Those that core declares derive from it."""

from contextlib import suppress
from dataclasses import replace

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, PropertyGroup

from ...core.edits import with_detail, with_level
from ...core.values import OPTIONS, TakecutError
from .. import views
from ..blender.properties import property_of
from ..state import rate, store
from ..state.source import find_source
from ..views import review
from .editing import edit_takes

ADVANCED = tuple(
    name
    for name in OPTIONS
    if name not in ("method", "level", "detail", "fps", "bones", "start_frame", "end_frame")
)
EXPOSED = ("method", "level", "detail", *ADVANCED)

_LEVELS = tuple(OPTIONS["level"].choices)


def _get_level(self: "TakecutSettings") -> int:
    segmented = review.active()
    return _LEVELS.index(segmented.segmentation.level if segmented else self.next_level)


def _set_level(self: "TakecutSettings", value: int) -> None:
    self.next_level = _LEVELS[value]
    edit_takes(bpy.context, self.all_takes, lambda found: with_level(found, self.next_level))


def _get_detail(self: "TakecutSettings") -> int:
    segmented = review.active()
    offered = segmented and len(segmented.segmentation.details) > 1
    return int(segmented.segmentation.detail if segmented and offered else self.next_detail)


def _set_detail(self: "TakecutSettings", value: int) -> None:
    self.next_detail = value
    edit_takes(bpy.context, self.all_takes, lambda found: with_detail(found, value))


def _get_fps(self: "TakecutSettings") -> float:
    try:
        source, segmented = find_source(bpy.context.object), review.active()
        sure = store.capture_rate(source)
    except TakecutError:
        return 0.0
    return sure or (segmented.segmentation.fps if segmented else rate.known(source) or 0.0)


def _set_fps(self: "TakecutSettings", fps: float) -> None:
    with suppress(TakecutError):  # With no take there is nothing that could have a rate.
        store.set_capture_rate(find_source(bpy.context.object), fps)
    edit_takes(
        bpy.context,
        False,
        lambda s: replace(s, fps_guessed=False) if abs(s.fps - fps) < 0.01 else s,
    )


def _rewrite(self: "TakecutSettings", context: Context) -> None:
    segmented = review.active()
    if segmented and segmented.source.is_shown and review.is_editable(segmented.source):
        views.refresh(review.settle(segmented, context.scene), context.scene)


def _redraw(self: "TakecutSettings", context: Context) -> None:
    review.redraw()


class TakecutSettings(PropertyGroup):
    """Level, Detail and the capture rate are the active take's own, and change it at once."""

    method: property_of(OPTIONS["method"])
    level: property_of(OPTIONS["level"], get=_get_level, set=_set_level, update=_redraw)
    detail: property_of(OPTIONS["detail"], get=_get_detail, set=_set_detail, update=_redraw)
    fps: property_of(OPTIONS["fps"], get=_get_fps, set=_set_fps)
    next_level: property_of(OPTIONS["level"])
    next_detail: property_of(OPTIONS["detail"])

    all_takes: BoolProperty(
        name="All Takes",
        description="Segment, Level, Detail, Rename, Merge Into and Save Vocabulary apply to every "
        "take in the library, hidden ones included",
        options=set(),
    )
    only_selected_bones: BoolProperty(
        name="Only Selected Bones", description="Look at the selected bones only", options=set()
    )
    use_range: BoolProperty(
        name="Limit Range", description="Segment a range of scene frames only", options=set()
    )
    frame_start: IntProperty(
        name="Start", description="First scene frame to segment", default=1, options=set()
    )
    frame_end: IntProperty(
        name="End", description="Last scene frame to segment", default=250, options=set()
    )
    vocabulary: StringProperty(
        name="Vocabulary",
        description="A file of named classes to recognise, from Save Vocabulary",
        subtype="FILE_PATH",
        options=set(),
    )
    layout: EnumProperty(
        name="Tracks",
        description="How to lay out the NLA strips",
        items=[
            ("SINGLE", "One", "All the strips on one track"),
            ("CLASSES", "Per Class", "A track for each class"),
        ],
        update=_rewrite,
        options=set(),
    )
    use_pose_markers: BoolProperty(
        name="Pose Markers",
        description="Also write markers into the action itself, so that they go where it goes",
        update=_rewrite,
        options=set(),
    )
    show_band: BoolProperty(
        name="Band",
        description="Draw the segments in the Timeline, Dope Sheet and NLA editors",
        default=True,
        update=_redraw,
        options=set(),
    )
    show_curve: BoolProperty(
        name="Warp Curve",
        description="Draw above the band the curve from which TS-WMCS took its cuts",
        update=_redraw,
        options=set(),
    )


TakecutSettings.__annotations__.update({name: property_of(OPTIONS[name]) for name in ADVANCED})
