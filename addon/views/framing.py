"""Fitting the scene to takes, and the editors' views to a range of frames."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager

import bpy
from bpy.types import Region, Scene

from ..state.store import Segmented
from ..state.timing import scene_fps
from .review import EDITORS

_MARGIN = 0.03


def extent(takes: Sequence[Segmented]) -> tuple[int, int]:
    """Return the first and last scene frames in which any of the takes plays."""
    ranges = [take.clock.scene_range(*take.clock.played) for take in takes]
    return min(first for first, _ in ranges), max(last for _, last in ranges)


def true_speed_fps(segmented: Segmented) -> float | None:
    """Return the scene rate at which the action plays as captured, unless that is a guess."""
    segmentation, step = segmented.segmentation, segmented.grid.step * segmented.clock.stretch
    return None if segmentation.fps_guessed else segmentation.fps * step


def fits(segmented: Segmented, scene: Scene) -> bool:
    first, last = extent([segmented])
    fps = true_speed_fps(segmented) or scene_fps(scene)
    in_range = scene.frame_start <= max(first, 0) and last <= scene.frame_end
    return bool(in_range and same_rate(fps, scene_fps(scene)))


def same_rate(fps: float, other: float) -> bool:
    """Whether they differ by no more than `set_rate` rounds."""
    return abs(fps / other - 1) < 2e-4


def set_rate(scene: Scene, fps: float) -> None:
    whole = max(round(fps), 1)
    scene.render.fps, scene.render.fps_base = whole, round(whole / fps, 4)


def set_range(scene: Scene, first: int, last: int) -> None:
    scene.frame_start, scene.frame_end = first, last


def frame_in_editors(scene: Scene, first: int, last: int) -> None:
    """Zoom every Timeline, Dope Sheet and NLA editor to these frames."""
    margin = _MARGIN * (last - first) + 1
    for region, overridden in _editors(scene):
        left, right = (_pixel(region, frame) for frame in (first - margin, last + margin))
        with overridden:
            bpy.ops.view2d.zoom_border(
                xmin=left, xmax=max(right, left + 1), ymin=0, ymax=region.height
            )


def reveal_in_editors(scene: Scene, frame: int) -> None:
    """Scroll the editors in which a frame is out of sight."""
    for region, overridden in _editors(scene):
        if not 0 <= _pixel(region, frame) < region.width:
            with overridden:
                bpy.ops.view2d.pan(deltax=_pixel(region, frame) - region.width // 2)


def _pixel(region: Region, frame: float) -> int:
    return int(region.view2d.view_to_region(frame, 0, clip=False)[0])


def _editors(scene: Scene) -> Iterator[tuple[Region, AbstractContextManager[object]]]:
    """Yield each editor's main region, and the context in which operators act on it."""
    windows = () if bpy.app.background else bpy.context.window_manager.windows
    for window in (window for window in windows if window.scene == scene):
        for area in (area for area in window.screen.areas if area.type in EDITORS):
            region = next(region for region in area.regions if region.type == "WINDOW")
            if min(region.width, region.height) > 1:
                yield region, bpy.context.temp_override(window=window, area=area, region=region)
