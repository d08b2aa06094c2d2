"""A rig and its local transforms: what a BVH file and a Blender action have in common."""

from dataclasses import dataclass

import numpy as np

from .arrays import Bools, Floats, Ints
from .kinematics import forward_kinematics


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

    def __len__(self) -> int:
        return len(self.rotations)

    def at(self, frames: Ints | slice) -> "Poses":
        """Return some of the frames."""
        return Poses(self.rotations[frames], self.translations[frames], self.scales[frames])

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
        world = np.tile(np.eye(4), (len(poses), 1, 1))
        local = world.copy()
        for link in self.chain(joint):
            local[:, :3, :3] = poses.rotations[:, link] * poses.scales[:, link, None]
            local[:, :3, 3] = poses.translations[:, link]
            world = world @ self.rests[link] @ local
        return world

    def place(self, poses: Poses, joint: int, world: Floats) -> None:
        """Change `poses` so that a joint has these world matrices, as far as it can move."""
        local = np.linalg.inv(self.world(poses, self.parents[joint]) @ self.rests[joint]) @ world
        turns = local[:, :3, :3] * np.sign(poses.scales[:, joint, None])
        poses.rotations[:, joint] = turns / np.linalg.norm(turns, axis=1, keepdims=True).clip(1e-30)
        if self.slides[joint]:
            poses.translations[:, joint] = local[:, :3, 3]
