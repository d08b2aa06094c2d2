"""The Takecut tab of the sidebar, the same in the 3D View, Timeline, Dope Sheet and NLA editors."""

import textwrap
from collections.abc import Callable

from bpy.types import Context, Panel, UILayout

from ...core.values import OPTIONS, TakecutError
from ..operators.base import sentence
from ..operators.video import active_video
from ..state import store
from ..state.source import TakeSource, find_source
from ..state.store import Segmented
from ..tasks.settings import ADVANCED
from ..views import framing, markers, playhead, review, strips
from ..views.running import Job
from . import library
from .clip_list import draw_playing
from .clips import draw as draw_clips
from .lists import draw_rows
from .look import look_of
from .text import letters_across

Draw = Callable[[UILayout, Context], None]
Poll = Callable[[Context], bool]


def _note(layout: UILayout, context: Context, text: str, icon: str = "INFO") -> None:
    column = layout.column(align=True)
    for number, line in enumerate(textwrap.wrap(text, letters_across(context, less_pixels=75))):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)


def _fields(layout: UILayout) -> UILayout:
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    return column


def _draw_button(layout: UILayout, segment: str, clear: str) -> None:
    row = layout.row(align=True)
    row.scale_y = 1.4
    row.operator(segment, icon="NLA")
    if Job.running:
        row.operator("takecut.cancel", text="", icon="X")
        # Not in the button's place: a bar that ends under the pointer lingers on the next label.
        layout.progress(text=Job.running.text, factor=Job.running.status.done)
    else:
        row.operator(clear, text="", icon="TRASH")


def _draw_main(layout: UILayout, context: Context) -> None:
    settings = context.scene.takecut
    _draw_button(layout, "takecut.segment", "takecut.clear")
    try:
        source = find_source(context.object)
        segmented = store.load(source)
    except TakecutError as error:
        _note(layout, context, sentence(error))
        layout.operator("takecut.import_and_segment", icon="IMPORT")
        return
    fields = _fields(layout)
    fields.enabled = not Job.running and review.is_editable(source)
    fields.row().prop(settings, "level", expand=True)
    fields.prop(settings, "detail", slider=True)
    if settings.all_takes or library.poll(context):
        fields.column(heading="Apply To").prop(settings, "all_takes")
    _draw_rate(fields, context, source, segmented)
    if segmented:
        _draw_notices(layout, context, segmented)


def _draw_rate(
    layout: UILayout, context: Context, source: TakeSource, segmented: Segmented | None
) -> None:
    layout.prop(context.scene.takecut, "fps")
    if segmented and segmented.segmentation.fps_guessed and not store.capture_rate(source):
        row = layout.box().row()
        row.label(text="This is a guess", icon="QUESTION")
        button = row.row()
        button.alignment = "RIGHT"
        button.operator("takecut.confirm_rate", text="Confirm")


def _draw_notices(layout: UILayout, context: Context, segmented: Segmented) -> None:
    source, found = segmented.source, segmented.segmentation
    draw_playing(layout, context)
    if reason := library.out_of_date(segmented):
        _note(layout.box(), context, f"Out of date: {reason}. Segment again", "ERROR")
    if source.is_shown and strips.are_rearranged(source.armature):
        box = layout.box()
        _note(box, context, "You rearranged the strips, so Takecut leaves them alone")
        box.operator("takecut.write", icon="FILE_REFRESH")
    elif not (source.is_shown and markers.key_in(context.scene, source.armature)):
        layout.operator("takecut.write", text="Write Markers and Strips", icon="MARKER")
    layer = source.armature.animation_data.action
    if layer and layer != source.action:
        _note(layout, context, f"'{layer.name}' plays on top of the take")
    for repair in found.repairs:
        _note(layout, context, repair)
    if not framing.fits(segmented, context.scene):
        layout.operator("takecut.fit_scene", icon="TIME")


def _draw_step(row: UILayout, to: str, backwards: bool, icon: str, text: str = "") -> None:
    step = row.operator("takecut.step", text=text, icon=icon)
    step.to, step.backwards = to, backwards


def _draw_segments(layout: UILayout, context: Context) -> None:
    segmented, scene = store.require(find_source(context.object)), context.scene
    segments, look = segmented.segmentation.segments, look_of(segmented)
    draw_rows(layout, context, "segments", "segment", len(segments))
    index = segmented.index_at(scene.frame_current)
    first, last = segmented.scene_range(index)
    layout.label(text=f"{look.names[index]}: frames {first}-{last}", translate=False)

    column = layout.column(align=True)
    row = column.row(align=True)
    _draw_step(row, "SEGMENT", True, "TRIA_LEFT")
    looping = playhead.is_looping(segmented, scene)
    row.operator("takecut.loop", icon="PREVIEW_RANGE", depress=looping)
    _draw_step(row, "SEGMENT", False, "TRIA_RIGHT")
    row = column.row(align=True)
    _draw_step(row, "REPEAT", False, "NEXT_KEYFRAME", "Repeat")
    row = row.row(align=True)
    row.active = bool(look.doubtful)
    _draw_step(row, "DOUBTFUL", False, "NEXT_KEYFRAME", f"Doubtful ({len(look.doubtful)})")

    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    grid.operator("takecut.split", text="Split")
    grid.operator("takecut.move_cut", text="Move Cut Here")
    grid.operator("takecut.merge", text="Merge Previous").side = "PREVIOUS"
    grid.operator("takecut.merge", text="Merge Next").side = "NEXT"
    grid.operator("takecut.set_class")
    excluded = segmented.segmentation.corrected.excludes(segments[index])
    grid.operator("takecut.exclude", text="Exclude", depress=excluded)
    if name := segmented.segmentation.corrected.name_of(segments[index]):
        text = f"Name Look-Alikes '{name}'"
        layout.operator("takecut.name_look_alikes", text=text, translate=False, icon="SORTALPHA")


