"""Neighbouring moves of clearly different kinds become different actions."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from ..values.draft import Constraints, Tiling
from .recognition import Guess, Guesses

_CLEAR = 0.85
"""A kind must be this likely to start an action."""
_SAME_ACTION = {"run": "walk", "climb": "walk", "catch": "throw", "hop": "jump"}
"""These do not part an action. Gaits have been told apart already, by the feet."""


def split_by_kind(
    actions: Tiling, moves: Tiling, guesses: Guesses, fixed: Constraints
) -> tuple[Tiling, Tiling]:
    """Return the actions, cut wherever their moves change kind, and the moves to match.

    Of the pieces of one class, the kind with the most time keeps the class. Each other kind gets a
    new one. A move without a clear kind stays with the move before it.
    """
    starts, lengths = moves.bounds[:-1], np.diff(moves.bounds).tolist()
    owners = np.searchsorted(actions.bounds, starts, side="right") - 1
    free = fixed.allow(starts)
    classes = actions.classes[owners]
    kinds: list[str] = []
    for members in np.split(np.arange(len(starts)), np.flatnonzero(np.diff(owners)) + 1):
        clear = [_clear_kind(guesses[index]) if free[index] else "" for index in members]
        kind = next(filter(None, clear), "")
        kinds += [kind := own or kind for own in clear]

    pieces = Counter(owner for owner, _ in set(zip(owners.tolist(), kinds, strict=True)))
    mixed = [owner for owner, count in pieces.items() if count > 1]
    frames: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for label, kind, length in zip(classes.tolist(), kinds, lengths, strict=True):
        if kind:
            frames[label][kind] += length
    homes: dict[str, int] = {}
    for label, counts in sorted(frames.items(), key=lambda item: -item[1].total()):
        homes.setdefault(counts.most_common(1)[0][0], label)
    fresh = max(actions.classes.max(), moves.classes.max()) + 1
    split = classes.copy()
    for index in np.flatnonzero(np.isin(owners, mixed)):
        if (kind := kinds[index]) != frames[classes[index]].most_common(1)[0][0]:
            split[index] = homes.setdefault(kind, fresh + len(homes))

    old = np.isin(starts, actions.bounds)
    changed = np.diff(split, prepend=split[0]) != 0
    # An old cut stays, unless it now parts a piece from the class that the piece has joined.
    moved = (split != classes) | np.roll(split != classes, 1)
    kept = np.flatnonzero(changed | (old & (~moved | np.isin(starts, (0, *fixed.cuts)))))
    confidence = np.where(old, actions.confidence[owners], moves.confidence)
    cycles = (moves.classes == classes) & (classes >= 0)
    return (
        Tiling(np.append(starts[kept], moves.bounds[-1]), split[kept], confidence[kept]),
        replace(moves, classes=np.where(cycles, split, moves.classes)),
    )


def _clear_kind(guess: Guess | None) -> str:
    if guess is None or guess.probability < _CLEAR:
        return ""
    return _SAME_ACTION.get(guess.kind.name, guess.kind.name)
