"""Going to a segment, and looping it. The current segment is the one under the playhead."""

from bpy.types import Scene

from ..state.store import Segmented
from . import framing


def is_looping(segmented: Segmented, scene: Scene) -> bool:
    """Whether the preview range is exactly one of the segments."""
    preview = (scene.frame_preview_start, scene.frame_preview_end)
    return bool(
        scene.use_preview_range and segmented.scene_range(segmented.index_at(preview[0])) == preview
    )


def loop(scene: Scene, first: int, last: int) -> None:
    scene.use_preview_range = True
    scene.frame_preview_start, scene.frame_preview_end = first, last


def go_to(segmented: Segmented, index: int, scene: Scene) -> None:
    """Put the playhead at a segment's start. If a segment was looping, this one loops instead."""
    first, last = segmented.scene_range(index)
    if is_looping(segmented, scene):
        loop(scene, first, last)
    scene.frame_current = first
    framing.reveal_in_editors(scene, first)
