"""`takecut vocabulary`"""

import argparse
from functools import partial
from pathlib import Path

from .. import batch, formats, segment
from ..formats import SUFFIXES
from ..formats.files import read_with
from ..values.errors import TakecutError
from ..values.segmentation import Segmentation
from .console import counted, say
from .flags import above_zero, add_overwrite, expanded, write_new

HELP = "Save named classes, so that `segment --vocabulary` recognises them in new takes"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="JSON results, with any corrections in the CSV beside them; or takes, each with a "
        "start,end,label file beside it (TAKE.actions.csv or TAKE.csv); or folders of either",
    )
    add("--out", "-o", required=True, type=Path, metavar="FILE", help="The vocabulary to write")
    add("--fps", type=above_zero(float), metavar="N", help="The capture rate of the takes")
    add_overwrite(parser, "the vocabulary if it exists")


def run(options: argparse.Namespace) -> bool:
    from .. import Vocabulary

    given = expanded(options.files)
    # If only label files were given, keep them, so that each gets its own error message.
    files = list(dict.fromkeys(f for path in given for f in _files(path))) or given
    if batch.real_path(options.out) in map(batch.real_path, (*files, *given)):
        raise TakecutError(f"{options.out} is an input; choose another --out")
    vocabulary = Vocabulary.learn([_labelled(file, options.fps) for file in files])
    write_new(options.out, formats.vocabulary_to_json(vocabulary), overwrite=options.overwrite)
    say(
        f"{counted(len(vocabulary.names), 'class')} -> {options.out}: {', '.join(vocabulary.names)}"
    )
    return True


def _files(path: Path) -> list[Path]:
    if formats.holds_labels(path):  # it is read with its result or its take
        return [result] if (result := path.with_suffix(".json")).is_file() else []
    if not path.is_dir():
        return [path]
    results = [file for file in sorted(path.glob("*.json")) if file.with_suffix(".csv").is_file()]
    files = results or [
        take for take in batch.takes_in(path, SUFFIXES) if formats.labels_of(take, "actions")
    ]
    if not files:
        raise TakecutError(f"{path} holds no results and no takes with labels")
    return files


def _labelled(path: Path, fps: float | None) -> Segmentation:
    """Return a result, or a take's result, with the segments of the CSV beside it."""
    labels = formats.labels_of(path, "actions")
    if path.suffix.lower() == ".json":
        if labels == path.with_suffix(".csv"):
            from ..batch.catalogue import corrected_result

            return corrected_result(path.parent, path.stem)
        found = formats.read_result(path)
        if labels is None:
            return found
    elif formats.holds_labels(path):
        raise TakecutError(f"{path.name}: holds labels only; give the take that lies beside it")
    elif labels is None or labels == path:
        raise TakecutError(f"{path.name}: no labels beside it, such as {path.stem}.actions.csv")
    else:
        found = segment(path, fps=fps)
    return read_with(partial(formats.follow_csv, found, level="actions"), labels)
