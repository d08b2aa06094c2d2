"""Closing a loop: what differs between its ends is spread over it, with the feet kept planted."""

import numpy as np

from ..arrays import Bools, Floats
from ..kinematics import axis_angle_to_matrix, matrix_to_axis_angle
from ..skeleton import Limb
from .plan import Clip
from .poses import Poses, Rig
from .source import Source

_EASE_SECONDS = 0.15
"""A difference in velocity is taken out over this time on either side of the seam."""
_DAMPING = 0.05
"""In leg lengths. It keeps a nearly straight knee from snapping."""
_MOST_GIVE = 0.01
"""In leg lengths. A rigid foot cannot always hold ankle and toe still, so the two go halves."""
_HEIGHT_WEIGHT = 0.3
"""A foot that is a little too high or low shows less than one that slides."""


def close_loop(source: Source, clip: Clip, poses: Poses, moves: Floats) -> Poses:
    """Return a loop whose last pose is its first, and whose velocity runs on across the seam.

    Its frames are in `clip.order`.

    Args:
        source: The take.
        clip: The loop.
        poses: Its poses, in place.
        moves: (frames, 4, 4) the travel that was taken out of them.
    """
    rig, legs = source.rig, source.body.legs or ()
    planted = source.planted[clip.frames.round().astype(int)]
    # How much of its difference each joint has made up by each frame.
    shares: Floats = np.linspace(np.zeros((len(rig.parents), 1)), 1, len(poses))
    for side, leg in enumerate(legs):
        path = (moves @ rig.world(poses, leg.end))[:, :3, 3]
        shares[:, rig.subtree(leg.end)] = _swing_shares(path, planted[:, side])

    closed = poses.copy()
    closed.rotations[:] = closed.rotations @ _turn(
        shares * _between(poses.rotations[-1], poses.rotations[0])
    )
    for values in (closed.translations, closed.scales):
        values += shares * (values[0] - values[-1])
    for leg in legs:
        foot = rig.chain(leg.tip)[len(rig.chain(leg.end)) - 1 :]
        ankle, *toes = (
            _meeting(rig.world(poses, joint)[:, :3, 3], shares[:, leg.end], moves) for joint in foot
        )
        if toes:
            ankle += _give(source, closed, leg, toes[-1] - ankle)
        _reach(source, closed, leg, ankle)
        for joint, target in zip(foot[1:], toes, strict=True):
            _aim(rig, closed, joint, target)

    _ease_seam(rig, closed, clip.rate)
    if clip.phase:
        closed = closed.at(clip.order)
        _ease_seam(rig, closed, clip.rate)
    return closed


def _ease_seam(rig: Rig, poses: Poses, rate: float) -> None:
    """Let the seam accelerate like the frames beside it, but no harder than the loop's median."""
    reach = min(max(_EASE_SECONDS * rate, 3), (len(poses) - 1) / 2)
    if reach >= 3:
        jolts = np.linalg.norm(np.diff(rig.positions(poses), 2, axis=0), axis=(1, 2)) + 1e-12
        kept = min(float(np.median(jolts) / jolts[[0, -1]].max()), 1)
        steps = _between(poses.rotations[:-1], poses.rotations[1:])
        poses.rotations[:] = poses.rotations @ _turn(_easing(steps, reach, kept))
        for values in (poses.translations, poses.scales):
            values += _easing(np.diff(values, axis=0), reach, kept)
    for values in (poses.rotations, poses.translations, poses.scales):
        values[-1] = values[0]


def _between(first: Floats, second: Floats) -> Floats:
    """Return the rotation vectors (..., 3) that `first` must be followed by to give `second`."""
    axes, angles = matrix_to_axis_angle(np.swapaxes(first, -1, -2) @ second)
    return axes * angles[..., None]


def _turn(vectors: Floats) -> Floats:
    return axis_angle_to_matrix(vectors, np.linalg.norm(vectors, axis=-1))


