"""Which of the world's axes is up, for a body that may stand, sit or lie.

No one sign is enough: a body on its back has the shape of one that stands along another axis. So
each axis is scored on several. The weights are a logistic fit to real takes, standing and lying.
"""

import numpy as np

from ..numeric.arrays import Floats

_AXES = np.vstack([np.eye(3), -np.eye(3)])
_IS_USUAL = np.array([0, 1, 1, 0, 0, 0])
"""Nearly every file has +Y or +Z up."""


def find_up(
    poses: Floats, weights: Floats, legs: Floats, arms: Floats, rest_axis: int | None
) -> Floats:
    """Return (3,) one of the world's axes, or its opposite. All lengths are in legs.

    Args:
        poses: (frames, joints, 3) positions.
        weights: (joints,) each one's share of the body.
        legs: (frames, 2, 2, 3) each leg's hip and ankle.
        arms: The same for the shoulder and wrist of any arms.
        rest_axis: As in `Take`.
    """
    coordinates = poses.swapaxes(0, 1).copy()  # Reducing over a first axis is far quicker.
    lowest = np.hstack([coordinates.min(axis=0), -coordinates.max(axis=0)])
    floor = np.median(lowest, axis=0)
    floor_is_at_zero = np.clip(1 - np.abs(floor - 0.05) / 0.15, 0, 1)
    centre = _AXES @ (weights @ poses.mean(axis=0)) / weights.sum() - lowest.mean(axis=0)
    flatness = np.clip(1 - centre / 0.6, 0, 1)
    ankles = legs[:, :, 1] @ _AXES.T
    score = (
        4.0 * _IS_USUAL
        + 4.0 * (np.arange(len(_AXES)) % 3 == rest_axis)
        + 5.5 * (_rise(legs) + _rise(arms))  # limbs hang down
        - 4.5
        * np.sqrt(np.median(np.abs(ankles[:, 0] - ankles[:, 1]), axis=0))  # the feet are level
        - 8.5 * np.minimum(lowest.std(axis=0), 0.5)  # the floor keeps its height
        - 6.0 * np.clip(-floor - 0.1, 0, 0.5)  # nothing is far below zero
        + floor_is_at_zero * (4.0 + 5.0 * flatness)  # the body stands or lies at zero
    )
    return np.asarray(_AXES[np.argmax(score)] + 0)


def _rise(limbs: Floats) -> Floats:
    """Return (6,): how far along each axis the limbs start from where they end."""
    rises = (limbs[:, :, 0] - limbs[:, :, 1]).reshape(-1, 3)
    return np.asarray(_AXES @ rises.sum(axis=0) / max(len(rises), 1))
