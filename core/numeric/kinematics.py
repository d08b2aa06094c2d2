"""Rotations and forward kinematics, on whole takes at once.

The conventions are Blender's: matrices act on column vectors, quaternions are (w, x, y, z), angles
are in radians, and Euler order "XYZ" turns about X first. Leading axes broadcast, and float32 input
stays float32.
"""

from collections.abc import Sequence

import numpy as np

from .arrays import Floats

EULER_ORDERS = ("XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX")


def euler_to_matrix(angles: Floats, order: str = "XYZ") -> Floats:
    """Turn angles (..., 3) about X, Y and Z, applied in `order`, into matrices (..., 3, 3)."""
    i, j, k, parity = _euler_axes(order)
    by_axis = np.ascontiguousarray(np.moveaxis(angles, -1, 0))
    (ci, cj, ck), (si, sj, sk) = np.cos(by_axis)[[i, j, k]], parity * np.sin(by_axis)[[i, j, k]]
    # Each entry is contiguous in memory, here and in `forward_kinematics`, so numpy uses SIMD.
    m = np.empty((3, 3, *ci.shape), ci.dtype)
    m[i, i], m[i, j], m[i, k] = cj * ck, sj * si * ck - ci * sk, sj * ci * ck + si * sk
    m[j, i], m[j, j], m[j, k] = cj * sk, sj * si * sk + ci * ck, sj * ci * sk - si * ck
    m[k, i], m[k, j], m[k, k] = -sj, cj * si, cj * ci
    return np.moveaxis(m, (0, 1), (-2, -1))


def matrix_to_euler(matrices: Floats, order: str = "XYZ") -> Floats:
    """Invert `euler_to_matrix`, with the middle angle within a quarter turn of zero."""
    i, j, k, parity = _euler_axes(order)
    m = np.moveaxis(matrices, (-2, -1), (0, 1))
    first = np.arctan2(m[k, j], m[k, k])
    ci, si = np.cos(first), np.sin(first)
    angles = np.empty(matrices.shape[:-1], first.dtype)
    angles[..., i] = first
    angles[..., j] = np.arctan2(-m[k, i], np.hypot(m[i, i], m[j, i]))
    # Taken from what the first angle leaves, which stays right at gimbal lock.
    angles[..., k] = np.arctan2(si * m[i, k] - ci * m[i, j], ci * m[j, j] - si * m[j, k])
    return parity * angles


def continuous_euler(angles: Floats, order: str = "XYZ") -> Floats:
    """Choose equivalent Euler angles (frames, ..., 3) that do not jump between frames."""
    middle = _euler_axes(order)[1]
    twins = angles + np.pi
    twins[..., middle] = np.pi - angles[..., middle]
    # Each rotation has two sets of Euler angles; switch wherever the other one is nearer.
    stay, change = (np.einsum("...i->...", np.cos(x[1:] - angles[:-1])) for x in (angles, twins))
    changed = np.zeros(angles.shape[:-1], bool)
    changed[1:] = np.logical_xor.accumulate(change > stay)
    chosen = np.where(changed[..., None], twins, angles)
    turns = np.cumsum(np.rint(np.diff(chosen, axis=0) / (2 * np.pi)), axis=0)
    chosen[1:] -= turns * (2 * np.pi)
    return chosen


def _euler_axes(order: str) -> tuple[int, int, int, int]:
    i, j, k = map("XYZ".index, order)
    return i, j, k, 1 if (j - i) % 3 == 1 else -1


