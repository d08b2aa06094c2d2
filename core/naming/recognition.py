"""The kind of each of a person's moves, where the model is sure of it, and the side that leads."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ..motion.features import Motion
from ..motion.limbs import CHEST, FEET, HANDS, points
from ..numeric.arrays import Floats, Ints
from ..values.draft import HOLD_CLASS, Tiling
from ..values.segment import Kind
from .model import OTHER, shipped_model

SURE = 0.5
"""A kind that is less likely than this gives way to a plain name."""

CLEAR = 0.85
"""A kind must be this likely to start an action, or to overrule a gait that the feet show."""

GAITS = (Kind("walk"), Kind("walk", "backward"), Kind("run"))
"""The model knows these only to tell them from other kinds: the feet name them better."""

PLAIN = ("motion", "arm action", "step", "bend", "lean", "leg lift")
"""The names that only say what moves."""

_CLASS_SHARE = 1 / 3
"""A class takes a kind that fills this much of the time in which it moves."""
_SIDE_SHARE = 3 / 4
_LED_BY_HAND = ("punch", "block", "throw", "reach", "drink", "wave", "wipe")
_LEAD = 1.4
"""A limb leads when it goes this many times as far as the other."""
_MISTAKEN = (("climb", "run"), ("dance", "run"), ("jump", "sidestep"), ("lunge", "sidestep"))
"""Where the model says the first and the feet the second, the feet are right."""
_MANNERS = {"walk backward": Kind("walk", "backward"), "run in place": Kind("run", "in place")}


@dataclass(frozen=True)
class Guess:
    """A move's likeliest kind, and its probability."""

    kind: Kind
    probability: float


Guesses = list[Guess | None]
"""One for each move of a tiling; None for a hold, and where the model is unsure."""


def recognised(motion: Motion, tilings: Sequence[Tiling]) -> list[Guesses]:
    """Guess the kinds of the moves in each tiling, if the body is a person's."""
    if not (motion.body and motion.body.legs and motion.body.upright):
        return [[None] * len(tiling.classes) for tiling in tilings]
    from ..numeric.product import product  # Reading stored results must not load numba.

    model, limbs = replace(shipped_model(), product=product), motion.curve(motion.limbs)
    spans = sorted({span for tiling in tilings for span in _moving(tiling).values()})
    rows = dict(zip(spans, model.read(limbs, motion.fps, spans).probabilities, strict=True))

    @cache  # most moves come again at several Details
    def kind(name: str, span: tuple[int, int]) -> Kind:
        return kind_named(name, limbs.between(*span))

    @cache
    def is_gait(span: tuple[int, int]) -> bool:
        return 2 * motion.locomotion.frames_by_kind(*span).total() > span[1] - span[0]

    def guesses(moves: Tiling) -> Guesses:
        found: Guesses = [None] * len(moves.classes)
        moving = _moving(moves)
        own = np.reshape([rows[span] for span in moving.values()], (-1, len(model.kinds)))
        pooled = _with_repeats(own, moves.classes[list(moving)]).round(3)
        best = zip(pooled.argmax(axis=1).tolist(), pooled.max(axis=1).tolist(), strict=True)
        for (index, span), (column, probability) in zip(moving.items(), best, strict=True):
            is_sure = probability >= CLEAR or (probability >= SURE and not is_gait(span))
            if is_sure and model.kinds[column] != OTHER:
                found[index] = Guess(kind(model.kinds[column], span), probability)
        return found

    return [guesses(tiling) for tiling in tilings]


def class_kinds(
    tilings: Sequence[Tiling], moves: Sequence[Tiling], guesses: Sequence[Guesses]
) -> dict[int, Kind]:
    """Return the kind of each class whose moves agree on one. Each argument has an item a take."""
    frames: defaultdict[int, Counter[Kind | None]] = defaultdict(Counter)
    for tiling, inside, guessed in zip(tilings, moves, guesses, strict=True):
        owners = tiling.classes[np.searchsorted(tiling.bounds, inside.bounds[:-1], "right") - 1]
        for index, (start, end) in _moving(inside).items():
            guess = guessed[index]
            frames[int(owners[index])][guess.kind if guess else None] += end - start
    return {label: kind for label, counts in frames.items() if (kind := _agreed(counts))}


def _agreed(frames: Counter[Kind | None]) -> Kind | None:
    """Return the commonest kind if it is common enough, with its side if that hardly varies."""
    by_name: defaultdict[tuple[str, str], list[Kind]] = defaultdict(list)
    for kind in filter(None, frames):
        by_name[kind.name, kind.manner].append(kind)
    sides = max(by_name.values(), key=lambda kinds: sum(map(frames.__getitem__, kinds)), default=[])
    count = sum(frames[kind] for kind in sides)
    if count < _CLASS_SHARE * frames.total():
        return None
    usual = max(sides, key=frames.__getitem__)
    return usual if frames[usual] >= _SIDE_SHARE * count else usual._replace(side="")


def chosen(learned: Kind | None, measured: Kind) -> Kind:
    """Return the model's kind, unless it has none, or has a gait where measuring says more."""
    if learned is None or (learned in GAITS and measured.name not in PLAIN):
        return measured
    return measured if (learned.name, measured.name) in _MISTAKEN else learned


def kind_named(name: str, limbs: Floats) -> Kind:
    """Return one of `Model.kinds` as a `Kind`, with the side that leads in these "limbs"."""
    if name == "kick":
        heights = points(limbs)[:, FEET, 2]
        return Kind(name, side=_leading((heights - heights[:, ::-1]).max(axis=0).clip(0)))
    if name in _LED_BY_HAND:
        hands = points(limbs)[:, HANDS] - points(limbs)[:, CHEST, None]
        return Kind(name, side=_leading(np.sqrt(hands.var(axis=0).sum(axis=1))))
    return _MANNERS.get(name, Kind(name))


def _leading(amounts: Iterable[float]) -> str:
    left, right = amounts
    return "left" if left > _LEAD * right else "right" if right > _LEAD * left else ""


def _moving(moves: Tiling) -> dict[int, tuple[int, int]]:
    bounds = moves.bounds.tolist()
    indices = np.flatnonzero(moves.classes != HOLD_CLASS).tolist()
    return {index: (bounds[index], bounds[index + 1]) for index in indices}


def _with_repeats(probabilities: Floats, classes: Ints) -> Floats:
    """Let the moves that a method put in one class have half the say in each other's kind."""
    pooled = probabilities.copy()
    for label in np.unique(classes[classes >= 0]):
        members = classes == label
        pooled[members] = (probabilities[members] + probabilities[members].mean(axis=0)) / 2
    return pooled
