"""The search for a loop: the start and end frames that match best in pose and velocity."""

from dataclasses import dataclass

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.jit import kernel
from .source import ClipSource
from .states import distances

_NOISE = 0.01
"""In leg lengths. No seam is better than this, so standing still does not win by default."""
_COST_PER_SECOND = 0.02
_COST_PER_RADIAN = 0.1
"""Of two loops that match equally well, the shorter and straighter is of more use."""
_SEARCH_RATE = 30
"""Pairs of frames are compared at about this rate; the best end is then found to the frame."""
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


def find_loop(source: ClipSource, starts: Ints, lengths: range, last: int) -> Loop | None:
    """Return the best loop, or None if none fits.

    Args:
        source: The take.
        starts: The rising source frames at which the loop may start.
        lengths: How many source frames it may span.
        last: The last source frame at which it may end.
    """
    starts = starts[starts + lengths.start <= last]
    if not len(starts) or not lengths:
        return None
    step = max(min(int(source.fps / _SEARCH_RATE + 0.1), len(lengths) // 3), 1)
    grid = np.arange(starts[0], min(starts[-1] + lengths[-1], last) + 1, step)
    states = source.states.at(grid)
    # A stumble must not flatter the loops that hold it.
    furthest = 2 * _spread(states[:: len(grid) // _USUAL_POSES + 1])
    rows = (_calmer(source, starts[(starts - grid[0]) % step == 0]) - grid[0]) // step
    spans = lengths.start // step, lengths[-1] // step
    weights = _COST_PER_SECOND * step / source.fps, furthest, float(step > 1)
    row, column, strayed = _cheapest(states, source.hips.yaws[grid], rows, spans, weights)
    start, near = int(grid[row]), int(grid[column])
    ends = np.arange(near - step + 1, near + step).clip(start + lengths.start, start + lengths[-1])
    ends = ends.clip(max=last)
    errors = np.linalg.norm(source.states.at(ends) - states[row], axis=1)
    end, error = int(ends[np.argmin(errors)]), float(errors.min())
    return Loop(start, end, error, max(1 - error / strayed, 0), _repeats(source, start, end))


@kernel
def _cheapest(
    states: Floats,
    yaws: Floats,
    rows: Ints,
    spans: tuple[int, int],
    weights: tuple[float, float, float],
) -> tuple[int, int, float]:
    """Return the best start and end among the states, and how far the pose strays between them."""
    (shortest, longest), (cost_per_step, furthest, between) = spans, weights
    best, lowest = (rows[0], rows[0], _NOISE), np.inf
    squares = np.empty(longest + 2)
    for row in rows:
        count = min(longest + 2, len(states) - row)
        for span in range(count):
            total = np.float32(0)
            for column in range(states.shape[1]):
                total += (states[row + span, column] - states[row, column]) ** 2
            squares[span] = total
        widest = 0.0
        for span in range(1, min(count, longest + 1)):
            square = squares[span]
            widest = max(widest, square)
            if span < shortest:
                continue
            if span + 1 < count and square < min(squares[span - 1], squares[span + 1]):
                # The true seam lies between two samples, at the foot of a parabola through three.
                left, right = squares[span - 1], squares[span + 1]
                dip = (right - left) ** 2 / (8 * (left - 2 * square + right))
                square = max(square - between * dip, 0.0)
            strayed = min(np.sqrt(widest), furthest) + _NOISE
            turn = abs((yaws[row + span] - yaws[row] + np.pi) % (2 * np.pi) - np.pi)
            cost = (np.sqrt(square) + _NOISE) / strayed + cost_per_step * span
            if cost + _COST_PER_RADIAN * turn < lowest:
                best, lowest = (row, row + span, strayed), cost + _COST_PER_RADIAN * turn
    return best


def loop_between(source: ClipSource, start: int, end: int) -> Loop:
    """Measure the loop with these ends, by pose alone: beyond them there may be another clip."""
    states = source.states.at(_some_frames(start, end))[:, source.states.pose]
    errors = np.linalg.norm(states - states[0], axis=1)
    score = 1 - errors[-1] / (min(errors.max(), 2 * _spread(states)) + _NOISE)
    return Loop(start, end, float(errors[-1]), max(float(score), 0), _repeats(source, start, end))


def coverage(source: ClipSource, loop: Loop, start: int, end: int) -> float:
    """Return the share of some frames that are like one of the loop's."""
    inside = source.states.at(_some_frames(loop.start, loop.end))
    nearest = distances(source.states.at(_some_frames(start, end - 1)), inside).min(axis=1)
    return float(np.mean(nearest < 0.6 * _spread(inside) + _NOISE))


def liveliness(source: ClipSource, start: int, end: int) -> float:
    """Return how far the body goes in `VELOCITY_SECONDS` at its fastest, in leg lengths."""
    travel = source.states.at(_some_frames(start, end - 1))[:, source.states.pose.stop :]
    return float(np.quantile(np.linalg.norm(travel, axis=1), 0.95))


def seam_error(source: ClipSource, start: int, end: int) -> float:
    """Return how much two source frames differ in pose and velocity, in leg lengths."""
    return float(np.linalg.norm(np.subtract(*source.states.at(np.array([start, end])))))


def _some_frames(first: int, last: int) -> Ints:
    return np.linspace(first, last, min(last - first + 1, _USUAL_POSES)).round().astype(int)


def _spread(states: Floats) -> float:
    return float(np.sqrt(states.var(axis=0).sum()))


def _calmer(source: ClipSource, frames: Ints) -> Ints:
    """Drop the fastest frames, where even a perfect seam would be the loop's largest step."""
    values, body = source.take.values, source.body
    steps = values[frames + 1] - values[frames]
    steps -= steps[:, [body.root]]
    speeds = np.einsum("fji,fji->fj", steps, steps) @ body.weights
    return frames[np.flatnonzero(speeds <= np.sort(speeds)[(len(speeds) - 1) * 3 // 4])]


def _repeats(source: ClipSource, start: int, end: int) -> float:
    """Correlate half a loop round `start` with the same half round `end`, at the best of three."""
    period = end - start
    frames = start + (period * (np.linspace(0, 0.5, 24) - [[0], [0.25], [0.5]])).astype(int)
    frames = frames[(frames[:, 0] >= 0) & (frames[:, -1] + period < source.frames)]
    if not len(frames):
        return -1.0
    both = np.array([frames, frames + period])
    states = source.states.at(both.ravel()).reshape(*both.shape, -1)
    first, second = states - states.mean(axis=2, keepdims=True)
    energy = np.sum(first**2 + second**2, axis=(1, 2)) + frames.shape[1] * _NOISE**2
    return float(np.max(2 * np.sum(first * second, axis=(1, 2)) / energy))
