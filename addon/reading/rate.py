"""What Blender can tell of a take's capture rate: from the file imported, or from the keys."""

from contextlib import suppress
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Action, FCurve

from ...core import Certainty
from ...core.formats import bvh_timing, rate_of
from ...core.values import TakecutError
from ..blender import versions
from ..blender.keying import points_of
from ..state import rate, store
from ..state.source import TakeSource
from ..state.timing import Grid, scene_fps
from .keys import capture_step

_FASTEST_PROJECT_FPS = 60


def capture_rate(source: TakeSource, grid: Grid) -> tuple[float | None, Certainty]:
    """Return the take's rate, if anything tells of it, and how sure that is.

    The scene's rate is never more than likely, since it may have changed after the import.
    """
    if fps := store.capture_rate(source):
        return fps, "sure"
    if fps := rate.known(source) or _rate_in_last_bvh(source.action, grid):
        return fps, "stated"
    scene, source = bpy.context.scene, source.leader or source
    # Blender's BVH importer names the action as the armature. It ignores the rate, unless it is
    # told to spread the keys or to set the scene to a rate that nobody would choose.
    from_bvh = _stem(source.action.name) == _stem(source.armature.data.name)
    odd = round(scene.render.fps_base, 6) not in (1, 1.001)
    if from_bvh and grid.step == 1 and not odd and scene.render.fps <= _FASTEST_PROJECT_FPS:
        return None, "likely"
    return rate_of(grid.step / scene_fps(scene)), "likely"


def note_import(action: Action, bvh: Path | None, fps: float) -> None:
    """Keep the rate of an action just imported, perhaps from BVH, into a scene of rate `fps`."""
    fcurves = [
        fcurve
        for slot in versions.slots(action)
        for fcurve in versions.fcurves(action, slot)
        if fcurve.data_path.startswith("pose.bones")
    ]
    if bvh:
        with suppress(TakecutError):
            action.takecut_stated_fps = bvh_timing(bvh)[0]
    elif fcurves:  # The other formats count in seconds, so they arrive at true speed.
        action.takecut_stated_fps = rate_of(_step(fcurves) / fps)


def _step(fcurves: list[FCurve]) -> float:
    densest = max(fcurves, key=lambda fcurve: len(fcurve.keyframe_points))
    return capture_step(np.asarray(points_of(densest))[::2])


def _rate_in_last_bvh(action: Action, grid: Grid) -> float | None:
    """For a take imported before Takecut was enabled: Blender remembers the last file's path."""
    if "bvh" in dir(bpy.ops.import_anim):
        path = Path(bpy.context.window_manager.operator_properties_last("import_anim.bvh").filepath)
        if path.stem == _stem(action.name):
            with suppress(TakecutError):
                fps, frames = bvh_timing(path)
                return fps if frames == grid.frames else None
    return None


def _stem(name: str) -> str:
    """Return a name without the number that Blender adds to make it unique."""
    stem, _, number = name.rpartition(".")
    return stem if stem and number.isdigit() else name
