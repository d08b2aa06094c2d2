"""Searching the file's takes by example or by word, and naming a segment's look-alikes."""

from collections.abc import Callable

from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Context

from ... import core
from ...core.values import Progress
from .. import views
from ..blender.jobs import Steps, in_background
from ..state.library import segmented_takes
from ..state.store import Segmented
from ..tasks import segmenting
from ..views import review
from .base import JobOperator, TakecutOperator, active_take

Row = tuple[int, int, int, float]
"""A take's place among those searched, source frames, and a score from 0 to 1."""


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
        takes = _file_takes(context)
        found = [take.segmentation for take in takes]

        def find(_: Progress) -> list[Row]:
            matches = core.find_similar(found[0], start, end, found[1:])
            return [(m.take, m.start, m.end, m.likeness) for m in matches]

        return (yield from _listing(f"Like {name}", takes, find, context))


class TAKECUT_OT_search(JobOperator):
    """List the segments that the words name, in all the file's segmented takes, the surest first"""

    bl_idname = "takecut.search"
    bl_label = "Search"
    bl_options = set()

    words: StringProperty(name="Words", description="Such as punch, kicks or right kick")

    def steps(self, context: Context) -> Steps[str]:
        takes, words = _file_takes(context), self.words
        found = [take.segmentation for take in takes]

        def find(_: Progress) -> list[Row]:
            return [(hit.take, hit.start, hit.end, hit.score) for hit in core.search(found, words)]

        return (yield from _listing(f"'{words}'", takes, find, context))


class TAKECUT_OT_name_look_alikes(TakecutOperator):
    """Give this segment's name to those that look like it, in all the file's segmented takes.
    Segments that you have named yourself keep their names"""

    bl_idname = "takecut.name_look_alikes"
    bl_label = "Name Look-Alikes"

    def run(self, context: Context) -> None:
        scene, takes = context.scene, _file_takes(context)
        takes = [take for take in takes if review.is_editable(take.source)]
        before = [review.with_drags(take, scene) for take in takes]
        after = core.name_look_alikes(before, takes[0].index_at(scene.frame_current))
        level, count = before[0].level, 0
        for take, old, new in zip(takes, before, after, strict=True):
            if changed := len(set(getattr(new, level)) - set(getattr(old, level))):
                views.commit(take.source, new, scene, add_views=take is takes[0])
                count += changed
        self.report({"INFO"}, f"Look-alikes named: {count}")


def _file_takes(context: Context) -> list[Segmented]:
    """Return the file's segmented takes, the active one first."""
    takes: dict[object, Segmented] = {}
    for take in (active_take(context), *segmented_takes()):
        takes.setdefault((take.source.action, take.source.slot), take)
    return list(takes.values())


def _listing(
    title: str, takes: list[Segmented], find: Callable[[Progress], list[Row]], context: Context
) -> Steps[str]:
    """Search in the background, and fill the sidebar's list."""
    places = [(take.source.armature.name, take.clock) for take in takes]
    yield from segmenting.load_core()
    rows = yield from in_background("Searching", find)
    lists = context.window_manager.takecut
    lists.matches.clear()
    lists.sought, lists.match = title, -1
    for take, start, end, likeness in rows:
        row, (armature, clock) = lists.matches.add(), places[take]
        row.name, row.likeness = armature, likeness
        row.first, row.last = clock.scene_range(start, end)
    return f"{title}: {len(rows)}"


CLASSES = (TAKECUT_OT_find_similar, TAKECUT_OT_search, TAKECUT_OT_name_look_alikes)
