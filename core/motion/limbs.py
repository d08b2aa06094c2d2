"""The body redrawn with standard proportions, so that any two rigs can be compared.

Positions are (left, forward, up) from between the hips, in leg lengths.
"""

import numpy as np

from ..numeric.arrays import Bools, Floats
from ..numeric.threads import in_blocks
from ..numeric.vectors import lengths
from ..values.take import Take
from .body import Body

POINTS = ("left hand", "right hand", "left foot", "right foot", "left knee", "right knee", "chest")
CHANNELS = (
    *(f"{point} {axis}" for point in POINTS for axis in ("left", "forward", "up")),
    *("travel left", "travel forward", "travel up", "turn"),
)
"""The columns of a person's or an animal's "limbs" curve."""

HANDS, FEET, KNEES, CHEST = slice(0, 2), slice(2, 4), slice(4, 6), 6

TRUNK, ARM = 0.6, 0.6
_HALF_HIPS, _HALF_SHOULDERS = 0.1, 0.2
_BLOCK_FRAMES = 4096

STANDING = np.array(
    [
        *(0.25, 0.05, 0.0, -0.25, 0.05, 0.0),
        *(0.1, 0.0, -1.0, -0.1, 0.0, -1.0),
        *(0.1, 0.05, -0.5, -0.1, 0.05, -0.5),
        *(0.0, 0.0, TRUNK),
    ]
)
"""The `POINTS` of a person at ease."""


def limb_positions(take: Take, body: Body) -> Floats:
    """Return (frames, 21): the `POINTS` of a body that has legs. A missing arm hangs at ease."""
    axes = body.axes
    blocks = in_blocks(
        lambda b: _redrawn(take.values[b], axes[b], body), take.frames, _BLOCK_FRAMES
    )
    return np.concatenate(blocks)


def _redrawn(positions: Floats, axes: Floats, body: Body) -> Floats:
    assert body.legs
    joint = positions.transpose(1, 2, 0).copy()  # With frames last, numpy's loops are long.

    def along(start: Floats, end: Floats, length: float) -> Floats:
        bone = end - start
        return np.asarray(bone * (length / np.maximum(lengths(bone.T), 1e-20)))

    hips = [joint[leg.base] for leg in body.legs]
    top = joint[list(body.chest)].mean(axis=0) if body.chest else sum(hips) / 2 + body.up[:, None]
    chest = along(hips[0] + hips[1], 2 * top, TRUNK)
    hands, feet, knees = [], [], []
    for side, (leg, arm) in enumerate(zip(body.legs, body.arms, strict=True)):
        hip = along(hips[1 - side], hips[side], _HALF_HIPS)
        knees.append(hip + along(joint[leg.base], joint[leg.middle], 0.5))
        feet.append(knees[-1] + along(joint[leg.middle], joint[leg.end], 0.5))
        if arm is None:
            hands.append((axes @ STANDING.reshape(-1, 3)[side].astype(np.float32)).T)
            continue
        shoulder = chest + along(top, joint[arm.base], _HALF_SHOULDERS)
        elbow = shoulder + along(joint[arm.base], joint[arm.middle], ARM / 2)
        hands.append(elbow + along(joint[arm.middle], joint[arm.end], ARM / 2))
    places = np.array([*hands, *feet, *knees, chest]).transpose(2, 0, 1).copy()
    return np.asarray(places @ axes).reshape(len(places), -1)


def points(limbs: Floats) -> Floats:
    """Return (samples, 7, 3): the `POINTS` in a "limbs" curve."""
    return limbs[:, : 3 * len(POINTS)].reshape(len(limbs), -1, 3)


def in_t_pose(limbs: Floats) -> Bools:
    """Return (samples,): whether a person stands with both arms straight out to the sides."""
    pose = STANDING.reshape(-1, 3).copy()
    pose[HANDS] = [[side * (_HALF_SHOULDERS + ARM), 0, TRUNK] for side in (1, -1)]
    return np.asarray(lengths(points(limbs) - pose).max(axis=1) < ARM / 2)
