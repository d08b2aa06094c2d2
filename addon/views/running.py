"""The job that is running in the window, and its progress in the status bar."""

import time
from typing import ClassVar

import bpy
from bpy.types import Context, Timer

from ...core.values import TakecutError
from ..blender.jobs import Status, Steps
from . import review

_SLICE_SECONDS = 0.012
_TICK_SECONDS = 0.01
_REDRAW_SECONDS = 0.25


class Job:
    """The one job that may be running in the window."""

    running: ClassVar["Job | None"] = None

    def __init__(self, steps: Steps[str], context: Context) -> None:
        self.steps = steps
        self.status = Status("Starting", 0.0, waiting=True)
        self.timer: Timer = context.window_manager.event_timer_add(
            _TICK_SECONDS, window=context.window
        )
        self.shown_at = -_REDRAW_SECONDS
        Job.running = self

    @staticmethod
    def check_idle() -> None:
        if Job.running:
            raise TakecutError("Takecut is busy: wait for it, or press Esc to cancel")

    @staticmethod
    def stop() -> None:
        """End the running job, if there is one, and change nothing more."""
        job, Job.running = Job.running, None
        if job:
            job.steps.close()
            bpy.context.window_manager.event_timer_remove(job.timer)
            for workspace in bpy.data.workspaces:
                workspace.status_text_set(None)
            review.redraw()

    def advance(self) -> None:
        """Work for a slice of time. Raises StopIteration, with the job's report, at its end."""
        deadline = time.perf_counter() + _SLICE_SECONDS
        self.status = next(self.steps)
        while (
            not (self.status.waiting or self.status.long_step_next)
            and time.perf_counter() < deadline
        ):
            self.status = next(self.steps)
        if deadline > self.shown_at + _REDRAW_SECONDS:
            self.shown_at = deadline
            bpy.context.workspace.status_text_set(f"Takecut: {self.text}. Esc to cancel")
            review.redraw(bands=False)

    @property
    def text(self) -> str:
        return f"{self.status.text} {self.status.done:.0%}"
