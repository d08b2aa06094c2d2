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
        joints: The heaviest joints of the body.
        weights: Their shares, which sum to 1.
        size: The leg of a person as bulky as this body, which a snake or a cartoon also has.
    """

    take: Take
    body: Body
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
        some = body.positions(take, slice(None, None, max(1, take.frames // 200)), joints)
        offsets = (some - (weights @ some)[:, None]).reshape(len(some), -1)
        radii = np.sqrt(np.square(offsets) @ weights.repeat(3))
        size = _LEG_IN_RADII * float(np.median(radii)) or body.size
        return cls(take, body, joints, weights, size, take.fps)

    def __len__(self) -> int:
        return self.take.frames

    def __getitem__(self, frames: int | slice | Ints) -> Floats:
        """Return (..., joints * 3). A distance is the weighted root mean square over the joints.

        The points are not stored, since they would take as much memory as the take.
        """
        positions = self.body.positions(self.take, frames, self.joints)
        return np.asarray(positions.reshape(*positions.shape[:-2], len(self._scale)) * self._scale)

    @cached_property
    def _scale(self) -> Floats:
        return np.repeat(np.sqrt(self.weights) / self.size, 3).astype(np.float32)

    @cached_property
    def steps(self) -> Floats:
        """(frames,) the distance from the frame before; 0 for the first."""
        return np.append(0, self._steps_and_changes[0])

    @property
    def changes(self) -> Floats:
        """(frames - 2,) the lengths of the second differences. Item i is at frame i + 1."""
        return self._steps_and_changes[1]

    @cached_property
    def _steps_and_changes(self) -> list[Floats]:
        return self.differences(2)

    def differences(self, orders: int, stride: int = 1) -> list[Floats]:
        """Return the lengths of the differences of each order from 1, at every `stride` frames."""

        def of(block: slice) -> list[Floats]:
            values, found = self[block.start * stride : (block.stop + orders) * stride : stride], []
            for _ in range(orders):
                values = values[1:] - values[:-1]
                found.append(lengths(values[:_BLOCK_FRAMES]))
            return found

        blocks = in_blocks(of, len(range(0, len(self), stride)), _BLOCK_FRAMES)
        return list(map(np.concatenate, zip(*blocks, strict=True)))

    def distances(self, frames: slice | Ints, frame: int) -> Floats:
        """Return how far each of `frames` is from `frame`."""
        return lengths(self[frames] - self[frame])
