"""Which of an armature's bones make its body, and which hangs from which.

A control rig, such as Rigify's, scatters its deform bones among the controls and mechanisms that
move them. Its body is those bones alone, joined up again.
"""

from collections.abc import Iterator, Sequence

from bpy.types import Bone, Object

from ..blender.links import constraint_targets

_SAME = 0.02
"""Points this many bone lengths apart, or directions this many radians apart, coincide."""


def is_control_rig(armature: Object) -> bool:
    """Whether any of its constraints reads one of its own bones that does not deform."""
    return bool(_controls(armature))


def body_parents(armature: Object) -> dict[str, str]:
    """Return the name of the parent, or "", of each bone that deforms or holds such bones."""
    bones = armature.data.bones
    deforming = [bone for bone in bones if bone.use_deform] or list(bones)
    parents = {
        bone.name: bone.parent.name if bone.parent else ""
        for leaf in deforming
        for bone in (leaf, *leaf.parent_recursive)
    }
    if is_control_rig(armature):
        parents = _rejoined(parents, deforming)
    return {bone.name: parents[bone.name] for bone in bones if bone.name in parents}


def exported_parents(armature: Object) -> dict[str, str]:
    """The same for the bones that go to an engine: all, or a control rig's body and its sockets."""
    parents, controls = body_parents(armature), _controls(armature)
    for bone in armature.data.bones:
        idle = not (bone.children or armature.pose.bones[bone.name].constraints)
        is_socket = idle and bone.parent and bone.parent.use_deform and bone.name not in controls
        if is_socket or not controls:
            parents.setdefault(bone.name, bone.parent.name if bone.parent else "")
    return parents


def _controls(armature: Object) -> set[str]:
    read = {name for target, name in constraint_targets(armature) if target == armature}
    return {bone.name for bone in armature.data.bones if bone.name in read and not bone.use_deform}


def _rejoined(parents: dict[str, str], deforming: Sequence[Bone]) -> dict[str, str]:
    """Hang each deform bone from another, and keep a mechanism only as a root or a fork."""

    def chain(name: str) -> Iterator[str]:
        while name:
            yield name
            name = parents[name]

    names = {bone.name for bone in deforming}
    for bone in deforming:
        free = (
            o.name for o in _possible_parents(bone, deforming) if bone.name not in chain(o.name)
        )
        parents[bone.name] = next(free, parents[bone.name])
    used = {link for name in names for link in chain(name)}
    above = [parents[name] for name in used]
    kept = {name for name in used if name in names or not parents[name] or above.count(name) > 1}
    return {name: next((up for up in chain(parents[name]) if up in kept), "") for name in kept}


def _possible_parents(bone: Bone, deforming: Sequence[Bone]) -> Iterator[Bone]:
    """Yield the deform bones that are, or lie on, its ancestors; then any that it touches."""
    for above in bone.parent_recursive:
        if above.use_deform:
            yield above
        near = (o for o in deforming if (o.head_local - above.head_local).length < _SAME * o.length)
        axis = above.matrix_local.col[1]
        yield from (other for other in near if (other.matrix_local.col[1] - axis).length < _SAME)
    yield from (o for o in deforming if (o.tail_local - bone.head_local).length < _SAME * o.length)
