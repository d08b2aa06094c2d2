"""Moves: an action's cycles where it has them, and between those, gestures and holds."""

from itertools import pairwise

import numpy as np

from ..draft import HOLD_CLASS, Tiling
from ..features import Motion
from ..smoothing import between_samples
from .cycles import Cycles
from .gestures import group_gestures
from .partition import LengthPrior, partition
from .rests import Rests

GESTURE_SECONDS = 1.3
STRICTNESS = 0.8
BONUS = 0.5
SHORTEST_SECONDS = 0.4
SHORTEST_HOLD_SECONDS = 0.25

_DETAIL_FACTOR = 1.3
"""Each step of Detail divides a gesture's typical length by this."""
_CYCLES_A_MOVE = {-3: 4, -2: 2, -1: 1, 0: 1, 1: 1, 2: 0.5, 3: 0.5}


def find_moves(
    motion: Motion,
    rests: Rests,
    cycles: list[Cycles],
    actions: Tiling,
    detail: int,
    min_seconds: float | None,
) -> Tiling:
    """Cut the actions into moves. Cycles keep their action's class; gestures get new ones."""
    shortest = min_seconds or SHORTEST_SECONDS
    prior = LengthPrior(
        max(GESTURE_SECONDS / _DETAIL_FACTOR**detail, shortest) * motion.rate,
        STRICTNESS,
        BONUS,
        shortest=max(1, round(shortest * motion.rate)),
        shortest_hold=max(1, round((min_seconds or SHORTEST_HOLD_SECONDS) * motion.rate)),
    )
    runs = [
        _regrouped(run, _CYCLES_A_MOVE[detail], (min_seconds or 0) * motion.fps) for run in cycles
    ]
    cuts = _fixed_cuts(actions, runs, shortest * motion.fps)
    cycled = np.zeros(motion.frames + 1, dtype=bool)
    for run in cycles:
        cycled[run.bounds[0] : run.bounds[-1]] = True

    gesture = HOLD_CLASS - 1
    classes = {}
    for start, end in pairwise(sorted(cuts)):
        if cycled[start:end].mean() > 0.6:
            classes[start] = actions.classes[np.searchsorted(actions.bounds, start, "right") - 1]
            continue
        first, last = motion.samples_at(np.array([start, end]))
        if last <= first:
            classes[start] = gesture
            continue
        scores = rests.cut_scores[first : last + 1]
        bounds, held = partition(scores, prior, rests.hold_scores[first:last])
        inner = motion.frames_at(first + between_samples(scores, bounds[1:-1])).clip(start, end - 1)
        odds = 2 * scores[bounds[1:-1]] + (held[1:] | held[:-1])
        cuts |= dict(zip(inner.tolist(), 1 / (1 + np.exp(-odds)), strict=True))
        classes |= dict(
            zip([start, *inner.tolist()], np.where(held, HOLD_CLASS, gesture), strict=True)
        )

    starts = sorted(classes)
    bounds = np.array([*starts, motion.frames])
    labels = np.array([classes[start] for start in starts])
    loose = np.flatnonzero(labels == gesture)
    groups = group_gestures(motion, bounds[loose], bounds[loose + 1])
    labels[loose] = actions.classes.max() + 1 + groups
    return Tiling(bounds, labels, np.array([cuts[start] for start in starts]))


def _regrouped(run: Cycles, cycles: float, shortest_frames: float) -> Cycles:
    """Cut the run every so many cycles, or at as many more as make up the shortest move."""
    count = len(run.bounds) - 1
    fitting = shortest_frames * count / (run.bounds[-1] - run.bounds[0])
    places = np.append(
        np.arange(0, count, cycles if cycles >= fitting else np.ceil(fitting)), count
    )
    bounds, confidence = (
        np.interp(places, range(count + 1), v) for v in (run.bounds, run.confidence)
    )
    return Cycles(np.rint(bounds).astype(np.int64), confidence)


def _fixed_cuts(actions: Tiling, runs: list[Cycles], gap_frames: float) -> dict[int, float]:
    """Return the confidence by frame of the actions' cuts, and of the cycles' that leave no sliver."""
    cuts = dict(zip(actions.bounds.tolist(), [*actions.confidence, 1.0], strict=True))
    done = -np.inf
    for run in runs:
        after = np.searchsorted(actions.bounds, run.bounds).clip(1, len(actions.bounds) - 1)
        room = np.minimum(
            actions.bounds[after] - run.bounds, run.bounds - actions.bounds[after - 1]
        )
        kept = (room >= gap_frames) & (run.bounds >= done + gap_frames)
        cuts |= dict(zip(run.bounds[kept].tolist(), run.confidence[kept], strict=True))
        done = max(done, run.bounds[-1])
    return cuts
