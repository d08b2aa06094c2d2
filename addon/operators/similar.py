"""Find Similar: where else a stretch of motion occurs, in this take and in the file's others."""

from bpy.props import EnumProperty, IntProperty
from bpy.types import Context

from ... import core
from ..blender.jobs import Steps, in_background
from ..state.library import segmented_takes
from ..state.store import Segmented
from ..tasks import segmenting
from .base import JobOperator, active_take


class TAKECUT_OT_find_similar(JobOperator):
    """List where else this motion occurs, in this take and in the file's other segmented takes"""

    bl_idname = "takecut.find_similar"
    bl_label = "Find Similar"
    bl_options = set()

    like: EnumProperty(
        name="Like",
        items=[
            ("SEGMENT", "Segment", "The segment under the playhead"),
            ("PREVIEW", "Preview Range", "The frames of the preview range"),
            ("FRAMES", "Frames", "The frames from Start to End"),
        ],
        options={"SKIP_SAVE"},
    )
    frame_start: IntProperty(name="Start", description="First scene frame")
    frame_end: IntProperty(name="End", description="Last scene frame")

    def sought(self, segmented: Segmented, context: Context) -> tuple[str, int, int]:
        """Return what to call the stretch, and its source frames."""
        scene = context.scene
        if self.like == "SEGMENT":
            index = segmented.index_at(scene.frame_current)
            segment = segmented.segmentation.segments[index]
            return segmented.segmentation.names[index], segment.start, segment.end
        preview = scene.frame_preview_start, scene.frame_preview_end
        first, last = preview if self.like == "PREVIEW" else (self.frame_start, self.frame_end)
        return f"frames {first}-{last}", *segmented.clock.source_range(first, last)

    def steps(self, context: Context) -> Steps[str]:
        segmented = active_take(context)
        name, start, end = self.sought(segmented, context)
        takes = {(segmented.source.action, segmented.source.slot): segmented}
        for other in segmented_takes():
            takes.setdefault((other.source.action, other.source.slot), other)
        places = [(take.source.armature.name, take.clock) for take in takes.values()]
        found = [take.segmentation for take in takes.values()]

        yield from segmenting.load_core()

        matches = yield from in_background(
            "Searching", lambda _: core.find_similar(found[0], start, end, found[1:])
        )
        lists = context.window_manager.takecut
        lists.matches.clear()
        lists.sought, lists.match = name, -1
        for match in matches:
            row, (armature, clock) = lists.matches.add(), places[match.take]
            row.name, row.likeness = armature, match.likeness
            row.first, row.last = clock.scene_range(match.start, match.end)
        return f"Like {name}: {len(matches)}"


CLASSES = (TAKECUT_OT_find_similar,)
