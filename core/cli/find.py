"""`takecut find`"""

import argparse
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from .. import batch, formats
from ..batch.split import source_bvh
from ..values.errors import TakecutError
from ..values.segmentation import Segmentation
from .console import counted, progress_bar, say
from .flags import above_zero, add_overwrite, write_new

if TYPE_CHECKING:
    from ..searching import Hit

HELP = "Search a folder of results by word or by example, and list the best hits first"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", type=Path, metavar="DIR", help="The folder that `segment` wrote")
    add("words", nargs="*", metavar="WORD", help="Such as: punch, kicks, right kick")
    add("--like", type=_example, metavar="TAKE:START-END", help="Find these source frames again")
    add("--most", type=above_zero(int), default=50, metavar="N", help="Default: %(default)s hits")
    add("--clips", type=Path, metavar="DIR", help="Also write each hit there, as a BVH file")
    add_overwrite(parser, "clips that exist")


def run(options: argparse.Namespace) -> bool:
    from ..batch.catalogue import catalogue_of, corrected_result

    if bool(options.words) == bool(options.like):
        raise argparse.ArgumentError(None, "give either words to search for, or --like")
    with progress_bar() as progress:
        catalogue = catalogue_of(options.results, progress)
    if options.like:
        name, start, end = options.like
        hits = catalogue.index.find((corrected_result(options.results, name), start, end))
    else:
        hits = catalogue.index.find(" ".join(options.words))
    shown = [(catalogue.names[hit.take], hit) for hit in hits[: int(options.most)]]
    for name, hit in shown:
        say(f"{hit.score:4.0%}  {name}:{hit.start}-{hit.end}  {hit.label}")
    more = f"; --most shows more than {len(shown)}" if len(shown) < len(hits) else ""
    say(f"{counted(len(hits), 'hit')} in {counted(len(catalogue.names), 'take')}{more}")
    for name in dict.fromkeys(name for name, _ in shown) if options.clips else ():
        result = corrected_result(options.results, name)
        _write_clips(name, result, [hit for take, hit in shown if take == name], options)
    return True


def _write_clips(
    name: str, result: Segmentation, hits: "list[Hit]", options: argparse.Namespace
) -> None:
    record = batch.Ledger(options.results, name).record()
    path = options.results / record.source
    if path.suffix.lower() != ".bvh":
        raise TakecutError(f"{name}: --clips needs a result that `segment` made from a BVH file")
    if batch.digest_of(path) != record.digest:
        raise TakecutError(f"{path.name} has changed since it was segmented: segment it again")
    bvh = source_bvh(path, result)
    for hit in hits:
        stem = formats.safe_name("_".join(f"{name} {hit.start} {hit.label}".split()))
        content = formats.bvh_bytes(replace(bvh, values=bvh.values[hit.start : hit.end]))
        write_new(options.clips / f"{stem}.bvh", content, overwrite=options.overwrite)


def _example(text: str) -> tuple[str, int, int]:
    if not (match := re.fullmatch(r"(.+):(\d+)-(\d+)", text)):
        raise argparse.ArgumentTypeError(f"expected TAKE:START-END, as hits are listed, not {text}")
    return match[1], int(match[2]), int(match[3])
