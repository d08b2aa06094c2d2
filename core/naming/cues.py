"""What the body does, in the plain quantities that names are chosen by.

All fields except `seconds` are time averages, so running sums give a class's cues.
"""

from typing import NamedTuple

import numpy as np

from ..motion.features import VELOCITY_SECONDS, Motion
from ..motion.limbs import CHEST, FEET, HANDS, KNEES, STANDING, TRUNK, in_t_pose, points
from ..numeric.arrays import Floats, Ints
from ..numeric.smoothing import smoothed

_JITTER_SECONDS = 0.04
_FALLING = -7.0
"""In leg lengths a second squared. Gravity is about -11.5 for an adult."""


class Cues(NamedTuple):
    """Lengths are in legs, times in seconds, and shares from 0 to 1."""

    seconds: float
    motion: float
    """Speed of the pose."""
    travel: float
    """Speed of the hips over the ground."""
    climbing: float
    """Speed of the hips up or down, with bobbing smoothed out."""
    tread: float
    """Speed of the planted foot under the hips: that of a gait, even one on the spot."""
    scissor: float
    """Mean square speed of the feet against each other..."""
    together: float
    """...and with each other, up and down under the hips."""
    leaping: float
    """Share of time in free fall, with the feet level."""
    left_hand: float
    """Speed, against the chest."""
    right_hand: float
    left_kick: float
    """Share of time with this foot high and far from the hips."""
    right_kick: float
    knee_up: float
    low: float
    """Share of time with the hips low."""
    seated: float
    lying: float
    bent: float
    leaning: float
    t_pose: float


def running_cues(motion: Motion) -> Floats:
    """Return (samples + 1, cues): each cue's integral over time, up to each bound."""
    rate = motion.rate
    cues: dict[str, Floats] = dict.fromkeys(Cues._fields, np.zeros(motion.samples))
    cues["seconds"] = np.ones(motion.samples)
    pose = smoothed(motion.pose, 2 * _JITTER_SECONDS * rate)
    cues["motion"] = np.linalg.norm(np.gradient(pose, axis=0), axis=1) * rate
    if motion.body:
        travel = smoothed(motion.limbs[:, -4:] / VELOCITY_SECONDS, _JITTER_SECONDS * rate)
        cues["travel"] = np.linalg.norm(smoothed(travel[:, :2], 0.2 * rate), axis=1)
        cues["climbing"] = np.abs(smoothed(travel[:, 2], 0.7 * rate))
        if motion.body.legs:
            cues |= _limb_cues(motion, np.gradient(travel[:, 2]) * rate < _FALLING)
    table = np.column_stack([cues[name] for name in Cues._fields]) / rate
    return np.vstack([np.zeros(table.shape[1]), np.cumsum(table, axis=0)])


def segment_totals(running: Floats, starts: Ints, ends: Ints) -> Floats:
    """Return (segments, cues): the integrals between these sample bounds. Rows add up."""
    return np.asarray(running[ends] - running[starts])


def cues_of(totals: Floats) -> Cues:
    """Turn a row of `segment_totals`, or a sum of rows, into means."""
    seconds = float(totals[0])
    return Cues(seconds, *(totals[1:] / max(seconds, 1e-9)).tolist())


def _limb_cues(motion: Motion, falling: Floats) -> dict[str, Floats]:
    limbs = smoothed(motion.limbs[:, : len(STANDING)], _JITTER_SECONDS * motion.rate)
    place = points(limbs)
    speed = np.gradient(place, axis=0) * motion.rate
    feet, knees, trunk = place[:, FEET], place[:, KNEES], place[:, CHEST] / TRUNK
    hips = -feet[:, :, 2].min(axis=1)
    lift = feet[:, :, 2] + hips[:, None]
    planted = speed[:, FEET][np.arange(len(feet)), lift.argmin(axis=1)]
    left, right = speed[:, FEET, 1:].transpose(1, 0, 2)
    hands = np.linalg.norm(speed[:, HANDS] - speed[:, CHEST, None], axis=2)
    kicks = (lift > 0.4) & (np.linalg.norm(feet[:, :, :2], axis=2) > 0.6)
    lying = (trunk[:, 2] < 0.5) & (hips < 0.35)
    # The weight is behind the feet, so something must bear it.
    ahead = feet[:, :, 1] - place[:, CHEST, 1:2]
    borne = (knees[:, :, 1] > 0.2).all(axis=1) & (ahead > 0.08).all(axis=1)
    seated = (borne & (trunk[:, 2] > 0.7)) | ((hips < 0.25) & ~lying)
    return {
        "tread": -planted[:, 1],
        "scissor": np.square(left - right).sum(axis=1) / 4,
        "together": np.square(left[:, 1] + right[:, 1]) / 4,
        "leaping": falling & (lift.max(axis=1) < 0.1),
        "left_hand": hands[:, 0],
        "right_hand": hands[:, 1],
        "left_kick": kicks[:, 0],
        "right_kick": kicks[:, 1],
        "knee_up": (np.abs(knees[:, 0, 2] - knees[:, 1, 2]) > 0.3) & (hips > 0.8),
        "low": hips < 0.72,
        "seated": seated,
        "lying": lying,
        "bent": (trunk[:, 2] < 0.65) & ~lying,
        "leaning": np.abs(trunk[:, 0]) > 0.35,
        "t_pose": in_t_pose(limbs),
    }
