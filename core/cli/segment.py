"""`takecut segment`"""

import argparse
import time
from functools import partial
from pathlib import Path

from .. import formats
from ..batch.plan import Export, Host, Outcome, Plan
from ..batch.split import SplitBvh
from ..clips.settings import CLIP_OPTIONS, ClipSettings
from ..formats import SUFFIXES
from ..values.errors import TakecutError
from ..values.settings import OPTIONS, Settings
from .console import complain, counted, progress_bar, say
from .flags import (
    above_zero,
    add_flags,
    add_overwrite,
    expanded,
    flag_of,
    values_of,
    without_choice,
)

_CLIP_FLAGS = {
    "which": "clip_segments",
    "template": "clip_names",
    "rate": "clip_rate",
    "blend": "seam_blend",
}


class Command:
    """The command as plain Python offers it. Blender's adds inputs and outputs to this."""

    HELP = "Cut takes, and write each one's segments as CSV and JSON"
    program = "takecut"
    suffixes: tuple[str, ...] = SUFFIXES

    def version(self) -> str:
        from importlib.metadata import version

        return version("takecut")

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.usage = "%(prog)s FILE... --out DIR [options]"
        parser.epilog = "`blender -c takecut` also reads and writes .blend, FBX and glTF files."
        add = parser.add_argument
        kinds = " ".join(self.suffixes)
        add("files", nargs="+", type=Path, metavar="FILE", help=f"Takes ({kinds}), or folders")
        add("--out", "-o", required=True, type=Path, metavar="DIR", help="The folder for results")
        add("--together", action="store_true", help="Give all the takes one set of classes")
        add("--vocabulary", type=Path, metavar="FILE", help="Name the classes that this file knows")
        add("--report", action="store_true", help="Also write report.html, which opens offline")
        add("--jobs", type=above_zero(int), metavar="N", help="Takes at once. Default: one a core")
        add_overwrite(parser, "outputs that you have edited, or that Takecut did not make")
        add_flags(parser.add_argument_group("segmenting"), OPTIONS)
        clips = parser.add_argument_group("clips")
        clips.add_argument("--split", action="store_true", help="Write each clip as a BVH file")
        offered = {**CLIP_OPTIONS, "which": without_choice(CLIP_OPTIONS["which"], "chosen")}
        add_flags(clips, offered, _CLIP_FLAGS)

    def host(self, options: argparse.Namespace) -> Host:
        """Return how inputs are read and workers started."""
        return Host()

    def exports(self, options: argparse.Namespace, clips: ClipSettings) -> list[Export]:
        """Return what to write beside each take's CSV and JSON."""
        return [SplitBvh(clips)] if options.split else []

    def run(self, options: argparse.Namespace) -> bool:
        from ..batch.run import REPORT, run_batch

        started = time.perf_counter()
        plan = self._plan(options)
        _mention_unused(plan, options)
        with progress_bar() as progress:
            announce = partial(_announce, plan.out)
            outcomes = run_batch(expanded(options.files), plan, progress, announce, say)
        failed = sum(bool(outcome.error) for outcome in outcomes)
        if len(outcomes) > 1:
            minutes = sum(outcome.seconds for outcome in outcomes) / 60
            say(
                f"{counted(len(outcomes) - failed, 'take')}, {minutes:,.1f} minutes of motion, in "
                f"{time.perf_counter() - started:.1f} s{f'; {failed:,} failed' if failed else ''}"
            )
        if plan.report:
            say(f"Report: {plan.out / REPORT}")
        return not failed

    def _plan(self, options: argparse.Namespace) -> Plan:
        try:
            settings = Settings(**values_of(options, OPTIONS))
            clips = ClipSettings(**values_of(options, CLIP_OPTIONS))
        except TakecutError as error:
            raise argparse.ArgumentError(None, str(error)) from None
        return Plan(
            out=options.out,
            settings=settings,
            together=options.together,
            vocabulary=formats.read_vocabulary(options.vocabulary) if options.vocabulary else None,
            report=options.report,
            exports=tuple(self.exports(options, clips)),
            overwrite=options.overwrite,
            jobs=options.jobs,
            host=self.host(options),
        )


def _mention_unused(plan: Plan, options: argparse.Namespace) -> None:
    for name, option in OPTIONS.items():
        if getattr(options, name) != option.default and not option.applies_to(options.method):
            say(f"{flag_of(name)} has no effect without --method {' or '.join(option.methods)}")
    for name, option in CLIP_OPTIONS.items():
        if getattr(options, name) != option.default and not plan.exports:
            say(f"{flag_of(_CLIP_FLAGS.get(name, name))} has no effect without --split")


def _announce(out: Path, outcome: Outcome) -> None:
    source = outcome.source
    if outcome.error:
        complain(f"{source.path}: {outcome.error}")
        return
    found = f"{counted(outcome.segments, 'segment')} in {counted(outcome.classes, 'class')}"
    earlier = " (done earlier)" if outcome.resumed else ""
    say(f"{source.path}: {found} -> {out / source.name}.csv{earlier}")
    for note in outcome.notes:
        say(f"  {note}")
