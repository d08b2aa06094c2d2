"""Telling apart the performers that one skeleton holds, under several roots or under one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..numeric.arrays import Floats
from ..values.errors import TakecutError
from ..values.take import Take
from .repair import repaired
from .skeleton import Skeleton

_FEWEST_JOINTS = 12
_DEEPEST = 2
"""A body hangs below at most this many joints that it shares with another."""
_APART = 0.2
"""In legs, between the hips. A body that is always nearer to another is its control rig."""
_POSES_MEASURED = 100


def performers_in(take: Take) -> list[list[int]]:
    """Return the joints of each performer. What belongs to no body, such as a prop, goes with all.

    Example:
        >>> first, second = (take.of_joints(joints) for joints in performers_in(take))
    """
    bodies: list[list[int]] = []
    if branches := large_branches(take.parents):
        some = repaired(replace(take, values=take.values[:: take.frames // _POSES_MEASURED + 1]))
        seen: list[Floats] = []
        for joints in branches:
            own = some.of_joints(joints)
            skeleton = Skeleton(own.parents, own.values.astype(float))
            hips = own.values[:, skeleton.root]
            gaps = (np.linalg.norm(hips - other, axis=1).mean() for other in seen)
            if skeleton.legs and skeleton.arms and all(g > _APART * skeleton.size for g in gaps):
                bodies.append(joints)
                seen.append(hips)
    shared = set(range(len(take.parents))).difference(*bodies)
    return [sorted(shared.union(body)) for body in bodies or [[]]]


def one_performer(take: Take, number: int | None, bones: Sequence[str] = ()) -> tuple[Take, int]:
    """Return one performer's take, and the performer's number, which counts from 1.

    With no `number` it is the first who has the `bones`, and a note in `repairs` says so.

    Raises:
        TakecutError: There is no performer of that number.
    """
    everyone = performers_in(take)
    if number is not None and not 1 <= number <= len(everyone):
        raise TakecutError(f"there is no performer {number}: it has {len(everyone)}")
    if len(everyone) == 1:
        return take, 1
    if number is None:
        names = ({take.names[joint] for joint in joints if take.names} for joints in everyone)
        number = next((n for n, own in enumerate(names, 1) if own.issuperset(bones)), 1)
        note = (
            f"This is performer {number} of {len(everyone)}. The command line and Import and "
            "Segment make a take of each; in Python, give performer=."
        )
        take = replace(take, repairs=(*take.repairs, note))
    return take.of_joints(everyone[number - 1]), number


def large_branches(parents: Sequence[int]) -> list[list[int]]:
    """Return the joints of each branch that could be a body, if there are several side by side."""
    below = [[joint] for joint in range(len(parents))]
    for joint in reversed(range(len(parents))):
        if parents[joint] >= 0:
            below[parents[joint]] += below[joint]
    large, top = [j for j in range(len(parents)) if len(below[j]) >= _FEWEST_JOINTS], -1
    for _ in range(_DEEPEST + 1):
        tops = [joint for joint in large if parents[joint] == top]
        if len(tops) != 1:
            return [sorted(below[joint]) for joint in tops]
        [top] = tops
    return []
