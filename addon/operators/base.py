"""What Takecut's operators share: one-line errors, reasons for being disabled, and long jobs."""

import time
from typing import ClassVar

import bpy
from bpy.types import Context, Event, Operator, Timer

from ...core.errors import TakecutError
from .. import review, store
from ..jobs import Status, Steps, finish
from ..source import find_source
from ..store import Segmented

Outcome = set[str]

_SLICE_SECONDS = 0.025
_TICK_SECONDS = 0.01
_REDRAW_SECONDS = 0.25
_LOOKING = ("MOUSEMOVE", "MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF", "TIMER")


def sentence(error: TakecutError) -> str:
    """Start a message with a capital, unless it starts with the name of a file."""
    text = str(error)
    return text[0].upper() + text[1:] if text.split()[0].isalpha() else text


class TakecutOperator(Operator):
    """Subclasses define `run`, and `demand` if they need more than a segmented take."""

    bl_options: set[str] = {"UNDO"}

    @classmethod
    def demand(cls, context: Context) -> None:
        """Raise the reason, if there is one, why the operator cannot run."""
        Job.check_idle()
        store.require(find_source(context.object)).source.check_editable()

    def run(self, context: Context) -> None:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Context) -> bool:
        try:
            cls.demand(context)
        except TakecutError as error:
            cls.poll_message_set(sentence(error))
            return False
        return True

    def execute(self, context: Context) -> Outcome:
        try:
            self.run(context)
        except TakecutError as error:
            return self.fail(error)
        review.redraw()
        return {"FINISHED"}

    def fail(self, error: TakecutError) -> Outcome:
        self.report({"ERROR"}, sentence(error))
        return {"CANCELLED"}


def active_take(context: Context) -> Segmented:
    """Return the active armature's segmented take, with any dragged markers counted in."""
    segmented = store.require(find_source(context.object))
    if Job.running or not review.is_editable(segmented.source):
        return segmented
    return review.settle(segmented, context.scene)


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
        while not self.status.waiting and time.perf_counter() < deadline:
            self.status = next(self.steps)
        if deadline > self.shown_at + _REDRAW_SECONDS:
            self.shown_at = deadline
            bpy.context.workspace.status_text_set(f"Takecut: {self.text}. Esc to cancel")
            review.redraw(bands=False)

    @property
    def text(self) -> str:
        return f"{self.status.text} {self.status.done:.0%}"


class JobOperator(TakecutOperator):
    """Subclasses define `steps`, which returns a line to report.

    From a script the job runs at once. From the interface it runs a slice at a time.
    """

    def steps(self, context: Context) -> Steps[str]:
        raise NotImplementedError

    def run(self, context: Context) -> None:
        self.report({"INFO"}, finish(self.steps(context)))

    def invoke(self, context: Context, event: Event) -> Outcome:
        return self.execute(context) if bpy.app.background else self.start(context)

    def start(self, context: Context) -> Outcome:
        # A file browser's window and `context` are gone by the time that the job is done.
        self.job = Job(self.steps(bpy.context), context)
        context.window_manager.modal_handler_add(self)
        return self.advance()

    def modal(self, context: Context, event: Event) -> Outcome:
        if Job.running is not self.job:
            return {"CANCELLED", "PASS_THROUGH"}
        if event.type == "ESC" and event.value == "PRESS":
            Job.stop()
            self.report({"INFO"}, "Cancelled")
            return {"CANCELLED"}
        if event.type == "TIMER" and not review.user_is_busy():
            outcome = self.advance()
            return {"PASS_THROUGH"} if "RUNNING_MODAL" in outcome else outcome
        # While the job reads, the user may look around but change nothing.
        harmless = self.job.status.waiting or event.type.startswith(_LOOKING)
        return {"PASS_THROUGH"} if harmless else {"RUNNING_MODAL"}

    def advance(self) -> Outcome:
        try:
            self.job.advance()
        except StopIteration as end:
            Job.stop()
            self.report({"INFO"}, end.value)
            return {"FINISHED"}
        except TakecutError as error:
            Job.stop()
            return self.fail(error)
        except BaseException:
            Job.stop()
            raise
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        if Job.running is getattr(self, "job", None):
            Job.stop()
