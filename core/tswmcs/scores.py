"""From the warp descriptor to a score for a cut at each place in a motion.

A cut between actions and a cut between moves look opposite to the descriptor: the first is where
the kind of motion changes fastest, and the second where the body rests. Delta says which is meant.
"""

import numpy as np

from ..motion.features import Motion
from ..numeric.arrays import Floats
from ..numeric.smoothing import at_bounds, smoothed
from ..values.progress import Progress
from .dimension import dimension_of
from .warp import Shapes

LONGEST_MOVE_DELTA = 1.75
"""In seconds. A longer delta spans whole repeats, and so asks for cuts between actions."""

_SAMPLES_A_DELTA = 30
_FASTEST_RATE = 30.0
_POSE_WEIGHT = 0.3
_FLAT = 1e-6


def cut_scores(motion: Motion, delta_seconds: float, progress: Progress) -> Floats:
    """Return (samples + 1,) from 0 to 1, for a cut before each sample and after the last."""
    own = motion.at_rate(min(_FASTEST_RATE, _SAMPLES_A_DELTA / delta_seconds))
    delta = min(delta_seconds * own.rate, own.samples)
    if delta_seconds > LONGEST_MOVE_DELTA:
        scores = -_log_warp(envelope(own, delta / 3), delta / 3, progress)
    else:
        scores = _log_warp(np.hstack([own.pose, own.velocity]), delta / 6, progress)
        # A rest is slow beside the moves around it, not beside the rest of the take.
        scores -= smoothed(scores, delta / 2)
    frames = np.arange(motion.samples + 1) * motion.step
    return unit_range(np.interp(frames, np.arange(own.samples + 1) * own.step, at_bounds(scores)))


def unit_range(scores: Floats) -> Floats:
    """Scale scores to run from 0 to 1, so that epsilon means the same in any take."""
    return np.asarray((scores - scores.min()) / max(np.ptp(scores), _FLAT))


def envelope(motion: Motion, samples: float) -> Floats:
    """Return how fast each component moves, and where it lies, over about this many samples.

    A repeated action then stays at one point, and only a change of action traces a curve.
    """
    speeds = np.sqrt(smoothed(np.square(motion.velocity), samples))
    return np.hstack([speeds, _POSE_WEIGHT * smoothed(motion.pose, samples)])


def _log_warp(series: Floats, reach: float, progress: Progress) -> Floats:
    shapes = Shapes.of(series, max(1, round(reach)), progress)
    return np.asarray(np.log(shapes.warp(round(dimension_of(shapes)))))
