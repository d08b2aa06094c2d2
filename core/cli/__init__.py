"""The command line. Each command loads what it needs when it runs, so `--help` answers at once."""

import argparse
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..batch.plan import Export, Host, Stored, read_file
from ..batch.process import tune_process
from ..batch.split import SplitBvh, clips_folder, part_file, shares_of
from ..values.errors import TakecutError
from ..values.lazy import lazy_names
from . import find, sample, score, vocabulary
from .console import complain, say, set_up_streams
from .segment import Command

if TYPE_CHECKING:
    from ..batch.workers import serve

__getattr__ = lazy_names(__name__, {"..batch.workers": "serve"})
__all__ = [
    "Command",
    "Export",
    "Host",
    "SplitBvh",
    "Stored",
    "clips_folder",
    "main",
    "part_file",
    "read_file",
    "serve",
    "shares_of",
    "tune_process",
]
"""What a host such as Blender needs to offer the command line with its own inputs and outputs."""

FAILED, MISUSED, INTERRUPTED = 1, 2, 130


def main(arguments: Sequence[str] | None = None, segmenter: Command | None = None) -> int:
    """Run `takecut` and return its exit code. Blender gives a `segmenter` that can do more."""
    if arguments is None:  # run as a program, not called by one
        tune_process()
    set_up_streams()
    segmenter = segmenter or Command()
    parser = _parser(segmenter)
    try:
        options = parser.parse_args(arguments)
        if options.version:  # not argparse's own action, which would look it up on every run
            say(f"takecut {segmenter.version()}")
            return 0
        if "run" not in options:
            parser.print_help(sys.stderr)
            return MISUSED
        return 0 if options.run(options) else FAILED
    except (
        SystemExit
    ) as exit_:  # argparse exits by raising this, which Blender would report as a crash
        return int(exit_.code or 0)
    except argparse.ArgumentError as error:
        complain(str(error))
        return MISUSED
    except TakecutError as error:
        complain(str(error))
        return FAILED
    except KeyboardInterrupt:
        complain("stopped; the same command goes on from here")
        return INTERRUPTED


def _parser(segmenter: Command) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        segmenter.program,
        description="Cut motion-capture takes into named actions and single moves.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, command in (
        ("segment", segmenter),
        ("vocabulary", vocabulary),
        ("find", find),
        ("score", score),
        ("sample", sample),
    ):
        subparser = commands.add_parser(name, help=command.HELP, description=command.HELP)
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser
