"""Which strips, on which tracks, play a segmented take exactly as its action played."""

from itertools import pairwise
from math import isfinite
from typing import NamedTuple

from bpy.types import NlaStrip, Scene

from ..blender.nla import changes_motion
from ..state.store import Segmented
from .names import fit

TRACK = "Takecut"
UNSEGMENTED = "unsegmented"


class Plan(NamedTuple):
    """One strip, which plays action frames `action_start` to `action_end` from `start` to `end`."""

    name: str
    start: float
    end: float
    action_start: float
    action_end: float
    scale: float
    extrapolation: str

    @property
    def extent(self) -> tuple[float, float, float, float]:
        return self.start, self.end, self.action_start, self.action_end


def plan_strips(segmented: Segmented, scene: Scene, by_class: bool) -> dict[str, list[Plan]]:
    """Return each track's name and strips, bottom first.

    There are none where the action plays in a strip of the user's that could not be covered
    without changing the motion.
    """
    source, placement = segmented.source, segmented.source.placement
    shown = source.armature.takecut
    if source.host and not _can_cover(source.host):
        return {}
    # Strips on several tracks overlap at the cuts, which only shows if they blend.
    by_class = by_class and shown.blend_type == "REPLACE" and shown.influence == 1
    hold = "NOTHING" if source.host else shown.extrapolation

    pieces, bounds = _pieces(segmented, scene)
    tracks: dict[str, list[Plan]] = {}
    for index, ((name, label), ends) in enumerate(zip(pieces, pairwise(bounds), strict=True)):
        extrapolation = hold
        if by_class and index and hold != "NOTHING":  # A held strip would mask the tracks below.
            extrapolation = "HOLD_FORWARD" if index == len(pieces) - 1 else "NOTHING"
        start, end = map(placement.scene_frame, ends)
        plan = Plan(fit(name), start, end, *ends, placement.scale, extrapolation)
        tracks.setdefault(f"{TRACK}: {label}" if by_class else TRACK, []).append(plan)
    return tracks


def _pieces(segmented: Segmented, scene: Scene) -> tuple[list[tuple[str, str]], list[float]]:
    """Return the names and classes of the pieces of the action, and the action frames between."""
    segmentation, grid = segmented.segmentation, segmented.grid
    first, last = _played(segmented, scene)
    pieces, bounds = [], []
    if grid.action_frame(segmentation.start) > first + grid.step / 2:
        pieces.append((f"{UNSEGMENTED} 01", UNSEGMENTED))
        bounds.append(first)
    for segment, name in zip(segmentation.segments, segmentation.names, strict=True):
        start = grid.action_frame(segment.start)
        if start <= last and grid.action_frame(segment.end) > first:
            pieces.append((name, segment.label))
            bounds.append(start if bounds else first)
    if grid.action_frame(segmentation.end) < last + grid.step / 2:
        pieces.append((f"{UNSEGMENTED} 02", UNSEGMENTED))
        bounds.append(max(grid.action_frame(segmentation.end), first))
    return pieces, [*bounds, max(last, bounds[-1] + grid.step / 2)]


def _played(segmented: Segmented, scene: Scene) -> tuple[float, float]:
    """Return the action frames over which the pose changes."""
    source, grid = segmented.source, segmented.grid
    if isfinite(source.placement.end):
        return source.placement.start, source.placement.end
    fcurves = source.fcurves
    ends = [grid.first, grid.last, *(end for fcurve in fcurves for end in fcurve.range())]
    if any(fcurve.modifiers or fcurve.extrapolation != "CONSTANT" for fcurve in fcurves):
        ends += map(source.placement.action_frame, (scene.frame_start, scene.frame_end))
    return min(ends), max(ends)


def _can_cover(host: NlaStrip) -> bool:
    return host.blend_type == "REPLACE" and not (host.use_reverse or changes_motion(host))
