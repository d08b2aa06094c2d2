"""Guess a take's capture rate from how soon its pose changes course, and from gravity."""

import numpy as np

from ..numeric.arrays import Floats

USUAL_RATES = (24.0, 30.0, 60.0, 120.0, 240.0)
_RATE_BOUNDS = (27.0, 43.0, 80.0, 220.0)
"""Where one guess gives way to the next; 240 is rare, so it takes more."""

_TURNING_SECONDS = 0.24
"""What `_turning_frames` usually comes to, on people in optical capture."""
_GRAVITY = 13.0
"""In leg lengths a second squared: the hardest that hips usually fall in a take with a jump."""
_MOST_FRAMES = 40_000


def guess_fps(path: Floats, stride: Floats) -> float:
    """Return a common rate, given the pose (frames, components) and `Motion.stride`."""
    frames = _turning_frames(path[:_MOST_FRAMES, :8].astype(np.float64))
    guess = frames / _TURNING_SECONDS
    lag = max(1, round(frames / 3))
    height = np.cumsum(stride[:, 2])
    fall = (
        np.quantile(2 * height[lag:-lag] - height[2 * lag :] - height[: -2 * lag], 0.995) / lag**2
    )
    # Nothing falls faster than gravity, so this is too high unless the body leaves the ground.
    by_gravity = np.sqrt(_GRAVITY / fall) if fall > 0 else np.inf
    if by_gravity < 1.8 * guess:
        guess = by_gravity**0.7 * guess**0.3
    return USUAL_RATES[np.searchsorted(_RATE_BOUNDS, guess)]


def _turning_frames(path: Floats) -> float:
    """Return the lag at which the path's bend has grown to 1.5 times its advance.

    Jitter bends a path at the shortest lags, so the search starts from where it is straightest.
    """
    lags = np.unique(np.geomspace(1, min(len(path) // 4, 240), 30).astype(int))
    bends = np.empty(len(lags))
    for index, lag in enumerate(lags):
        before, here, after = path[: -2 * lag], path[lag:-lag], path[2 * lag :]
        bend = np.linalg.norm(before + after - 2 * here, axis=1).sum()
        bends[index] = bend / max(np.linalg.norm(after - before, axis=1).sum() / 2, 1e-12)
    straightest = int(bends.argmin())
    return float(np.interp(1.5, np.maximum.accumulate(bends[straightest:]), lags[straightest:]))
