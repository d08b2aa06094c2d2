"""Made-up takes: real and generated moves from one home pose, between waits, walks and sits."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from takecut.auto.measures import RATE, Moments, blurred, rows_at, velocity
from takecut.motion.limbs import STANDING, points
from takecut.numeric.arrays import Floats
from takecut.numeric.vectors import lengths

from .examples import BUSY, CYCLES, MOVE, Example, Mark, Material
from .gestures import Piece, gesture, is_down, repeated
from .variation import between, drift, ease

T = TypeVar("T")

_MOMENTS = 22 * RATE
_BELOW_HANDS = slice(6, None)
_POINT_WEIGHTS = np.repeat([0.34, 0.34, 0.26, 0.26, 0.24, 0.24, 0.4, 0.24], 3)
"""With these, the limbs' points and the hips move about as far as a rig's pose does."""
_KNEE_BEND = np.array([*(0,) * 6, *(0, 0, 1) * 2, *(0, 1.5, 0.5) * 2, 0, 0, 0])


class _Timeline:
    """Offsets from home, laid down one piece after another."""

    def __init__(self, start: int) -> None:
        self.limbs, self.travel = (
            np.zeros((3 * _MOMENTS, len(STANDING))),
            np.zeros((3 * _MOMENTS, 4)),
        )
        self.now = start
        self.marks: list[Mark] = []

    def add(self, piece: Piece, kind: str | None, overlap: int = 0) -> None:
        start = self.now - overlap
        end = start + len(piece.limbs)
        self.limbs[start:end] += piece.limbs
        self.travel[start:end] += piece.travel
        self.now = end
        if kind:
            begins = start + 0.5
            if self.marks and begins - (last := self.marks[-1]).end < 3:
                begins = (begins + last.end) / 2
                self.marks[-1] = Mark(last.start, begins, last.kind)
            self.marks.append(Mark(begins, end - 1.5, kind))


class Stage:
    """Draws scenes from the moves, poses and walks of some material."""

    def __init__(self, material: Material) -> None:
        self.poses = [one.moments.limbs for one in material.poses if one.moments.limbs is not None]
        walks = (one.moments for one in material.walks)
        self.walks = [Piece(walk.limbs, walk.travel) for walk in walks if walk.limbs is not None]
        self.homes, self.descents, self.moves = [], [], []
        for example in material.labelled:
            moments, own = example.moments, []
            if moments.limbs is None:
                continue
            for mark in example.marks:
                span = slice(round(mark.start), round(mark.end) + 1)
                limbs, travel = moments.limbs[span], moments.travel[span]
                if mark.kind != MOVE or len(limbs) < 8:
                    continue
                first, last = lengths((limbs[[0, -1]] - STANDING)[:, _BELOW_HANDS])
                if min(first, last) < 0.65 and sum(map(is_down, points(limbs[[0, -1]]))) == 1:
                    way = 1 if first < last else -1
                    self.descents.append(Piece(limbs[::way], way * travel[::way]))
                elif max(first, last) < 0.8:
                    own.append(Piece(limbs, travel))
                    self.homes += [limbs[0], limbs[-1]]
            self.moves += [own] if own else []

    def scene(self, random: Generator) -> Example:
        home = _one_of(random, self.homes)
        if random.random() < 0.5:
            home = STANDING + (home - STANDING) * random.uniform(0.1, 0.6)
        if random.random() < 0.1:
            period = between(random, 0.33, 2.5) * RATE
            pace = 1 + 0.04 * drift(random, _MOMENTS // 2, 1, 1)[:, 0]
            limbs, travel = repeated(random, home, self.poses, np.cumsum(pace) * 2 * np.pi / period)
            marks = [Mark(0, len(limbs) - 1, CYCLES, period)]
        else:
            timeline = self._performed(random, home)
            limbs, travel = _waiting(random, timeline)
            limbs, marks = limbs + home, timeline.marks
        place = np.concatenate([points(limbs), np.zeros((len(limbs), 1, 3))], axis=1)
        place[:, :, 2] -= place[:, :, 2].min(axis=1, keepdims=True)
        pose = place.reshape(len(limbs), -1) * _POINT_WEIGHTS
        return Example("", Moments(pose, travel, limbs), marks).cropped(0, _MOMENTS)

    def _performed(self, random: Generator, home: Floats) -> _Timeline:
        repertoire = [self._move(random, home) for _ in range(random.choice([1, 1, 2, 4]))]
        style = random.choice(["waits", "drill", "flows", "walks"], p=[0.45, 0.2, 0.15, 0.2])
        sitting, wait = random.choice([0, 0, 0, 0, 0.1, 0.6]), between(random, 0.3, 2.5)
        timeline, overlap = _Timeline(int(random.integers(2 * RATE))), 0
        while timeline.now < _MOMENTS:
            if random.random() < sitting:
                self._sit(random, home, timeline)
                overlap = 0
                continue
            limbs, travel = _one_of(random, repertoire)
            count = int(np.clip(len(limbs) * between(random, 0.85, 1.2), 8, 160))
            source = np.linspace(0, 1, count) ** between(random, 0.9, 1.1) * (len(limbs) - 1)
            offsets = rows_at(limbs, source) * random.uniform(0.85, 1.1)
            timeline.add(
                Piece(offsets, rows_at(travel, source) * len(limbs) / count), MOVE, overlap
            )
            overlap = 1
            if style == "walks" and random.random() < 0.8:
                overlap = int(random.integers(1, 7))
                timeline.add(self._walk(random, home), BUSY, overlap)
            elif style == "flows":
                overlap += int(random.integers(1, 2 + min(count // 5, 7)))
            elif style == "waits" or random.random() < 0.2:
                timeline.now += int(wait * between(random, 0.5, 2) * RATE)
        return timeline

    def _move(self, random: Generator, home: Floats) -> Piece:
        """A generated move, or a real one whose ends are bent to meet home."""
        if random.random() < 0.5:
            return gesture(random, home, self.poses)
        for _ in range(5):
            limbs, travel = _one_of(random, _one_of(random, self.moves))
            if lengths(limbs[0] - home) < 0.6:
                break
        along = np.linspace(-1, 1, len(limbs))[:, None]
        ends = limbs[0] + (limbs[-1] - limbs[0]) * ease((along + 1) / 2)
        return Piece(limbs - home - (ends - home) * ease(np.abs(along)), travel)

    def _walk(self, random: Generator, home: Floats) -> Piece:
        limbs, travel = _one_of(random, self.walks)
        count = min(len(limbs), int(random.integers(25, 70)))
        steps = np.arange(count)
        fade = ease(np.minimum(steps, steps[::-1]) / 8)[:, None]
        steps += random.integers(len(limbs) - count + 1)
        return Piece((limbs[steps] - home) * fade, travel[steps] * fade)

    def _sit(self, random: Generator, home: Floats, timeline: _Timeline) -> None:
        """Go down to another home, wait there, and rise by a descent played backwards."""
        down, up = _one_of(random, self.descents), _one_of(random, self.descents)
        low = down.limbs[-1]

        def fitted(limbs: Floats) -> Floats:
            share = ease(np.linspace(0, 1, len(limbs)))[:, None]
            bent = limbs - home + (home - limbs[0]) * (1 - share) + (low - limbs[-1]) * share
            return np.asarray(bent)

        up, wait = down if lengths(up.limbs[-1] - low) > 0.7 else up, int(between(random, 5, 50))
        timeline.add(Piece(fitted(down.limbs), down.travel), MOVE)
        timeline.add(Piece(np.tile(low - home, (wait, 1)), np.zeros((wait, 4))), None)
        timeline.add(Piece(fitted(up.limbs)[::-1], -up.travel[::-1]), MOVE)
        timeline.now += random.choice([0, int(random.integers(2 * RATE))])


def _waiting(random: Generator, timeline: _Timeline) -> Piece:
    """Add a standing body's sway, and now and then a boxer's bounce."""
    limbs, travel = timeline.limbs[:_MOMENTS], timeline.travel[:_MOMENTS]
    calm = 1 - 0.8 * blurred(limbs.any(axis=1).astype(float), 0.2)
    limbs = limbs + drift(random, _MOMENTS, len(STANDING), 1.5) * between(random, 0.003, 0.03)
    if random.random() < 0.2:
        hertz = between(random, 1.2, 2.6) * (1 + 0.1 * drift(random, _MOMENTS, 1, 1)[:, 0])
        bounce = np.sin(np.cumsum(hertz) * 2 * np.pi / RATE) * between(random, 0.01, 0.05) * calm
        limbs += bounce[:, None] * (_KNEE_BEND + 0.5 * random.standard_normal(len(STANDING)))
        travel[:, 1:3] += velocity(bounce)[:, None] * [random.normal(), -1]
    return Piece(limbs, travel)


def _one_of(random: Generator, choices: Sequence[T]) -> T:
    return choices[int(random.integers(len(choices)))]
