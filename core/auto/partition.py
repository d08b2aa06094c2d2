"""The best split of a stretch into moves of about a typical length, and holds of any length."""

from dataclasses import dataclass

import numpy as np

from ..numeric.arrays import Bools, Floats, Ints
from ..numeric.jit import kernel


@dataclass(frozen=True)
class LengthPrior:
    """A move of n samples costs `strictness * log(n / typical) ** 2 - bonus` nats."""

    typical: float
    strictness: float
    bonus: float = 0.0
    shortest: int = 1
    shortest_hold: int = 1
    open_ends: bool = False
    """The first and last move may be any shorter than typical, being cut off."""

    def scores(self) -> Floats:
        """Return (2, longest + 1) by length: for a move inside, and for one at either end."""
        lengths = np.arange(max(2 * self.shortest, int(3 * self.typical)) + 1)
        off = np.log(lengths.clip(1) / self.typical)
        offs = np.array([off, off.clip(0) if self.open_ends else off])
        return np.where(lengths >= self.shortest, self.bonus - self.strictness * offs**2, -np.inf)


def partition(
    cut_scores: Floats, prior: LengthPrior, hold_scores: Floats | None = None
) -> tuple[Ints, Bools]:
    """Return the bounds (segments + 1,) of the highest total score, and which segments are holds.

    Args:
        cut_scores: (samples + 1,) earned by a move that starts at each bound. A hold earns nothing
            by starting at a good place, or holds would be cut up, but pays at a bad one.
        hold_scores: (samples,) earned by each sample in a hold. No holds if None.
    """
    size = len(cut_scores)
    holds = np.zeros(size) if hold_scores is None else np.append(0.0, np.cumsum(hold_scores))
    shortest_hold = size if hold_scores is None else prior.shortest_hold
    starts, held = np.zeros(size, dtype=np.int64), np.zeros(size, dtype=np.bool_)
    scores = np.array(cut_scores, dtype=np.float64)
    _partition(scores, prior.scores(), holds, shortest_hold, np.zeros(size), starts, held)
    bounds = [size - 1]
    while bounds[-1]:
        bounds.append(int(starts[bounds[-1]]))
    return np.array(bounds[::-1]), held[bounds[-2::-1]]


@kernel
def _partition(
    cut_scores: Floats,
    length_scores: Floats,
    holds: Floats,
    shortest_hold: int,
    best: Floats,
    starts: Ints,
    held: Bools,
) -> None:
    # best[end] = max over start of best[start] + the score of a move or a hold from start to end.
    # A hold's score splits into a part for each of its ends, so its best start is a running max.
    samples = len(best) - 1
    lead, lead_start = -np.inf, 0
    for end in range(1, samples + 1):
        best[end] = -np.inf
        for start in range(max(0, end - length_scores.shape[1] + 1), end):
            edge = 1 if start == 0 or end == samples else 0
            score = best[start] + cut_scores[start] + length_scores[edge, end - start]
            if score > best[end]:
                best[end], starts[end] = score, start
        start = end - shortest_hold
        if start >= 0:
            entered = best[start] + min(cut_scores[start], 0.0) - holds[start]
            if entered > lead + 1e-9:
                lead, lead_start = entered, start
            if lead + holds[end] > best[end]:
                best[end], starts[end], held[end] = lead + holds[end], lead_start, True
