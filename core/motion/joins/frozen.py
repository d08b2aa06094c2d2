"""Frames that repeat the last pose seen, because the capture dropped out."""

from collections.abc import Collection

from ...numeric.spans import spans_where
from .poses import Poses

_STILL_SPEED, _MOVING_SPEED, _FAST_SPEED = 0.02, 0.1, 1.0
"""In leg lengths a second."""
_DEAD_STOP = 30
"""No body loses speed by this factor from one frame to the next."""
_SHORTEST_SECONDS = 0.1
_FEWEST_FRAMES = 3


def find_frozen(poses: Poses, jumps: Collection[int]) -> list[tuple[int, int]]:
    """Return the spans in which the body stops dead, from speed or until it jumps elsewhere.

    A keyed hold is neither: it is eased into, and the motion goes on from it.
    """
    speeds, jumps = poses.steps * poses.fps, set(jumps)
    shortest = max(_SHORTEST_SECONDS * poses.fps, _FEWEST_FRAMES)
    frozen = []
    for start, end in spans_where(speeds < _STILL_SPEED, shortest).tolist():
        if start <= _FEWEST_FRAMES:
            continue
        before = speeds[start - _FEWEST_FRAMES : start]
        least = max(_MOVING_SPEED if end in jumps else _FAST_SPEED, _DEAD_STOP * speeds[start])
        if before[:-1].min() > least and before[-1] > least / 3:
            frozen.append((start, end))
    return frozen
