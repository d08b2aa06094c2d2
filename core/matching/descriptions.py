"""The naming model's description of a person's moves, which carries across performers and rigs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..motion.limbs import CHEST, TRUNK, points
from ..naming.inputs import CONTEXT_SECONDS
from ..naming.model import OTHER, Reading, shipped_model
from ..numeric.arrays import Bools, Floats
from ..values.curve import Curve
from ..values.segment import HOLD, Segment, overlapping
from ..values.segmentation import Segmentation

Span = tuple[int, int]

EMBEDDING = 128
"""The length of a description."""

_MOST_MOVES = 6
"""A class is described by at most this many of its moves."""


@dataclass(frozen=True, eq=False)
class Excerpt:
    """One move with its surroundings. Vocabularies store these, so they outlast any one model.

    Attributes:
        limbs: (samples, channels) of a "limbs" curve, at `rate` samples a second.
        span: Which of the samples are the move.
    """

    limbs: Floats
    rate: float
    span: Span

    @classmethod
    def of(cls, limbs: Curve, fps: float, span: Span) -> "Excerpt":
        samples, rate = limbs.span(*span), fps / limbs.step
        reach = int(CONTEXT_SECONDS.max() * rate) + 2
        first = max(samples.start - reach, 0)
        values = limbs.values[first : samples.stop + reach]
        return cls(values, rate, (samples.start - first, min(samples.stop - first, len(values))))


def is_person(segmentation: Segmentation) -> bool:
    """Whether the model applies: the take has four limbs, and stands upright some of the time."""
    limbs = segmentation.curves.get("limbs")
    return bool(limbs and np.mean(points(limbs.values)[:, CHEST, 2] > 0.7 * TRUNK) > 0.1)


def read_spans(segmentation: Segmentation, spans: Iterable[Span]) -> Reading:
    """Run the model on these source frames of a person's take."""
    return shipped_model().read(segmentation.curves["limbs"], segmentation.fps, spans)


def main_moves(segmentation: Segmentation, stretches: Sequence[Segment]) -> list[Span]:
    """Return the longest moves in these stretches; if the body only rests, the stretches."""
    moves = segmentation.moves
    inside = [
        (max(move.start, stretch.start), min(move.end, stretch.end))
        for stretch in stretches
        for move in moves[overlapping(moves, stretch.start, stretch.end)]
        if move.label != HOLD
    ]
    spans = inside or [(stretch.start, stretch.end) for stretch in stretches]
    return sorted(spans, key=lambda span: span[0] - span[1])[:_MOST_MOVES]


def described(segmentation: Segmentation, groups: Sequence[Sequence[Span]]) -> list[Floats]:
    """Return a unit vector for each group of spans."""
    rows = read_spans(segmentation, (span for group in groups for span in group)).embeddings
    ends = np.cumsum([len(group) for group in groups])
    return list(map(pooled, np.split(rows, ends[:-1]), groups))


def description_of(excerpts: Sequence[Excerpt]) -> Floats:
    """Return what `described` gave for the moves that these excerpts hold."""
    rows = [
        shipped_model().read(Curve(e.limbs, 0, 1), e.rate, [e.span]).embeddings for e in excerpts
    ]
    return pooled(np.concatenate(rows), [excerpt.span for excerpt in excerpts])


def is_unknown(descriptions: Floats) -> Bools:
    """Return whether each is of no kind that the model knows. It describes all such much alike."""
    model = shipped_model()
    scores = descriptions @ model.arrays["kind.weight"].T
    return np.asarray(scores.argmax(axis=1) == model.kinds.index(OTHER))


def pooled(embeddings: Floats, spans: Sequence[Span]) -> Floats:
    """Average embeddings by the length of their spans, into a unit vector."""
    total = np.array([end - start for start, end in spans], dtype=float) @ embeddings
    return np.asarray(total / max(np.linalg.norm(total), 1e-9))
