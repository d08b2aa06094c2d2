"""The Make Clips and Export Clips operators."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Event

from ...core.values import TakecutError
from .. import clips
from ..blender.jobs import Steps
from ..clips import library, watching
from ..clips.recipe import scene_takes
from ..clips.settings import ALL_TAKES, NAMES, ClipRequest, properties, request_of
from ..state import rate, store
from ..state.source import TakeSource, find_source, shown_source
from ..state.store import Segmented
from ..views import markers, review, strips
from ..views.running import Job
from .base import JobOperator, Outcome, active_take

if TYPE_CHECKING:
    from ..clips.export import Exported


def chosen_segments(segmented: Segmented, context: Context) -> set[int]:
    """Return the segments whose markers or strips are selected, or else the current one."""
    armature, scene = segmented.source.armature, context.scene
    frames = []
    if segmented.source.is_shown:
        own = filter(None, markers.owned(scene, markers.key_in(scene, armature)))
        frames += [marker.frame for marker in own if marker.select]
        picked = (s for track in strips.tracks_of(armature) for s in track.strips if s.select)
        middles = ((s.action_frame_start + s.action_frame_end) / 2 for s in picked)
        frames += [
            segmented.clock.marker_frame(round(segmented.grid.source_frame(m))) for m in middles
        ]
    return {segmented.index_at(frame) for frame in frames or [scene.frame_current]}


def _take(context: Context) -> TakeSource:
    """Return the active take, even while one of its clips is assigned to be watched or edited."""
    source = find_source(context.object)
    if source.action.takecut_clip.version and not library.clips_of(source):
        return shown_source(source.armature) or source
    return source


class _SetOperator(JobOperator):
    """It has `all_takes`. From the interface that is the sidebar's; a script must ask for it."""

    def follow_sidebar(self, context: Context) -> None:
        if not self.properties.is_property_set("all_takes"):
            self.all_takes = context.scene.takecut_clips.all_takes

    def asked(self, context: Context) -> tuple[list[Segmented], ClipRequest]:
        """Return the takes, with any dragged markers counted in, and what is asked of them."""
        scene, active = context.scene, store.require(_take(context))
        own = self.properties
        given = {name for name in NAMES if hasattr(own, name) and own.is_property_set(name)}
        values = {n: getattr(self if n in given else scene.takecut_clips, n) for n in NAMES}
        if "root_bone" in given and "use_root_bone" not in given and self.root_bone:
            values["use_root_bone"] = True
        by_hand = values["which"] == "chosen"
        takes = scene_takes(scene, [active]) if self.all_takes and not by_hand else [active]
        takes = [replace(take, segmentation=review.with_drags(take, scene)) for take in takes]
        segments = takes[0].segmentation.segments
        chosen = sorted(chosen_segments(takes[0], context)) if by_hand else []
        return takes, request_of(values, tuple(int(segments[index].middle) for index in chosen))


class TAKECUT_OT_make_clips(_SetOperator):
    """Turn the moves into separate actions, each stashed on a muted track.
    Clips from before are replaced, unless you have edited or used them"""

    bl_idname = "takecut.make_clips"
    bl_label = "Make Clips"

    __annotations__ = {
        **properties(options={"SKIP_SAVE"}),
        "all_takes": BoolProperty(**ALL_TAKES, options={"SKIP_SAVE"}),
    }

    def invoke(self, context: Context, event: Event) -> Outcome:
        self.follow_sidebar(context)
        active_take(context)
        return super().invoke(context, event)

    def steps(self, context: Context) -> Steps[str]:
        active_take(context)
        asked, request = self.asked(context)
        takes, scene = [take for take in asked if review.is_editable(take.source)], context.scene
        armatures = [take.source.armature for take in takes]
        was_watching = any(map(watching.watched, armatures))
        made = yield from clips.make_clips(takes, scene, request)
        if was_watching and not any(map(watching.watched, armatures)):
            scene.use_preview_range = False
        counts = {
            "Clips made": len(made),
            "of them loops": sum(action.use_cyclic for action in made),
            "kept from before": sum(len(library.clips_of(t.source)) for t in takes) - len(made),
            "takes left out as linked or being edited": len(asked) - len(takes),
        }
        text = ", ".join(f"{words}: {count}" for words, count in counts.items() if count)
        if any(take.segmentation.fps_guessed for take in takes):
            self.report_as = "WARNING"
            return f"{text}. Confirm the capture rate to have them at true speed"
        return text


