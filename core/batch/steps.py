"""The two steps that each take goes through: finding its segments, and writing its outputs.

Each step first looks in the ledger, and does nothing that an earlier run has done.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from .. import segment
from ..corrections import has_corrections, keep_corrections
from ..edits import pinned
from ..errors import TakecutError
from ..formats.files import read_with, write_atomically
from ..formats.results import from_csv, from_json, to_csv, to_json
from ..navigation import index_at
from ..progress import Progress, ignore, part
from ..report.entry import Entry, entry_of
from ..report.figure import figure_of
from ..segmentation import UNLABELLED, Segment, Segmentation
from ..take import Take
from .ledger import Identity, Ledger, Record, code_digest, digest_of, path_from, recipe_of
from .plan import Outcome, Plan, Source

if TYPE_CHECKING:
    from ..pipeline import Prepared


@dataclass(frozen=True)
class Job:
    """One take's share of a plan.

    Attributes:
        inputs: Those of the whole batch that lie in the output folder; see `Ledger.publish`.
        takes: How many the batch has, and so must share the report.
    """

    plan: Plan
    source: Source
    inputs: frozenset[Identity]
    takes: int

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.plan.out, self.source.name)

    @cached_property
    def digest(self) -> str:
        if self.source.path.is_dir():
            raise TakecutError("there are no takes in this folder")
        return digest_of(self.source.path)

    @property
    def _take_id(self) -> str:
        return recipe_of(code_digest(), self.digest, self.plan.host.choice)

    @property
    def recipe(self) -> str:
        return recipe_of(self._take_id, self.source.name, self.plan.settings)

    def run(self, progress: Progress) -> tuple[Outcome, Entry | None]:
        """Take both steps."""
        return self.finish(self.find(part(progress, 0, 0.9)), part(progress, 0.9, 1))

    def find(self, progress: Progress) -> Segmentation:
        """Segment the take on its own."""
        found = self.recall(self.recipe)
        if found is None:
            take = self.read(part(progress, 0, 0.3))
            found = segment(take, progress=part(progress, 0.3, 1), **asdict(self.plan.settings))
            self.ledger.keep("found", self.recipe, to_json(found))
        return found

    def prepare(self, progress: Progress) -> "Prepared":
        """Read the take for `fit_jointly`, which holds only its features."""
        from .. import pipeline

        return pipeline.prepare(self.read(progress), self.plan.settings, ignore)

    def recall(self, recipe: str) -> Segmentation | None:
        with suppress(TakecutError):
            return from_json(self.ledger.recall("found", recipe) or "")
        return None

    def read(self, progress: Progress) -> Take:
        host = self.plan.host
        given = host.read(self.source.path, progress, self.plan.settings.fps, host.choice)
        take = given.take
        if given.keep and has_corrections(given.keep):
            self.ledger.keep("corrected", self._take_id, to_json(given.keep))
        if self.plan.report:
            self.ledger.keep("figure", self._take_id, figure_of(take))
        return replace(take, name=self.source.name)

    def finish(self, result: Segmentation, progress: Progress) -> tuple[Outcome, Entry | None]:
        """Name the classes from the vocabulary, keep any corrections, and write the outputs."""
        plan, ledger = self.plan, self.ledger
        if plan.vocabulary:
            result = plan.vocabulary.apply(result)
        if corrected := ledger.recall("corrected", self._take_id):
            result = keep_corrections(result, from_json(corrected))
        table = f"{self.source.name}.csv"
        texts = {table: to_csv(result), f"{self.source.name}.json": to_json(result)}
        notes = result.repairs
        follow = (plan.exports or plan.report) and not plan.overwrite
        if follow and ledger.edited_from(table, texts[table]):
            result = read_with(partial(_following_csv, result), plan.out / table)
            notes += (f"Your corrections in {table} were followed.",)
        about = Record(path_from(plan.out, self.source.path), self.digest)
        recipe = recipe_of(code_digest(), about, texts, result.segments, plan.exports)
        resumed = ledger.finished(recipe, unedited=plan.overwrite)
        if not resumed:
            with ledger.staging() as staged:
                for name, text in texts.items():
                    write_atomically(staged / name, text)
                for export in plan.exports:
                    export(self.source.path, result, staged)
                progress(0.5)  # the last chance to learn that the run has been stopped
                about = replace(about, recipe=recipe)
                ledger.publish(staged, about, self.inputs, overwrite=plan.overwrite)
        if result.fps_guessed:
            notes += (f"The capture rate is a guess, {result.fps:g} fps; --fps sets it.",)
        seconds = (result.end - result.start) / result.fps
        counts = len(result.segments), len(result.classes)
        outcome = Outcome(self.source, "", resumed, seconds, *counts, notes)
        return outcome, entry_of(result, self._figure(), notes, self.takes) if plan.report else None

    def _figure(self) -> str:
        if self.ledger.recall("figure", self._take_id) is None:
            self.read(ignore)
        return self.ledger.recall("figure", self._take_id) or ""


def _following_csv(result: Segmentation, text: str) -> Segmentation:
    """Fit a result round its edited CSV. Deleted rows make no clips, nor do excluded ones."""
    rows = replace(from_csv(text, result.take, result.fps, result.end), level=result.level)
    found = result.segments

    def is_out(row: Segment) -> bool:
        return row.label == UNLABELLED or found[index_at(found, (row.start + row.end) / 2)].excluded

    kept = tuple(replace(row, excluded=is_out(row)) for row in rows.segments)
    return keep_corrections(result, pinned(replace(rows, actions=kept, moves=kept)))


def fit_jointly(
    jobs: Sequence[Job], takes: Sequence["Prepared"], progress: Progress
) -> list[Segmentation]:
    """Segment the takes in one fit, unless exactly these have been fitted before."""
    from .. import pipeline

    recipe = recipe_of(*(job.recipe for job in jobs))
    recalled = [found for job in jobs if (found := job.recall(recipe))]
    if len(recalled) == len(jobs):
        return recalled
    settings = jobs[0].plan.settings
    drafts = pipeline.find([take.motion for take in takes], settings, progress)
    results = pipeline.finish(takes, drafts, settings)
    for job, found in zip(jobs, results, strict=True):
        job.ledger.keep("found", recipe, to_json(found))
    return results
