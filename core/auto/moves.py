"""Moves: an action's cycles where it has them, and between those, gestures and holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..motion.features import Motion
from ..numeric.smoothing import between_samples
from ..values.draft import HOLD_CLASS, ONE_OFF_CLASS, Constraints, Tiling
from ..values.settings import DETAILS
from .cycles import Cycles
from .partition import LengthPrior, partition
from .rests import Rests

GESTURE_SECONDS = 1.35
STRICTNESS = 0.9
BONUS = 0.5
SHORTEST_SECONDS = 0.4
SHORTEST_HOLD_SECONDS = 0.25

_DETAIL_FACTOR = 1.3
"""Each step of Detail divides a gesture's typical length by this."""
_CYCLES_A_MOVE = dict(zip(DETAILS, (4, 2, 1, 1, 1, 0.5, 0.5), strict=True))
_FASTEST_HOLD = 0.25
"""In leg lengths a second."""

Move = tuple[int, int, float]
"""Its first frame, its class, and the confidence in the cut before it."""


@dataclass(frozen=True, eq=False)
class MoveFinder:
    """What is known of a motion's moves, whatever the Detail."""

    motion: Motion
    rests: Rests
    cycles: list[Cycles]
    min_seconds: float | None

    def moves(self, actions: Tiling, detail: int) -> Tiling:
        """Cut the actions into moves. Cycles keep their action's class."""
        motion, shortest = self.motion, self.min_seconds or SHORTEST_SECONDS
        prior = LengthPrior(
            max(GESTURE_SECONDS / _DETAIL_FACTOR**detail, shortest) * motion.rate,
            STRICTNESS,
            BONUS,
            shortest=max(1, round(shortest * motion.rate)),
            shortest_hold=max(1, round((self.min_seconds or SHORTEST_HOLD_SECONDS) * motion.rate)),
        )
        least_frames = (self.min_seconds or 0) * motion.fps
        runs = [_regrouped(run, _CYCLES_A_MOVE[detail], least_frames) for run in self.cycles]
        cuts = _fixed_cuts(
            actions.constrained(Constraints(motion.fixed_moves.cuts)), runs, shortest * motion.fps
        )
        cycled = np.zeros(motion.frames, dtype=bool)
        for run in runs:
            cycled[run.bounds[0] : run.bounds[-1]] = True

        moves: list[Move] = []
        for start, end in pairwise(sorted(cuts)):
            if np.count_nonzero(cycled[start:end]) > 0.6 * (end - start):
                action = np.searchsorted(actions.bounds, start, "right") - 1
                moves.append((start, actions.classes[action], cuts[start]))
            elif (start, end) in motion.fixed_moves.wholes:
                moves.append((start, ONE_OFF_CLASS, cuts[start]))
            else:
                moves += self._at_rests(start, end, cuts[start], prior)
        starts, classes, confidence = map(np.array, zip(*moves, strict=True))
        return Tiling(np.append(starts, motion.frames), classes, confidence)

    def _at_rests(self, start: int, end: int, sure: float, prior: LengthPrior) -> Iterator[Move]:
        first, last = self.motion.samples_at(np.array([start, end]))
        if last <= first:
            yield start, ONE_OFF_CLASS, sure
            return
        scores = self.rests.cut_scores[first : last + 1]
        bounds, held = partition(scores, prior, self.rests.hold_scores[first:last])
        # Amid brisk motion a slow stretch is cut like a hold, but a long one is still a move.
        lengths = np.diff(bounds)
        speed = np.maximum(self.rests.speed[first:last], self.rests.raw_speed[first:last])
        speeds = np.add.reduceat(speed, bounds[:-1]) / lengths
        held &= (speeds < _FASTEST_HOLD) | (lengths < SHORTEST_SECONDS * self.motion.rate)
        yield start, HOLD_CLASS if held[0] else ONE_OFF_CLASS, sure
        frames = self.motion.frames_at(first + between_samples(scores, bounds[1:-1]))
        odds = 2 * scores[bounds[1:-1]] + (held[1:] | held[:-1])
        for frame, hold, confidence in zip(frames, held[1:], 1 / (1 + np.exp(-odds)), strict=True):
            if start < frame < end:
                yield (start := int(frame)), HOLD_CLASS if hold else ONE_OFF_CLASS, confidence


def _regrouped(run: Cycles, cycles: float, least_frames: float) -> Cycles:
    """Cut the run every so many cycles, or at as many more as make up the shortest move."""
    count = len(run.bounds) - 1
    least = least_frames * count / (run.bounds[-1] - run.bounds[0])
    places = np.append(np.arange(0, count, cycles if cycles >= least else np.ceil(least)), count)
    bounds = np.rint(np.interp(places, np.arange(count + 1), run.bounds)).astype(np.int64)
    return Cycles(bounds, np.interp(places, np.arange(count + 1), run.confidence))


def _fixed_cuts(actions: Tiling, runs: list[Cycles], gap_frames: float) -> dict[int, float]:
    """Return, by frame, the confidence of the actions' cuts and of the cycles' clear of those."""
    edges = actions.bounds
    cuts = dict(zip(edges.tolist(), [*actions.confidence, 1.0], strict=True))
    done = -np.inf
    for run in runs:
        after = np.searchsorted(edges, run.bounds).clip(1, len(edges) - 1)
        room = np.minimum(edges[after] - run.bounds, run.bounds - edges[after - 1])
        kept = (room >= gap_frames) & (run.bounds >= done + gap_frames)
        cuts |= dict(zip(run.bounds[kept].tolist(), run.confidence[kept], strict=True))
        done = max(done, run.bounds[-1])
    return cuts
