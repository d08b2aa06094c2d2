"""A whole batch, from paths to outputs and the report."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from ..formats.files import name_key, write_atomically
from ..numeric.cores import cores
from ..pipeline import segment_takes
from ..report.entry import Entry
from ..report.page import page_of
from ..values.errors import TakecutError
from ..values.progress import Progress, ignore, part
from ..values.segmentation import Segmentation
from ..values.settings import Settings
from .ledger import Identity, Ledger, Record, identity_of, real_path, recipe_of
from .lock import locked
from .names import named
from .plan import InputFile, Joint, Outcome, Plan, SetExport
from .replaced import remove_replaced
from .sources import Remark, find_takes
from .split import clips_folder, write_whole_list
from .steps import Job, fit_once
from .workers import Result, Task, Workers

REPORT = "report.html"


def run_batch(
    paths: Sequence[Path],
    plan: Plan,
    progress: Progress = ignore,
    announce: Callable[[Outcome], None] = lambda outcome: None,
    remark: Remark = lambda line: None,
) -> list[Outcome]:
    """Segment these files and folders. Each outcome is announced as soon as it is known.

    `remark` is told of the files that are passed over, of a wait for another batch, and of sets.
    """
    takes = find_takes(paths, plan.host.suffixes, plan.out, remark)
    say_once = cache(remark)

    def waiting() -> None:
        say_once(f"Waiting for another batch that writes to {plan.out}")
        progress(0.0)

    with locked(plan.out, waiting):
        return _run(named(takes, plan.out), plan, progress, announce, remark)


def _run(
    sources: Sequence[InputFile],
    plan: Plan,
    progress: Progress,
    announce: Callable[[Outcome], None],
    remark: Remark,
) -> list[Outcome]:
    inputs = _inputs_in(plan.out, sources)
    jobs = [Job(plan, source, inputs, len(sources)) for source in sources]
    had_clips = bool(plan.exports) and clips_folder(plan.out, "").exists()
    with Workers(plan.host.worker, min(plan.jobs or cores(), len(jobs))) as workers:
        batch = _Batch(jobs, workers, announce)
        sets: list[SetExport] = [
            one for one in plan.exports if isinstance(one, SetExport) and one.spans_takes
        ]
        found = []
        if (plan.together or sets) and len(jobs) > 1:
            found = batch.segment(plan, part(progress, 0, 0.7 if sets else 0.9))
            for export in sets:
                found = batch.share_out(export, found, part(progress, 0.7, 0.9))
            tasks = [(job, partial(job.write, one)) for job, one in found]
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
    joined = _join([(job, one) for job, one in found if job.source.name in entries], remark)
    if joined and (failed := [outcome.source.name for outcome in outcomes if outcome.error]):
        lack = "The set lacks" if len(joined) == 1 else "The sets lack"
        remark(f"{lack} the clips of the takes that failed: {', '.join(failed)}")
    if had_clips:
        remove_replaced(plan.out, {name: [name] for name in entries} | joined, inputs)
    if plan.exports:
        write_whole_list(plan.out, overwrite=plan.overwrite)
    return outcomes


def _join(written: Sequence[tuple[Job, Segmentation]], remark: Remark) -> dict[str, list[str]]:
    """Write the files that several takes share, unless an earlier run has from the same parts.

    Return the takes of each file, by its ledger's name.
    """
    joints: dict[str, tuple[Joint, list[tuple[Job, Segmentation]]]] = {}
    for job, found in written:
        for export in job.plan.exports:
            if isinstance(export, Joint) and export.joint_name:
                joints.setdefault(export.joint_name, (export, []))[1].append((job, found))
    for name, (joint, members) in joints.items():
        first = members[0][0]
        out, overwrite = first.plan.out, first.plan.overwrite
        ledger = Ledger(out, f".{name}")  # no take's name starts with a dot
        recipe = recipe_of(*(job.ledger.record().recipe for job, _ in members))
        if not ledger.finished(recipe, unedited=overwrite):
            with ledger.staging() as staged:
                joint.join([(job.source.path, found) for job, found in members], out, staged)
                ledger.publish(staged, Record(recipe=recipe), first.inputs, overwrite=overwrite)
        remark(f"The clips of {len(members)} takes -> {clips_folder(out, name)}")
    return {f".{name}": [job.source.name for job, _ in own] for name, (_, own) in joints.items()}


def _inputs_in(out: Path, sources: Sequence[InputFile]) -> frozenset[Identity]:
    """Return the inputs that may lie in the output folder, on a disk that ignores case too."""
    folder = name_key(str(real_path(out)))
    inside = (s.path for s in sources if name_key(str(real_path(s.path))).startswith(folder))
    return frozenset(filter(None, map(identity_of, inside)))


class _Batch:
    """The pipeline's `Takes` for a batch: it hands tasks to the workers, and keeps the outcomes."""

    def __init__(
        self, jobs: Sequence[Job], workers: Workers, announce: Callable[[Outcome], None]
    ) -> None:
        self.outcomes: dict[str, Outcome] = {}
        self._jobs = jobs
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

    def segment(self, plan: Plan, progress: Progress) -> list[tuple[Job, Segmentation]]:
        """Return each take's result, before any is written."""
        if not plan.together:
            return self._all([(job, job.find) for job in self._jobs], progress)
        by_name = {job.source.name: job for job in self._jobs}
        found = segment_takes(self, plan.settings, plan.vocabulary, progress)
        return [(by_name[one.take], one) for one in found]

    def share_out(
        self, export: SetExport, found: Sequence[tuple[Job, Segmentation]], progress: Progress
    ) -> list[tuple[Job, Segmentation]]:
        """Give each job its own share of an export, in place of the export."""
        results = {job.source.name: one for job, one in found}
        done = self._all([(job, partial(job.survey, export, one)) for job, one in found], progress)
        shared = []
        for (job, _), share in zip(done, export.shares([text for _, text in done]), strict=True):
            exports = tuple(share if one is export else one for one in job.plan.exports)
            own = replace(job, plan=replace(job.plan, exports=exports))
            shared.append((own, results[job.source.name]))
        return shared

    def __len__(self) -> int:
        return len(self._jobs)

    def fit_each(self, settings: Settings, progress: Progress) -> list[Segmentation]:
        tasks = [(job, partial(job.fit_each, settings)) for job in self._jobs]
        return [found for _, [found] in self._all(tasks, progress)]

    def fit_jointly(self, settings: Settings, progress: Progress) -> list[Segmentation]:
        tasks = [(job, partial(job.prepare, settings)) for job in self._jobs]
        done = self._all(tasks, part(progress, 0, 0.2))
        jobs, takes = [job for job, _ in done], [take for _, take in done]
        return fit_once(jobs, lambda: takes, settings, part(progress, 0.2, 1))

    def _all(
        self, tasks: Sequence[tuple[Job, Task[Result]]], progress: Progress
    ) -> list[tuple[Job, Result]]:
        """Return what succeeded by name, so that the order of the arguments changes nothing."""
        return sorted(self.each(tasks, progress), key=lambda pair: pair[0].source.name)


def _write_report(plan: Plan, entries: Sequence[Entry], outcomes: Sequence[Outcome]) -> None:
    failures = [(str(outcome.source.path), outcome.error) for outcome in outcomes if outcome.error]
    ledger = Ledger(plan.out, ".report")  # no take's name starts with a dot
    with ledger.staging() as staged:
        write_atomically(staged / REPORT, page_of(entries, failures, shared=plan.together))
        ledger.publish(staged, Record(), frozenset(), overwrite=plan.overwrite)
