"""A rig and its local transforms: what a BVH file and a Blender action have in common."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import Bools, Floats, Ints
from .kinematics import forward_kinematics, matrix_to_axis_angle, slerp

_FLAT = 1e-6
"""A matrix that is this thin for its size is scaled to nothing, and has no inverse."""
_UNSEEN_TURN = 0.02


@dataclass(frozen=True, eq=False)
class Poses:
    """Each joint's transform from its rest: scaled, then turned, then moved.

    Attributes:
        rotations: (frames, joints, 3, 3)
        translations, scales: (frames, joints, 3)
    """

    rotations: Floats
    translations: Floats
    scales: Floats

    @classmethod
    def of(cls, matrices: Floats) -> "Poses":
        """Split (..., 4, 4). Shear is dropped, but the Y axis, along which a bone lies, is kept."""
        linear = matrices[..., :3, :3]
        signs = np.where(np.linalg.det(linear) < 0, -1, 1)[..., None, None]
        x, y, _ = np.moveaxis(signs * linear, -1, 0)
        y = _direction(y, np.eye(3)[1])
        z = _direction(np.cross(x, y), np.cross(np.eye(3)[np.abs(y).argmin(axis=-1)], y))
        rotations = np.stack([np.cross(y, z), y, z], axis=-1)
        return cls(rotations, matrices[..., :3, 3], (rotations * linear).sum(axis=-2))

    @property
    def matrices(self) -> Floats:
        """(..., 4, 4), the inverse of `of`."""
        matrices = np.zeros((*self.scales.shape[:-1], 4, 4))
        matrices[..., :3, :3] = self.rotations * self.scales[..., None, :]
        matrices[..., :3, 3], matrices[..., 3, 3] = self.translations, 1
        return matrices

    def __len__(self) -> int:
        return len(self.rotations)

    def at(self, frames: Ints | slice | tuple[slice, slice]) -> "Poses":
        """Return some of the frames, or of the frames and joints."""
        return Poses(self.rotations[frames], self.translations[frames], self.scales[frames])

    def put(self, where: Ints | tuple[slice, int], new: "Poses") -> None:
        """Overwrite some frames, or one joint."""
        self.rotations[where], self.translations[where] = new.rotations, new.translations
        self.scales[where] = new.scales

    def steadied(self, before: "Poses", after: "Poses", shares: Floats) -> "Poses":
        """Remove flips from poses that lie `shares` of the way from `before` to `after`.

        A joint is interpolated directly if it strays by more than the distance between the two.
        """

        def angles(first: Floats, second: Floats) -> Floats:
            return matrix_to_axis_angle(np.swapaxes(first, -1, -2) @ second)[1][..., None, None]

        def steady(own: Floats, start: Floats, end: Floats) -> Floats:
            straight = start + shares[:, None, None] * (end - start)
            stray, way = np.linalg.norm([own - straight, end - start], axis=-1, keepdims=True)
            return np.where(stray > way, straight, own)

        turns = slerp(before.rotations, after.rotations, shares[:, None])
        way = angles(before.rotations, after.rotations).clip(_UNSEEN_TURN)
        return Poses(
            np.where(angles(self.rotations, turns) > way, turns, self.rotations),
            steady(self.translations, before.translations, after.translations),
            steady(self.scales, before.scales, after.scales),
        )

    def copy(self) -> "Poses":
        """Return poses that `Rig.place` may write to, in double precision."""
        parts = (self.rotations, self.translations, self.scales)
        return Poses(*(np.array(part, np.float64, order="C") for part in parts))


@dataclass(frozen=True, eq=False)
class Rig:
    """A tree of joints.

    Attributes:
        parents: Each joint's parent, which comes before it, or -1.
        names: As in `Take`.
        rests: (joints, 4, 4) each joint's rest in its parent's space.
        slides: (joints,) whether a joint can be moved, and not just turned.
    """

    parents: tuple[int, ...]
    names: tuple[str, ...]
    rests: Floats
    slides: Bools

    def chain(self, joint: int) -> list[int]:
        """Return a joint's ancestors from the top down, then the joint."""
        chain = []
        while joint >= 0:
            chain.append(joint)
            joint = self.parents[joint]
        return chain[::-1]

    def children(self, joint: int) -> list[int]:
        """Return a joint's children; for -1, the joints at the top."""
        return [child for child, parent in enumerate(self.parents) if parent == joint]

    def subtree(self, joint: int) -> list[int]:
        """Return a joint and all that hang from it."""
        joints = [joint]
        for child in range(joint + 1, len(self.parents)):
            if self.parents[child] in joints:
                joints.append(child)
        return joints

    def positions(self, poses: Poses) -> Floats:
        """Return (frames, joints, 3) world positions."""
        rests, shape = self.rests.astype(poses.rotations.dtype), (len(self.rests), 3, -1)
        # Frames come last in memory, as `forward_kinematics` likes them.
        rotations, translations, scales = (
            np.moveaxis(part, 0, -1) for part in (poses.rotations, poses.translations, poses.scales)
        )
        linear = rests[:, :3, :3] @ (rotations * scales[:, None]).reshape(shape)
        offsets = rests[:, :3, :3] @ translations + rests[:, :3, 3:]
        both = (np.moveaxis(part, -1, 0) for part in (linear.reshape(rotations.shape), offsets))
        return forward_kinematics(self.parents, *both)[1]

    def world(self, poses: Poses, joint: int) -> Floats:
        """Return one joint's (frames, 4, 4) world matrices; for -1, the identity."""
        if joint < 0:
            return np.tile(np.eye(4), (len(poses), 1, 1))
        return self.worlds(poses, [joint])[:, 0]

    def worlds(self, poses: Poses, joints: Sequence[int] | None = None) -> Floats:
        """Return (frames, joints, 4, 4) world matrices, of some distinct joints or of all."""
        from .chains import joint_worlds  # on first use, since numba is slow to load

        return joint_worlds(self, poses, range(len(self.parents)) if joints is None else joints)

    def posed(self, worlds: Floats) -> Poses:
        """Invert `worlds`. Each joint makes up for the shear that its parent could not hold."""
        shape = worlds.shape[:2]
        poses = Poses(np.empty((*shape, 3, 3)), np.empty((*shape, 3)), np.empty((*shape, 3)))
        reached = {-1: np.eye(4)[None]}
        for joint, parent in enumerate(self.parents):
            space = reached[parent] @ self.rests[joint]
            own = Poses.of(inverted(space) @ worlds[:, joint])
            poses.put((slice(None), joint), own)
            reached[joint] = space @ own.matrices
        return poses

    def place(self, poses: Poses, joint: int, world: Floats) -> None:
        """Change `poses` so that a joint has these world matrices, as far as it can move."""
        from .chains import relative

        local = relative(self.world(poses, self.parents[joint]) @ self.rests[joint], world)
        turns = local[:, :3, :3] * np.sign(poses.scales[:, joint, None])
        lengths = np.sqrt(np.einsum("fij,fij->fj", turns, turns))
        poses.rotations[:, joint] = turns / lengths.clip(1e-30)[:, None]
        if self.slides[joint]:
            poses.translations[:, joint] = local[:, :3, 3]


