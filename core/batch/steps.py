"""The two steps that each take goes through: finding its segments, and writing its outputs.

Each step first looks in the ledger, and does nothing that an earlier run has done.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse

from ..formats.files import encoded
from ..formats.results import from_json, to_csv, to_json
from ..motion.performers import one_performer
from ..numeric.threads import both
from ..pipeline import fit, segment_takes
from ..preparing import Input, Prepared, prepare
from ..report.entry import Entry, entry_of
from ..report.figure import figure_of
from ..values.errors import TakecutError
from ..values.progress import Progress, ignore, part
from ..values.segmentation import Segmentation
from ..values.settings import Settings
from .edited import followed, keep_origin, origin_of
from .ledger import Identity, Ledger, Record, code_digest, digest_of, path_from, recipe_of
from .plan import InputFile, Outcome, Plan, SetExport

_LARGE_BYTES = 1 << 25


@dataclass(frozen=True)
class Job:
    """One take's share of a plan. It is also the pipeline's `Takes`, with a single take.

    Attributes:
        inputs: Those of the whole batch that lie in the output folder; see `Ledger.publish`.
        takes: How many the batch has, and so must share the report.
    """

    plan: Plan
    source: InputFile
    inputs: frozenset[Identity]
    takes: int

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.plan.out, self.source.name)

    @cached_property
    def digest(self) -> str:
        if self.source.path.is_dir():
            raise TakecutError("there are no takes in this folder")
        path = self.source.path
        if path.is_file() and path.stat().st_size > _LARGE_BYTES:  # Numba can load meanwhile.
            return both(_start_numba, lambda: digest_of(path), at_once=True)[1]
        return digest_of(path)

    @cached_property
    def take_id(self) -> str:
        return recipe_of(code_digest(), self.digest, self.plan.host.choice, self.source.performer)

    def run(self, progress: Progress) -> tuple[Outcome, Entry | None]:
        """Segment the take on its own, and write its outputs."""
        return self.write(self.find(part(progress, 0, 0.9)), part(progress, 0.9, 1))

    def find(self, progress: Progress) -> Segmentation:
        """Segment the take on its own."""
        return segment_takes(self, self.plan.settings, self.plan.vocabulary, progress)[0]

    def survey(self, export: SetExport, result: Segmentation, progress: Progress) -> str:
        """Return what an export must know of this take before it writes any."""
        if origin := self._edited_from(result):
            result = followed(self.ledger, result, origin)
        recipe = recipe_of(self.take_id, to_json(result), export)
        if (text := self.ledger.recall("survey", recipe)) is None:
            self.ledger.keep("survey", recipe, text := export.survey(self.source.path, result))
        return text

    def _edited_from(self, result: Segmentation) -> Segmentation | None:
        """If there is an edited CSV to follow, return the result that it was written from.

        One that was written for other frames is not followed, since it would leave some out.
        One that was written for other contents of the input fails the take.
        """
        plan, ledger = self.plan, self.ledger
        if plan.overwrite or not ledger.is_edited(ledger.table):
            return None
        if ledger.wrote(ledger.table, to_csv(result)):
            return result if plan.exports or plan.report else None
        if ledger.record().digest != self.digest:
            raise TakecutError(
                f"{plan.out / ledger.table} was edited, and the input has changed since it was "
                "written; move it, or pass --overwrite"
            )
        origin = origin_of(ledger)
        if origin is None or (origin.start, origin.end) != (result.start, result.end):
            return None
        keep_origin(ledger, origin)
        return origin

    def __len__(self) -> int:
        return 1

    def fit_each(self, settings: Settings, progress: Progress) -> list[Segmentation]:
        def prepared() -> list[Prepared]:
            return [self.prepare(settings, part(progress, 0, 0.4))]

        found = fit_once([self], prepared, settings, part(progress, 0.4, 1))
        if self.plan.vocabulary:  # Fail here, so that the other takes go on.
            self.plan.vocabulary.features_of(found[0])
        return found

    fit_jointly = fit_each

    def prepare(self, settings: Settings, progress: Progress) -> Prepared:
        return prepare(self._read(progress), settings, ignore)

    def _read(self, progress: Progress) -> Input:
        host = self.plan.host
        take, keep = host.read(self.source.path, progress, self.plan.settings.fps, host.choice)
        performer = self.source.performer
        if self.plan.report:
            self.ledger.keep("figure", self.take_id, figure_of(one_performer(take, performer)[0]))
        return Input(replace(take, name=self.source.name), keep, performer=performer)

    def write(self, result: Segmentation, progress: Progress) -> tuple[Outcome, Entry | None]:
        """Write the outputs. Clips and the report follow a CSV that the user has edited."""
        plan, ledger = self.plan, self.ledger
        table, origin = ledger.table, self._edited_from(result)
        texts = {table: to_csv(result), f"{self.source.name}.json": to_json(result)}
        notes, kept = result.repairs, [table] if origin and origin is not result else []
        if kept:
            del texts[table]
        if origin and (edited := followed(ledger, result, origin)) is not result:
            result, notes = edited, (*notes, f"Your corrections in {table} were followed.")
        if origin and origin.level != result.level:
            notes += (f"{table} still lists {origin.level}; move it away to get a new one.",)
        source = path_from(plan.out, self.source.path)
        about = Record(source, self.digest, performer=result.performer)
        recipe = recipe_of(code_digest(), about, texts, to_csv(result), plan.exports)
        resumed = ledger.finished(recipe, unedited=plan.overwrite)
        if not resumed:
            with ledger.staging() as staged:
                for name, text in texts.items():
                    (staged / name).write_bytes(encoded(text))
                for export in plan.exports:
                    if note := export(self.source.path, result, staged):
                        notes += (note,)
                progress(1)  # the last chance to learn that the run has been stopped
                about = replace(about, recipe=recipe)
                ledger.publish(staged, about, self.inputs, overwrite=plan.overwrite, edited=kept)
        if result.fps_guessed:
            notes += (f"The capture rate is a guess, {result.fps:g} fps; --fps sets it.",)
        seconds = (result.end - result.start) / result.fps
        included = list(filterfalse(result.corrected.excludes, result.segments))
        counts = len(included), len({segment.label for segment in included})
        outcome = Outcome(self.source, "", resumed, seconds, *counts, notes)
        return outcome, entry_of(result, self._figure(), notes, self.takes) if plan.report else None

    def _figure(self) -> str:
        if self.ledger.recall("figure", self.take_id) is None:
            self._read(ignore)
        return self.ledger.recall("figure", self.take_id) or ""


def _start_numba() -> None:
    from ..formats.bvh.numbers import parse_lines

    parse_lines("")  # The first kernel to run also loads the rest of numba.


def fit_once(
    jobs: Sequence[Job],
    prepared: Callable[[], list[Prepared]],
    settings: Settings,
    progress: Progress,
) -> list[Segmentation]:
    """Fit the jobs' takes jointly, unless an earlier run has fitted exactly these."""
    recipe = recipe_of(settings, *((job.take_id, job.source.name) for job in jobs))
    with suppress(TakecutError):
        return [from_json(job.ledger.recall("found", recipe) or "") for job in jobs]
    results = fit(prepared(), settings, progress)
    for job, found in zip(jobs, results, strict=True):
        job.ledger.keep("found", recipe, to_json(found))
    return results
