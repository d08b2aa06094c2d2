"""Which points of an armature are a take's joints."""

from dataclasses import dataclass

from bpy.types import Object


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
