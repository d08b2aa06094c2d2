"""From whole moves to both levels at one Detail: finer, coarser, and with the actions following."""

import numpy as np

from ..motion.features import Motion
from ..numeric.arrays import Bools
from ..values.draft import HOLD_CLASS, ONE_OFF_CLASS, Tiling
from ..values.segmentation import DOUBTFUL
from .moves import CYCLE_CLASS

_HALVED_ABOVE_SECONDS = {1: (2.5,), 2: (0.4,), 3: (0.4, 1.0)}
"""By Detail: in each round, the moves longer than this are cut at their top."""
_PAIRED_BELOW = {-1: (DOUBTFUL,), -2: (np.inf,), -3: (np.inf, np.inf)}
"""By Detail: in each round, moves join in pairs across cuts with less confidence than this."""
LEAD_IN = 2 / 3
"""A move leads into the next action, and so belongs to it, unless the change comes later in it."""
_BRIEF_HOLD_SECONDS = 1.0
"""Moves join across a hold shorter than this, and no action's cut leaves a shorter piece of one."""


def finer(motion: Motion, moves: Tiling, detail: int) -> Tiling:
    """Above a Detail of 0, cut moves at their top, and cycles in the middle."""
    for seconds in _HALVED_ABOVE_SECONDS.get(detail, ()):
        long = np.diff(moves.bounds) > max(seconds * motion.fps, 2)
        chosen = np.flatnonzero(long & (moves.classes != HOLD_CLASS))
        tops = np.array([_top(motion, moves, index) for index in chosen], dtype=np.int64)
        free = motion.fixed_moves.allow(tops)
        after, tops = chosen[free] + 1, tops[free]
        moves = Tiling(
            np.insert(moves.bounds, after, tops),
            np.insert(moves.classes, after, moves.classes[after - 1]),
            np.insert(moves.confidence, after, moves.confidence[after - 1]),
        )
    return moves


def _top(motion: Motion, moves: Tiling, index: int) -> int:
    """The frame, in the middle half of a move, whose pose is furthest from both its ends'."""
    start, end = moves.bounds[index : index + 2].tolist()
    if moves.classes[index] == CYCLE_CLASS:
        return int(start + end) // 2
    margin = max(1, (end - start) // 4)
    offsets = motion.path[start + margin : end - margin, None] - motion.path[[start, end - 1]]
    return int(start + margin + np.square(offsets).sum(axis=2).min(axis=1).argmax())


def coarser(motion: Motion, moves: Tiling, detail: int, actions: Tiling) -> Tiling:
    """Below a Detail of 0, join neighbouring moves, though never across an action's cut."""
    kept = (*actions.bounds, *motion.fixed_moves.cuts)
    for doubt in _PAIRED_BELOW.get(detail, ()):
        held, lengths = moves.classes == HOLD_CLASS, np.diff(moves.bounds)
        waits = held & (lengths >= _BRIEF_HOLD_SECONDS * motion.fps)
        free = (moves.confidence < doubt) & ~waits & ~np.isin(moves.bounds[:-1], kept)
        starts, first = np.ones(len(held), dtype=bool), None
        for index in range(len(held)):
            first = first if free[index] else None
            if first is not None and not held[index]:
                starts[first + 1 : index + 1], first = False, None
            elif not held[index]:
                first = index
        moves = _joined(moves, starts)
    return moves


def lengthened(motion: Motion, moves: Tiling, seconds: float) -> Tiling:
    """Drop the least certain cuts until no move is shorter than this, or only fixed ones remain."""
    kept = (*motion.fixed_actions.cuts, *motion.fixed_moves.cuts)
    while (short := np.diff(moves.bounds) < seconds * motion.fps).any():
        doubt = np.where(np.isin(moves.bounds[:-1], kept), 0, 2 - moves.confidence)
        doubt = np.where(short | np.roll(short, 1), doubt, 0)
        doubt[0] = 0
        if not doubt.any():
            break
        # Of three cuts in a row only one goes at a time, so that no move grows more than it must.
        turn = np.arange(len(doubt)) % 2 * 1e-9 + doubt
        peaks = (doubt > 0) & (turn > np.roll(turn, 1)) & (turn >= np.roll(turn, -1))
        moves = _joined(moves, ~peaks)
    return moves


def _joined(moves: Tiling, starts: Bools) -> Tiling:
    """Keep the cuts before these segments. A move that takes in a hold stays a move."""
    first = np.flatnonzero(starts)
    has = {
        label: np.logical_or.reduceat(moves.classes == label, first)
        for label in (ONE_OFF_CLASS, CYCLE_CLASS)
    }
    classes = np.select(list(has.values()), list(has), HOLD_CLASS)
    return Tiling(
        np.append(moves.bounds[first], moves.bounds[-1]), classes, moves.confidence[first]
    )


def following(motion: Motion, actions: Tiling, moves: Tiling) -> Tiling:
    """Move each action's cut out of the move that it lies in, to one of its ends.

    A cut may stay in a hold. An action left without frames goes, and its neighbours may then join.
    """
    if len(actions.classes) == 1:
        return actions
    cuts, fixed = actions.bounds[:-1], motion.fixed_actions
    move = np.searchsorted(moves.bounds, cuts, side="right") - 1
    before, after = moves.bounds[move], moves.bounds[move + 1]
    clear = np.minimum(cuts - before, after - cuts) >= _BRIEF_HOLD_SECONDS * motion.fps
    stays = (clear & (moves.classes[move] == HOLD_CLASS)) | np.isin(cuts, fixed.cuts)
    for bout in motion.locomotion.bouts:  # there the feet place the cuts, so none enters or leaves
        first, last = bout[0].start, bout[-1].end
        stays |= (cuts >= first) & (cuts <= last)
        after = np.where(cuts < first, after.clip(max=first), after)
        before = np.where(cuts > last, before.clip(last), before)
    starts = np.where(
        stays, cuts, np.where(cuts - before <= LEAD_IN * (after - before), before, after)
    )
    # No cut passes one that stays.
    earliest = np.maximum.accumulate(np.where(stays, cuts, 0))
    latest = np.minimum.accumulate(np.where(stays, cuts, motion.frames)[::-1])[::-1]
    starts = starts.clip(earliest, latest)
    kept = np.flatnonzero(np.diff(starts, append=actions.bounds[-1]) > 0)
    rejoined = (np.diff(kept) > 1) & (np.diff(actions.classes[kept]) == 0)
    kept = kept[np.append(True, ~rejoined | np.isin(starts[kept[1:]], fixed.cuts))]
    bounds = np.append(starts[kept], actions.bounds[-1])
    return Tiling(bounds, actions.classes[kept], actions.confidence[kept])


def inside(actions: Tiling, moves: Tiling) -> Tiling:
    """Start a move at each action, and give cycles their action's class."""
    bounds = np.union1d(moves.bounds, actions.bounds)
    move, action = (np.searchsorted(t.bounds, bounds[:-1], "right") - 1 for t in (moves, actions))
    own = moves.classes[move]
    classes = np.where(own == CYCLE_CLASS, actions.classes[action], own)
    new = moves.bounds[move] != bounds[:-1]
    return Tiling(
        bounds, classes, np.where(new, actions.confidence[action], moves.confidence[move])
    )
