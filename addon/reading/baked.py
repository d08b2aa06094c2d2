"""A rig's poses as Blender evaluates them, and those poses as plain channels of its bones."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial

import numpy as np
from bpy.types import Bone
from mathutils import Matrix

from ...core.numeric import Floats, Poses, Rig, inverted
from ..blender.links import Target
from ..state.source import TakeSource
from ..state.timing import Grid
from .evaluated import evaluated_worlds
from .hierarchy import exported_parents
from .joints import Joints, find_joints, inherits_plainly, rig_of
from .keys import wrapping_frames

_FRAMES_AT_ONCE = 4096
_SOME_FRAMES = 24


class BakedRig:
    """Joint 0 is the object, then come the body's joints, the other bones needed, and the props.

    The object stands where it does at the first frame. Its later motion is added to the bones.

    Attributes:
        rig: The body's joints have their clean hierarchy, and a prop hangs from what holds it.
        own_rig: The object and the same bones, with the parents that they have in Blender.
        moves: Whether the object moves in the take. If not, poses are in its own space.
        home: The object's (4, 4) world matrix.
    """

    def __init__(self, source: TakeSource, grid: Grid, props: Mapping[str, Target]) -> None:
        self._source, self._grid, armature = source, grid, source.armature
        self._wraps = cache(partial(wrapping_frames, source, grid))
        joints, bones = find_joints(armature), armature.data.bones
        exported = (bones[name] for name in exported_parents(armature))
        needed = {bone.name for leaf in exported for bone in (leaf, *leaf.parent_recursive)}
        rig = rig_of(armature, joints, needed)
        self.own_rig = rig_of(armature, Joints((), (), ()), needed)
        owners = ["", *joints.owners, *rig.names[1 + len(joints.names) :]]
        self._targets = [*((armature, name) for name in owners), *props.values()]
        self._lengths = np.zeros(len(self._targets))
        self._lengths[1 : 1 + len(joints.names)] = joints.lengths

        frames = np.arange(float(grid.frames))
        blocks = np.split(frames, range(_FRAMES_AT_ONCE, grid.frames, _FRAMES_AT_ONCE))
        worlds = [self._evaluated(block) for block in blocks]
        self.home = worlds[0][0, 0].astype(float)
        self.moves = not all(np.allclose(some[:, 0], self.home, atol=1e-5) for some in worlds)
        if self.moves:
            rig.rests[0] = self.own_rig.rests[0] = self.home
        some = np.concatenate([block[:: -(-grid.frames // _SOME_FRAMES)] for block in worlds])
        self.rig = _with_props(rig, props, some)
        shape = (grid.frames, len(self._targets), 3)
        self._whole = Poses(*(np.empty(size, np.float32) for size in ((*shape, 3), shape, shape)))
        for block in reversed(blocks):
            self._whole.put(block.astype(int), self._posed(worlds.pop()))

    def poses(self, frames: Floats) -> Poses:
        """Return the poses at any source frames."""
        poses = self._whole.at(frames.round().astype(int))
        between = np.flatnonzero(np.abs(frames - frames.round()) > 1e-4)
        if len(between):
            # Between 179 and -179 degrees a curve swings the long way round; a clip must not.
            before, after = (self._whole.at(frames[between].astype(int) + step) for step in (0, 1))
            exact = self._posed(self._evaluated(frames[between]))
            turns = exact.steadied(before, after, frames[between] % 1).rotations
            wraps = self._wraps()[frames[between].astype(int), None, None, None]
            poses.put(between, replace(exact, rotations=np.where(wraps, turns, exact.rotations)))
        return poses

    def own_poses(self, poses: Poses) -> Poses:
        """Return the channels that give `own_rig` these poses while its constraints are off."""
        rig, bones = self.own_rig, self._source.armature.data.bones
        worlds = self.rig.worlds(poses)[:, [self.rig.names.index(name) for name in rig.names]]
        worlds[:, 0] = rig.rests[0]
        own, within = rig.posed(worlds), np.linalg.inv(rig.rests[0]) @ worlds
        for joint, name in enumerate(rig.names[1:], 1):
            if not inherits_plainly(bones[name]):
                basis = _basis(bones[name], within[:, joint], within[:, rig.parents[joint]])
                own.put((slice(None), joint), Poses.of(basis))
        return own

    def _evaluated(self, frames: Floats) -> Floats:
        worlds = evaluated_worlds(self._source, self._targets, self._grid.action_frame(frames))
        worlds[..., 3] += self._lengths[:, None] * worlds[..., 1]
        return worlds

    def _posed(self, worlds: Floats) -> Poses:
        worlds = worlds.astype(float) if self.moves else np.linalg.inv(self.home) @ worlds
        worlds[:, 0] = self.rig.rests[0]
        return self.rig.posed(worlds)


def _with_props(rig: Rig, props: Mapping[str, Target], worlds: Floats) -> Rig:
    """Hang each prop from the joint against which it moves least, so that loops keep it there."""
    holders = [joint for joint, name in enumerate(rig.names) if name or not joint]
    places = worlds[:, len(rig.names) :, :, 3].swapaxes(1, 2)
    drifts = [
        np.linalg.norm(
            worlds[0, joint] @ np.std(inverted(worlds[:, joint]) @ places, axis=0), axis=0
        )
        for joint in holders
    ]
    parents = [*rig.parents, *(holders[nearest] for nearest in np.argmin(drifts, axis=0))]
    joints = {target: joint for joint, target in enumerate(props.values(), len(rig.names))}
    for (owner, bone), joint in joints.items():  # A prop's own skeleton stays in one piece.
        above = bone and owner.data.bones[bone].parent
        if above and joints.get((owner, above.name), joint) < joint:
            parents[joint] = joints[owner, above.name]
    return replace(
        rig,
        parents=tuple(parents),
        names=(*rig.names, *props),
        rests=np.concatenate([rig.rests, np.tile(np.eye(4), (len(props), 1, 1))]),
        slides=np.append(rig.slides, np.ones(len(props), bool)),
    )


def _basis(bone: Bone, own: Floats, parents: Floats) -> Floats:
    """Let Blender undo a bone's way of inheriting. All matrices are in the armature's space."""
    rest, parent_rest = bone.matrix_local, bone.parent.matrix_local if bone.parent else Matrix()
    return np.array(
        [
            bone.convert_local_to_pose(
                Matrix(matrix),
                rest,
                parent_matrix=Matrix(parent),
                parent_matrix_local=parent_rest,
                invert=True,
            )
            for matrix, parent in zip(own.tolist(), parents.tolist(), strict=True)
        ]
    )
