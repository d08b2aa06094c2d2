"""Whole moves and the holds between them: the tiling that is likely to have most moves right."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..motion.features import Motion
from ..numeric.arrays import Floats, Ints
from ..numeric.smoothing import smoothed
from ..values.draft import HOLD_CLASS, ONE_OFF_CLASS, Tiling
from .cycles import Cycles
from .measures import LONGEST, RATE, Moments
from .search import SHORTEST, Spans, agreement, best_tiling, chances, hold_scores

CYCLE_CLASS = 0
"""A move that is one of its action's cycles."""

MOVE_NATS = 1.5
"""Taken from every move's score: on performers that they never saw, the networks cut too often."""
CYCLE_NATS = 5.0
"""Added for a perfect cycle of one second. A slower one earns less, since it has rests to show
where it starts..."""
NO_LIMBS_CYCLE_NATS = 10.0
"""...except in a table or a few bones, of which the networks see less."""
ACTION_NATS, ACTION_SECONDS = 6.0, 0.5
"""Added for a cut where the action surely changes, and how far off it may lie, as a deviation."""
MOVE_COST = 0.4
"""A move is worth making if it is more likely than this to be right..."""
CYCLE_GAIN = 0.3
"""...and a cycle is worth this much more, so that of two close readings the repeats' own wins."""

_MODESTY = 3
"""The networks are too sure of performers that they never saw, so chances go to this power."""
_HOLD_GAIN = 0.05
"""For each step that is held as it should be, beside 1 for a move that is right."""


def find_moves(
    motion: Motion, moments: Moments, scores: Spans, actions: Tiling, runs: Sequence[Cycles]
) -> Tiling:
    """Cut a motion into moves of `CYCLE_CLASS`, `ONE_OFF_CLASS` and `HOLD_CLASS`.

    `scores` are from `span_scores`, and are changed in place.
    A move's confidence is its chance of being right. A hold has that of the move before it.
    """
    matches, cycle_frames = _cycles(moments, runs)
    draw = _draw_of_actions(moments, actions)
    seconds = np.arange(LONGEST + 1).clip(1).astype(np.float32) / RATE
    scores.moves[:] += matches * (
        CYCLE_NATS / seconds**2 if motion.whole_body else NO_LIMBS_CYCLE_NATS
    )
    scores.moves[:] += (draw[:, None] - MOVE_NATS).astype(np.float32)
    scores.holds[0] += draw

    # A few channels say more of the actions than of the moves, so in a series the moves give way.
    leading = motion.fixed_actions.cuts if motion.body else actions.bounds[1:-1].tolist()
    wholes, pieces = set(motion.fixed_moves.wholes), []
    for start, end in pairwise(sorted({0, *motion.fixed_moves.cuts, *leading, motion.frames})):
        first, last = moments.at(np.array([start, end]))
        places, classes, sure = _best(scores.between(first, last), matches[first : last + 1])
        if (start, end) in wholes and len(places) > 1:
            places, classes, sure = _one_move()
        frames = np.rint((first + places) * moments.step).astype(np.int64)
        cycled = classes == CYCLE_CLASS
        exact = cycle_frames[first + np.rint(places).astype(np.int64)]
        frames = np.where((cycled | np.roll(cycled, 1)) & (exact >= 0), exact, frames)
        pieces.append((np.append(start, frames[1:].clip(start, end - 1)), classes, sure))
    starts, classes, confidence = map(np.concatenate, zip(*pieces, strict=True))
    starts, kept = np.unique(starts, return_index=True)
    return Tiling(np.append(starts, motion.frames), classes[kept], confidence[kept])


def _cycles(moments: Moments, runs: Sequence[Cycles]) -> tuple[Floats, Ints]:
    """Return each span's match as a cycle, or 0; and by moment a cycle's exact bound, or -1."""
    matches = np.zeros((len(moments), LONGEST + 1), dtype=np.float32)
    frames = np.full(len(moments), -1)
    for run in runs:
        bounds = moments.at(run.bounds)
        fits = np.diff(bounds) <= LONGEST
        matches[bounds[:-1][fits], np.diff(bounds)[fits]] = run.matches[fits]
        frames[bounds] = run.bounds
    return matches, frames


def _draw_of_actions(moments: Moments, actions: Tiling) -> Floats:
    """Return (moments,): the nats that a cut earns by lying near a change of action."""
    changes, spread = np.zeros(len(moments)), ACTION_SECONDS * RATE
    changes[moments.at(actions.bounds[1:-1])] = actions.confidence[1:] ** 4  # only the surest
    return np.asarray(smoothed(changes, spread) * ACTION_NATS * spread * np.sqrt(2 * np.pi))


def _one_move() -> tuple[Floats, Ints, Floats]:
    return np.zeros(1), np.array([ONE_OFF_CLASS]), np.ones(1)


def _best(scores: Spans, matches: Floats) -> tuple[Floats, Ints, Floats]:
    """Return each segment's start, to a fraction of a moment, its class, and its confidence."""
    if len(matches) <= SHORTEST:
        return _one_move()
    likely = chances(scores)[0]
    right = agreement(likely.moves)
    gains = right + np.float32(CYCLE_GAIN) * matches - np.float32(MOVE_COST)
    gains[np.isinf(scores.moves)] = -np.inf
    bounds, held = best_tiling(Spans(gains, hold_scores(0, 0, _HOLD_GAIN * (likely.held() - 0.5))))
    spans = bounds[:-1], np.diff(bounds).clip(max=LONGEST)
    classes = np.select([held, matches[spans] > 0], [HOLD_CLASS, CYCLE_CLASS], ONE_OFF_CLASS)
    sure = right[spans].clip(max=1) ** _MODESTY
    sure[held] = np.append(1, sure[:-1])[held]
    cut_chances = likely.moves.sum(axis=1) + likely.holds[0]
    before, at, after = cut_chances.take(bounds[:-1] + np.c_[-1:2], mode="clip")
    shifts = (after - before) / (before + at + after + 1e-6)
    return bounds[:-1] + shifts.clip(-0.49, 0.49), classes, sure
