"""The search for a loop: the start and end frames that match best in pose and velocity."""

from dataclasses import dataclass

import numpy as np

from ..motion.body import Body
from ..motion.features import VELOCITY_SECONDS
from ..numeric.arrays import Floats, Ints
from ..values.take import Take

_FEET = 0.5
"""The weight of the way that each foot points: a blend cannot hide it while the foot is down."""
_NOISE = 0.01
"""In leg lengths. No seam is better than this, so standing still does not win by default."""
_COST_PER_SECOND = 0.02
_COST_PER_RADIAN = 0.1
"""Of two loops that match equally well, the shorter and straighter is of more use."""
_SECONDS_AT_ONCE = 4
_USUAL_POSES = 100


@dataclass(frozen=True)
class Loop:
    """Source frame `end` nearly repeats source frame `start`.

    Attributes:
        error: The root-mean-square difference between the two, in leg lengths.
        score: From 0 to 1: one less the error as a share of how far the pose strays in between.
        repeats: From -1 to 1: how well the motion beside the loop correlates with the loop.
        ready: The clip was made as a loop, so it keeps its frames and its starting phase.
        wraps: It is ready, but `end` comes one frame before the repeat of `start`.
    """

    start: int
    end: int
    error: float
    score: float
    repeats: float
    ready: bool = False
    wraps: bool = False


def find_loop(take: Take, body: Body, starts: Ints, lengths: range, last: int) -> Loop | None:
    """Return the best loop, or None if none fits.

    Args:
        take: A take with a skeleton and a capture rate.
        body: Its body.
        starts: The rising source frames at which the loop may start.
        lengths: How many source frames it may span.
        last: The last source frame at which it may end.
    """
    assert take.fps
    starts = starts[starts + lengths.start <= last]
    if not len(starts) or not lengths:
        return None
    # A stumble must not flatter the loops that hold it.
    usual = _states(take, body, np.linspace(starts[0], last, _USUAL_POSES).astype(int))
    furthest = 2 * float(np.sqrt(usual.var(axis=0).sum()))
    starts = _calmer(take, body, starts)
    blocks = (starts - starts[0]) // (_SECONDS_AT_ONCE * take.fps)
    _, start, end, error, share = min(
        _best_pair(take, body, block, lengths, last, furthest)
        for block in np.split(starts, np.flatnonzero(np.diff(blocks)) + 1)
    )
    return Loop(start, end, error, max(1 - share, 0), _repeats(take, body, start, end))


def seam_error(take: Take, body: Body, start: int, end: int) -> float:
    """Return how much two source frames differ in pose and velocity, in leg lengths."""
    return float(np.linalg.norm(np.subtract(*_states(take, body, np.array([start, end])))))


def _states(take: Take, body: Body, frames: Ints) -> Floats:
    """Describe frames, wherever they stand and face, so that distances are weighted RMS ones."""
    joints, hips = np.flatnonzero(body.weights > 1e-3), take.values[frames, body.root]
    pose = take.values[frames][:, joints] - (hips - np.outer(hips @ body.up, body.up))[:, None]
    travel = take.velocities(frames, joints) * VELOCITY_SECONDS
    scale = np.sqrt(body.weights[joints])[:, None] / body.size
    feet = [take.values[frames, leg.tip] - take.values[frames, leg.end] for leg in body.legs or ()]
    parts = [pose * scale, travel * scale, *(_FEET / body.size * foot[:, None] for foot in feet)]
    states: Floats = np.concatenate(parts, axis=1) @ body.axes[frames]
    return states.reshape(len(frames), -1)


def _calmer(take: Take, body: Body, frames: Ints) -> Ints:
    """Drop the fastest frames, where even a perfect seam would be the loop's largest step."""
    steps = take.values[frames + 1] - take.values[frames]
    speeds = np.square(steps - steps[:, [body.root]]).sum(axis=2) @ body.weights
    return frames[np.flatnonzero(speeds <= np.quantile(speeds, 0.75))]


def _best_pair(
    take: Take, body: Body, starts: Ints, lengths: range, last: int, furthest: float
) -> tuple[float, int, int, float, float]:
    """Return the lowest cost, with its start, end, error and the error's share."""
    assert take.fps
    ends = np.arange(starts[0], min(starts[-1] + lengths[-1], last) + 1)
    states = _states(take, body, ends)
    rows, squares = starts - ends[0], np.square(states).sum(axis=1)
    errors = np.sqrt((squares[rows, None] + squares - 2 * states[rows] @ states.T).clip(0))
    spans = ends - starts[:, None]
    strayed = np.maximum.accumulate(errors * (spans > 0), axis=1).clip(max=furthest) + _NOISE
    turns = np.arccos((body.forward[starts] @ body.forward[ends].T).clip(-1, 1))
    costs = (errors + _NOISE) / strayed + _COST_PER_SECOND / take.fps * spans
    costs += _COST_PER_RADIAN * turns
    costs[(spans < lengths.start) | (spans > lengths[-1])] = np.inf
    best = np.unravel_index(np.argmin(costs), costs.shape)
    start, end, error = int(starts[best[0]]), int(ends[best[1]]), float(errors[best])
    return float(costs[best]), start, end, error, error / float(strayed[best])


def _repeats(take: Take, body: Body, start: int, end: int) -> float:
    """Correlate half a loop round `start` with the same half round `end`, at the best of three."""
    period = end - start
    frames = start + (period * (np.linspace(0, 0.5, 24) - [[0], [0.25], [0.5]])).astype(int)
    frames = frames[(frames[:, 0] >= 0) & (frames[:, -1] + period < take.frames)]
    if not len(frames):
        return -1.0
    both = np.array([frames, frames + period])
    states = _states(take, body, both.ravel()).reshape(*both.shape, -1)
    first, second = states - states.mean(axis=2, keepdims=True)
    energy = np.sum(first**2 + second**2, axis=(1, 2)) + frames.shape[1] * _NOISE**2
    return float(np.max(2 * np.sum(first * second, axis=(1, 2)) / energy))
