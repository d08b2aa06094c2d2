"""Cutting a reference video, a movie strip or a movie clip, into timeline markers."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import bpy
from bpy.types import Context

from ... import core
from ...core.values import Progress, Settings, TakecutError, part
from .. import reading
from ..blender import versions
from ..blender.jobs import Steps, in_background
from ..state.timing import Clock, Grid
from ..tasks import segmenting
from ..views import markers
from ..views.running import Job
from .base import JobOperator, TakecutOperator
from .segment import request_from


@dataclass(frozen=True)
class Video:
    """A file whose frames fill `length` scene frames from `start`; `first` to `end` are shown."""

    name: str
    path: Path
    start: float
    length: float
    first: float
    end: float

    @property
    def key(self) -> str:
        return f"video {self.name}"


def active_video(context: Context) -> Video:
    """Return the Movie Clip Editor's clip, or elsewhere the active movie strip."""
    if clip := getattr(context, "edit_movieclip", None):
        if clip.source != "MOVIE":
            raise TakecutError(f"'{clip.name}' is an image sequence, not a movie")
        start = clip.frame_start - clip.frame_offset
        path = Path(bpy.path.abspath(clip.filepath, library=clip.library))
        return Video(
            clip.name, path, start, clip.frame_duration, start, start + clip.frame_duration
        )
    editor = versions.sequencer_scene(context).sequence_editor
    strip = editor.active_strip if editor else None
    if strip is None or strip.type != "MOVIE":
        raise TakecutError("select a movie strip, or open a movie clip")
    if strip.retiming_keys and len(strip.retiming_keys) > 2:
        raise TakecutError(f"'{strip.name}' is retimed, so its cuts have no one place")
    path = Path(bpy.path.abspath(strip.filepath))
    return Video(strip.name, path, *versions.strip_frames(strip))


def _marks(video: Video, settings: Settings, progress: Progress) -> list[markers.Mark]:
    take = reading.read_video(video.path, part(progress, 0, 0.9))
    clock = Clock(Grid(video.start, video.length / take.frames, take.frames))
    start, end = clock.source_range(round(video.first), round(video.end) - 1)
    settings = replace(settings, start_frame=start, end_frame=end)
    [found] = segmenting.run_core(
        [core.Input(take)], segmenting.Request(settings), part(progress, 0.9, 1)
    )
    frames = (clock.marker_frame(segment.start) for segment in found.segments)
    return list(zip(found.names, frames, strict=True))


class TAKECUT_OT_segment_video(JobOperator):
    """Cut the active movie strip or clip into timeline markers"""

    bl_idname = "takecut.segment_video"
    bl_label = "Segment Video"

    @classmethod
    def demand(cls, context: Context) -> None:
        Job.check_idle()
        active_video(context)

    def steps(self, context: Context) -> Steps[str]:
        video, sidebar = active_video(context), context.scene.takecut
        # The sidebar's own Level and Detail are those of the active armature.
        settings = replace(
            request_from(context).settings, level=sidebar.next_level, detail=sidebar.next_detail
        )
        scene = versions.sequencer_scene(context)
        yield from segmenting.load_core()
        marks = yield from in_background("Watching the video", partial(_marks, video, settings))
        markers.write(scene, video.key, video.name, marks)
        return f"Markers: {len(marks)}"


class TAKECUT_OT_clear_video(TakecutOperator):
    """Remove the markers that Takecut wrote for the active movie strip or clip"""

    bl_idname = "takecut.clear_video"
    bl_label = "Clear Video Markers"

    @classmethod
    def demand(cls, context: Context) -> None:
        video = active_video(context)
        if video.key not in versions.sequencer_scene(context).takecut_markers:
            raise TakecutError(f"'{video.name}' is not segmented yet")

    def run(self, context: Context) -> None:
        markers.remove(versions.sequencer_scene(context), active_video(context).key)


CLASSES = (TAKECUT_OT_segment_video, TAKECUT_OT_clear_video)
