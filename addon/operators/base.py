"""What Takecut's operators share: one-line errors, reasons for being disabled, and long jobs."""

import bpy
from bpy.types import Context, Event, Operator

from ...core.values import TakecutError
from ..blender.jobs import Steps, finish
from ..state import store
from ..state.source import find_source
from ..state.store import Segmented
from ..views import review
from ..views.running import Job

Outcome = set[str]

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


class JobOperator(TakecutOperator):
    """Subclasses define `steps`, which returns a line to report.

    From a script the job runs at once. From the interface it runs a slice at a time.
    """

    report_as = "INFO"

    def steps(self, context: Context) -> Steps[str]:
        raise NotImplementedError

    def run(self, context: Context) -> None:
        text = finish(self.steps(context))
        self.report({self.report_as}, text)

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
            self.report({self.report_as}, end.value)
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
