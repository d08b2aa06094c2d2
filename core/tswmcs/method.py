"""TS-WMCS as a method: Algorithm 4 on a motion, then classes for its segments."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..grouping.segments import group
from ..motion.features import Motion
from ..numeric.arrays import Floats, Ints
from ..numeric.smoothing import at_bounds
from ..values.draft import Constraints, Draft, Tiling
from ..values.progress import Progress, part
from ..values.settings import Settings
from .alignment import feature_curves, neighbourhood_reaches
from .dimension import dimension_of
from .piecewise import bottom_up
from .scores import cut_scores, unit_range
from .selection import select_cuts
from .warp import Shapes

ACTION_DELTA = 2.5
"""In seconds: the paper's 300 frames at 120 fps."""
MOVE_DELTA = 1.0

# The paper's k of 150 frames and pieces of 24, at 120 fps, and its three curves.
_NEIGHBOURHOOD_SECONDS = 1.25
_PIECE_SECONDS = 0.2
_MOST_CURVES = 3


@dataclass(frozen=True, eq=False)
class Outline:
    """Algorithm 4's steps 3 and 4, which do not depend on delta.

    Attributes:
        curves: (samples, up to 3) the temporal feature curves.
        knots: The bounds of their straight pieces, in samples.
        warp: (samples,) the descriptor c.
    """

    motion: Motion
    curves: Floats
    knots: Ints
    warp: Floats

    @classmethod
    def of(cls, motion: Motion, progress: Progress) -> "Outline":
        reach = max(2, round(_NEIGHBOURHOOD_SECONDS / 2 * motion.rate))
        series = motion.pose if motion.world is None else motion.sampled(motion.world)
        shapes = Shapes.of(series, reach, part(progress, 0, 0.3))
        dimension = min(round(dimension_of(shapes)), _MOST_CURVES)
        warp = shapes.warp(dimension)
        reaches = neighbourhood_reaches(warp, reach)
        curves = feature_curves(series, warp, reaches, dimension, part(progress, 0.3, 1))
        pieces = round(motion.samples / motion.rate / _PIECE_SECONDS)
        return cls(motion, curves, bottom_up(curves, pieces), warp)

    def candidates(self, scores: Floats) -> Ints:
        """Return the knots of the curves and of the descriptor (section IV-C), in samples.

        The curves alone will not do: over most of a long take they are flat, and have no knots.
        """
        knots = np.append(self.knots, bottom_up(scores[:-1, None], len(self.knots) - 1))
        # Pieces are made of pairs of samples, so a peak may lie one sample from a knot.
        beside = (knots + np.array([[0], [-1], [1]])).clip(0, len(scores) - 1)
        return np.unique(beside[scores[beside].argmax(axis=0), np.arange(len(knots))])

    def cut(self, scores: Floats, candidates: Ints, delta_seconds: float, epsilon: float) -> Tiling:
        """Steps 5 to 9. The segments have no classes yet."""
        motion, summits = self.motion, self.curves.argmax(axis=0)
        cuts = select_cuts(scores, candidates, delta_seconds * motion.rate, epsilon, summits)
        bounds = motion.frames_at(np.concatenate([[0], cuts, [motion.samples]]))
        # Even odds at half a standard deviation above the mean.
        deviations = (scores[cuts] - scores.mean()) / (scores.std() or 1)
        confidence = (1 + np.tanh(deviations - 0.5)) / 2
        return Tiling(bounds, np.zeros(len(cuts) + 1, np.int64), np.append(1.0, confidence))


def find(motions: Sequence[Motion], settings: Settings, progress: Progress) -> list[Draft]:
    """Cut at the given delta. With none given, cut at one delta for each level."""
    [motion] = motions
    outline = Outline.of(motion, part(progress, 0, 0.5))
    delta = settings.min_seconds or ACTION_DELTA
    if published := settings.reading == "paper":
        scores, candidates = unit_range(at_bounds(outline.warp)), outline.knots
    else:
        scores = cut_scores(motion, delta, part(progress, 0.5, 0.7))
        candidates = outline.candidates(scores)
    pieces = _respecting(
        outline.cut(scores, candidates, delta, settings.epsilon),
        motion.fixed_actions,
        delta * motion.fps,
    )
    grouped = group(motion, pieces.bounds, pieces.confidence, settings).details
    details = {
        key: (actions.constrained(motion.fixed_actions), moves)
        for key, (actions, moves) in grouped.items()
    }
    if published:
        details = {key: (moves, moves) for key, (_, moves) in details.items()}
    elif settings.min_seconds is None:
        move_scores = cut_scores(motion, MOVE_DELTA, part(progress, 0.8, 1))
        moves = outline.cut(
            move_scores, outline.candidates(move_scores), MOVE_DELTA, settings.epsilon
        )
        moves = _respecting(moves, motion.fixed_moves, MOVE_DELTA * motion.fps)
        gap = MOVE_DELTA / 2 * motion.fps
        details = {
            key: (actions, _inside(actions, moves, gap)) for key, (actions, _) in details.items()
        }
        scores = move_scores if settings.level == "moves" else scores
    # Scores lie between samples, half a step before the curves.
    warp = replace(motion.curve(scores[:-1, None]), start=0.0)
    return [Draft(details, {"warp": warp, "features": motion.curve(outline.curves)})]


def _respecting(pieces: Tiling, fixed: Constraints, delta_frames: float) -> Tiling:
    """Fit the pieces round fixed cuts, and drop other cuts within delta of those."""
    required = np.array([-np.inf, *fixed.cuts, np.inf])
    starts = pieces.bounds[:-1]
    after = np.searchsorted(required, starts)
    room = np.minimum(required[after] - starts, starts - required[after - 1])
    kept = (room >= delta_frames) | (starts == 0)
    bounds = np.append(starts[kept], pieces.bounds[-1])
    return Tiling(bounds, pieces.classes[kept], pieces.confidence[kept]).constrained(fixed)


def _inside(actions: Tiling, moves: Tiling, gap: float) -> Tiling:
    """Put moves inside actions, in their classes. Drop cuts within `gap` of an action's."""
    starts = moves.bounds[:-1]
    owners = np.searchsorted(actions.bounds, starts, side="right") - 1
    clear = (starts - actions.bounds[owners] > gap) & (actions.bounds[owners + 1] - starts > gap)
    bounds = np.concatenate([actions.bounds[:-1], starts[clear]])
    classes = np.concatenate([actions.classes, actions.classes[owners[clear]]])
    confidence = np.concatenate([actions.confidence, moves.confidence[clear]])
    order = np.argsort(bounds)
    return Tiling(np.append(bounds[order], actions.bounds[-1]), classes[order], confidence[order])
