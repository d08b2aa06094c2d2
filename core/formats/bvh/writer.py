"""Writing a BVH file in the strict form that every importer takes, Blender's included."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

import numpy as np

from .numbers import format_lines
from .value import ROTATIONS, Bvh, Joint

_ROWS_AT_ONCE = 1024


def bvh_text(bvh: Bvh) -> str:
    """Return the file. A joint that turns about one or two axes gains the others, at zero."""
    timing = ["MOTION", f"Frames: {bvh.frames}", f"Frame Time: {1 / bvh.fps:.9f}", ""]
    parts = ["\n".join([*_hierarchy(bvh.joints), *timing])]
    ends = zip(bvh.joints, accumulate(len(joint.channels) for joint in bvh.joints), strict=True)
    gaps = [end for joint, end in ends for _ in _missing_rotations(joint)]
    for rows in np.split(bvh.values, range(_ROWS_AT_ONCE, bvh.frames, _ROWS_AT_ONCE)):
        parts.append(format_lines(np.insert(rows, gaps, 0, axis=1) if gaps else rows))
    return "".join(parts)


def bvh_bytes(bvh: Bvh) -> bytes:
    """Return the file with each joint's name as it was read, so that it binds to the same rig."""
    joints = (
        replace(joint, name=joint.written.decode(errors="surrogateescape") or joint.name)
        for joint in bvh.joints
    )
    return bvh_text(replace(bvh, joints=tuple(joints))).encode(errors="surrogateescape")


def _hierarchy(joints: tuple[Joint, ...]) -> Iterator[str]:
    yield "HIERARCHY"
    inside: list[int] = []
    for index, joint in enumerate(joints):
        while inside and inside[-1] != joint.parent:
            inside.pop()
            yield "\t" * len(inside) + "}"
        indent = "\t" * len(inside)
        kind = "JOINT" if inside else "ROOT"
        yield f"{indent}{kind} {joint.name}" if joint.name else f"{indent}End Site"
        yield indent + "{"
        yield f"{indent}\tOFFSET " + " ".join(f"{value:.6f}" for value in joint.offset)
        if joint.name:
            channels = (*joint.channels, *_missing_rotations(joint))
            yield f"{indent}\tCHANNELS " + " ".join([str(len(channels)), *channels])
        inside.append(index)
    for depth in reversed(range(len(inside))):
        yield "\t" * depth + "}"


def _missing_rotations(joint: Joint) -> list[str]:
    missing = [channel for channel in ROTATIONS if channel not in joint.channels]
    return missing if len(missing) < 3 else []
