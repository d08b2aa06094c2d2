"""Bending a start, stop or turn to its exact angle and its loop's pose, with the feet planted."""

import numpy as np

from ..motion.skeleton import Limb
from ..numeric.arrays import Bools, Floats, Ints
from ..numeric.chains import turned
from ..numeric.kinematics import turns_between
from ..numeric.rig import Poses, inverted
from ..numeric.smoothing import smoothed
from ..numeric.spans import spans_where
from .clip import Clip, Junction
from .ground import Path, eased, rigid_fit
from .legs import foot_joints, put_foot, swing_progress
from .source import ClipSource

_MEETING_SECONDS = 0.6
"""The body takes on the loop's pose over this time."""
_GIVE_SECONDS, _GIVE_GAIN = 0.08, 1.5
"""The hips' give is smoothed over this time, and scaled up for what that takes off its peak."""

Placed = tuple[Poses, Floats]
"""Poses in place, and their (frames, 4, 4) travel."""


def fit_transition(
    source: ClipSource, clip: Clip, poses: Poses, travel: Floats, course: Floats
) -> Poses:
    """Return poses that meet the clip's junctions, and whose feet stay planted along `course`.

    Args:
        source: The take.
        clip: The event.
        poses: Its poses, in place.
        travel: (frames, 4, 4) the travel that was taken out of them.
        course: The same for the travel that they are to have.
    """
    rig, fitted, last = source.rig, poses.copy(), len(poses) - 1
    rows = np.arange(last + 1)
    reach = min(_MEETING_SECONDS * clip.rate, last)
    for junction, row in ((clip.entry, 0), (clip.exit, last)):
        if junction:
            shares = eased(1 - np.abs(rows - row) / reach)[:, None, None]
            has = poses.at(slice(row, row + 1))
            wants = _loop_pose(source, has, junction)
            turns = turns_between(has.rotations, wants.rotations)
            fitted.rotations[:] = turned(fitted.rotations, shares * turns)
            fitted.translations[:] += shares * (wants.translations - has.translations)
            fitted.scales[:] += shares * (wants.scales - has.scales)

    legs = source.body.legs or ()
    planted = source.planted[clip.nearest].T[: len(legs)]
    targets = [
        _footsteps(source, leg, down, (poses, travel), (fitted, course), reach / 2)
        for leg, down in zip(legs, planted, strict=True)
    ]
    # Where a leg is too short to reach its footprint, the hips give way.
    misses, trial = np.zeros((len(poses), 3)), fitted.copy()
    for leg, down, points in zip(legs, planted, targets, strict=True):
        put_foot(source, trial, leg, points)
        misses += down[:, None] * (points[0] - rig.world(trial, leg.end)[:, :3, 3])
    hips, from_ends = rig.world(fitted, source.body.root), np.minimum(rows, rows[::-1])
    give = smoothed(misses, _GIVE_SECONDS * clip.rate) * _GIVE_GAIN
    hips[:, :3, 3] += give * eased(from_ends / (_GIVE_SECONDS * clip.rate))[:, None]
    rig.place(fitted, source.body.root, hips)
    for leg, points in zip(legs, targets, strict=True):
        put_foot(source, fitted, leg, points)
    return fitted


def _footsteps(
    source: ClipSource, leg: Limb, planted: Bools, captured: Placed, fitted: Placed, reach: float
) -> list[Floats]:
    """Return where the `foot_joints` should be, in place.

    Each footprint moves rigidly. In the air, the foot goes from one such move to the next.
    """
    joints, ground, rows = foot_joints(source.rig, leg), source.ground, np.arange(len(planted))
    paths, wanted = (
        travel[:, None] @ source.rig.worlds(poses, joints)[..., 3:]
        for poses, travel in (captured, fitted)
    )
    anchors, progress = _anchors(planted), swing_progress(paths[:, 0, :3, 0], planted)
    moves = (fitted[1] @ inverted(captured[1]))[anchors]
    evenly = np.full(len(joints), 1 / len(joints))
    for end in (0, -1):
        was, now = ground.flatten(np.array([paths[end], wanted[end]])[..., :3, 0])
        place, yaw = rigid_fit(was, now, evenly, 0)
        moves[end] = ground.matrices(Path(np.array([place]), np.array([yaw])))[0]
    shares = np.array([np.interp(progress, progress[anchors], a) for a in np.eye(len(anchors))])
    targets = np.tensordot(shares, moves, (0, 0))[:, None] @ paths
    for end in (0, len(rows) - 1):  # the loop's foot is also tilted and raised a little differently
        fading = eased(1 - np.abs(rows - end) / reach)
        targets += fading[:, None, None, None] * (wanted[end] - targets[end])
    return list((inverted(fitted[1])[:, None] @ targets)[..., :3, 0].swapaxes(0, 1))


def _loop_pose(source: ClipSource, own: Poses, junction: Junction) -> Poses:
    """Return the loop's pose on this take's rig, where another joint may carry the body."""
    pose, body = own.copy(), source.rig.subtree(source.body.root)[1:]
    pose.rotations[:, body] = junction.pose.rotations[:, body]
    pose.translations[:, body] = junction.pose.translations[:, body]
    pose.scales[:, body] = junction.pose.scales[:, body]
    source.rig.place(pose, source.body.root, junction.hips)
    return pose


def _anchors(planted: Bools) -> Ints:
    """Return the clip's two ends, and the middle of each stance that touches neither."""
    stances = spans_where(planted)
    inner = stances[(stances[:, 0] > 0) & (stances[:, 1] < len(planted))]
    return np.concatenate([[0], (inner.sum(axis=1) - 1) // 2, [len(planted) - 1]])
