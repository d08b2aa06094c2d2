"""How sure a take's capture rate is, and whether clips may leave Blender at it.

An action's `takecut_stated_fps` is what the file that it came from said. The rate in its record is
sure: the user gave it, or it was stated and the motion agreed.
"""

from dataclasses import replace

from bpy.props import FloatProperty
from bpy.types import Action, Scene

from ...core.values import TakecutError
from . import store
from .source import TakeSource
from .store import Segmented
from .timing import scene_fps

PROPERTY = (
    Action,
    "takecut_stated_fps",
    FloatProperty(description="The rate in the imported file"),
)

_SAME = 0.005


def known(source: TakeSource) -> float | None:
    """Return the sure rate, or else the stated one. A rig that follows another has that one's."""
    own = store.capture_rate(source) or round(source.action.takecut_stated_fps, 3)
    return own or (known(source.leader) if source.leader else None)


def confirm(segmented: Segmented, fps: float) -> None:
    """Make this the take's rate for sure. Its cuts stay on their frames."""
    store.set_capture_rate(segmented.source, fps)
    store.save_edit(segmented.source, replace(segmented.segmentation, fps=fps, fps_guessed=False))


def doubt(segmented: Segmented, scene: Scene) -> str:
    """Return why the take's clips would probably have the wrong speed, or "" if they would not."""
    source, found = segmented.source, segmented.segmentation
    sure, playing = store.capture_rate(source), scene_fps(scene) / abs(segmented.clock.step)
    if sure and abs(sure / found.fps - 1) > _SAME:
        return f"its capture rate is {sure:g} fps, but it was cut at {found.fps:g}"
    if not found.fps_guessed:
        return ""
    if known(source):
        return f"its motion looks like {found.fps:g} fps, which is not the rate in its file"
    if abs(playing / found.fps - 1) > _SAME:
        return f"it plays at {playing:.4g} fps, but its capture rate looks like {found.fps:g} fps"
    return ""


def check(segmented: Segmented, scene: Scene) -> None:
    """Refuse a take whose clips would probably have the wrong speed."""
    if reason := doubt(segmented, scene):
        raise TakecutError(
            f"'{segmented.source.name}' was not exported: {reason}. Give the capture rate with "
            "segment(fps=) or confirm_rate(fps=), or in a batch with --fps"
        )
