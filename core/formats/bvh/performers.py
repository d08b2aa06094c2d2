"""A BVH file that holds several performers, as a take for each."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from ...motion.performers import large_branches, performers_in
from ...values.errors import TakecutError
from ...values.take import MAX_JOINTS
from ..files import reading
from .value import Bvh

_HEADER_BYTES = 1 << 18


def split_performers(bvh: Bvh) -> list[Bvh]:
    """Return a file for each performer. The second of `duo` is named `duo-2`.

    Example:
        >>> takes = [one.take() for one in split_performers(read_bvh("duo.bvh"))]
    """
    everyone = performers_in(bvh.take()) if large_branches(bvh.parents) else []
    if len(everyone) < 2:
        return [bvh]
    return [
        replace(_of_joints(bvh, joints), name=performers_name(bvh.name, number))
        for number, joints in enumerate(everyone, 1)
    ]


def performers_name(name: str, number: int) -> str:
    """Return what the take of a file's performer is called."""
    return name if number == 1 else f"{name}-{number}"


def count_performers(path: Path) -> int:
    """Return how many takes a file holds; 1 if it is no readable BVH. Most need only the header."""
    if path.suffix.lower() != ".bvh":
        return 1
    try:
        with reading(path), path.open("rb") as file:
            header = file.read(_HEADER_BYTES).partition(b"MOTION")[0]
        if not _may_be_several(re.sub(rb"[^{}]+", b"", header)):
            return 1
        from . import read_bvh

        return len(split_performers(read_bvh(path, fps=1)))
    except TakecutError:
        return 1


@lru_cache(maxsize=64)
def _may_be_several(braces: bytes) -> bool:
    parents: list[int] = []
    inside = -1
    for brace in braces.decode():
        if brace == "{":
            parents.append(inside)
            inside = len(parents) - 1
        elif inside >= 0:
            inside = parents[inside]
    return bool(large_branches(parents[:MAX_JOINTS]))


def _of_joints(bvh: Bvh, joints: list[int]) -> Bvh:
    place = {joint: index for index, joint in enumerate(joints)}
    kept = (bvh.joints[joint] for joint in joints)
    columns = np.sort(bvh.columns[joints], axis=None)
    return replace(
        bvh,
        joints=tuple(replace(joint, parent=place.get(joint.parent, -1)) for joint in kept),
        values=bvh.values[:, columns[columns >= 0]],
    )
