"""The semi-Markov search: every way to tile some moments with moves and holds, in linear time.

A tiling's score is the sum of its segments' scores. Two holds never follow each other.
"""

from dataclasses import dataclass

import numpy as np

from ..numeric.arrays import Bools, Floats, Ints
from ..numeric.jit import kernel

SHORTEST = 4
"""The shortest move or hold, in steps from one moment to the next."""

_NEGLIGIBLE_NATS = 14.0
_NEGLIGIBLE_CHANCE = 1e-3
_NO_MATCH, _FULL_MATCH = 0.55, 0.9
"""Two moves count as the same more and more as their overlap (IoU) rises between these."""


@dataclass(frozen=True, eq=False)
class Spans:
    """A value, such as a score or a chance, for every possible move and hold.

    Attributes:
        moves: (moments, longest + 1) for the move of each start and length, in float32.
        holds: (2, moments) for a hold that starts, and for one that ends, at each moment. A hold's
            score is the sum of the two, so it may have any length.
    """

    moves: Floats
    holds: Floats

    def between(self, first: int, last: int) -> "Spans":
        """Keep the moments from `first` to `last`, both included."""
        return Spans(self.moves[first : last + 1], self.holds[:, first : last + 1].copy())

    def held(self) -> Floats:
        """From chances, return (moments,): the chance that the step up to each is in a hold."""
        return np.append(0, np.cumsum(self.holds[0] - self.holds[1])[:-1])


def hold_scores(starts: Floats | float, ends: Floats | float, steps: Floats) -> Floats:
    """Return `Spans.holds`, from what a hold earns by its ends and by the step to each moment."""
    totals = np.cumsum(steps, dtype=np.float64)
    return np.array([starts - totals, ends + totals])


def chances(scores: Spans) -> tuple[Spans, float]:
    """Return each segment's probability, and the log of the sum of exp(score) over all tilings."""
    found = Spans(np.zeros_like(scores.moves), np.zeros_like(scores.holds))
    sums = np.full((len(scores.moves), 3), -np.inf)
    _sum_forward(scores.moves, scores.holds, sums)
    _share_backward(scores.moves, scores.holds, sums, np.zeros(len(sums)), found.moves, found.holds)
    return found, float(sums[-1, 2])


def agreement(move_chances: Floats) -> Floats:
    """Return, for each possible move, the probability that the true tiling has one much like it."""
    agreed = np.zeros_like(move_chances)
    _spread(move_chances, agreed)
    return agreed


def best_tiling(scores: Spans) -> tuple[Ints, Bools]:
    """Return the bounds (segments + 1,) of the highest score, and which segments are holds.

    Moments that no tiling fits are one move.
    """
    count = len(scores.moves)
    starts, hold_wins = np.zeros((2, count), dtype=np.int64), np.zeros(count, dtype=np.bool_)
    _best_forward(scores.moves, scores.holds, np.full((2, count), -np.inf), starts, hold_wins)
    bounds, held = [count - 1], [False]
    while bounds[-1]:
        held.append(bool(hold_wins[bounds[-1]]) and not held[-1])
        bounds.append(int(starts[int(held[-1]), bounds[-1]]))
    return np.array(bounds[::-1]), np.array(held[:0:-1])


@kernel
def _log_add(one: float, other: float) -> float:
    top, low = max(one, other), min(one, other)
    return top if low == -np.inf else top + np.log1p(np.exp(low - top))


