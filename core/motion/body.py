"""Up, heading, size, left and right: found from structure and motion, never from bone names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.vectors import lengths
from ..values.errors import TakecutError
from ..values.take import Take
from .skeleton import Limb, Pair, Skeleton
from .up import find_up

_POSES_MEASURED = 500
_HEIGHT_IN_LEGS = 2.05
_FOOT_IN_LEGS = 0.2
FORELEG = 0.8
"""In legs: an arm is shorter than this, and an animal's foreleg is longer."""


@dataclass(frozen=True, eq=False)
class Body:
    """How a take's joints make a body.

    Attributes:
        up: (3,) one of the world's axes.
        root: The joint that carries the body: the hips, not a static root above them.
        size: The length of a leg from hip to ankle, in the take's unit.
        forward: (frames, 3) level unit vectors: where the hips face.
        weights: (joints,) each joint's share of the body, summing to 1; fingers count for little.
        overlong: The ends of bones whose length an importer invented, and the share that counts.
        legs: (left, right), or None for a rig without both.
        arms: (left, right); None for one that is missing. An animal's forelegs are its arms.
        chest: The joints whose mean is the top of the trunk: the shoulders, if there are two.
            Empty for a rig without a trunk.
        upright: Whether it is a biped: the shoulders are above the hips for a good part of the
            take, or the arms are too short to be forelegs.
    """

    up: Floats
    root: int
    size: float
    forward: Floats
    weights: Floats
    overlong: Mapping[int, float]
    legs: Pair | None = None
    arms: tuple[Limb | None, Limb | None] = (None, None)
    chest: tuple[int, ...] = ()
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
        axes = np.empty((len(self.forward), 3, 3), np.float32)
        axes[..., 0], axes[..., 1] = -_turned_right(self.forward, self.up), self.forward
        axes[..., 2] = self.up
        return axes

    def positions(self, take: Take, frames: int | slice | Ints, joints: Ints) -> Floats:
        """Return (..., joints, 3) from some frames of the take, with `overlong` bones shortened."""
        return _trimmed(take.values[frames], joints, take.parents, self.overlong)


