"""Kernels for chains of joints: their world matrices and positions, and turning them.

Stacks of small matrices are numpy's slowest case. These are several times as quick.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Floats, Ints
from .jit import kernel

if TYPE_CHECKING:
    from .rig import Poses, Rig


def _doubles(*arrays: Floats) -> list[Floats]:
    """One type and layout, so that each kernel is compiled once."""
    return [np.require(array, np.float64, ("C", "W")) for array in arrays]


def joint_worlds(rig: "Rig", poses: "Poses", joints: Sequence[int]) -> Floats:
    """Return (frames, joints, 4, 4) world matrices of some distinct joints."""
    needed = np.array(sorted({link for joint in joints for link in rig.chain(joint)}), np.int64)
    slots = np.full(len(rig.parents), -1)
    slots[list(joints)] = np.arange(len(joints))
    worlds = np.zeros((len(poses), len(joints), 4, 4))
    worlds[..., 3, 3] = 1
    rests, turns, shifts, scales = _doubles(
        rig.rests, poses.rotations, poses.translations, poses.scales
    )
    _chain(needed, np.array(rig.parents, np.int64), slots, rests, turns, shifts, scales, worlds)
    return worlds


@kernel
def _chain(
    needed: Ints,
    parents: Ints,
    slots: Ints,
    rests: Floats,
    turns: Floats,
    shifts: Floats,
    scales: Floats,
    worlds: Floats,
) -> None:
    rows = np.zeros((len(parents) + 1, 3, 4))  # each joint's world matrix; last, the identity
    rows[-1, 0, 0] = rows[-1, 1, 1] = rows[-1, 2, 2] = 1
    for f in range(len(worlds)):
        for j in needed:
            above, slot = parents[j], slots[j]
            for row in range(3):
                x, y, z = rows[above, row, 0], rows[above, row, 1], rows[above, row, 2]
                a = x * rests[j, 0, 0] + y * rests[j, 1, 0] + z * rests[j, 2, 0]
                b = x * rests[j, 0, 1] + y * rests[j, 1, 1] + z * rests[j, 2, 1]
                c = x * rests[j, 0, 2] + y * rests[j, 1, 2] + z * rests[j, 2, 2]
                place = x * rests[j, 0, 3] + y * rests[j, 1, 3] + z * rests[j, 2, 3]
                place += a * shifts[f, j, 0] + b * shifts[f, j, 1] + c * shifts[f, j, 2]
                rows[j, row, 3] = rows[above, row, 3] + place
                for k in range(3):
                    axis = a * turns[f, j, 0, k] + b * turns[f, j, 1, k] + c * turns[f, j, 2, k]
                    rows[j, row, k] = axis * scales[f, j, k]
                for k in range(4 * (slot >= 0)):
                    worlds[f, slot, row, k] = rows[j, row, k]


def euler_positions(
    values: Floats, parents: Sequence[int], offsets: Floats, shifts: Ints, turns: Ints, out: Floats
) -> None:
    """Fill (frames, joints, 3) with the world positions that rows of channels stand for.

    Args:
        values: (frames, channels), with angles in degrees.
        parents: Each joint's parent, which comes before it, or -1.
        offsets: (joints, 3) from its parent, along each axis that has no channel.
        shifts: (joints, 3) the channel of each axis of position, or -1.
        turns: (joints, 3, 2) the axis and the channel, or -1, of each turn, outermost first.
        out: The array to fill.
    """
    # Frames come last, so that the kernel's inner loops and numpy's sines use SIMD.
    by_channel = np.ascontiguousarray(values.T, np.float32)
    angles = by_channel * np.float32(np.pi / 180)
    worlds = np.empty((len(parents) + 1, 3, 4, len(values)), np.float32)
    worlds[-1] = np.eye(3, 4)[..., None]
    tree = np.array(parents, np.int64), offsets.astype(np.float32), shifts, turns
    _euler_chain(by_channel, np.sin(angles), np.cos(angles), *tree, worlds)
    out[:] = worlds[:-1, :, 3].transpose(2, 0, 1)


@kernel
def _euler_chain(
    values: Floats,
    sines: Floats,
    cosines: Floats,
    parents: Ints,
    offsets: Floats,
    shifts: Ints,
    turns: Ints,
    worlds: Floats,
) -> None:
    frames = range(values.shape[1])
    for joint in range(len(parents)):
        for row in range(3):
            above, own = worlds[parents[joint], row], worlds[joint, row]
            place = own[3]
            for column in range(4):
                for f in frames:
                    own[column, f] = above[column, f]
            for axis in range(3):
                along, shift, offset = (
                    above[axis],
                    values[shifts[joint, axis]],
                    offsets[joint, axis],
                )
                if shifts[joint, axis] >= 0:
                    for f in frames:
                        place[f] += along[f] * shift[f]
                else:
                    for f in frames:
                        place[f] += along[f] * offset
            for step in range(3):
                axis, channel = turns[joint, step, 0], turns[joint, step, 1]
                if channel >= 0:
                    u, v, s, c = (
                        own[(axis + 1) % 3],
                        own[(axis + 2) % 3],
                        sines[channel],
                        cosines[channel],
                    )
                    for f in frames:
                        u[f], v[f] = c[f] * u[f] + s[f] * v[f], c[f] * v[f] - s[f] * u[f]


def relative(spaces: Floats, worlds: Floats) -> Floats:
    """Return `inverse(spaces) @ worlds` for affine matrices (frames, 4, 4)."""
    inverses = np.zeros(spaces.shape)
    _invert(_doubles(spaces)[0], inverses)
    return inverses @ worlds


@kernel
def _invert(m: Floats, inverses: Floats) -> None:
    for f in range(len(m)):
        inverses[f, 3, 3] = 1
        for row in range(3):
            r, s = (row + 1) % 3, (row + 2) % 3
            x = m[f, 1, r] * m[f, 2, s] - m[f, 2, r] * m[f, 1, s]
            y = m[f, 2, r] * m[f, 0, s] - m[f, 0, r] * m[f, 2, s]
            z = m[f, 0, r] * m[f, 1, s] - m[f, 1, r] * m[f, 0, s]
            volume = x * m[f, 0, row] + y * m[f, 1, row] + z * m[f, 2, row]
            share = 1 / volume if volume else 0.0
            inverses[f, row, 0], inverses[f, row, 1] = x * share, y * share
            inverses[f, row, 2] = z * share
            inverses[f, row, 3] = -(x * m[f, 0, 3] + y * m[f, 1, 3] + z * m[f, 2, 3]) * share


def turned(rotations: Floats, vectors: Floats) -> Floats:
    """Follow rotations (..., 3, 3) by a turn about `vectors` (..., 3), of their length in radians.

    The vectors are in the rotations' own axes, as `turns_between` returns them.
    """
    result = np.array(np.broadcast_to(rotations, (*vectors.shape, 3)), np.float64, order="C")
    _turn(result.reshape(-1, 3, 3), _doubles(vectors)[0].reshape(-1, 3))
    return result


@kernel
def _turn(rotations: Floats, vectors: Floats) -> None:
    for n in range(len(vectors)):
        x, y, z = vectors[n, 0], vectors[n, 1], vectors[n, 2]
        angle = np.sqrt(x * x + y * y + z * z)
        if angle == 0:
            continue
        x, y, z, sine, cosine = x / angle, y / angle, z / angle, np.sin(angle), np.cos(angle)
        for row in range(3):  # Rodrigues' formula, on a row vector
            a, b, c = rotations[n, row, 0], rotations[n, row, 1], rotations[n, row, 2]
            along = (a * x + b * y + c * z) * (1 - cosine)
            rotations[n, row, 0] = a * cosine + (b * z - c * y) * sine + x * along
            rotations[n, row, 1] = b * cosine + (c * x - a * z) * sine + y * along
            rotations[n, row, 2] = c * cosine + (a * y - b * x) * sine + z * along
