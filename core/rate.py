"""Guess a take's capture rate from how quickly its pose changes."""

import numpy as np

from .arrays import Floats

COMMON_RATES = np.array([24.0, 30.0, 60.0, 120.0, 240.0])
_BODY_HERTZ = 1.3


def guess_fps(path: Floats, stride: Floats) -> float:
    """Return the common rate at which the pose (frames, components) moves as bodies do."""
    velocity = np.diff(path, axis=0)
    cycles = np.sqrt(np.square(np.diff(velocity, axis=0)).sum() / np.square(velocity).sum())
    guess = _BODY_HERTZ * 2 * np.pi / cycles
    return float(COMMON_RATES[np.argmin(np.abs(np.log(COMMON_RATES / guess)))])
