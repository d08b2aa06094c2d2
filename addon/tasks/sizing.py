"""How large an imported BVH file is made, where the user gives no Scale."""

from dataclasses import dataclass
from math import dist, hypot, isclose
from typing import TYPE_CHECKING

from bpy.types import Object, Scene
from mathutils import Matrix

from ...core import clips

if TYPE_CHECKING:
    from ...core.formats import Bvh

_SAME = 0.01


@dataclass(frozen=True)
class Size:
    """The factors for the bones and keys and for the object, and what to tell the user."""

    bones: float = 1
    whole: float = 1
    note: str = ""


def size_for(bvh: "Bvh", scene: Scene, given: float | None = None) -> Size:
    """Return life size for a person in another unit, or the size of an armature like theirs.

    Such an armature is matched in its bones and in its object, so that they can share actions.
    """
    if given or (factor := clips.life_scale(bvh)) == 1:
        return Size(given or 1)
    armatures = (one for one in scene.objects if one.type == "ARMATURE")
    ratios = {one: ratio for one in armatures if (ratio := _ratio(one, bvh))}
    if ratios:
        twin = max(ratios, key=lambda one: len(one.children))  # A character has meshes.
        bones, whole = ratios[twin], _scale(twin)
        factor, why = bones * whole, "match the skeleton in the scene"
    elif isclose(factor, scene.unit_settings.scale_length, rel_tol=_SAME):
        return Size()  # The scene has the file's unit.
    else:
        bones, whole, why = factor, 1, "life size"
    return Size(bones, whole, f"scaled by {factor:g} to {why}" if factor != 1 else "")


def _ratio(armature: Object, bvh: "Bvh") -> float | None:
    """Return the one factor by which an armature's bones differ from the file's, if any."""
    joints, bones = bvh.joints, armature.data.bones
    if any(joint.name and joint.name not in bones for joint in joints):
        return None
    # Not from the root: where it is static, the gap to the hips is no bone.
    inner = [j for j in joints if j.name and j.parent > 0 and any(j.offset)]
    ours = [hypot(*joint.offset) for joint in inner]
    theirs = [dist(*(bones[one.name].head_local for one in (j, joints[j.parent]))) for j in inner]
    ratio = sum(theirs) / sum(ours) if ours else 0
    errors = (abs(ratio * own - other) for own, other in zip(ours, theirs, strict=True))
    return float(f"{ratio:.5g}") if sum(errors) < _SAME * sum(theirs) else None


def _scale(one: Object) -> float:
    """Return an object's scale in the world, even if it is disabled."""
    from ..reading.joints import world_matrix  # It loads numpy.

    return float(f"{Matrix(world_matrix(one).tolist()).median_scale:.5g}")
