"""`takecut score`"""

import argparse
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from .. import formats
from ..values.errors import TakecutError
from ..values.settings import OPTIONS, Level
from .console import say
from .flags import above_zero

if TYPE_CHECKING:
    from ..metrics import CutScore
    from ..values.segment import Segments

HELP = "Measure how well results agree with labels"


@dataclass(frozen=True)
class _Pair:
    take: str
    fps: float
    true: "Segments"
    found: "Segments"
    cuts: "CutScore"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "labels",
        type=Path,
        help="A start,end,label file, or a folder of TAKE.LEVEL.csv or TAKE.csv",
    )
    add("results", type=Path, help="A result's CSV or JSON, or the folder that `segment` wrote")
    add("--level", choices=list(OPTIONS["level"].choices), default="actions", help="Which to score")
    add(
        "--tolerance",
        type=above_zero(float),
        default=1.0,
        metavar="S",
        help="For a cut. Default: 1",
    )
    add(
        "--transitions", action="store_true", help="A cut must lie in a row of TAKE.transitions.csv"
    )
    add("--pooled", action="store_true", help="Match classes once for all takes, as for --together")
    add("--fps", type=above_zero(float), metavar="N", help="For a CSV with no JSON beside it")


def run(options: argparse.Namespace) -> bool:
    pairs = [
        _pair(*paths, options) for paths in _paths(options.labels, options.results, options.level)
    ]
    each = [_scores([pair]) for pair in pairs]
    if len(pairs) > 1:
        for pair, scores in zip(pairs, each, strict=True):
            say(f"{pair.take} {_shown(scores)}")
    means = {name: _mean(scores[name] for scores in each) for name in each[0]}
    say(_shown(_scores(pairs) if options.pooled else means))
    return True


def _paths(labels: Path, results: Path, level: Level) -> list[tuple[Path, Path]]:
    """Return (labels, result) for each take that has both."""
    if not results.is_dir():
        found = [results]
    elif labels.is_dir():
        found = sorted(results.glob("*.csv"))
    else:
        found = [results / f"{labels.stem.removesuffix(f'.{level}')}.csv"]
    if not labels.is_dir():
        return [(labels, found[0])]
    pairs = [
        (true, path) for path in found if (true := formats.labels_of(labels / path.name, level))
    ]
    if not pairs:
        raise TakecutError(f"{labels} has no labels for the results in {results}")
    return pairs


def _pair(labels: Path, result: Path, options: argparse.Namespace) -> _Pair:
    from ..metrics import cuts_in_ranges, cuts_of, cuts_within

    stored = result.with_suffix(".json")
    whole = formats.read_result(stored) if stored == result or stored.is_file() else None
    # The CSV may have been corrected, so it counts wherever it holds the level that is asked for.
    if whole and (stored == result or whole.level != options.level):
        found = getattr(whole, options.level)
    else:
        found = formats.read_labels(result)
    fps = options.fps or (whole and whole.fps)
    if not fps:
        raise TakecutError(f"{result.name}: the capture rate is unknown; give it with --fps")
    true = formats.read_labels(labels)
    if options.transitions:
        ranges = formats.read_labels(labels.with_name(f"{result.stem}.transitions.csv"))
        cuts = cuts_in_ranges([(span.start, span.end) for span in ranges], cuts_of(found))
    else:
        cuts = cuts_within(cuts_of(true), cuts_of(found), round(options.tolerance * fps))
    return _Pair(result.stem, fps, true, found, cuts)


def _scores(pairs: list[_Pair]) -> dict[str, float]:
    from .. import metrics

    table = metrics.confusion([(p.true, p.found) for p in pairs], [p.fps for p in pairs])
    cuts = sum((pair.cuts for pair in pairs), metrics.CutScore())
    return {
        "hamming": metrics.hamming(table),
        "ari": metrics.adjusted_rand(table),
        "precision": cuts.precision,
        "recall": cuts.recall,
        "f": cuts.f,
        "iou": _mean(iou for p in pairs for iou in metrics.segment_iou(p.true, p.found)),
    }


def _shown(scores: dict[str, float]) -> str:
    return json.dumps({name: round(value, 3) for name, value in scores.items()})


def _mean(values: Iterable[float]) -> float:
    """`statistics.fmean`, whose import would slow every start by a tenth."""
    listed = list(values)
    return sum(listed) / len(listed)
