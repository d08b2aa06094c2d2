"""From many small classes to a few: join the cheapest, let the cuts settle, and repeat."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.spans import run_starts
from ..values.progress import Progress
from ..values.settings import DETAILS, Settings
from .gaussians import Samples, evidence, joining_costs, outlines

CLASS_COST = 14.0
"""In nats times seconds: two classes stay apart if joining them would lose more than this."""
CUT_COST = 4.0
"""The same, for each cut."""

_DETAIL_FACTOR = 1.4
"""Each step of Detail divides `CLASS_COST` by this, or multiplies a given class count."""

_JOINED_A_ROUND = 8
"""One pair for every this many classes."""
_FEW_CLASSES, _RESETTLE = 48, 0.9
"""In a long take most joins are of classes that never meet, which moves few cuts. So among more
than a few classes, the cuts settle again only when this share of them is left."""
_LOOKALIKES = 8
_LOOKALIKE_SPAN = 1024


@dataclass(frozen=True, eq=False)
class Runs:
    """Segments between `bounds`, in samples, and their `classes`, numbered as they appear."""

    bounds: Ints
    classes: Ints

    @classmethod
    def of(cls, bounds: Ints, classes: Ints) -> "Runs":
        """Join neighbours of one class, and number the classes afresh."""
        starts = run_starts(classes)
        numbers: dict[int, int] = {}
        fresh = [numbers.setdefault(label, len(numbers)) for label in classes[starts].tolist()]
        return cls(np.concatenate([bounds[starts], bounds[-1:]]), np.array(fresh))

    @cached_property
    def count(self) -> int:
        return int(self.classes.max()) + 1


Settle = Callable[[Runs], Runs]


def class_cost(detail: int) -> float:
    return CLASS_COST / _DETAIL_FACTOR**detail


def merge_by_detail(
    samples: Samples, runs: Runs, settle: Settle, settings: Settings, progress: Progress
) -> Iterator[tuple[int, Runs]]:
    """Yield what is left at each value of Detail, from the finest to the coarsest."""
    first_count, settled_segments = runs.count, len(runs.classes)
    pairs, costs = _candidates(samples, runs)
    for detail in reversed(DETAILS):
        limit, fewest = class_cost(detail), 1
        if settings.classes is not None:
            limit, fewest = np.inf, max(1, round(settings.classes * _DETAIL_FACTOR**detail))
        while runs.count > fewest and costs.min() < limit:
            most = min(1 + runs.count // _JOINED_A_ROUND, runs.count - fewest)
            cheap = np.argsort(costs, kind="stable")[: np.count_nonzero(costs < limit)]
            runs = _joined(runs, pairs[cheap[: 2 * most - 1]], most)
            if runs.count <= _FEW_CLASSES or len(runs.classes) < _RESETTLE * settled_segments:
                settled = settle(runs)
                runs = settled if settled.count >= fewest else runs
                settled_segments = len(runs.classes)
            pairs, costs = _candidates(samples, runs)
            progress(1 - runs.count / first_count)
        yield detail, runs


def _joined(runs: Runs, pairs: Ints, most: int) -> Runs:
    """Join up to `most` of the pairs, in order, each class at most once."""
    target = np.arange(runs.count)
    used: set[int] = set()
    for first, second in pairs.tolist():
        if len(used) < 2 * most and used.isdisjoint((first, second)):
            used.update((first, second))
            target[second] = first
    return Runs.of(runs.bounds, target[runs.classes])


def _candidates(samples: Samples, runs: Runs) -> tuple[Ints, Floats]:
    """Return the pairs of classes that meet or look alike, and the net cost of joining each."""
    moments = samples.moments(runs.bounds, runs.classes)
    links = [(runs.classes[:-1], runs.classes[1:]), *_lookalikes(outlines(moments))]
    listed = [(np.minimum(*link) * runs.count + np.maximum(*link)).ravel() for link in links]
    codes = np.sort(np.concatenate(listed))
    codes = codes[run_starts(codes)] if len(codes) else codes
    pairs = np.column_stack(np.divmod(codes, runs.count))
    cuts = np.bincount(codes.searchsorted(listed[0]), minlength=len(pairs))
    saved = CUT_COST * cuts * evidence(moments)[pairs].min(axis=1)
    return pairs, joining_costs(moments, pairs) - saved


def _lookalikes(points: Floats) -> Iterator[tuple[Ints, Ints]]:
    """Pair each class with its nearest. Only so many are searched, to keep the time linear."""
    squares = np.square(points).sum(axis=1)
    for start in range(0, len(points), _LOOKALIKE_SPAN):
        rows = np.arange(start, min(start + _LOOKALIKE_SPAN, len(points)))
        low, high = max(0, start - _LOOKALIKE_SPAN), start + 2 * _LOOKALIKE_SPAN
        distances = squares[low:high] - 2 * points[rows] @ points[low:high].T
        distances[rows - start, rows - low] = np.inf
        count = min(_LOOKALIKES, distances.shape[1] - 1)
        yield rows[:, None], low + distances.argpartition(count, axis=1)[:, :count]
