"""Each frame as one point, so that a distance says how far the body has moved."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...numeric.arrays import Floats, Ints
from ...numeric.threads import in_blocks
from ...numeric.vectors import lengths
from ...values.take import Take
from ..body import Body

_MOST_JOINTS = 32
_BLOCK_FRAMES = 2048
_LEG_IN_RADII = 1.6
"""A person's leg, over the root mean square distance of their joints from their centre."""


@dataclass(frozen=True, eq=False)
class Poses:
    """World positions at the full capture rate, scaled so that distances are in leg lengths.

    Attributes:
        points: (frames, joints * 3). A distance is the weighted root mean square over the joints.
        joints: The heaviest joints of the body.
        weights: Their shares, which sum to 1.
        size: The leg of a person as bulky as this body, which a snake or a cartoon also has.
    """

    points: Floats
    joints: Ints
    weights: Floats
    size: float
    fps: float

    @classmethod
    def of(cls, take: Take, body: Body) -> "Poses":
        assert take.fps
        joints = np.argsort(-body.weights, kind="stable")[:_MOST_JOINTS]
        joints = joints[body.weights[joints] > 0]
        weights = body.weights[joints] / body.weights[joints].sum()
        some = take.values[:: max(1, take.frames // 200), joints]
        radii = np.sqrt(np.square(some - (weights @ some)[:, None]).sum(axis=2) @ weights)
        size = _LEG_IN_RADII * float(np.median(radii)) or body.size
        scale = np.repeat(np.sqrt(weights) / size, 3).astype(np.float32)
        points = np.empty((take.frames, len(scale)), take.values.dtype)

        def fill(block: slice) -> None:
            points[block] = take.values[block].take(joints, axis=1).reshape(-1, len(scale)) * scale

        in_blocks(fill, take.frames, _BLOCK_FRAMES)
        return cls(points, joints, weights, size, take.fps)

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def steps(self) -> Floats:
        """(frames,) the distance from the frame before; 0 for the first."""
        return np.append(0, self.differences(1))

    def differences(self, order: int) -> Floats:
        """Return (frames - order,) the lengths of the first or second differences."""

        def of(block: slice) -> Floats:
            return lengths(np.diff(self.points[block.start : block.stop + order], order, axis=0))

        return np.concatenate(in_blocks(of, len(self), _BLOCK_FRAMES))

    def distances(self, frames: slice | Ints, frame: int) -> Floats:
        """Return how far each of `frames` is from `frame`."""
        return lengths(self.points[frames] - self.points[frame])
