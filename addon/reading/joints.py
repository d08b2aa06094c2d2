"""Which points of an armature are a take's joints, and where they rest."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from bpy.types import Bone, Object
from mathutils import Matrix

from ...core.numeric import Floats, Rig, standing_axis
from .hierarchy import body_parents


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


def inherits_plainly(bone: Bone) -> bool:
    """Whether a bone's matrix is just its parent's, then its rest, then its own transform."""
    return bool(
        bone.use_inherit_rotation and bone.inherit_scale == "FULL" and bone.use_local_location
    )


def world_matrix(one: Object) -> Floats:
    """Blender does not update `matrix_world` on a disabled object, nor store it in the file."""
    return np.array(one.matrix_world if one.visible_get() else parent_space(one) @ one.matrix_basis)


def parent_space(armature: Object) -> Floats:
    """Return the (4, 4) world matrix that an object's location, rotation and scale are within."""
    if armature.parent is None:
        return np.eye(4)
    if armature.visible_get():
        return np.array(armature.matrix_world @ armature.matrix_basis.inverted_safe())
    space = world_matrix(armature.parent)
    if armature.parent_type == "BONE" and armature.parent_bone in armature.parent.pose.bones:
        bone = armature.parent.pose.bones[armature.parent_bone]
        space = space @ (bone.matrix @ Matrix.Translation((0, bone.length, 0)))
    return np.asarray(space @ armature.matrix_parent_inverse)


def rest_axis(armature: Object, in_world: bool = True) -> int | None:
    """Return the world's axis, or the object's, that the rest pose clearly stands along."""
    heads = np.array([bone.head_local for bone in armature.data.bones])
    return standing_axis(heads @ world_matrix(armature)[:3, :3].T if in_world else heads)


def find_joints(armature: Object) -> Joints:
    """Leave out controls such as IK targets, which neither deform nor lead to a bone that does."""
    bones, children = armature.data.bones, defaultdict(list)
    for name, above in body_parents(armature).items():
        if name != f"{above}_end" or bones[name].children:  # FBX's leaf bones only mark a tail.
            children[above].append(name)
    # Importers invent the length of a last bone; glTF's can be a hundred times too long.
    gaps = ((bone.head_local - bone.parent.head_local).length for bone in bones if bone.parent)
    longest = max(gaps, default=0) or np.inf
    joints: list[tuple[str, int, float]] = []
    pending = [(name, -1) for name in children[""]][::-1]
    while pending:
        name, parent = pending.pop()
        head = len(joints)
        joints.append((name, parent, 0.0))
        pending += [(child, head) for child in children[name]][::-1]
        if not children[name]:
            joints.append(("", head, min(bones[name].length, longest)))
    names, parents, lengths = zip(*joints, strict=True)
    return Joints(names, parents, lengths)


def rig_of(armature: Object, joints: Joints, others: Collection[str]) -> Rig:
    """Return the object, then `joints`, then the `others` of its bones, each under its parent."""
    bones = armature.data.bones
    names, parents = ["", *joints.names], [-1, *(parent + 1 for parent in joints.parents)]
    places = {name: joint for joint, name in enumerate(names) if name}
    for bone in bones:
        if bone.name in others and bone.name not in places:
            places[bone.name] = len(names)
            names.append(bone.name)
            parents.append(places[bone.parent.name] if bone.parent else 0)
    rests, slides = np.tile(np.eye(4), (len(names), 1, 1)), np.zeros(len(names), bool)
    rests[1 : 1 + len(joints.names), 1, 3] = joints.lengths
    for name, joint in places.items():
        bone, above = bones[name], bones.get(names[parents[joint]])
        rests[joint] = (
            above.matrix_local.inverted() @ bone.matrix_local if above else bone.matrix_local
        )
        slides[joint] = not (bone.use_connect and bone.parent == above)
    return Rig(tuple(parents), tuple(names), rests, slides)