def quaternion_to_matrix(quaternions: Floats) -> Floats:
    """Turn (..., 4), of any length, into (..., 3, 3). Zero is no rotation."""
    w, x, y, z = np.moveaxis(_unit(quaternions), -1, 0)
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
        [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
        [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
    ]
    return np.moveaxis(np.array(rows, w.dtype), (0, 1), (-2, -1))


def matrix_to_quaternion(matrices: Floats) -> Floats:
    """Turn rotations (..., 3, 3) into unit quaternions (..., 4) with w >= 0."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(matrices, (-2, -1), (0, 1))
    # This is 4 q q^T, so every row is a multiple of q. The longest is the most exact.
    rows = [
        [1 + xx + yy + zz, zy - yz, xz - zx, yx - xy],
        [zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx],
        [xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy],
        [yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz],
    ]
    outer = np.moveaxis(np.array(rows, xx.dtype), (0, 1), (-2, -1))
    longest = np.argmax(np.diagonal(outer, axis1=-2, axis2=-1), axis=-1)
    quaternions = _unit(np.take_along_axis(outer, longest[..., None, None], axis=-2)[..., 0, :])
    return np.where(quaternions[..., :1] < 0, -quaternions, quaternions)


def continuous_quaternions(quaternions: Floats) -> Floats:
    """Sign the quaternions (frames, ..., 4) so that each is the short way from the one before."""
    flipped = np.zeros(quaternions.shape[:-1], bool)
    flipped[1:] = np.logical_xor.accumulate((quaternions[1:] * quaternions[:-1]).sum(-1) < 0)
    return np.where(flipped[..., None], -quaternions, quaternions)


def axis_angle_to_matrix(axes: Floats, angles: Floats) -> Floats:
    """Turn by `angles` (...) about `axes` (..., 3) of any length. A zero axis is no rotation."""
    half = np.asarray(angles)[..., None] / 2
    vectors = np.sin(half) * _unit(axes)
    scalars = np.broadcast_to(np.cos(half), (*vectors.shape[:-1], 1))
    return quaternion_to_matrix(np.concatenate([scalars, vectors], axis=-1))


def matrix_to_axis_angle(matrices: Floats) -> tuple[Floats, Floats]:
    """Return the unit axes (..., 3) and angles (...), at most half a turn, of rotations."""
    quaternions = matrix_to_quaternion(matrices)
    sines = np.linalg.norm(quaternions[..., 1:], axis=-1)
    return _unit(quaternions[..., 1:]), 2 * np.arctan2(sines, quaternions[..., 0])


def turns_between(start: Floats, end: Floats) -> Floats:
    """Return the rotation vectors (..., 3) that `start` must be followed by to give `end`."""
    axes, angles = matrix_to_axis_angle(np.swapaxes(start, -1, -2) @ end)
    return axes * angles[..., None]


def slerp(start: Floats, end: Floats, shares: Floats) -> Floats:
    """Go `shares` (...) of the shortest way between two sets of rotations (..., 3, 3)."""
    axes, angles = matrix_to_axis_angle(np.swapaxes(start, -1, -2) @ end)
    return start @ axis_angle_to_matrix(axes, angles * shares)


def _unit(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    lengths[lengths == 0] = 1
    return vectors / lengths


def forward_kinematics(
    parents: Sequence[int], rotations: Floats, translations: Floats
) -> tuple[Floats, Floats]:
    """Chain each joint's transform onto its parent's.

    Args:
        parents: Each joint's parent, which comes before it, or -1.
        rotations: (frames, joints, 3, 3) in the parent's space. They may scale and shear too.
        translations: (frames, joints, 3), or (joints, 3), in the parent's space.

    Returns:
        The world rotations (frames, joints, 3, 3) and positions (frames, joints, 3).
    """
    turns = np.moveaxis(rotations, 0, -1).copy()
    places = np.moveaxis(np.broadcast_to(translations, rotations.shape[:-1]), 0, -1)
    places = places.astype(np.result_type(turns, places), order="C")
    for joint, parent in enumerate(parents):
        if parent >= 0:
            places[joint] = places[parent] + np.einsum("ijf,jf->if", turns[parent], places[joint])
            turns[joint] = np.einsum("ijf,jkf->ikf", turns[parent], turns[joint])
    return np.moveaxis(turns, -1, 0), np.moveaxis(places, -1, 0)
