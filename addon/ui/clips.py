"""The Clips panel: the settings for all clips, the buttons, and the list."""

from bpy.types import Context, UILayout

from ..state import store
from ..state.source import find_source
from ..state.store import Segmented
from . import clip_list, library


def draw(layout: UILayout, context: Context) -> None:
    segmented, settings = store.require(find_source(context.object)), context.scene.takecut_clips
    fields = layout.column()
    fields.use_property_split, fields.use_property_decorate = True, False
    if library.poll(context):
        scope = fields.column(heading="From")
        scope.active = settings.which != "chosen"
        scope.prop(settings, "all_takes")
    for name in ("which", "loops", "root_motion"):
        fields.prop(settings, name)
    header, more = layout.panel("takecut_clip_options", default_closed=True)
    header.label(text="Options")
    if more:
        _draw_options(more.column(), context, segmented)

    if segmented.segmentation.fps_guessed:
        note = layout.box().column(align=True)
        note.label(text="The capture rate is a guess,", icon="ERROR")
        note.label(text="so clips are not retimed", icon="BLANK1")
        note.operator("takecut.confirm_rate", text=f"Confirm {segmented.segmentation.fps:g} fps")
    buttons = layout.row(align=True)
    buttons.scale_y = 1.4
    buttons.operator("takecut.make_clips", icon="ACTION")
    buttons.operator("takecut.export_clips", text="Export...", icon="EXPORT")
    clip_list.draw(layout, context)


def _draw_options(layout: UILayout, context: Context, segmented: Segmented) -> None:
    settings = context.scene.takecut_clips
    layout.use_property_split, layout.use_property_decorate = True, False
    looping = layout.column()
    looping.active = settings.loops != "none"
    looping.prop(settings, "start_foot")
    looping.prop(settings, "blend")
    for name in ("snap_turns", "mirror", "template", "rate"):
        layout.prop(settings, name)
    leads = layout.column(align=True)
    leads.prop(settings, "lead_in")
    leads.prop(settings, "lead_out")
    switches = layout.column(align=True)
    switches.prop(settings, "use_root_bone")
    if settings.use_root_bone:
        bones = segmented.source.armature.data
        switches.prop_search(settings, "root_bone", bones, "bones", text="Bone")
    switches.prop(settings, "foot_plants")
    switches.prop(settings, "mark_assets")
