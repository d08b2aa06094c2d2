"""Up, heading, size, left and right: found from structure and motion, never from bone names."""

from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np

from ..numeric.arrays import Floats
from ..values.errors import TakecutError
from ..values.take import Take
from .skeleton import Pair, Skeleton

_POSES_MEASURED = 500
_AXES = np.array([[0, 0, 1], [0, 1, 0], [1, 0, 0], [0, 0, -1], [0, -1, 0], [-1, 0, 0]], dtype=float)
_HEIGHT_IN_LEGS = 2.05


@dataclass(frozen=True, eq=False)
class Body:
    """How a take's joints make a body.

    Attributes:
        up: (3,) one of the world's axes.
        root: The joint that carries the body: the hips, not a static root above them.
        size: The length of a leg from hip to ankle, in the take's unit.
        forward: (frames, 3) level unit vectors: where the hips face.
        weights: (joints,) each joint's share of the body, summing to 1; fingers count for little.
        legs, arms: (left, right), or None for a rig without two pairs of limbs. An animal's
            forelegs are its arms.
        upright: Whether the shoulders are above the hips for a good part of the take.
    """

    up: Floats
    root: int
    size: float
    forward: Floats
    weights: Floats
    legs: Pair | None = None
    arms: Pair | None = None
    upright: bool = False

    @property
    def height(self) -> float:
        """The standing height of a person with legs of this size."""
        return _HEIGHT_IN_LEGS * self.size

    @property
    def feet(self) -> tuple[int, ...]:
        """The left and right ankle, or nothing for a rig without legs."""
        return tuple(leg.end for leg in self.legs or ())

    @cached_property
    def axes(self) -> Floats:
        """(frames, 3, 3) whose columns are left, forward and up: `vectors @ axes` is body frame."""
        up = np.broadcast_to(self.up, self.forward.shape)
        return np.stack([np.cross(up, self.forward), self.forward, up], axis=2, dtype=np.float32)


def find_body(take: Take) -> Body:
    """Work out the body of a take that has a skeleton and no lost values."""
    poses = take.values[:: max(1, take.frames // _POSES_MEASURED)].astype(float)
    skeleton = Skeleton(take.parents, poses)
    inside = ~np.isnan(skeleton.depth)
    if not (longest := float(skeleton.depth[inside].max())):
        raise TakecutError("the skeleton has no bone of any length")
    if skeleton.limbs is None:
        weights = _weights(skeleton, longest)
        trunk = weights @ poses.mean(axis=0) - poses[:, skeleton.root].mean(axis=0)
        up = _AXES[np.argmax(np.abs(_AXES[:3] @ trunk))]
        forward = np.broadcast_to(np.roll(up, 1), (take.frames, 3))
        return Body(up, skeleton.root, longest, forward, weights)

    legs, arms = skeleton.limbs
    size = float(np.mean([skeleton.depth[leg.end] - skeleton.depth[leg.base] for leg in legs]))
    hips, knees, ankles, toes = _midline(poses, legs)
    up = _find_up(poses[:, inside], hips - ankles, size)
    trunk = _midline(poses, arms)[0] - hips
    # Knees and toes point forward, and so does an animal's trunk.
    ahead = knees - (hips + ankles) / 2 + toes - ankles + trunk / 2
    if np.sum(np.cross(_across(poses, legs), up) * ahead) < 0:
        legs = legs[::-1]
    if np.sum(_across(poses, legs) * _across(poses, arms)) < 0:
        arms = arms[::-1]
    forward = _level_directions(np.cross(_across(take.values, legs), up), up)
    upright = bool(np.mean(trunk @ up > 0.7 * np.linalg.norm(trunk, axis=1)) > 0.1)
    return Body(up, skeleton.root, size, forward, _weights(skeleton, size), legs, arms, upright)


def _midline(poses: Floats, pair: Pair) -> Floats:
    """Return (4, frames, 3): half way between the two limbs' bases, middles, ends and tips."""
    return np.asarray(poses[:, [astuple(limb) for limb in pair]].mean(axis=1).swapaxes(0, 1))


def _across(poses: Floats, pair: Pair) -> Floats:
    """From right to left. The knees and elbows help where both limbs start at one point."""
    left, right = pair
    bases = poses[:, left.base] - poses[:, right.base]
    return bases if bases.any() else poses[:, left.middle] - poses[:, right.middle]


def _find_up(poses: Floats, legs: Floats, size: float) -> Floats:
    """Legs mostly point up from the feet, and the body's lowest point mostly keeps its height."""
    lowest = (poses @ _AXES.T).min(axis=1)
    unsteady = np.subtract(*np.quantile(lowest, [0.75, 0.25], axis=0))
    up: Floats = _AXES[np.argmax(_AXES @ legs.mean(axis=0) - np.minimum(unsteady, size / 2))]
    return up


def _level_directions(vectors: Floats, up: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.where(lengths > 0, vectors / np.maximum(lengths, 1e-30), np.roll(up, 1))


def _weights(skeleton: Skeleton, size: float) -> Floats:
    """By bone length, and less in a chain much shorter than a limb: fingers, toes and the face."""
    weights = skeleton.lengths * np.minimum(1, 2 * skeleton.chain_lengths() / size) ** 2
    weights[~(skeleton.depth > 0)] = 0
    return np.asarray(weights / weights.sum())
