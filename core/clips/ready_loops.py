"""Clips that were made as loops, and so need no search for a seam."""

import numpy as np

from ..numeric.arrays import Floats
from ..values.joins import Joins
from ..values.segment import Segment
from .loops import Loop
from .source import ClipSource

_CLOSED, _SEAMLESS = 0.012, 0.003
"""In leg lengths between the first pose and the last: never by chance; nothing left to blend."""
_NEARLY_CLOSED = 0.1
"""As a share of how far the pose strays. It will do for what is known to be a clip."""
_CLIP_SECONDS, _LONGEST_SECONDS = 2.5, 20.0
"""A whole take as short as the first is a clip too."""
_BURST_SPEED, _BURST, _RESTING = 0.9, 2.5, 0.3
"""An attack also ends as it began, but it starts or ends at rest and has a burst between: over this
many leg lengths a second, and this many times its mean speed."""


def ready_loop(source: ClipSource, segment: Segment, joins: Joins) -> Loop | None:
    """Return the segment as a loop, if it is a whole clip that runs on into its own start."""
    start, end = joins.around(segment.end - 1, source.first_frame, source.frames)
    seconds = (end - start) / source.fps
    if (max(segment.start, source.first_frame), segment.end) != (start, end):
        return None
    if end - start < 4 or seconds > _LONGEST_SECONDS:
        return None
    poses = _in_place(source, start, end)
    steps = np.linalg.norm(np.diff(poses, axis=0), axis=1)
    strays = np.linalg.norm(poses - poses[0], axis=1)
    error, seam_step = float(strays[-1]), min(steps[:3].mean(), steps[-3:].mean())
    bursts = steps.max() > max(_BURST * steps.mean(), _BURST_SPEED / source.fps)
    if bursts and seam_step < _RESTING * steps.mean():
        return None
    is_clip = bool(joins.clips) or seconds <= _CLIP_SECONDS
    # Some tools leave out the last frame of a loop, since it would repeat the first.
    travel = abs(source.hips.places[end - 1] - source.hips.places[start]) / source.body.size
    one_step = (steps[0] + steps[-1]) / 2
    if is_clip and error > _SEAMLESS and 0.6 < max(error, travel) / max(one_step, 1e-9) < 1.7:
        return Loop(start, end - 1, 0.0, 1.0, 1.0, ready=True, wraps=True)
    share = error / max(float(strays.max()), 1e-9)
    if share < _NEARLY_CLOSED and strays.max() > _SEAMLESS / 10 and (is_clip or error < _CLOSED):
        return Loop(start, end - 1, error * (error > _SEAMLESS), 1 - share, 1.0, ready=True)
    return None


def _in_place(source: ClipSource, start: int, end: int) -> Floats:
    """Return (frames, values) without the travel; distances are weighted RMS, in leg lengths."""
    body, joints = source.body, source.take.values[start:end].astype(float)
    travel = np.diff(joints[[0, -1], body.root], axis=0)
    travel -= (travel @ body.up) * body.up
    joints -= np.linspace(0, 1, end - start)[:, None, None] * travel
    return np.asarray(joints * np.sqrt(body.weights)[:, None] / body.size).reshape(end - start, -1)
