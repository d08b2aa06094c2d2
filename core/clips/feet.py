"""When each foot is planted."""

import numpy as np

from ..motion.body import Body
from ..numeric.arrays import Bools, Floats, Ints
from ..numeric.spans import spans_where
from ..values.take import Take

_SLOW = 0.5
_SLOW_PER_SPEED = 0.2
"""A planted heel or toe moves at under `_SLOW` leg lengths a second, plus this share of the hips'
speed. Height alone will not do: a walker's foot skims the floor at full speed."""
_LOW = 0.08
"""In leg lengths above the lowest that the foot usually gets."""
_HOP = 0.02
_HOP_SECONDS = 0.25
"""A slow foot is still in the air if it rises by this many leg lengths within this time."""
_STAIR_SECONDS = 0.3
_STAIR_DROP = 0.6
"""Higher up, a foot is planted if it rests this long, this many leg lengths below the hips."""
_FLICKER_SECONDS = 0.08


def find_planted(take: Take, body: Body) -> Bools:
    """Return (frames, 2): whether the left and the right foot are planted."""
    assert take.fps
    planted = np.zeros((take.frames, 2), bool)
    if not body.legs:
        return planted
    joints = np.array([*(joint for leg in body.legs for joint in (leg.end, leg.tip)), body.root])
    # Frames come last in memory, so that numpy's loops are long.
    places = take.values.take(joints, axis=1).transpose(1, 2, 0).copy()
    velocities = _velocities(places, take.fps).transpose(2, 0, 1) / body.size
    frames, heights = np.arange(take.frames), (body.up @ places).T / body.size
    lifts = heights[:, :4] - np.quantile(heights[:, :4], 0.1, axis=0)
    # The floor moves under a treadmill walk, as the lowest point of the feet mostly does.
    floor = np.median(velocities[frames, lifts.argmin(axis=1)], axis=0)
    speeds = np.sqrt(np.square(velocities - floor).sum(axis=2))
    slow = speeds[:, :4] < _SLOW + _SLOW_PER_SPEED * speeds[:, 4:]
    for side, foot in enumerate((slice(0, 2), slice(2, 4))):
        resting = slow[:, foot].any(axis=1) & ~_raised(heights[:, foot], take.fps)
        for start, end in spans_where(~resting):
            resting[start:end] = start > 0 and end - start < _FLICKER_SECONDS * take.fps
        for start, end in spans_where(resting):
            held = (end - start) / take.fps
            low = lifts[start:end, foot].min() < _LOW and held >= _FLICKER_SECONDS / 2
            drop = np.max(heights[start:end, 4] - heights[start:end, foot.start])
            planted[start:end, side] = low or (held >= _STAIR_SECONDS and drop > _STAIR_DROP)
    return planted


def _velocities(places: Floats, fps: float) -> Floats:
    """Return those of (..., frames) in units a second, over 1/20 s to even out jitter."""
    frames, reach = np.arange(places.shape[-1]), max(round(fps / 40), 1)
    before, after = np.maximum(frames - reach, 0), np.minimum(frames + reach, frames[-1])
    travel = places.take(after, axis=-1) - places.take(before, axis=-1)
    travel *= fps / np.maximum(after - before, 1)
    return np.asarray(travel)


def _raised(heights: Floats, fps: float) -> Bools:
    """Tell when heel and toe (frames, 2) are both above where they just were and soon will be."""
    reach = max(round(_HOP_SECONDS * fps), 1)
    lowest, covered = np.pad(heights, ((reach, reach), (0, 0)), mode="edge"), 1
    while covered <= reach:  # the least of `reach + 1` frames in a row, by doubling
        step = min(covered, reach + 1 - covered)
        lowest, covered = np.minimum(lowest[step:], lowest[:-step]), covered + step
    return np.asarray((heights - np.maximum(lowest[:-reach], lowest[reach:])).min(axis=1) > _HOP)


def plants(planted: Bools) -> Ints:
    """Return the frames at which one foot, planted (frames,) or not, comes down."""
    return np.flatnonzero(planted[1:] & ~planted[:-1]) + 1


def is_gait(planted: Bools) -> bool:
    """Tell whether the feet (frames, 2) take turns, as in walking and running but not jumping."""
    left, right = planted.T
    return bool(min(np.mean(left & ~right), np.mean(right & ~left)) > 0.1)
