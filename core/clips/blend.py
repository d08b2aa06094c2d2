"""Closing loops: what differs between the ends is spread over each, with the feet kept planted."""

import numpy as np

from ..motion.skeleton import Limb
from ..numeric.arrays import Bools, Floats, Ints
from ..numeric.kinematics import axis_angle_to_matrix, matrix_to_axis_angle
from ..numeric.rig import Poses, Rig
from .batch import ClipBatch
from .source import ClipSource

_EASE_SECONDS = 0.15
"""A difference in velocity is taken out over this time on either side of the seam."""
_DAMPING = 0.05
"""In leg lengths. It keeps a nearly straight knee from snapping."""
_MOST_GIVE = 0.01
"""In leg lengths. A rigid foot cannot hold both still, so split the error between ankle and toe."""
_HEIGHT_WEIGHT = 0.3
"""A foot that is a little too high or low shows less than one that slides."""


def close_loops(source: ClipSource, batch: ClipBatch, poses: Poses, moves: Floats) -> Poses:
    """Return loops whose last pose is their first, and whose velocity runs on across the seam.

    Each one's frames are in its `order`.

    Args:
        source: The take.
        batch: The loops.
        poses: Their poses, in place.
        moves: (rows, 4, 4) the travel that was taken out of them.
    """
    rig, legs = source.rig, source.body.legs or ()
    planted = source.planted[batch.frames.round().astype(int)]
    # How much of its difference each joint is given. It rises by 1 over a loop.
    evenly = np.concatenate([np.linspace(-0.5, 0.5, len(clip.frames)) for clip in batch.clips])
    shares = np.tile(evenly[:, None, None], (1, len(rig.parents), 1))
    for leg, down in zip(legs, planted.T, strict=False):
        path = (moves @ rig.world(poses, leg.end))[:, :3, 3]
        swings = [_swing_shares(path[span], down[span]) for span in batch.spans]
        shares[:, rig.subtree(leg.end)] = np.concatenate(swings)[:, None, None]

    turns = _between(poses.rotations[batch.lasts], poses.rotations[batch.firsts])[batch.owners]
    closed = Poses(
        poses.rotations @ _turn(shares * turns),
        poses.translations + shares * batch.gaps(poses.translations),
        poses.scales + shares * batch.gaps(poses.scales),
    )
    for leg in legs:
        foot = rig.chain(leg.tip)[len(rig.chain(leg.end)) - 1 :]
        paths = (rig.world(poses, joint)[:, :3, 3] for joint in foot)
        ankle, *toes = (_meeting(batch, path, shares[:, leg.end], moves) for path in paths)
        if toes:
            ankle += _give(source, closed, leg, toes[-1] - ankle)
        _reach(source, closed, leg, ankle)
        for joint, target in zip(foot[1:], toes, strict=True):
            _aim(rig, closed, joint, target)

    _ease_seams(rig, batch, closed, np.arange(len(batch.clips)))
    orders = [first + clip.order for first, clip in zip(batch.firsts, batch.clips, strict=True)]
    closed = closed.at(np.concatenate(orders))
    _ease_seams(rig, batch, closed, np.flatnonzero([clip.phase for clip in batch.clips]))
    return closed


def _ease_seams(rig: Rig, batch: ClipBatch, poses: Poses, loops: Ints) -> None:
    """Let each seam accelerate like the frames beside it, but no harder than its loop's median."""
    if not len(loops):
        return
    jolts = np.linalg.norm(np.diff(rig.positions(poses), 2, axis=0), axis=(1, 2)) + 1e-12
    for loop in loops:
        own = poses.at(batch.spans[loop])
        reach = min(max(_EASE_SECONDS * batch.clips[loop].rate, 3), (len(own) - 1) / 2)
        if reach >= 3:
            inside = jolts[batch.firsts[loop] : batch.lasts[loop] - 1]
            _ease(own, reach, kept=min(float(np.median(inside) / inside[[0, -1]].max()), 1))
        for values in (own.rotations, own.translations, own.scales):
            values[-1] = values[0]


def _ease(poses: Poses, reach: float, kept: float) -> None:
    """Give a seam `kept` of the acceleration beside it, changing `reach` frames on either side."""
    frames = np.arange(len(poses))
    from_seam = np.minimum(frames, frames[::-1])
    bump = from_seam * (1 - from_seam / reach).clip(0) ** 2
    near = np.flatnonzero(bump)
    # The bump's second difference is 2 bump[1] at the seam and bump[2] - 2 bump[1] beside it.
    bump = bump[near, None, None] / (kept * (bump[2] - 2 * bump[1]) - 2 * bump[1])

    def easing(steps: Floats) -> Floats:
        first, second, last_but_one, last = steps
        return np.asarray(bump * (first - last - kept * (second - first + last - last_but_one) / 2))

    before, after = poses.at(np.array([0, 1, -3, -2])), poses.at(np.array([1, 2, -2, -1]))
    turns = _turn(easing(_between(before.rotations, after.rotations)))
    poses.rotations[near] = poses.rotations[near] @ turns
    poses.translations[near] += easing(after.translations - before.translations)
    poses.scales[near] += easing(after.scales - before.scales)


def _between(first: Floats, second: Floats) -> Floats:
    """Return the rotation vectors (..., 3) that `first` must be followed by to give `second`."""
    axes, angles = matrix_to_axis_angle(np.swapaxes(first, -1, -2) @ second)
    return axes * angles[..., None]


def _turn(vectors: Floats) -> Floats:
    return axis_angle_to_matrix(vectors, np.linalg.norm(vectors, axis=-1))


def _swing_shares(foot: Floats, planted: Bools) -> Floats:
    """Rise by 1 with the distance that a foot (frames, 3) covers in the air.

    A foot that rolls cannot keep a shift without sliding, so the shares are least where it is down.
    """
    swing = np.linalg.norm(np.diff(foot, axis=0), axis=1) + 1e-12
    swing *= np.where(planted[1:] & planted[:-1], 1e-3, 1)
    shares = np.append(0, np.cumsum(swing)) / swing.sum()
    down = shares[planted] if planted.any() else shares
    return np.asarray(shares - (down.min() + down.max()) / 2)


def _meeting(batch: ClipBatch, points: Floats, shares: Floats, moves: Floats) -> Floats:
    """Shift points (rows, 3) by `shares` (rows, 1) of what makes each loop's ends meet."""
    # A shift keeps its direction in the world, so in place it turns against the path.
    firsts, lasts, turns = batch.firsts[batch.owners], batch.lasts[batch.owners], moves[:, :3, :3]
    gaps, done = batch.gaps(points), shares - shares[firsts]
    opening, closing = (
        np.einsum("fij,fj->fi", turns[end], shares[end] * gaps) for end in (firsts, lasts)
    )
    return np.asarray(points + np.einsum("fji,fj->fi", turns, opening + done * (closing - opening)))


def _give(source: ClipSource, poses: Poses, leg: Limb, wanted: Floats) -> Floats:
    """Return how the ankle gives way where the foot cannot span `wanted` (frames, 3) to its toe."""
    foot = (source.rig.world(poses, leg.tip) - source.rig.world(poses, leg.end))[:, :3, 3]
    has, needs = (np.linalg.norm(some, axis=1, keepdims=True) for some in (foot, wanted))
    most = _MOST_GIVE * source.body.size
    return np.asarray(wanted / needs.clip(1e-12) * most * np.tanh((needs - has) / 2 / most))


def _reach(source: ClipSource, poses: Poses, leg: Limb, target: Floats) -> None:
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