def _easing(steps: Floats, reach: float, kept: float) -> Floats:
    """Return what gives the seam `kept` of the acceleration of the frames beside it."""
    excess = (steps[0] - steps[-1]) - kept * (steps[1] - steps[0] + steps[-1] - steps[-2]) / 2
    frames = np.arange(len(steps) + 1)
    from_seam = np.minimum(frames, frames[::-1])
    bump = from_seam * (1 - from_seam / reach).clip(0) ** 2
    # The bump's second difference is 2 bump[1] at the seam and bump[2] - 2 bump[1] beside it.
    return np.asarray(bump[:, None, None] * excess / (kept * (bump[2] - 2 * bump[1]) - 2 * bump[1]))


def _swing_shares(foot: Floats, planted: Bools) -> Floats:
    """Rise from 0 to 1 with the distance that a foot (frames, 3) covers in the air."""
    swing = np.linalg.norm(np.diff(foot, axis=0), axis=1) + 1e-12
    swing *= np.where(planted[1:] & planted[:-1], 1e-3, 1)
    return np.asarray(np.append(0, np.cumsum(swing))[:, None, None] / swing.sum())


def _meeting(points: Floats, shares: Floats, moves: Floats) -> Floats:
    """Shift points (frames, 3) by `shares` of what makes the last one meet the first."""
    # The shift keeps its direction in the world, so in place it turns against the path.
    against = np.swapaxes(moves[:, :3, :3], 1, 2) @ moves[-1, :3, :3]
    return np.asarray(points + shares * (against @ (points[0] - points[-1])))


def _give(source: Source, poses: Poses, leg: Limb, wanted: Floats) -> Floats:
    """Return how the ankle gives way where the foot cannot span `wanted` (frames, 3) to its toe."""
    foot = (source.rig.world(poses, leg.tip) - source.rig.world(poses, leg.end))[:, :3, 3]
    has, needs = (np.linalg.norm(some, axis=1, keepdims=True) for some in (foot, wanted))
    most = _MOST_GIVE * source.body.size
    return np.asarray(wanted / needs.clip(1e-12) * most * np.tanh((needs - has) / 2 / most))


def _reach(source: Source, poses: Poses, leg: Limb, target: Floats) -> None:
    """Turn hip and knee, by damped least squares, until the ankle is at `target` (frames, 3)."""
    rig, size, up = source.rig, source.body.size, source.body.up
    weights = (np.eye(3) - (1 - _HEIGHT_WEIGHT) * np.outer(up, up)) / size
    for _ in range(3):
        hip, knee, ankle = (rig.world(poses, joint) for joint in (leg.base, leg.middle, leg.end))
        thigh, shin = (knee - hip)[:, :3, 3], (ankle - knee)[:, :3, 3]
        hinge = np.cross(thigh, shin)
        hinge /= np.linalg.norm(hinge, axis=1, keepdims=True) + 0.01 * size**2
        effects = [*(np.cross(axis, thigh + shin) for axis in np.eye(3)), np.cross(hinge, shin)]
        jacobian = weights @ np.stack(effects, axis=2)
        transposed = np.swapaxes(jacobian, 1, 2)
        damped = jacobian @ transposed + _DAMPING**2 * np.eye(3)
        miss = weights @ (target - ankle[:, :3, 3])[..., None]
        turns = (transposed @ np.linalg.solve(damped, miss))[..., 0]
        knee[:, :3, :3] = _turn(hinge * turns[:, 3:]) @ knee[:, :3, :3]
        rig.place(poses, leg.middle, knee)
        hip[:, :3, :3] = _turn(turns[:, :3]) @ hip[:, :3, :3]
        rig.place(poses, leg.base, hip)


def _aim(rig: Rig, poses: Poses, joint: int, target: Floats) -> None:
    """Turn a joint's parent so that it points the joint at `target` (frames, 3)."""
    parent = rig.world(poses, rig.parents[joint])
    bone, wanted = np.array([rig.world(poses, joint)[:, :3, 3], target]) - parent[:, :3, 3]
    axes = np.cross(bone, wanted)
    angles = np.arctan2(np.linalg.norm(axes, axis=1), np.sum(bone * wanted, axis=1))
    parent[:, :3, :3] = axis_angle_to_matrix(axes, angles) @ parent[:, :3, :3]
    rig.place(poses, rig.parents[joint], parent)
