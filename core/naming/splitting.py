"""Neighbouring moves of clearly different kinds become different actions."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise

import numpy as np

from ..numeric.arrays import Ints
from ..numeric.spans import run_starts
from ..values.draft import Constraints, Tiling
from .recognition import CLEAR, Guess, Guesses

_SAME_ACTION = {"run": "walk", "climb": "walk", "catch": "throw", "hop": "jump"}
"""These do not part an action. Gaits have been told apart already, by the feet."""


def split_by_kind(
    actions: Tiling, moves: Tiling, guesses: Guesses, fixed: Constraints
) -> tuple[Tiling, Tiling]:
    """Return the actions, cut wherever their moves change kind, and the moves to match."""
    starts = moves.bounds[:-1]
    owners = np.searchsorted(actions.bounds, starts, side="right") - 1
    free = fixed.allow(starts).tolist()
    clear = [_clear_kind(guess) if ok else "" for guess, ok in zip(guesses, free, strict=True)]
    kinds, mixed = _filled_in(clear, owners)
    if not mixed:
        return actions, moves
    before = actions.classes[owners]
    unused = count(max(actions.classes.max(), moves.classes.max()) + 1)
    after = _classes_by_kind(before, kinds, mixed, np.diff(moves.bounds), unused)

    # An old cut stays, unless it now only parts a piece from an action that the piece has joined.
    old, moved = np.isin(starts, actions.bounds), after != before
    needless = (moved | np.roll(moved, 1)) & ~np.isin(starts, (0, *fixed.cuts))
    kept = np.union1d(run_starts(after), np.flatnonzero(old & ~needless))
    confidence = np.where(old, actions.confidence[owners], moves.confidence)
    cycles = (moves.classes == before) & (before >= 0)
    return (
        Tiling(np.append(starts[kept], moves.bounds[-1]), after[kept], confidence[kept]),
        replace(moves, classes=np.where(cycles, after, moves.classes)),
    )


def _filled_in(clear: list[str], owners: Ints) -> tuple[list[str], list[int]]:
    """Give each move without a clear kind that of the one before it in its action, or else after.

    Also return which moves lie in actions of more than one kind.
    """
    kinds, mixed = [], []
    for first, last in pairwise([*run_starts(owners).tolist(), len(owners)]):
        kind = next(filter(None, clear[first:last]), "")
        kinds += [kind := own or kind for own in clear[first:last]]
        if len(set(kinds[first:])) > 1:
            mixed += list(range(first, last))
    return kinds, mixed


def _classes_by_kind(
    classes: Ints, kinds: list[str], mixed: list[int], lengths: Ints, unused: Iterator[int]
) -> Ints:
    """Each class keeps its commonest kind. Others go to a class of their kind, or to a new one."""
    frames: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for label, kind, length in zip(classes.tolist(), kinds, lengths.tolist(), strict=True):
        if kind:
            frames[label][kind] += length
    largest_last = sorted(frames, key=lambda label: frames[label].total())
    usual = {label: frames[label].most_common(1)[0][0] for label in largest_last}
    homes = defaultdict(unused.__next__, {kind: label for label, kind in usual.items()})
    result = classes.copy()
    for index in mixed:
        if kinds[index] != usual[classes[index]]:
            result[index] = homes[kinds[index]]
    return result


def _clear_kind(guess: Guess | None) -> str:
    if guess is None or guess.probability < CLEAR:
        return ""
    return _SAME_ACTION.get(guess.kind.name, guess.kind.name)
