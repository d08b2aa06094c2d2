"""Bending a leg so that its foot is where it should be."""

from collections.abc import Sequence

import numpy as np

from ..motion.skeleton import Limb
from ..numeric.arrays import Bools, Floats
from ..numeric.chains import turned
from ..numeric.jit import kernel
from ..numeric.rig import Poses, Rig
from .source import ClipSource

_DAMPING = 0.05
"""In leg lengths. It keeps a nearly straight knee from snapping."""
_MOST_GIVE = 0.01
"""In leg lengths. A rigid foot cannot hold both still, so split the error between ankle and toe."""
_HEIGHT_WEIGHT = 0.3
"""A foot that is a little too high or low shows less than one that slides."""
_STEPS = 3

Vector = tuple[float, float, float]


def foot_joints(rig: Rig, leg: Limb) -> list[int]:
    """Return the joints from a leg's ankle to the tip of its toe."""
    return rig.chain(leg.tip)[len(rig.chain(leg.end)) - 1 :]


def swing_progress(foot: Floats, planted: Bools) -> Floats:
    """Rise from 0 to 1 with the distance that a foot (frames, 3) covers in the air."""
    swing = np.linalg.norm(np.diff(foot, axis=0), axis=1) + 1e-12
    swing *= np.where(planted[1:] & planted[:-1], 1e-3, 1)
    return np.asarray(np.append(0, np.cumsum(swing)) / swing.sum())


def put_foot(source: ClipSource, poses: Poses, leg: Limb, targets: Sequence[Floats]) -> None:
    """Change `poses` so that each of the `foot_joints` is as near as it can be to (frames, 3)."""
    ankle, *toes = targets
    if toes:
        ankle = ankle + _give(source, poses, leg, toes[-1] - ankle)
    _reach(source, poses, leg, ankle)
    for joint, target in zip(foot_joints(source.rig, leg)[1:], toes, strict=True):
        _aim(source.rig, poses, joint, target)


def _give(source: ClipSource, poses: Poses, leg: Limb, wanted: Floats) -> Floats:
    """Return how the ankle gives way where the foot cannot span `wanted` (frames, 3) to its toe."""
    foot = np.diff(source.rig.worlds(poses, [leg.end, leg.tip])[..., :3, 3], axis=1)[:, 0]
    has, needs = (np.linalg.norm(some, axis=1, keepdims=True) for some in (foot, wanted))
    most = _MOST_GIVE * source.body.size
    return np.asarray(wanted / needs.clip(1e-12) * most * np.tanh((needs - has) / 2 / most))


def _reach(source: ClipSource, poses: Poses, leg: Limb, target: Floats) -> None:
    """Turn hip and knee until the ankle is at `target` (frames, 3)."""
    rig, size = source.rig, source.body.size
    hip, knee, ankle = rig.worlds(poses, [leg.base, leg.middle, leg.end]).swapaxes(0, 1)
    points = np.stack([knee[:, :3, 3], ankle[:, :3, 3], target], axis=1) - hip[:, None, :3, 3]
    weights = np.where(source.body.up, _HEIGHT_WEIGHT, 1.0)
    swings, bends = np.empty((len(poses), 3, 3)), np.empty((len(poses), 3))
    _solve(points / size, weights, swings, bends)
    _turn(rig, poses, leg.middle, knee, bends)
    hip[:, :3, :3] = swings @ hip[:, :3, :3]
    rig.place(poses, leg.base, hip)


@kernel
def _solve(points: Floats, weights: Floats, swings: Floats, bends: Floats) -> None:
    """Damped least squares, on (frames, 3, 3) knee, ankle and target from the hip, in leg lengths.

    It fills in the knee's rotation vector, and the hip's rotation that follows it.
    """
    inverse = (_DAMPING / weights) ** 2
    for f in range(len(points)):
        thigh, leg, target = _row(points[f], 0), _row(points[f], 1), _row(points[f], 2)
        shin = _plus(leg, thigh, -1.0)
        x, y, z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)  # the hip's axes
        normal = _cross(thigh, shin)
        hinge = first_hinge = _plus(
            (0.0, 0.0, 0.0), normal, 1 / (_dot(normal, normal) ** 0.5 + 0.01)
        )
        bend = 0.0
        for _ in range(_STEPS):
            # (J J^T + damping) pull = miss, where J J^T = |leg|^2 - leg leg^T + knee knee^T.
            leg, knee = _plus(thigh, shin, 1.0), _cross(hinge, shin)
            miss, long = _plus(target, leg, -1.0), _dot(leg, leg)
            a = _plus(_plus((long + inverse[0], 0.0, 0.0), leg, -leg[0]), knee, knee[0])
            b = _plus(_plus((0.0, long + inverse[1], 0.0), leg, -leg[1]), knee, knee[1])
            c = _plus(_plus((0.0, 0.0, long + inverse[2]), leg, -leg[2]), knee, knee[2])
            bc, ca, ab = _cross(b, c), _cross(c, a), _cross(a, b)
            volume = _dot(a, bc)
            pull = _dot(miss, bc) / volume, _dot(miss, ca) / volume, _dot(miss, ab) / volume
            swing, angle = _cross(leg, pull), _dot(knee, pull)
            shin = _turned(_turned(shin, _plus((0.0, 0.0, 0.0), hinge, angle)), swing)
            thigh, hinge, bend = _turned(thigh, swing), _turned(hinge, swing), bend + angle
            x, y, z = _turned(x, swing), _turned(y, swing), _turned(z, swing)
        for row in range(3):
            swings[f, row, 0], swings[f, row, 1], swings[f, row, 2] = x[row], y[row], z[row]
            bends[f, row] = first_hinge[row] * bend


@kernel
def _row(rows: Floats, row: int) -> Vector:
    return rows[row, 0], rows[row, 1], rows[row, 2]


@kernel
def _plus(a: Vector, b: Vector, times: float) -> Vector:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


@kernel
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def _turned(vector: Vector, turn: Vector) -> Vector:
    """Cayley's rotation: by 2 atan(|turn| / 2), which for a small step is |turn|."""
    across, share = _cross(turn, vector), 4 / (4 + _dot(turn, turn))
    return _plus(_plus(vector, across, share), _cross(turn, across), share / 2)


def _aim(rig: Rig, poses: Poses, joint: int, target: Floats) -> None:
    """Turn a joint's parent so that it points the joint at `target` (frames, 3)."""
    parent, own = rig.worlds(poses, [rig.parents[joint], joint]).swapaxes(0, 1)
    bone, wanted = np.array([own[:, :3, 3], target]) - parent[:, :3, 3]
    axes = np.cross(bone, wanted)
    sines = np.linalg.norm(axes, axis=1)
    angles = np.arctan2(sines, np.sum(bone * wanted, axis=1))
    _turn(rig, poses, rig.parents[joint], parent, axes * (angles / sines.clip(1e-30))[:, None])


def _turn(rig: Rig, poses: Poses, joint: int, world: Floats, vectors: Floats) -> None:
    """Turn a joint that has these world matrices by rotation vectors in the world's axes."""
    world[:, :3, :3] = turned(np.eye(3), vectors) @ world[:, :3, :3]
    rig.place(poses, joint, world)
