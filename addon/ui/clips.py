"""The Clips sub-panel."""

from bpy.types import Action, Context, Scene, UILayout

from ..clips import library
from ..state import store
from ..state.source import find_source
from ..state.timing import scene_fps

_LISTED = 12


def draw(layout: UILayout, context: Context) -> None:
    segmented, settings = store.require(find_source(context.object)), context.scene.takecut_clips
    layout.use_property_split, layout.use_property_decorate = True, False
    layout.prop(settings, "which")
    layout.prop(settings, "root_motion")
    layout.prop(settings, "loops")
    if settings.loops != "none":
        layout.prop(settings, "start_foot")
        layout.prop(settings, "blend")
    header, more = layout.panel("takecut_clip_options", default_closed=True)
    header.label(text="Options")
    if more:
        more.prop(settings, "snap_turns")
        more.prop(settings, "mirror")
        more.prop(settings, "template")
        more.prop(settings, "rate")
        leads = more.column(align=True)
        leads.prop(settings, "lead_in")
        leads.prop(settings, "lead_out")
        switches = more.column(align=True)
        switches.prop(settings, "use_root_bone")
        if settings.use_root_bone:
            bones = segmented.source.armature.data
            switches.prop_search(settings, "root_bone", bones, "bones", text="Bone")
        switches.prop(settings, "foot_plants")
        switches.prop(settings, "mark_assets")

    if segmented.segmentation.fps_guessed:
        note = layout.box().column(align=True)
        note.label(text="The capture rate is a guess,", icon="ERROR")
        note.label(text="so clips are not retimed", icon="BLANK1")
        note.operator("takecut.confirm_rate", text=f"Confirm {segmented.segmentation.fps:g} fps")
    buttons = layout.column(align=True)
    buttons.operator("takecut.make_clips", icon="ACTION")
    buttons.operator("takecut.export_clips", text="Export Clips...", icon="EXPORT")
    if clips := library.clips_of(segmented.source):
        _list(layout.box().column(align=True), clips, context.scene)


def _list(layout: UILayout, clips: list[Action], scene: Scene) -> None:
    for action in clips[:_LISTED]:
        layout.label(text=action.name, icon="FILE_REFRESH" if action.use_cyclic else "ACTION")
        about = layout.row()
        about.active = False
        about.label(text=_facts(action, scene), icon="BLANK1")
    if len(clips) > _LISTED:
        layout.label(text=f"and {len(clips) - _LISTED} more", icon="BLANK1")


def _facts(action: Action, scene: Scene) -> str:
    record, (first, last) = action.takecut_clip, action.frame_range
    facts = [f"{(last - first) / record.rate:.2f} s"]
    if abs(record.rate - scene_fps(scene)) > 0.01:
        facts.append(f"{record.rate:.5g} fps")
    if record.speed >= 0:
        facts.append(f"{record.speed * scene.unit_settings.scale_length:.2f} m/s")
    if record.score >= 0:
        facts.append(f"match {record.score:.0%}")
    return ", ".join(facts)