class TAKECUT_OT_export_clips(_SetOperator):
    """Write the clips, with the character, as glTF, FBX or BVH. They need not be made first"""

    bl_idname = "takecut.export_clips"
    bl_label = "Export Clips"
    bl_options = set()

    directory: StringProperty(name="Folder", description="Where the files go", subtype="DIR_PATH")
    kind: EnumProperty(
        name="Format",
        description="The kind of file to write",
        items=[
            ("glb", "glTF", "Binary glTF (.glb), with the character's meshes and props"),
            ("fbx", "FBX", "FBX, with the character's meshes and props"),
            ("bvh", "BVH", "The skeleton alone, Y up, a file per clip"),
        ],
    )
    one_file: BoolProperty(
        name="One File",
        description="Write a skeleton's clips as the animations of one file, not a file per clip",
        default=True,
    )
    all_takes: BoolProperty(**ALL_TAKES, options={"SKIP_SAVE"})
    overwrite: BoolProperty(
        name="Overwrite", description="Replace files that exist", options={"SKIP_SAVE"}
    )
    outdated: BoolProperty(
        name="Outdated Edits",
        description="Write the clips that you have edited even if their cuts, the take's keys "
        "or the settings have changed since",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def demand(cls, context: Context) -> None:
        Job.check_idle()
        store.require(_take(context)).source.check_editable()

    def invoke(self, context: Context, event: Event) -> Outcome:
        self.follow_sidebar(context)
        try:
            takes = self.asked(context)[0]
        except TakecutError as error:
            return self.fail(error)
        doubtful = [take.source for take in takes if rate.doubt(take, context.scene)]
        if doubtful and _take(context) not in doubtful and not doubtful[0].is_shown:
            ask = f"assign '{doubtful[0].name}' to its armature, and confirm its capture rate"
            return self.fail(TakecutError(ask))
        if doubtful:
            if _take(context) not in doubtful:
                bpy.ops.takecut.show_take("EXEC_DEFAULT", True, name=doubtful[0].armature.name)
            bpy.ops.takecut.confirm_rate("INVOKE_DEFAULT", True, then_export=True)
            return {"CANCELLED"}
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        self.layout.prop(self, "kind", expand=True)
        row = self.layout.row()
        row.active = self.kind != "bvh"
        row.prop(self, "one_file")
        self.layout.prop(self, "all_takes")
        self.layout.prop(self, "outdated")
        self.layout.prop(self, "overwrite")

    def execute(self, context: Context) -> Outcome:
        if self.options.is_invoke and not bpy.app.background:
            return self.start(context)
        return super().execute(context)

    def steps(self, context: Context) -> Steps[str]:
        if not self.directory:
            raise TakecutError("choose a folder")
        folder = Path(bpy.path.abspath(self.directory))
        to = clips.Destination(folder, self.kind, self.one_file, self.overwrite)
        done = yield from clips.export_clips(*self.asked(context), to, self.outdated)
        files = done.paths[0] if len(done.paths) == 1 else f"{len(done.paths)} files in {folder}"
        text = f"Wrote {done.count} clip{'s' * (done.count > 1)} to {files}"
        if notes := _export_warnings(done):
            self.report_as = "WARNING"
        return ". ".join([text, *notes])


def _export_warnings(done: "Exported") -> list[str]:
    """Return a sentence for each way in which the files differ from what the user may expect."""
    by_take = [name for name in done.left_out if name not in done.old_settings]
    by_settings = [name for name in done.left_out if name in done.old_settings]
    written = [name for name in done.old_settings if name not in done.left_out]
    sentences = {
        "Left out the edited {}: the take has changed since": by_take,
        "Left out the edited {}: the settings have changed since": by_settings,
        "Tick Outdated Edits to export such clips too": done.left_out,
        "Wrote the edited {} without the changes to the settings": written,
        "The clips of {} were deleted; Make Clips brings them back": done.emptied,
    }
    return [text.format(", ".join(names)) for text, names in sentences.items() if names]


CLASSES = (TAKECUT_OT_make_clips, TAKECUT_OT_export_clips)