def _draw_classes(layout: UILayout, context: Context) -> None:
    totals = look_of(store.require(find_source(context.object))).totals
    draw_rows(layout, context, "classes", "class_index", len(totals))
    row = layout.row(align=True)
    row.operator("takecut.rename_class", text="Rename")
    row.operator("takecut.merge_classes", text="Merge Into")


def _draw_similar(layout: UILayout, context: Context) -> None:
    lists = context.window_manager.takecut
    layout.prop(lists, "words", text="", icon="VIEWZOOM", placeholder="Search all takes by word")
    row = layout.row(align=True)
    row.operator("takecut.find_similar", text="Like Segment").like = "SEGMENT"
    row = row.row(align=True)
    row.enabled = context.scene.use_preview_range
    row.operator("takecut.find_similar", text="Like Preview").like = "PREVIEW"
    if lists.sought:
        layout.label(text=f"{lists.sought}: {len(lists.matches)}", translate=False)
    if lists.matches:
        layout.template_list("TAKECUT_UL_matches", "", lists, "matches", lists, "match", rows=3)


def _draw_method(layout: UILayout, context: Context) -> None:
    settings = context.scene.takecut
    layout.prop(settings, "method")
    for name in ADVANCED:
        if OPTIONS[name].applies_to(settings.method):
            layout.prop(settings, name)


def _draw_advanced(layout: UILayout, context: Context) -> None:
    settings, fields = context.scene.takecut, _fields(layout)
    _draw_method(fields, context)
    fields.separator()
    fields.prop(settings, "vocabulary")
    limits = fields.column(heading="Limit To")
    limits.prop(settings, "only_selected_bones", text="Selected Bones")
    limits.prop(settings, "use_range", text="Frame Range")
    if settings.use_range:
        frames = fields.column(align=True)
        frames.prop(settings, "frame_start")
        frames.prop(settings, "frame_end")
    column = layout.column(align=True)
    column.operator("takecut.segment", text="Segment from My Markers").from_markers = True
    column.operator("takecut.segment", text="Segment without Corrections").keep_corrections = False


def _draw_output(layout: UILayout, context: Context) -> None:
    settings, fields = context.scene.takecut, _fields(layout)
    fields.row().prop(settings, "layout", expand=True)
    fields.prop(settings, "use_pose_markers")
    shown = fields.column(heading="Show")
    shown.prop(settings, "show_band")
    segmented = review.segmented_or_none(context.object)
    curve = shown.row()
    curve.active = bool(segmented and "warp" in segmented.segmentation.curves)
    curve.prop(settings, "show_curve")
    column = layout.column(align=True)
    row = column.row(align=True)
    row.operator("takecut.import_segmentation", text="Import", icon="IMPORT")
    row.operator("takecut.export_segmentation", text="Export", icon="EXPORT")
    column.operator("takecut.save_vocabulary", icon="FILE_TICK")


def _draw_video(layout: UILayout, context: Context) -> None:
    _draw_button(layout, "takecut.segment_video", "takecut.clear_video")
    try:
        active_video(context)
    except TakecutError as error:
        _note(layout, context, sentence(error))
    fields = _fields(layout)
    fields.row().prop(context.scene.takecut, "next_level", expand=True)
    fields.prop(context.scene.takecut, "next_detail", slider=True)
    _draw_method(fields, context)


def _has_result(context: Context) -> bool:
    return review.segmented_or_none(context.object) is not None


def _panel(
    space: str, label: str, draw: Draw, needs: Poll | None = None, closed: bool = False
) -> type[Panel]:
    def poll(cls: type[Panel], context: Context) -> bool:
        return needs is None or needs(context)

    members = {
        "bl_space_type": space,
        "bl_region_type": "UI",
        "bl_category": "Takecut",
        "bl_label": label,
        "bl_options": {"DEFAULT_CLOSED"} if closed else set(),
        "poll": classmethod(poll),
        "draw": lambda self, context: draw(self.layout, context),
    }
    return type(f"TAKECUT_PT_{space.lower()}_{label.split()[-1].lower()}", (Panel,), members)


def _tab(space: str) -> list[type[Panel]]:
    return [
        _panel(space, "Library", library.draw, needs=library.poll),
        _panel(space, "Take", _draw_main),
        _panel(space, "Segments", _draw_segments, needs=_has_result),
        _panel(space, "Classes", _draw_classes, needs=_has_result),
        _panel(space, "Find", _draw_similar, needs=_has_result, closed=True),
        _panel(space, "Clips", draw_clips, needs=_has_result, closed=True),
        _panel(space, "Output", _draw_output, closed=True),
        _panel(space, "Advanced", _draw_advanced, closed=True),
    ]


CLASSES = (
    *(panel for space in ("VIEW_3D", *review.EDITORS) for panel in _tab(space)),
    *(_panel(space, "Video", _draw_video) for space in ("SEQUENCE_EDITOR", "CLIP_EDITOR")),
)
