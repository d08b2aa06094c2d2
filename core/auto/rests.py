"""Where a person would cut motion that does not repeat: where it slows, near its usual pose."""

from dataclasses import dataclass

import numpy as np

from ..motion.features import Motion
from ..numeric.arrays import Floats
from ..numeric.smoothing import at_bounds, smoothed

STILL_SPEED = 0.08
"""In leg lengths a second, over the whole body. Slower than this is always a hold..."""
BRISK_SPEED = 0.6
"""...and faster than this never."""

JITTER_SECONDS = 0.12
APEX_SECONDS = 0.18
"""A stop shorter than this is the top of a kick, not a rest."""
CONTEXT_SECONDS = 3.0
POSE_WEIGHT = 1.75
HOLD_NATS_A_SECOND = 6.0
HOLD_DROP = 0.4
"""How far the log of the speed falls below its surroundings' in a hold."""

_TRAVEL_WEIGHTS = np.array([0.5, 0.5, 2.0])
_SMALL = 0.1
"""Added before a logarithm, so that the noise in a still body makes no deep valley."""


@dataclass(frozen=True, eq=False)
class Rests:
    """How much a take rests.

    Attributes:
        speed: (samples,) of the whole body, in leg lengths a second.
        raw_speed: (samples,) of the pose with no smoothing, which would hide a quick wave.
        cut_scores: (samples + 1,) log odds of a cut before each sample.
        hold_scores: (samples,) log odds that each belongs to a hold.
    """

    speed: Floats
    raw_speed: Floats
    cut_scores: Floats
    hold_scores: Floats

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
        slow = np.clip(usual - HOLD_DROP, *np.log(np.array([STILL_SPEED, BRISK_SPEED]) + _SMALL))
        hold_scores = (slow - np.log(speed + _SMALL)) * HOLD_NATS_A_SECOND / motion.rate
        raw_speed = np.linalg.norm(np.gradient(motion.pose, axis=0), axis=1) * motion.rate
        return cls(speed, raw_speed, at_bounds(cut_scores), hold_scores)
