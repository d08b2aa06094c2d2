"""A take as a stick figure, small enough to put a library of them in one page."""

import base64

import numpy as np

from ..formats.documents import dump
from ..motion.body import Body, find_body
from ..numeric.arrays import Floats
from ..values.errors import TakecutError
from ..values.take import Take

RATE = 12
"""Poses a second. The page interpolates between them."""

_MOST_JOINTS = 24
_VIEW = np.array([[0.77, 0], [0.64, 0], [0, 1]])  # (left, forward, up) seen from the front right
_SLOWEST_FPS = 24


def figure_of(take: Take) -> str:
    """Return JSON with `poses` (poses, joints, 2) as bytes, one every `step` frames; "" if no body.

    The body stays in the middle and keeps facing one way. Heights count from the floor.
    """
    step = max(1, round((take.fps or _SLOWEST_FPS) / RATE))
    poses = take.values[::step].copy()
    for joint, parent in enumerate(take.parents):
        if parent >= 0 and np.isnan(poses[:, joint]).all():  # one lost marker costs no figure
            poses[:, joint] = poses[:, parent]
    seen = np.flatnonzero(np.isfinite(poses).all(axis=tuple(range(1, poses.ndim))))
    if not take.has_skeleton or len(seen) < 2:
        return ""
    poses = poses[seen[np.minimum(np.searchsorted(seen, np.arange(len(poses))), len(seen) - 1)]]
    try:
        body = find_body(Take(poses, parents=take.parents, rest_axis=take.rest_axis))
    except TakecutError:
        return ""  # segmenting the take will say why
    joints, parents = _main_joints(take.parents, body)
    flat = (poses[:, joints] - poses[:, [body.root]]) @ body.axes @ _VIEW
    heights = flat[..., 1] + (poses[:, body.root] @ body.up)[:, None]
    flat[..., 1] = heights - _floor(heights.min(axis=1))[:, None]
    scale = 230 / max(float(np.quantile(np.abs(flat * [2, 1]).max(axis=(1, 2)), 0.98)), 1e-9)
    data = np.clip(np.rint(flat * scale + [128, 0]), 0, 255).astype(np.uint8)
    left = {pair[0].base for pair in (body.legs, body.arms) if pair and pair[0]}
    for joint, parent in enumerate(take.parents):
        if parent in left:
            left.add(joint)
    return dump(
        {
            "step": step,
            "parents": parents,
            "head": _head(flat, parents) if body.upright else None,
            "far": [joint in left for joint in joints],
            "poses": base64.b64encode(data.tobytes()).decode(),
        }
    )


def _main_joints(parents: tuple[int, ...], body: Body) -> tuple[list[int], list[int]]:
    """Return the joints worth drawing, and each one's nearest ancestor among them."""
    carried = body.weights.copy()
    for joint in reversed(range(len(parents))):
        if parents[joint] >= 0:
            carried[parents[joint]] += carried[joint]
    worth = np.where(body.weights > 0, carried, 0)
    best = np.argsort(-worth, kind="stable")[: _MOST_JOINTS - 1]
    joints = sorted({body.root, *(int(joint) for joint in best if worth[joint] > 0.002)})
    nearest: dict[int, int] = {}
    for joint, parent in enumerate(parents):
        nearest[joint] = joints.index(parent) if parent in joints else nearest.get(parent, -1)
    return joints, [nearest[joint] for joint in joints]


def _head(flat: Floats, parents: list[int]) -> int:
    """Return the end of a chain that stays highest, and nearest the middle."""
    ends = [joint for joint in range(len(parents)) if joint not in parents]
    across = np.abs(flat[:, ends, 0] - flat[:, [parents[end] for end in ends], 0])
    return ends[int(np.argmax(np.quantile(flat[:, ends, 1] - across, 0.2, axis=0)))]


def _floor(lowest: Floats) -> Floats:
    """The least height within a second, so that jumps show and stairs do not leave the picture."""
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(lowest, RATE, "edge"), 2 * RATE + 1)
    return np.asarray(windows.min(axis=1))
