"""Where the body walks or runs, the feet decide the cuts, at both levels."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from ..motion.features import Motion
from ..motion.locomotion import GaitMove, as_strides, steady
from ..numeric.arrays import Bools, Ints
from ..numeric.spans import run_starts
from ..values.draft import ONE_OFF_CLASS, Tiling
from ..values.segment import Kind
from ..values.settings import DETAILS

_STEPS_A_MOVE = dict(zip(DETAILS, (8, 4, 2, 2, 2, 1, 1), strict=True))
_SHORTEST_ACTION_SECONDS, _SLIVER_SECONDS = 1.5, 0.3
_ACTION_CONFIDENCE, _MOVE_CONFIDENCE = 0.9, 0.7
_MOSTLY = 0.6

_Class = tuple[int, Kind | None]
"""A class of action as found and, if it is mostly locomotion, one of the gaits in it."""


def gait_actions(motion: Motion, actions: Tiling) -> Tiling:
    """Cut between bouts and between gaits, and never inside a stride or an event."""
    bouts = [as_strides(bout, 2) for bout in motion.locomotion.bouts]
    if not bouts:
        return actions
    shortest = _SHORTEST_ACTION_SECONDS * motion.fps
    found = np.repeat(actions.classes, np.diff(actions.bounds))
    classes, travelling = found.copy(), np.zeros(motion.frames, dtype=bool)
    for bout in bouts:
        travelling[bout[0].start : bout[-1].end] = True
    is_gait = np.bincount(found, travelling) > _MOSTLY * np.bincount(found)
    numbers: dict[_Class, int] = {}
    for start, end, (label, kind) in _parts(bouts, found, is_gait, shortest):
        if kind:
            label = numbers.setdefault((label, kind), len(is_gait) + len(numbers))
        classes[start:end] = label

    # What is left of an action beside a bout joins it, if that is a sliver or the gait's own pause.
    breaks = {0, *motion.joins.cuts, motion.frames}
    edges = np.union1d(run_starts(classes), list(breaks))
    for start, end in pairwise(edges.tolist()):
        label = classes[start]
        left_over = label < len(is_gait) and is_gait[label]
        if label < len(is_gait) and end - start < shortest * (2 if left_over else 2 / 3):
            if start not in breaks and travelling[start - 1]:
                classes[start:end] = classes[start - 1]
            elif end not in breaks and travelling[end]:
                classes[start:end] = classes[end if left_over or start in breaks else start - 1]

    restarts = [
        after[0].start
        for before, after in pairwise(bouts)
        if (before[-1].kind.event, after[0].kind.event) == ("stop", "start")
        and classes[before[-1].end - 1] == classes[after[0].start] >= len(is_gait)
        and after[0].start - before[-1].end < 2 * shortest
    ]
    starts = np.union1d(run_starts(classes), np.array(restarts, dtype=np.int64))
    renumbered = np.unique(classes[starts], return_inverse=True)[1]
    return _tiling(actions, starts, renumbered, _ACTION_CONFIDENCE)


def _parts(
    bouts: list[list[GaitMove]], classes: Ints, is_gait: Bools, shortest: float
) -> Iterator[tuple[int, int, _Class]]:
    """Yield the frames and the class of each lasting part of each bout."""

    def label_of(first: GaitMove, last: GaitMove) -> int:
        return int(np.bincount(classes[first.start : last.end]).argmax())

    def class_of(move: GaitMove) -> _Class:
        label = label_of(move, move)
        return label, steady(move.kind) if is_gait[label] else None

    counts = Counter(class_of(move) for bout in bouts for move in bout)
    usual = {kind: label for (label, kind), _ in reversed(counts.most_common())}
    for bout in bouts:
        # An event goes with the strides beside it, unless it is part of another kind of action.
        deciding = (move for move in bout if not (move.kind.event and class_of(move)[1]))
        runs = ((key, list(run)) for key, run in groupby(deciding, class_of))
        parts = [(run[0].start, key) for key, run in runs if run[-1].end - run[0].start >= shortest]
        if not parts:  # too brief to show a style of its own
            label = label_of(bout[0], bout[-1])
            kind = steady(max(bout, key=lambda m: (not m.kind.event, m.end - m.start)).kind)
            parts = [(0, (usual.get(kind, label), kind) if is_gait[label] else (label, None))]
        edges = [bout[0].start, *(start for start, _ in parts[1:]), bout[-1].end]
        for (start, end), (_, key) in zip(pairwise(edges), parts, strict=True):
            yield start, end, key


def gait_moves(
    motion: Motion, actions: Tiling, moves: Tiling, detail: int, min_seconds: float | None
) -> Tiling:
    """Cut each bout into its events and strides. Strides keep their action's class."""
    shortest = (min_seconds or 0) * motion.fps
    gaits = [
        move
        for bout in motion.locomotion.bouts
        for move in _at_least(as_strides(bout, _STEPS_A_MOVE[detail]), shortest)
    ]
    if not gaits:
        return moves
    kinds = [motion.locomotion.kind_of(*span, events=False) for span in pairwise(actions.bounds)]
    classes = np.repeat(moves.classes, np.diff(moves.bounds))
    travelling = np.zeros(motion.frames + 1, dtype=bool)
    for move in gaits:
        action = np.searchsorted(actions.bounds, (move.start + move.end) // 2, side="right") - 1
        own = actions.classes[action] if move.kind == kinds[action] else ONE_OFF_CLASS
        classes[move.start : move.end], travelling[move.start : move.end] = own, True

    # Of two cuts that would leave a sliver, the first in this order stays.
    fixed = np.union1d(actions.bounds, np.array(motion.fixed_moves.cuts, dtype=np.int64))
    edges = np.unique([(move.start, move.end) for move in gaits])
    cuts = fixed
    for more in (edges, moves.bounds[~travelling[moves.bounds]]):
        more = more[motion.fixed_moves.allow(more)]
        cuts = np.union1d(cuts, _clear_of(more, cuts, shortest or _SLIVER_SECONDS * motion.fps))
    middles = (cuts[:-1] + cuts[1:]) // 2
    return _tiling(moves, cuts[:-1], classes[middles], _MOVE_CONFIDENCE)


def _at_least(moves: list[GaitMove], frames: float) -> list[GaitMove]:
    """Join each move that is shorter than this to the next, and the last to the one before."""
    kept: list[GaitMove] = []
    for move in moves:
        if kept and kept[-1].end - kept[-1].start < frames:
            move = replace(move, start=kept.pop().start)
        kept.append(move)
    if len(kept) > 1 and kept[-1].end - kept[-1].start < frames:
        kept[-2:] = [replace(kept[-2], end=kept[-1].end)]
    return [move for move in kept if move.end - move.start >= frames]


def _clear_of(cuts: Ints, others: Ints, frames: float) -> Ints:
    after = np.searchsorted(others, cuts).clip(1, len(others) - 1)
    return cuts.compress(np.minimum(others[after] - cuts, cuts - others[after - 1]) >= frames)


def _tiling(old: Tiling, starts: Ints, classes: Ints, sure: float) -> Tiling:
    """Keep the confidence of the cuts that were there already."""
    at = np.searchsorted(old.bounds[:-1], starts).clip(max=len(old.classes) - 1)
    confidence = np.where(old.bounds[at] == starts, old.confidence[at], sure)
    return Tiling(np.append(starts, old.bounds[-1]), classes, confidence)
