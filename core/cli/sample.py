"""`takecut sample`"""

import argparse
from pathlib import Path

from .. import formats
from ..values.errors import TakecutError
from .console import say
from .flags import above_zero, add_overwrite, write_new

HELP = "Make up a BVH take to try Takecut on, with its true labels beside it"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", type=Path, default=Path("sample.bvh"), help="Default: %(default)s")
    add("--seconds", type=above_zero(float), metavar="S", help="Perform random actions this long")
    add("--fps", type=above_zero(float), default=60, metavar="N", help="Default: %(default)s")
    add("--bones", type=int, default=21, metavar="N", help="Those past %(default)s are fingers")
    add("--seed", type=int, default=0, metavar="N", help="Varies the performance")
    add_overwrite(parser, "files that exist")


def run(options: argparse.Namespace) -> bool:
    from ..edits import with_level
    from ..sample import sample_bvh

    if options.file.suffix.lower() != ".bvh":
        raise TakecutError(f"the sample is a BVH file, so {options.file} must end in .bvh")
    bvh, truth = sample_bvh(abs(options.seed), None, options.fps, options.seconds, options.bones)
    contents = {
        options.file: formats.bvh_text(bvh),
        options.file.with_suffix(".actions.csv"): formats.to_csv(truth),
        options.file.with_suffix(".moves.csv"): formats.to_csv(with_level(truth, "moves")),
    }
    for path, content in contents.items():
        write_new(path, content, overwrite=options.overwrite)
    say(f"Wrote {', '.join(map(str, contents))}")
    return True
