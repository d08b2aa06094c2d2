"""The Make Clips and Export Clips operators."""

from dataclasses import replace
from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Event

from ...core.values import TakecutError
from .. import clips
from ..clips import library
from ..clips.settings import NAMES, properties, request_of
from ..state import rate, store
from ..state.source import TakeSource, find_source, shown_source
from ..state.store import Segmented
from ..views import markers, review, strips
from ..views.running import Job
from .base import Outcome, TakecutOperator, active_take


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


class TAKECUT_OT_make_clips(TakecutOperator):
    """Turn segments into separate actions, each stashed on a muted track.
    Clips from before are replaced, unless you have edited or used them"""

    bl_idname = "takecut.make_clips"
    bl_label = "Make Clips"

    __annotations__ = properties(options={"SKIP_SAVE"})

    def run(self, context: Context) -> None:

        segmented, sidebar = active_take(context), context.scene.takecut_clips
        given = set(filter(self.properties.is_property_set, NAMES))
        values = {name: getattr(self if name in given else sidebar, name) for name in NAMES}
        if "root_bone" in given - {"use_root_bone"} and self.root_bone:
            values["use_root_bone"] = True
        request = request_of(values, chosen_segments(segmented, context))
        made = clips.make_clips(segmented, context.scene, request)
        loops = sum(action.use_cyclic for action in made)
        kept = len(library.clips_of(segmented.source)) - len(made)
        counts = {"Clips made": len(made), "of them loops": loops, "kept from before": kept}
        text = ", ".join(f"{words}: {count}" for words, count in counts.items() if count)
        if segmented.segmentation.fps_guessed:
            self.report({"WARNING"}, f"{text}. Confirm the capture rate to have them at true speed")
        else:
            self.report({"INFO"}, text)


class TAKECUT_OT_export_clips(TakecutOperator):
    """Write this take's clips, with the character, as glTF, FBX or BVH"""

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
        description="Write one file with an animation per clip, instead of a file per clip",
        default=True,
    )
    overwrite: BoolProperty(
        name="Overwrite", description="Replace files that exist", options={"SKIP_SAVE"}
    )

    @classmethod
    def demand(cls, context: Context) -> None:
        Job.check_idle()
        source = _take(context)
        source.check_editable()
        if not library.clips_of(source):
            raise TakecutError("make clips first")

    def invoke(self, context: Context, event: Event) -> Outcome:
        if rate.doubt(store.require(_take(context)), context.scene):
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
        self.layout.prop(self, "overwrite")

    def run(self, context: Context) -> None:

        if not self.directory:
            raise TakecutError("choose a folder")
        folder, segmented = Path(bpy.path.abspath(self.directory)), store.require(_take(context))
        segmented = replace(segmented, segmentation=review.with_drags(segmented, context.scene))
        done = clips.export_clips(segmented, folder, self.kind, self.one_file, self.overwrite)
        written = done.paths[0] if len(done.paths) == 1 else f"{len(done.paths)} files in {folder}"
        if done.left_out:
            self.report(
                {"WARNING"},
                f"Wrote {written}, without the edited {', '.join(done.left_out)}: the take has "
                "changed since. Rename a clip to export it all the same",
            )
        else:
            self.report({"INFO"}, f"Wrote {written}")


CLASSES = (TAKECUT_OT_make_clips, TAKECUT_OT_export_clips)
