"""Which objects and bones an object follows, through parents, constraints and drivers."""

from collections.abc import Iterator

from bpy.types import Constraint, Object

Target = tuple[Object, str]
"""An object and the name of one of its bones, or "" for the object itself."""


def targets(constraint: Constraint) -> Iterator[Target]:
    """Yield what a constraint reads."""
    for holder in (constraint, *getattr(constraint, "targets", ())):
        for prefix in ("", "pole_"):
            if target := getattr(holder, f"{prefix}target", None):
                yield target, getattr(holder, f"{prefix}subtarget", "")


def constraint_targets(follower: Object) -> Iterator[Target]:
    """Yield what the constraints of an object and of its bones read."""
    for owner in (follower, *(follower.pose.bones if follower.pose else ())):
        for constraint in owner.constraints:
            yield from targets(constraint)


def upstream(follower: Object) -> list[Object]:
    """Return the other objects that move this one, directly or through each other."""
    found = [follower]
    for one in found:
        drivers = one.animation_data.drivers if one.animation_data else ()
        read = (t.id for fcurve in drivers for v in fcurve.driver.variables for t in v.targets)
        for other in (one.parent, *(target for target, _ in constraint_targets(one)), *read):
            if isinstance(other, Object) and other not in found:
                found.append(other)
    return found[1:]


def moves_itself(candidate: Object) -> bool:
    """Whether an object has anything but its parent to move it."""
    animation = candidate.animation_data
    animated = animation and (animation.action or animation.nla_tracks or animation.drivers)
    return bool(animated or any(constraint.enabled for constraint in candidate.constraints))
