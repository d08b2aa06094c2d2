"""The unit of a BVH file, which states none, from the size of the person in it."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..formats.bvh import Bvh
from ..motion.body import FORELEG, find_body
from ..values.errors import TakecutError
from ..values.take import Take
from .bvh import bridged

_FACTORS = (0.001, 0.01, 0.0254, 0.056444, 0.1, 0.3048, 10, 100, 1000)
"""From mm, cm, inches, the CMU library's unit (1/0.45 inch), dm and feet; and their reverses."""
_PLAUSIBLE_METRES, _LIFE_METRES, _USUAL_METRES = (0.5, 4.0), (1.0, 2.4), 1.7
_POSES = 100


def life_scale(bvh: Bvh) -> float:
    """Return the standard factor that brings a person to life size in metres, or else 1.

    The height is that of the rest pose, so all takes on a skeleton get the same factor.

    Args:
        bvh: A file of one performer.

    Example:
        >>> life_scale(read_bvh("in_centimetres.bvh"))
        0.01
    """
    with suppress(TakecutError):  # It has no bone of any length.
        body = find_body(Take(bvh.rest_pose[None], None, bvh.parents, rest_axis=bvh.rest_axis))
        if not body.legs or _PLAUSIBLE_METRES[0] <= body.height <= _PLAUSIBLE_METRES[1]:
            return 1
        if any(body.arms) and (body.upright or _has_short_arms(bvh)):
            fitting = (f for f in _FACTORS if _LIFE_METRES[0] <= f * body.height <= _LIFE_METRES[1])
            return min(fitting, key=lambda f: abs(f * body.height - _USUAL_METRES), default=1)
    return 1


def _has_short_arms(bvh: Bvh) -> bool:
    """Tell a person from an animal where the rest pose does not stand, as in Vicon's files."""
    take = bridged(replace(bvh, values=bvh.values[:: bvh.frames // _POSES + 1])).take()
    body = find_body(take)
    arms = (take.values[0, [arm.base, arm.middle, arm.end]] for arm in body.arms if arm)
    reaches = (np.linalg.norm(np.diff(arm, axis=0), axis=1).sum() for arm in arms)
    return bool(max(reaches, default=np.inf) < FORELEG * body.size)
