"""Made-up moves: out to a real pose and back, with wind-ups, pauses and swings."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from takecut.auto.measures import RATE, velocity
from takecut.motion.limbs import CHEST, FEET, HANDS, KNEES, STANDING, points
from takecut.numeric.arrays import Floats
from takecut.numeric.vectors import lengths

from .variation import between, ease

_ARMS = np.repeat([1, 1, 0, 0, 0, 0, 0], 3)
_PARTS = (
    *np.repeat(np.eye(7)[:2], 3, axis=1),
    *(_ARMS, _ARMS, np.repeat([1, 1, 0, 0, 0, 0, 1], 3)),
    *np.ones((2, len(STANDING))),
)
"""Which channels take part: one arm, both, those and the chest, or everything."""
_FREEDOM = np.repeat([1, 1, 0.3, 0.3, 0.2, 0.2, 0.3], 3)

Key = tuple[Floats, float]
"""Limbs as an offset from home, and the seconds taken to get there."""


class Piece(NamedTuple):
    """Limbs (moments, 21) and travel (moments, 4)."""

    limbs: Floats
    travel: Floats


def gesture(random: Generator, home: Floats, poses: list[Floats]) -> Piece:
    """Return a move, as offsets from `home`, whose top is taken from one of `poses`."""
    top, part = _top(random, home, poses)
    offsets = _through(random, _keys(random, top * random.uniform(0.5, 1), part))
    return Piece(offsets, _carried(random, home + offsets))


def repeated(random: Generator, home: Floats, poses: list[Floats], phase: Floats) -> Piece:
    """Return limbs that go round one path as `phase`, in radians, rises."""
    top, part = _top(random, home, poses)
    size = between(random, 0.1, 0.6)
    limbs = home + top * (random.uniform(0, 1) + size * np.cos(phase))[:, None]
    for harmonic in (1, 2):
        swing = _offset(random, part) * lengths(top) * size * random.uniform(0, 0.8) / harmonic
        limbs += swing * np.sin(harmonic * phase + random.uniform(0, 2 * np.pi))[:, None]
    travel = _carried(random, limbs)
    travel[:, 1] += random.choice([0, between(random, 0.2, 3)])
    return Piece(limbs, travel)


def is_down(place: Floats) -> bool:
    """Whether limbs (7, 3) are seated or on the floor."""
    seated = place[FEET, 1].min() > place[CHEST, 1] and place[KNEES, 1].min() > 0.2
    return bool(seated or place[FEET, 2].min() > -0.35)


def _top(random: Generator, home: Floats, poses: list[Floats]) -> tuple[Floats, Floats]:
    """Draw a pose that is less at ease than home and is no home itself, as sitting would be."""
    while True:
        part = _PARTS[random.integers(len(_PARTS))]
        for _ in range(10):
            take = poses[random.integers(len(poses))]
            top = (take[random.integers(len(take))] - home).reshape(-1, 3)
            if not part[-1]:
                top[HANDS] -= top[CHEST]
            place = home.reshape(-1, 3) + top * part.reshape(-1, 3)
            effort = lengths(place.ravel() - STANDING) - lengths(home - STANDING)
            if not is_down(place) and effort > 0.2:
                return top.ravel() * part, part


def _offset(random: Generator, part: Floats) -> Floats:
    """Draw a unit vector in these channels."""
    vector = random.standard_normal(len(part)) * part * _FREEDOM
    return np.asarray(vector / lengths(vector))


def _keys(random: Generator, top: Floats, part: Floats) -> list[Key]:
    pace = between(random, 0.25, 1.1)

    def aside(least: float, most: float) -> Floats:
        return _offset(random, part) * lengths(top) * random.uniform(least, most)

    before: list[Key] = []
    after: list[Key] = []
    if random.random() < 0.15:  # the hands get ready first, and are the last to leave
        ready = top * _ARMS + aside(0.1, 0.2) if part[-1] else top / 2 + aside(0.2, 0.4)
        before = after = [(ready, pace)]
    elif random.random() < 0.3:  # a wind-up
        before = [
            (aside(0.05, 0.2) - top * random.uniform(0.1, 0.4), pace * random.uniform(0.5, 1))
        ]
    there, style = [(top, pace)], random.random()
    if style < 0.3:
        there.append((top + aside(0.03, 0.05), between(random, 0.2, 3.5)))
    elif style < 0.55:
        seconds = between(random, 0.28, 1)
        one, other = (aside(0.15, 0.6) * seconds for _ in range(2))
        swing = (one, other, -one, -other) if random.random() < 0.4 else (one, -one)
        there += [(top + side, seconds / len(swing)) for side in swing] * int(
            1 + random.uniform(0, 4) / seconds
        )
    elif style < 0.75:
        for _ in range(random.integers(1, 3)):
            there.append((top + aside(0.3, 0.6), pace * random.uniform(0.5, 1.2)))
            if random.random() < 0.4:
                there.append((there[-1][0], between(random, 0.2, 1.2)))
    return [*before, *there, *after, (0 * top, pace * random.uniform(0.9, 1.5))]


def _through(random: Generator, keys: list[Key]) -> Floats:
    """Ease from key to key. The passages overlap, and some limbs lag."""
    ends = np.cumsum([seconds for _, seconds in keys])
    times = np.linspace(0, ends[-1], int(ends[-1] * RATE) + 1)[:, None]
    lags = np.repeat(random.uniform(0.8, 1.25, 7), 3)
    offsets = np.zeros((len(times), len(lags)))
    last: Floats | float = 0
    for (key, seconds), end in zip(keys, ends, strict=True):
        start, stop = max(0, end - 1.2 * seconds), min(ends[-1], end + 0.2 * seconds)
        offsets += (key - last) * ease(((times - start) / (stop - start)).clip(0, 1) ** lags)
        last = key
    return offsets


def _carried(random: Generator, limbs: Floats) -> Floats:
    """Return the root's travel that keeps the feet on the ground, more or less in place."""
    feet, travel = points(limbs)[:, FEET], np.zeros((len(limbs), 4))
    travel[:, :2] = -velocity(feet[:, :, :2].mean(axis=1)) * random.random()
    travel[:, 2] = -velocity(feet[:, :, 2].min(axis=1))
    return travel
