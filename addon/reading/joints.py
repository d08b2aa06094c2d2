"""Which points of an armature are a take's joints, and where they rest."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Bone, Object

from ...core.numeric import Floats


@dataclass(frozen=True)
class Joints:
    """The head of each bone, parents first, and the tail of each bone that has no child.

    Attributes:
        names: A head has its bone's name and a tail has "", like a BVH file's End Site.
        parents: A tail's parent is its bone's head.
        lengths: How far along its bone a tail lies; 0 for a head.
    """

    names: tuple[str, ...]
    parents: tuple[int, ...]
    lengths: tuple[float, ...]

    @property
    def bones(self) -> list[str]:
        return [name for name in self.names if name]

    @property
    def owners(self) -> list[str]:
        """The name of the bone that each joint lies on."""
        pairs = zip(self.names, self.parents, strict=True)
        return [name or self.names[parent] for name, parent in pairs]


def rest_in_parent(bone: Bone) -> Floats:
    """Return a bone's (4, 4) rest matrix in its parent's space."""
    rest = bone.matrix_local
    return np.array(bone.parent.matrix_local.inverted() @ rest if bone.parent else rest)


def parent_space(armature: Object) -> Floats:
    """Return the (4, 4) world matrix that an object's location, rotation and scale are within."""
    if armature.parent is None:
        return np.eye(4)
    return np.array(armature.matrix_world @ armature.matrix_basis.inverted_safe())


def find_joints(armature: Object) -> Joints:
    """Leave out controls such as IK targets, which neither deform nor lead to a bone that does."""
    bones = armature.data.bones
    deforming = [bone for bone in bones if bone.use_deform] or bones
    body = {b.name for bone in deforming for b in (bone, *bone.parent_recursive)}
    joints: list[tuple[str, int, float]] = []
    pending = [(bone, -1) for bone in bones if bone.parent is None and bone.name in body][::-1]
    while pending:
        bone, parent = pending.pop()
        head = len(joints)
        joints.append((bone.name, parent, 0.0))
        children = [(child, head) for child in bone.children if child.name in body]
        pending += children[::-1]
        if not children:
            joints.append(("", head, bone.length))
    names, parents, lengths = zip(*joints, strict=True)
    return Joints(names, parents, lengths)
