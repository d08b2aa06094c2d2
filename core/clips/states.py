"""Frames as points, so that a distance says how much two differ in pose and velocity."""

from dataclasses import dataclass

import numpy as np

from ..motion.body import Body
from ..motion.features import VELOCITY_SECONDS
from ..numeric.arrays import Floats, Ints
from ..numeric.jit import kernel
from ..values.take import Take

_FEET = 0.5
"""The weight of the way that each foot points: a blend cannot hide it while the foot is down."""
_LEAST_WEIGHT = 1e-3


@dataclass(frozen=True, eq=False)
class States:
    """Describes frames, wherever they stand and face. Distances are RMS ones, in leg lengths.

    A state holds the joints' places, the way that each foot points, then the joints' travel in
    `VELOCITY_SECONDS`.
    """

    take: Take
    body: Body
    joints: Ints
    scales: Floats
    feet: Ints

    @classmethod
    def of(cls, take: Take, body: Body) -> "States":
        joints = np.flatnonzero(body.weights > _LEAST_WEIGHT)
        feet = np.array([(leg.end, leg.tip) for leg in body.legs or ()], np.int64).reshape(-1, 2)
        return cls(take, body, joints, np.sqrt(body.weights[joints]) / body.size, feet)

    @property
    def pose(self) -> slice:
        """The columns that do not depend on velocity."""
        return slice(3 * (len(self.joints) + len(self.feet)))

    def at(self, frames: Ints) -> Floats:
        """Return (frames, columns) for whole source frames."""
        assert self.take.fps
        body, frames = self.body, frames.astype(np.int64)
        reach = max(round(self.take.fps / 40), 1)  # as `Take.velocities`
        before, after = (np.clip(frames + by, 0, self.take.frames - 1) for by in (-reach, reach))
        paces = VELOCITY_SECONDS * self.take.fps / np.maximum(after - before, 1)
        values, axes = self.take.values, body.axes[frames]
        hips = values[frames, body.root].astype(np.float64)
        hips -= np.outer(hips @ body.up, body.up)
        states = np.empty((len(frames), 2 * len(self.joints) + len(self.feet), 3), np.float32)
        times = np.stack([before, frames, after], axis=1)
        _fill(np.ascontiguousarray(values), times, paces, hips, self.joints, self.scales, states)
        toes = values[frames[:, None, None], self.feet]
        states[:, len(self.joints) : -len(self.joints)] = (toes[:, :, 1] - toes[:, :, 0]) * (
            _FEET / body.size
        )
        _into_axes(states, np.ascontiguousarray(axes))
        return states.reshape(len(frames), -1)


@kernel
def _fill(
    values: Floats,
    times: Ints,
    paces: Floats,
    hips: Floats,
    joints: Ints,
    scales: Floats,
    states: Floats,
) -> None:
    travel = states.shape[1] - len(joints)
    for row in range(len(times)):
        before, now, after = times[row, 0], times[row, 1], times[row, 2]
        for n, joint in enumerate(joints):
            for axis in range(3):
                step = values[after, joint, axis] - values[before, joint, axis]
                states[row, n, axis] = (values[now, joint, axis] - hips[row, axis]) * scales[n]
                states[row, travel + n, axis] = step * paces[row] * scales[n]


@kernel
def _into_axes(vectors: Floats, axes: Floats) -> None:
    for row in range(len(vectors)):
        for n in range(vectors.shape[1]):
            x, y, z = vectors[row, n, 0], vectors[row, n, 1], vectors[row, n, 2]
            for axis in range(3):
                vectors[row, n, axis] = (
                    x * axes[row, 0, axis] + y * axes[row, 1, axis] + z * axes[row, 2, axis]
                )


def distances(first: Floats, second: Floats) -> Floats:
    """Return (first, second): how far each state of one array is from each of the other."""
    first, second = first.astype(float), second.astype(float)
    squares = np.square(first).sum(axis=1)[:, None] + np.square(second).sum(axis=1)
    return np.asarray(np.sqrt((squares - 2 * first @ second.T).clip(0)))
