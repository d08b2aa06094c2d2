"""Poses from Blender's own evaluation: slower than reading keys, and right for any rig."""

from collections.abc import Callable, Iterator, Sequence

import bpy
import numpy as np
from bpy.types import Depsgraph, Object

from ...core.numeric import Floats
from ..blender.jobs import Status, Steps
from ..blender.links import Target
from ..blender.temporary import Temporary
from ..state.source import TakeSource
from .joints import Joints
from .playing import playing

_EVALUATING = "Evaluating the rig"
_KEY_BYTES = 72


def evaluated_positions(source: TakeSource, joints: Joints, action_frames: Floats) -> Steps[Floats]:
    """Return world positions (frames, joints, 3)."""
    lengths = np.array(joints.lengths, np.float32)[:, None]
    positions = np.empty((len(action_frames), len(lengths), 3), np.float32)
    read = world_reader([(source.armature, name) for name in joints.owners])
    yield from _make_room(source)
    with playing(source) as seek:
        for number, frame in enumerate(action_frames.tolist()):
            yield Status(_EVALUATING, number / len(positions), long_step_next=not number)
            worlds = read(seek(frame))
            positions[number] = worlds[:, :3, 3] + lengths * worlds[:, :3, 1]
    return positions


def _make_room(source: TakeSource) -> Steps[None]:
    """Use and free, a curve at a time, as much memory as the take's keys fill.

    To evaluate the first frame, Blender copies the whole action in one step. Memory that has just
    been used makes that several times as quick, above all in a virtual machine.
    """
    used = []
    for keys in [len(fcurve.keyframe_points) for fcurve in source.fingerprinted]:
        used.append(np.ones(keys * _KEY_BYTES, np.uint8))
        yield Status(_EVALUATING, 0.0)


def evaluated_worlds(
    source: TakeSource, targets: Sequence[Target], action_frames: Floats, rest: bool = False
) -> Floats:
    """Return the (frames, targets, 4, 4) world matrices of objects and bones."""
    read = world_reader(targets)
    with playing(source, (owner for owner, _ in targets), rest) as seek:
        return np.array([read(seek(frame)) for frame in action_frames.tolist()])


def evaluated_weights(
    source: TakeSource, meshes: Sequence[Object], action_frames: Floats
) -> Iterator[Floats]:
    """Yield each mesh's (frames, shape keys) values, be they keyed or driven."""
    keys = [mesh.data.shape_keys for mesh in meshes]
    weights = [np.empty((len(action_frames), len(key.key_blocks)), np.float32) for key in keys]
    with Temporary() as temporary:
        bare = [temporary.own(bpy.data.objects.new("Takecut", mesh.data)) for mesh in meshes]
        with playing(source, bare) as seek:
            for number, frame in enumerate(action_frames.tolist()):
                graph = seek(frame)
                for key, values in zip(keys, weights, strict=True):
                    key.evaluated_get(graph).key_blocks.foreach_get("value", values[number])
    yield from weights


def world_reader(targets: Sequence[Target]) -> Callable[[Depsgraph], Floats]:
    """Return a function that gives the targets' (targets, 4, 4) world matrices as evaluated."""
    owners = []
    for owner in dict.fromkeys(owner for owner, _ in targets):
        bones = owner.pose.bones if owner.pose else ()
        rows = [row for row, target in enumerate(targets) if target[0] == owner]
        picked = [bones.find(targets[row][1]) if targets[row][1] else -1 for row in rows]  # type: ignore[union-attr]
        # Blender gives them transposed. The last stays as it is, and stands for the object.
        matrices = np.tile(np.eye(4, dtype=np.float32), (len(bones) + 1, 1, 1))
        owners.append((owner, np.array(rows), np.array(picked), matrices))

    def read(graph: Depsgraph) -> Floats:
        worlds = np.empty((len(targets), 4, 4), np.float32)
        for owner, rows, picked, matrices in owners:
            posed = owner.evaluated_get(graph)
            if posed.pose:
                posed.pose.bones.foreach_get("matrix", matrices[:-1].reshape(-1))
            worlds[rows] = np.array(posed.matrix_world, np.float32) @ matrices[picked].swapaxes(
                1, 2
            )
        return worlds

    return read
