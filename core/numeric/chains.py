"""Kernels for changing poses: a few joints' world matrices, and rotations as vectors.

Stacks of small matrices are numpy's slowest case. These are ten times as quick.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Floats, Ints
from .jit import kernel

if TYPE_CHECKING:
    from .rig import Poses


def _doubles(*arrays: Floats) -> list[Floats]:
    """One type and layout, so that each kernel is compiled once."""
    return [np.require(array, np.float64, ("C", "W")) for array in arrays]


def chain_worlds(chain: Sequence[int], rests: Floats, poses: "Poses") -> Floats:
    """Return the (frames, 4, 4) world matrices of the last joint in a chain from the top."""
    worlds = np.zeros((len(poses), 4, 4))
    parts = _doubles(rests, poses.rotations, poses.translations, poses.scales)
    _chain(np.array(chain, np.int64), parts[0], parts[1], parts[2], parts[3], worlds)
    return worlds


@kernel
def _chain(
    chain: Ints, rests: Floats, turns: Floats, shifts: Floats, scales: Floats, worlds: Floats
) -> None:
    for f in range(len(worlds)):
        worlds[f, 3, 3] = 1
        for row in range(3):  # each row of a product depends on that row of its left factor alone
            x, y, z, w = 1.0 * (row == 0), 1.0 * (row == 1), 1.0 * (row == 2), 0.0
            for j in chain:
                a = x * rests[j, 0, 0] + y * rests[j, 1, 0] + z * rests[j, 2, 0]
                b = x * rests[j, 0, 1] + y * rests[j, 1, 1] + z * rests[j, 2, 1]
                c = x * rests[j, 0, 2] + y * rests[j, 1, 2] + z * rests[j, 2, 2]
                w += x * rests[j, 0, 3] + y * rests[j, 1, 3] + z * rests[j, 2, 3]
                w += a * shifts[f, j, 0] + b * shifts[f, j, 1] + c * shifts[f, j, 2]
                x = a * turns[f, j, 0, 0] + b * turns[f, j, 1, 0] + c * turns[f, j, 2, 0]
                y = a * turns[f, j, 0, 1] + b * turns[f, j, 1, 1] + c * turns[f, j, 2, 1]
                z = a * turns[f, j, 0, 2] + b * turns[f, j, 1, 2] + c * turns[f, j, 2, 2]
                x, y, z = x * scales[f, j, 0], y * scales[f, j, 1], z * scales[f, j, 2]
            worlds[f, row, 0], worlds[f, row, 1], worlds[f, row, 2], worlds[f, row, 3] = x, y, z, w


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
