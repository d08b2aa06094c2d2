"""Joint positions from the keys alone: the fast way, right for a plain chain of bones."""

from functools import partial

import numpy as np
from bpy.types import Object, PoseBone

from ...core.arrays import Floats
from ...core.kinematics import forward_kinematics
from ...core.progress import Progress
from ..jobs import Steps, in_background
from ..source import Source
from .channels import Transform, read_transforms, turns_of
from .joints import Joints, parent_space, rest_in_parent
from .keys import Keys

_FRAMES_PER_BLOCK = 4096


def keys_suffice(source: Source, keys: Keys, joints: Joints) -> bool:
    """Whether nothing but the action's keys, inherited in the usual way, moves the joints."""
    armature = source.armature
    deltas = (*armature.delta_location, *armature.delta_rotation_euler)
    no_deltas = (
        not any(deltas)
        and tuple(armature.delta_rotation_quaternion) == (1, 0, 0, 0)
        and tuple(armature.delta_scale) == (1, 1, 1)
        and not any(path.startswith("delta_") for path, _ in keys.curves)
    )
    return (
        no_deltas
        and not (_is_constrained(armature) or armature.animation_data.drivers)
        and _stands_still(armature.parent)
        and all(_is_plain(armature.pose.bones[name]) for name in joints.bones)
        and not any(map(_pulls_its_chain, armature.pose.bones))
    )


def _is_constrained(owner: Object | PoseBone) -> bool:
    return any(constraint.enabled for constraint in owner.constraints)


def _pulls_its_chain(posed: PoseBone) -> bool:
    """Even a control that is no part of the body moves its ancestors, if it has IK."""
    return any(c.enabled and c.type in ("IK", "SPLINE_IK") for c in posed.constraints)


def _stands_still(parent: Object | None) -> bool:
    if parent is None:
        return True
    return not (parent.animation_data or _is_constrained(parent)) and _stands_still(parent.parent)


def _is_plain(posed: PoseBone) -> bool:
    bone = posed.bone
    inherits = bone.use_inherit_rotation and bone.inherit_scale == "FULL"
    return bool(inherits and bone.use_local_location and not _is_constrained(posed))


def keyed_positions(
    source: Source, keys: Keys, joints: Joints, action_frames: Floats
) -> Steps[Floats]:
    """Return world positions (frames, joints, 3)."""
    armature = source.armature
    bones = [armature.pose.bones[name] for name in joints.bones]
    transforms = yield from read_transforms(source, keys, [armature, *bones], action_frames)
    rests = [parent_space(armature), *(rest_in_parent(posed.bone) for posed in bones)]
    slides = [True, *(not posed.bone.use_connect for posed in bones)]
    links = list(zip(transforms, np.array(rests, np.float32), slides, strict=True))
    return (yield from in_background("Posing", partial(_pose, links, joints)))


def _pose(
    links: list[tuple[Transform, Floats, bool]], joints: Joints, progress: Progress
) -> Floats:
    """Chain the object, which is link 0, and its bones."""
    count = len(links[0][0].location)
    parents = [-1, *(parent + 1 for parent in joints.parents)]
    linked = [0, *(joint + 1 for joint, name in enumerate(joints.names) if name)]
    positions = np.empty((count, len(joints.names), 3), np.float32)
    for start in range(0, count, _FRAMES_PER_BLOCK):
        progress(start / count)
        block = slice(start, start + _FRAMES_PER_BLOCK)
        # Frames come last in memory, as `forward_kinematics` likes them.
        turns = np.zeros((len(parents), 3, 3, len(positions[block])), np.float32)
        shifts = np.zeros_like(turns[:, 0])
        shifts[1:, 1] = np.array(joints.lengths)[:, None]
        for node, (own, rest, slides) in zip(linked, links, strict=True):
            scaled = (
                np.moveaxis(turns_of(own.rotation[block], own.mode), 0, -1) * own.scale[block].T
            )
            turns[node] = np.einsum("ij,jkf->ikf", rest[:3, :3], scaled)
            shifts[node] = rest[:3, 3:]
            if slides:
                shifts[node] += np.einsum("ij,fj->if", rest[:3, :3], own.location[block])
        _, places = forward_kinematics(
            parents, np.moveaxis(turns, -1, 0), np.moveaxis(shifts, -1, 0)
        )
        positions[block] = places[:, 1:]
    return positions