@kernel
def _sum_forward(moves: Floats, holds: Floats, sums: Floats) -> None:
    # sums[end] = log sum of exp(score) over the tilings up to end that close with (a move, a hold,
    # either). A hold's score is separable, so the sum over its starts is a running one.
    sums[0, 0] = sums[0, 2] = 0.0
    opened = -np.inf
    for end in range(1, len(sums)):
        reach, top, total = min(moves.shape[1], end + 1), -np.inf, 0.0
        for steps in range(1, reach):
            top = max(top, sums[end - steps, 2] + moves[end - steps, steps])
        for steps in range(1, reach):
            score = sums[end - steps, 2] + moves[end - steps, steps]
            if score > top - _NEGLIGIBLE_NATS:
                total += np.exp(score - top)
        if end >= SHORTEST:
            opened = _log_add(opened, sums[end - SHORTEST, 0] + holds[0, end - SHORTEST])
        sums[end, 0], sums[end, 1] = top + np.log(total), opened + holds[1, end]
        sums[end, 2] = _log_add(sums[end, 0], sums[end, 1])


@kernel
def _share_backward(
    moves: Floats, holds: Floats, sums: Floats, begun: Floats, of_moves: Floats, of_holds: Floats
) -> None:
    # The chance of a cut is shared among the segments that end there, by their part in its sum.
    # begun[t] is the chance that a move starts at t; the last moment is certain.
    begun[-1] = 1.0
    closed = -np.inf
    for at in range(len(sums) - 1, -1, -1):
        end = at + SHORTEST
        if end < len(sums) and of_holds[1, end] > 0:
            closed = _log_add(closed, np.log(of_holds[1, end]) + holds[1, end] - sums[end, 1])
        of_holds[0, at] = np.exp(closed + sums[at, 0] + holds[0, at])
        if sums[at, 1] > -np.inf:
            of_holds[1, at] = begun[at] * np.exp(sums[at, 1] - sums[at, 2])
        ended = begun[at] - of_holds[1, at] + of_holds[0, at]
        for steps in range(1, min(moves.shape[1], at + 1) if ended > 1e-7 else 0):
            score = sums[at - steps, 2] + moves[at - steps, steps]
            if score > sums[at, 0] - _NEGLIGIBLE_NATS:
                of_moves[at - steps, steps] = ended * np.exp(score - sums[at, 0])
                begun[at - steps] += of_moves[at - steps, steps]


@kernel
def _spread(move_chances: Floats, agreed: Floats) -> None:
    count, lengths = move_chances.shape
    for start in range(count):
        for steps in range(1, lengths):
            if move_chances[start, steps] < _NEGLIGIBLE_CHANCE:
                continue
            end, reach = start + steps, int(steps / _NO_MATCH) - steps
            slope = np.float32(move_chances[start, steps] / (_FULL_MATCH - _NO_MATCH))
            least = end - steps // 2
            for first in range(max(0, start - reach), min(count, start + steps // 2 + 1)):
                # The spans from `first` to `least` and on, in float32 so that this is vectorised.
                row = agreed[first, least - first : min(count, end + reach + 1) - first]
                shared, joint = np.float32(least - max(first, start)), least - min(first, start)
                rest, whole = np.float32(end - least), np.float32(joint)
                for step in range(len(row)):
                    more = np.float32(np.int32(step))
                    overlap = (shared + min(more, rest)) / (whole + max(more, rest))
                    match = min(overlap, np.float32(_FULL_MATCH)) - np.float32(_NO_MATCH)
                    row[step] += slope * max(match, np.float32(0))


@kernel
def _best_forward(
    moves: Floats, holds: Floats, best: Floats, starts: Ints, hold_wins: Bools
) -> None:
    # As `_sum_forward`, with max for sum. The rows of `best` close with a move, and with either.
    best[0, 0] = best[1, 0] = 0.0
    opened, opened_at = -np.inf, 0
    for end in range(1, len(moves)):
        for steps in range(1, min(moves.shape[1], end + 1)):
            score = best[1, end - steps] + moves[end - steps, steps]
            if score > best[0, end]:
                best[0, end], starts[0, end] = score, end - steps
        start = end - SHORTEST
        if start >= 0 and best[0, start] + holds[0, start] > opened:
            opened, opened_at = best[0, start] + holds[0, start], start
        starts[1, end], hold_wins[end] = opened_at, opened + holds[1, end] > best[0, end]
        best[1, end] = max(best[0, end], opened + holds[1, end])
