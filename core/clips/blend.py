"""Closing loops: what differs between the ends is spread over each, with the feet kept planted."""

import numpy as np

from ..motion.skeleton import Limb
from ..numeric.arrays import Bools, Floats, Ints
from ..numeric.chains import turned
from ..numeric.kinematics import turns_between
from ..numeric.rig import Poses, Rig
from .batch import ClipBatch
from .legs import foot_joints, put_foot, swing_progress
from .source import ClipSource

_EASE_SECONDS = 0.15
"""A difference in velocity is taken out over this time on either side of the seam."""
_UNSEEN_DRAG = 1e-4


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

    turns = turns_between(poses.rotations[batch.lasts], poses.rotations[batch.firsts])
    closed = Poses(
        turned(poses.rotations, shares * turns[batch.owners]),
        poses.translations + shares * batch.gaps(poses.translations),
        poses.scales + shares * batch.gaps(poses.scales),
    )
    for leg in legs:
        paths = _foot_points(rig, poses, leg)
        targets = [_meeting(batch, path, shares[:, leg.end], moves) for path in paths]
        put_foot(source, closed, leg, targets)

    feet = [_foot_points(rig, closed, leg) for leg in legs]
    _ease_seams(rig, batch, closed, np.arange(len(batch.clips)))
    orders = [first + clip.order for first, clip in zip(batch.firsts, batch.clips, strict=True)]
    order = np.concatenate(orders)
    closed = closed.at(order)
    _ease_seams(rig, batch, closed, np.flatnonzero([clip.phase for clip in batch.clips]))
    for leg, points, down in zip(legs, feet, planted.T, strict=False):
        _replant(source, closed, leg, points[:, order], down[order])
    return closed


def _foot_points(rig: Rig, poses: Poses, leg: Limb) -> Floats:
    return rig.worlds(poses, foot_joints(rig, leg))[..., :3, 3].swapaxes(0, 1)


def _replant(source: ClipSource, poses: Poses, leg: Limb, points: Floats, planted: Bools) -> None:
    """Put a foot back at (joints, rows, 3) where easing a seam has dragged it along the floor."""
    now, up = _foot_points(source.rig, poses, leg), source.body.up
    drags = now - points
    drags -= (drags @ up)[..., None] * up
    shares = np.maximum(planted, (np.roll(planted, 1) | np.roll(planted, -1)) / 2)
    dragged = np.abs(drags).max(axis=(0, 2)) > _UNSEEN_DRAG * source.body.size
    if len(rows := np.flatnonzero(dragged * shares)):
        some = poses.at(rows)
        put_foot(source, some, leg, list((now - shares[:, None] * drags)[:, rows]))
        poses.put(rows, some)


def _ease_seams(rig: Rig, batch: ClipBatch, poses: Poses, loops: Ints) -> None:
    """Let each seam accelerate like the frames beside it, but no harder than its loop's median."""
    if not len(loops):
        return
    changes = np.diff(np.ascontiguousarray(rig.worlds(poses)[..., :3, 3]), 2, axis=0)
    jolts = np.sqrt(np.einsum("fji,fji->f", changes, changes)) + 1e-12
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
    turns = easing(turns_between(before.rotations, after.rotations))
    poses.rotations[near] = turned(poses.rotations[near], turns)
    poses.translations[near] += easing(after.translations - before.translations)
    poses.scales[near] += easing(after.scales - before.scales)


def _swing_shares(foot: Floats, planted: Bools) -> Floats:
    """Rise by 1 with the distance that a foot (frames, 3) covers in the air.

    A foot that rolls cannot keep a shift without sliding, so the shares are least where it is down.
    """
    shares = swing_progress(foot, planted)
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
