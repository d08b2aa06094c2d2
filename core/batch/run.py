"""A whole batch, from paths to outputs and the report."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..cores import cores
from ..errors import TakecutError
from ..formats.files import name_key, write_atomically, writing
from ..progress import Progress, ignore, part
from .ledger import FOLDER, Identity, Ledger, Record, identity_of, real_path
from .names import named
from .plan import Outcome, Plan, Source
from .sources import Remark, find_takes
from .steps import Job, fit_jointly
from .workers import Result, Task, Workers

if TYPE_CHECKING:
    from ..report.entry import Entry
    from ..segmentation import Segmentation

REPORT = "report.html"


def run_batch(
    paths: Sequence[Path],
    plan: Plan,
    progress: Progress = ignore,
    announce: Callable[[Outcome], None] = lambda outcome: None,
    remark: Remark = lambda line: None,
) -> list[Outcome]:
    """Segment these files and folders. Each outcome is announced as soon as it is known.

    `remark` is told of the files that are passed over.
    """
    sources = named(find_takes(paths, plan.host.suffixes, plan.out, remark), plan.out)
    with writing(plan.out):
        (plan.out / FOLDER).mkdir(parents=True, exist_ok=True)
    inputs = _inputs_in(plan.out, sources)
    jobs = [Job(plan, source, inputs, len(sources)) for source in sources]
    with Workers(plan.host.worker, min(plan.jobs or cores(), len(jobs))) as workers:
        batch = _Batch(workers, announce)
        if plan.together and len(jobs) > 1:
            found = batch.find_together(jobs, plan, part(progress, 0, 0.9))
            tasks = [(job, partial(job.finish, result)) for job, result in found]
            ends = batch.each(tasks, part(progress, 0.9, 1))
        else:
            ends = batch.each([(job, job.run) for job in jobs], progress)
        entries = {}
        for job, (outcome, entry) in ends:
            batch.record(outcome)
            entries[job.source.name] = entry
    outcomes = [batch.outcomes[source.name] for source in sources]
    if plan.report:
        _write_report(plan, [e for s in sources if (e := entries.get(s.name))], outcomes)
    return outcomes


def _inputs_in(out: Path, sources: Sequence[Source]) -> frozenset[Identity]:
    """Return the inputs that may lie in the output folder, on a disk that ignores case too."""
    folder = name_key(str(real_path(out)))
    inside = (s.path for s in sources if name_key(str(real_path(s.path))).startswith(folder))
    return frozenset(filter(None, map(identity_of, inside)))


class _Batch:
    """Hands tasks to the workers, and keeps each take's outcome."""

    def __init__(self, workers: Workers, announce: Callable[[Outcome], None]) -> None:
        self.outcomes: dict[str, Outcome] = {}
        self._workers = workers
        self._announce = announce

    def record(self, outcome: Outcome) -> None:
        self.outcomes[outcome.source.name] = outcome
        self._announce(outcome)

    def each(
        self, tasks: Sequence[tuple[Job, Task[Result]]], progress: Progress
    ) -> Iterator[tuple[Job, Result]]:
        """Yield the results as they come, and record the failures."""
        for index, result in self._workers.run([task for _, task in tasks], progress):
            job = tasks[index][0]
            if isinstance(result, TakecutError):
                cause = str(result).removeprefix(f"{job.source.path.name}: ")
                self.record(Outcome(job.source, cause.removeprefix(f"{job.source.name}: ")))
            else:
                yield job, result

    def find_together(
        self, jobs: Sequence[Job], plan: Plan, progress: Progress
    ) -> list[tuple[Job, "Segmentation"]]:
        """Return the takes that can be read, cut into one set of classes."""
        if plan.settings.method == "gp-hsmm":
            jobs, takes = self._all([(job, job.prepare) for job in jobs], part(progress, 0, 0.2))
            results = fit_jointly(jobs, takes, part(progress, 0.2, 1)) if jobs else []
        else:
            # The count of classes is for the whole library, not for each take.
            each = replace(plan, settings=replace(plan.settings, classes=None))
            tasks = [(job, replace(job, plan=each).find) for job in jobs]
            jobs, alone = self._all(tasks, part(progress, 0, 0.95))
            from ..linking import link

            results = link(alone, plan.settings.classes) if jobs else []
        return list(zip(jobs, results, strict=True))

    def _all(
        self, tasks: Sequence[tuple[Job, Task[Result]]], progress: Progress
    ) -> tuple[list[Job], list[Result]]:
        """Return what succeeded by name, so that the order of the arguments changes nothing."""
        done = sorted(self.each(tasks, progress), key=lambda pair: pair[0].source.name)
        return [job for job, _ in done], [result for _, result in done]


def _write_report(plan: Plan, entries: Sequence["Entry"], outcomes: Sequence[Outcome]) -> None:
    from ..report.page import page_of

    failures = [(str(outcome.source.path), outcome.error) for outcome in outcomes if outcome.error]
    ledger = Ledger(plan.out, ".report")  # no take's name starts with a dot
    with ledger.staging() as staged:
        write_atomically(staged / REPORT, page_of(entries, failures, shared=plan.together))
        ledger.publish(staged, Record(), frozenset(), overwrite=plan.overwrite)
