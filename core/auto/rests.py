"""Where the body slows near its usual pose, which draws the cuts between actions."""

from dataclasses import dataclass

import numpy as np

from ..motion.features import Motion
from ..numeric.arrays import Floats
from ..numeric.smoothing import at_bounds, smoothed

STILL_SPEED = 0.08
"""In leg lengths a second, over the whole body."""

JITTER_SECONDS = 0.12
APEX_SECONDS = 0.18
"""A stop shorter than this is the top of a kick, not a rest."""
CONTEXT_SECONDS = 3.0
POSE_WEIGHT = 1.75

_TRAVEL_WEIGHTS = np.array([0.5, 0.5, 2.0])
_SMALL = 0.1
"""Added before a logarithm, so that the noise in a still body makes no deep valley."""


@dataclass(frozen=True, eq=False)
class Rests:
    """How much a take rests.

    Attributes:
        speed: (samples,) of the whole body, in leg lengths a second.
        cut_scores: (samples + 1,) log odds of a cut before each sample.
    """

    speed: Floats
    cut_scores: Floats

    @classmethod
    def of(cls, motion: Motion) -> "Rests":
        def over(seconds: float, values: Floats) -> Floats:
            return smoothed(values, seconds * motion.rate)

        pose = over(JITTER_SECONDS, motion.pose)
        squares = np.square(np.gradient(pose, axis=0) * motion.rate).sum(axis=1)
        if motion.body:
            squares += np.square(over(JITTER_SECONDS, motion.travel[:, :3])) @ _TRAVEL_WEIGHTS**2
        speed = np.sqrt(squares)
        effort = np.log(np.sqrt(over(APEX_SECONDS, squares)) + _SMALL)
        usual = over(CONTEXT_SECONDS, effort)
        away = np.log(np.linalg.norm(pose - np.median(pose, axis=0), axis=1) + _SMALL)
        cut_scores = usual - effort + POSE_WEIGHT * (over(CONTEXT_SECONDS, away) - away)
        return cls(speed, at_bounds(cut_scores))