def inverted(matrices: Floats) -> Floats:
    """Invert affine (frames, 4, 4), or come as near as can be where one is scaled to nothing."""
    # By cofactors: LAPACK is called for each matrix, and may wake all its threads every time.
    linear = matrices[:, :3, :3]
    columns = linear.swapaxes(1, 2)
    adjugate = np.cross(columns[:, [1, 2, 0]], columns[:, [2, 0, 1]])
    determinants = (adjugate[:, 0] * columns[:, 0]).sum(axis=1)
    flat = np.abs(determinants) <= _FLAT * np.linalg.norm(linear, axis=(1, 2)) ** 3
    inverses = np.tile(np.eye(4), (len(matrices), 1, 1))
    inverses[:, :3, :3] = adjugate / np.where(flat, 1, determinants)[:, None, None]
    if flat.any():
        inverses[flat, :3, :3] = np.linalg.pinv(linear[flat], _FLAT)
    inverses[:, :3, 3:] = -inverses[:, :3, :3] @ matrices[:, :3, 3:]
    return inverses


def _direction(vectors: Floats, otherwise: Floats) -> Floats:
    """Return vectors (..., 3) at unit length, taking those that have no length from `otherwise`."""
    vectors = np.where(np.abs(vectors).max(axis=-1, keepdims=True) > 1e-12, vectors, otherwise)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def standing_axis(rest: Floats) -> int | None:
    """Return 1 or 2 if a rest pose (joints, 3) clearly stands along Y or Z."""
    _, y, z = np.ptp(rest, axis=0)
    return 1 if y > 2 * z else 2 if z > 2 * y else None
