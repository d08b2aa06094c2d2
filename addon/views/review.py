"""What the operators and panels ask about a segmented take, and following dragged markers."""

from collections.abc import Iterator
from contextlib import suppress

import bpy
from bpy.types import Object, Scene

from ...core.edits import move_cut
from ...core.values import Segmentation, TakecutError
from .. import views
from ..state import store
from ..state.source import TakeSource, find_source, shown_source
from ..state.store import Segmented
from . import markers

EDITORS = ("DOPESHEET_EDITOR", "NLA_EDITOR")
"""Where the band is drawn. The Timeline is a mode of the Dope Sheet."""


def segmented_or_none(selected: Object | None) -> Segmented | None:
    try:
        return store.load(find_source(selected))
    except TakecutError:
        return None


def active() -> Segmented | None:
    """Return the take that the sidebar shows."""
    return segmented_or_none(bpy.context.object)


def is_editable(source: TakeSource) -> bool:
    try:
        source.check_editable()
    except TakecutError:
        return False
    return True


def settle(segmented: Segmented, scene: Scene) -> Segmented:
    """Turn dragged markers into moved cuts. A marker that cannot be a cut goes back."""
    if not _drags(segmented.source, scene):
        return segmented
    return views.commit(segmented.source, with_drags(segmented, scene), scene)


def dragged_takes(scene: Scene) -> Iterator[Segmented]:
    """Yield the takes that have a marker away from its cut."""
    for armature in scene.objects:
        source = shown_source(armature) if armature.type == "ARMATURE" else None
        if source and _drags(source, scene) and is_editable(source):
            with suppress(TakecutError):
                yield store.require(source)


def _drags(source: TakeSource, scene: Scene) -> dict[int, int]:
    return markers.dragged(scene, markers.key_in(scene, source.armature)) if source.is_shown else {}


def with_drags(segmented: Segmented, scene: Scene) -> Segmentation:
    """Return the segmentation with its cuts where the markers now are."""

    drags = _drags(segmented.source, scene)
    if not drags or views.have_slid(segmented.source):  # Then the markers went with the strips.
        return segmented.segmentation
    segmentation, clock = segmented.segmentation, segmented.clock
    cuts = {clock.marker_frame(s.start): i for i, s in enumerate(segmentation.segments) if i}
    moves = {cuts[old]: clock.source_frame(new) for old, new in drags.items() if old in cuts}
    # When several markers go one way together, the one in front must make room first.
    earlier = sorted(i for i, frame in moves.items() if frame < segmentation.segments[i].start)
    later = sorted(moves.keys() - set(earlier), reverse=True)
    for index in (*earlier, *later):
        before, after = segmentation.segments[index - 1 : index + 1]
        if before.start < moves[index] < after.end:
            segmentation = move_cut(segmentation, index, moves[index])
    return segmentation


def user_is_busy() -> bool:
    """Whether the user is in the middle of a drag, during which nothing may change."""
    windows = bpy.context.window_manager.windows
    running = (operator for window in windows for operator in window.modal_operators)
    return any("BLOCKING" in operator.bl_options for operator in running)


def redraw(bands: bool = True) -> None:
    """Redraw the sidebars, and the editors that have a band."""
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if region.type == "UI" or (bands and area.type in EDITORS):
                    region.tag_redraw()
