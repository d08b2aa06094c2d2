"""Guess a take's capture rate from how soon its pose changes course, and check a stated one."""

from dataclasses import dataclass

import numpy as np

from ..numeric.arrays import Floats
from ..numeric.vectors import lengths
from ..values.take import Take

USUAL_RATES = (24.0, 30.0, 60.0, 120.0, 240.0)
_RATE_BOUNDS = (27.0, 43.0, 80.0, 220.0)
"""Where one guess gives way to the next; 240 is rare, so it takes more."""

_TURNING_SECONDS = 0.24
"""What `_turning_frames` usually comes to, on people in optical capture."""
_GRAVITY = 13.0
"""In leg lengths a second squared: the hardest that hips usually fall in a take with a jump."""
_MOST_FRAMES, _FRAMES_SAMPLED = 40_000, 1_000

_GROSS = 2.0
"""A rate is in doubt only if it is off the guess by more than this factor."""
_QUICKEST_SECONDS, _VIGOROUS = 0.075, 3.0
"""No pose that moves at this many leg lengths a second changes course sooner."""
_SLOWEST_SECONDS = ((0.35, 0.42, 5), (0.13, 0.6, 8), (0.0, 0.72, 20))
"""For running, walking and the rest: the leg lengths travelled until the pose changes course, the
longest that this takes, and how often it must happen to count. One slow move proves nothing."""
_LEAST_SWING = 0.12
"""In leg lengths, until the pose changes course. Less is swaying, which may be slow."""
_SLOWEST_DEFAULT = 20.0
"""A wrong rate is mostly some tool's default. A lower one was chosen, so it takes twice as much."""
_BRISK = 0.5
"""In leg lengths a second. A pose that moves faster is not in slow motion, unless it runs."""


@dataclass(frozen=True)
class Rate:
    """A capture rate; whether it is uncertain; and a note, if it replaces one that was stated."""

    fps: float
    guessed: bool = False
    notes: tuple[str, ...] = ()


def rate_for(take: Take, path: Floats, stride: Floats, is_person: bool) -> Rate:
    """Return the rate to cut a take at, given its pose (frames, components) and `Motion.stride`.

    Only people's pace is known well enough to doubt a file.
    """
    if take.fps is None:
        return Rate(guess_fps(path, stride), guessed=True)
    likely = take.fps_certainty == "likely"
    if take.fps_certainty == "sure" or not is_person:
        return Rate(take.fps, guessed=likely)
    if likely or _is_impossible(take.fps, path, stride):
        guess = guess_fps(path, stride)
        if not 1 / _GROSS <= guess / take.fps <= _GROSS:
            note = (
                f"The file says {take.fps:g} fps, but nobody moves that "
                f"{'slowly' if guess > take.fps else 'fast'}; it looks like {guess:g} fps."
            )
            return Rate(guess, guessed=True, notes=() if likely else (note,))
    return Rate(take.fps, guessed=likely)


def _is_impossible(fps: float, path: Floats, stride: Floats) -> bool:
    """Whether a person would be too quick or too slow at this rate."""
    path, stride = path[:_MOST_FRAMES, :8], stride[:_MOST_FRAMES]
    frames = _turning_frames(path)
    seconds, lag = frames / fps, max(1, round(frames / 3))

    def distance(places: Floats, quantile: float) -> float:
        steps = lengths(places[lag:] - places[:-lag])
        return float(np.quantile(steps, quantile)) * frames / lag

    swing, travel = distance(path, 0.9), distance(np.cumsum(stride[:, :2], axis=0), 0.75)
    if seconds < _QUICKEST_SECONDS:
        return swing / seconds > _VIGOROUS
    if swing < _LEAST_SWING or swing / seconds > max(_BRISK, 1.2 * travel / seconds):
        return False
    if fps < _SLOWEST_DEFAULT:
        seconds /= 2
    return any(
        travel >= least and seconds > longest and len(path) > often * frames
        for least, longest, often in _SLOWEST_SECONDS
    )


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
    path = np.ascontiguousarray(path)
    lags = np.unique(np.geomspace(1, min(len(path) // 4, 240), 30).astype(int))
    bends, every = np.empty(len(lags)), max(1, len(path) // _FRAMES_SAMPLED)
    for index, lag in enumerate(lags):
        before, here, after = path[: -2 * lag : every], path[lag:-lag:every], path[2 * lag :: every]
        bend = lengths(before + after - 2 * here).sum()
        bends[index] = bend / max(lengths(after - before).sum() / 2, 1e-12)
    straightest = int(bends.argmin())
    return float(np.interp(1.5, np.maximum.accumulate(bends[straightest:]), lags[straightest:]))
