"""Notices what the user does outside Takecut: dragging markers or strips, editing keys, undoing."""

from typing import ClassVar

import bpy
from bpy.app import handlers
from bpy.types import Action, Depsgraph, Object, Scene

from .. import views
from ..state import freshness
from ..state.store import Segmented
from . import imports, markers, review, solo
from .running import Job

_IDLE_SECONDS = 0.15
_BUSY_SECONDS = 0.02


class _Seen:
    """Blender sends no event when a marker changes, so `tick` compares them with these."""

    marks: ClassVar[dict[int, tuple[list[str], list[int]]]] = {}

    @classmethod
    def differ(cls, scene: Scene) -> bool:
        names, frames = scene.timeline_markers.keys(), [0] * len(scene.timeline_markers)
        scene.timeline_markers.foreach_get("frame", frames)
        changed = cls.marks.get(scene.session_uid) != (names, frames)
        cls.marks[scene.session_uid] = names, frames
        return changed


def tick() -> float:
    """Check for changes, and return the seconds until the next check."""
    if Job.running or review.user_is_busy():
        return _IDLE_SECONDS
    reading = False
    for window in bpy.context.window_manager.windows:
        scene = window.scene
        if scene.takecut_markers and _Seen.differ(scene):
            markers.disown_missing(scene)
            if any(review.dragged_takes(scene)):
                with bpy.context.temp_override(window=window):
                    bpy.ops.takecut.follow_markers("EXEC_DEFAULT", True)
        if segmented := review.segmented_or_none(window.view_layer.objects.active):
            _follow_strips(segmented, scene)
            reading |= _check_keys(segmented)
    return _BUSY_SECONDS if reading else _IDLE_SECONDS


def _follow_strips(segmented: Segmented, scene: Scene) -> None:
    source = segmented.source
    if source.is_shown and review.is_editable(source) and views.are_displaced(segmented, scene):
        views.refresh(segmented, scene)
        review.redraw()


def _check_keys(segmented: Segmented) -> bool:
    before = freshness.is_out_of_date(segmented)
    reading = freshness.advance(segmented.source)
    if freshness.is_out_of_date(segmented) != before:
        review.redraw()
    return reading


def _on_update(scene: Scene, depsgraph: Depsgraph) -> None:
    imports.look(scene)
    for update in depsgraph.updates:
        if isinstance(update.id, Action):
            freshness.restart(update.id.original.session_uid)
        elif isinstance(update.id, Object):
            solo.release_if_revealed(update.id.original)


def _stop_job(*_: object) -> None:
    """The data that a job holds is about to be replaced."""
    Job.stop()


def _before_save(*_: object) -> None:
    """While a job reads, the file may hold its stand-in for the rig."""
    if Job.running and not Job.running.status.waiting:
        Job.stop()


def _after_undo(*_: object) -> None:
    """Undo moves markers too, and following that would make a new step on top of it."""
    freshness.forget()
    for scene in bpy.data.scenes:
        _Seen.differ(scene)
        markers.disown_missing(scene)


def _after_load(*_: object) -> None:
    freshness.forget()
    imports.restart()
    _Seen.marks.clear()


_HANDLERS = (
    (handlers.depsgraph_update_post, _on_update),
    (handlers.undo_pre, _stop_job),
    (handlers.redo_pre, _stop_job),
    (handlers.load_pre, _stop_job),
    (handlers.save_pre, _before_save),
    (handlers.undo_post, _after_undo),
    (handlers.redo_post, _after_undo),
    (handlers.load_post, _after_load),
)


def register() -> None:
    for listeners, listener in _HANDLERS:
        listeners.append(handlers.persistent(listener))
    if not bpy.app.background:  # There it would never fire, and would crash Blender at exit.
        bpy.app.timers.register(tick, first_interval=_IDLE_SECONDS, persistent=True)


def unregister() -> None:
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
    for listeners, listener in _HANDLERS:
        listeners.remove(listener)
    _after_load()