def find_body(take: Take) -> Body:
    """Work out the body of a take that has a skeleton and no lost values.

    Raises:
        TakecutError: All its joints lie at one point.

    Example:
        >>> take.names[find_body(take).legs[0].middle]
        'LeftLeg'
    """
    poses = take.values[:: max(1, take.frames // _POSES_MEASURED)].astype(float)
    skeleton = Skeleton(take.parents, poses)
    if not skeleton.size:
        raise TakecutError("the skeleton has no bone of any length")
    if skeleton.overlong:
        poses = _trimmed(poses, np.arange(len(take.parents)), take.parents, skeleton.overlong)
    if skeleton.legs:
        return _on_legs(take, poses, skeleton, skeleton.legs)
    if skeleton.arms:
        return _upper_half(take, poses, skeleton, (skeleton.arms[0], skeleton.arms[1]))
    weights = _weights(skeleton)
    trunk = weights @ poses.mean(axis=0) - poses[:, skeleton.root].mean(axis=0)
    up = np.abs(_nearest_axis(trunk))
    forward = np.broadcast_to(np.roll(up, 1), (take.frames, 3))
    return Body(up, skeleton.root, skeleton.size, forward, weights, skeleton.overlong)


def _on_legs(take: Take, poses: Floats, skeleton: Skeleton, legs: Pair) -> Body:
    size, weights, chest = skeleton.size, _weights(skeleton), skeleton.chest
    joints = np.intersect1d(np.flatnonzero(weights), take.parents)  # but for the tips
    inner = poses.take(joints, axis=1) / size
    leg_ends, arm_ends = (_ends(poses, limbs) / size for limbs in (legs, skeleton.arms))
    up = find_up(inner, weights[joints], leg_ends, arm_ends, take.rest_axis)
    hips, knees, ankles = _midline(poses, legs)
    trunk = poses[:, chest].mean(axis=1) - hips if chest else np.broadcast_to(up, hips.shape)
    toes = [skeleton.chain(leg.end)[:2][-1] for leg in legs]
    feet = _unit(poses[:, toes] - poses[:, [leg.end for leg in legs]], 0).mean(axis=1)
    # Knees and feet point forward of the legs' own line, in any posture.
    ahead = knees - (hips + ankles) / 2 + _FOOT_IN_LEGS * size * feet
    lines = hips - ankles
    if len(skeleton.arms) == 2 and toes == [leg.end for leg in legs]:
        # A leg with no foot ends in a tip that an importer may have invented, pointing anywhere.
        # So the forearms, which mostly point forward of the trunk, have a vote too.
        _, elbows, wrists = _midline(poses, (skeleton.arms[0], skeleton.arms[1]))
        lines, ahead = np.stack([lines, trunk]), np.stack([ahead, wrists - elbows])
    legs = _left_first(poses, legs, lines, ahead)
    leftward = _across(poses, legs)
    sides = [np.sum((poses[:, a.base] - hips - trunk) * leftward) for a in skeleton.arms]
    arms = {side > 0: arm for side, arm in zip(sides, skeleton.arms, strict=True)}
    if len(arms) < len(sides):  # both start at one point
        pair = skeleton.arms[0], skeleton.arms[1]
        first_is_left = bool(np.sum(_across(poses, pair) * leftward) >= 0)
        arms = {first_is_left: pair[0], not first_is_left: pair[1]}
    forward = _unit(_turned_right(_across(take.values, legs), up), np.roll(up, 1))
    stands = np.mean(trunk @ up > 0.7 * np.linalg.norm(trunk, axis=1)) > 0.1
    upright = bool(stands) or all(skeleton.length_of(a) < FORELEG * size for a in skeleton.arms)
    limbs = legs, (arms.get(True), arms.get(False)), tuple(chest)
    return Body(up, skeleton.root, size, forward, weights, skeleton.overlong, *limbs, upright)


def _upper_half(take: Take, poses: Floats, skeleton: Skeleton, arms: Pair) -> Body:
    """With no legs, the trunk points up, the arms hang, and the shoulders give the heading."""
    size, weights = skeleton.size, _weights(skeleton)
    shoulders, elbows, wrists = _midline(poses, arms)
    trunk = shoulders - poses[:, skeleton.root]
    stated = size / 3 * (np.arange(3) == take.rest_axis)
    up = _nearest_axis((trunk + (shoulders - elbows) / 2).mean(axis=0) + stated)
    # Forearms and trunk mostly bend forward.
    arms = _left_first(poses, arms, up, wrists - elbows + trunk / 2)
    forward = _unit(_turned_right(_across(take.values, arms), up), np.roll(up, 1))
    limbs = None, arms, tuple(skeleton.chest)
    return Body(up, skeleton.root, size, forward, weights, skeleton.overlong, *limbs, upright=True)


def _trimmed(
    poses: Floats, joints: Ints, parents: tuple[int, ...], shares: Mapping[int, float]
) -> Floats:
    chosen = poses.take(joints, axis=-2)
    if tips := [(place, j) for place, j in enumerate(joints.tolist()) if j in shares]:
        excess = np.array([[1 - shares[tip]] * 3 for _, tip in tips], poses.dtype)
        places, bases = [place for place, _ in tips], [parents[tip] for _, tip in tips]
        ends = chosen.take(places, axis=-2)
        chosen[..., places, :] = ends + excess * (poses.take(bases, axis=-2) - ends)
    return chosen


def _turned_right(vectors: Floats, up: Floats) -> Floats:
    """Return `np.cross(vectors, up)`, several times as fast."""
    x, y, z = up
    return np.asarray(vectors @ np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]))


def _midline(poses: Floats, pair: Pair) -> Floats:
    """Return (3, frames, 3): half way between the two limbs' bases, middles and ends."""
    joints = [(limb.base, limb.middle, limb.end) for limb in pair]
    return np.asarray(poses[:, joints].mean(axis=1).swapaxes(0, 1))


def _ends(poses: Floats, limbs: Sequence[Limb]) -> Floats:
    """Return (frames, limbs, 2, 3): each limb's base and end."""
    return poses[:, np.array([(limb.base, limb.end) for limb in limbs], int).reshape(-1, 2)]


def _left_first(poses: Floats, pair: Pair, up: Floats, ahead: Floats) -> Pair:
    return pair if np.sum(np.cross(_across(poses, pair), up) * ahead) >= 0 else pair[::-1]


def _across(poses: Floats, pair: Pair) -> Floats:
    """From right to left. The knees and elbows help where both limbs start at one point."""
    left, right = pair
    bases = poses[:, left.base] - poses[:, right.base]
    return bases if bases.any() else poses[:, left.middle] - poses[:, right.middle]


def _nearest_axis(vector: Floats) -> Floats:
    axis = np.argmax(np.abs(vector))
    return np.asarray(np.eye(3)[axis] * (-1 if vector[axis] < 0 else 1))


def _unit(vectors: Floats, otherwise: Floats | float) -> Floats:
    sizes = lengths(vectors)[..., None]
    return np.where(sizes > 0, vectors / np.maximum(sizes, 1e-30), otherwise)


def _weights(skeleton: Skeleton) -> Floats:
    """By bone length, and less in a chain much shorter than a limb: fingers, toes and the face."""
    weights = skeleton.lengths * np.minimum(1, 2 * skeleton.chain_lengths() / skeleton.size) ** 2
    weights[~(skeleton.depth > 0)] = 0
    return np.asarray(weights / weights.sum())
