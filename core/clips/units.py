"""The unit of a BVH file, which states none, from the size of the person in it."""

from contextlib import suppress

import numpy as np

from ..formats.bvh import Bvh
from ..motion.body import find_body
from ..values.errors import TakecutError
from ..values.take import Take

_FACTORS = (0.001, 0.01, 0.0254, 0.056444, 0.1, 0.3048, 10, 100, 1000)
"""From mm, cm, inches, the CMU library's unit (1/0.45 inch), dm and feet; and their reverses."""
_PLAUSIBLE_METRES, _LIFE_METRES, _USUAL_METRES = (0.5, 4.0), (1.0, 2.4), 1.7


def life_scale(bvh: Bvh) -> float:
    """Return the standard factor that brings a person to life size in metres, or else 1.

    Only the rest pose counts, so all takes on a skeleton get the same factor.

    Args:
        bvh: A file of one performer.

    Example:
        >>> life_scale(read_bvh("in_centimetres.bvh"))
        0.01
    """
    with suppress(TakecutError):  # It has no bone of any length.
        body = find_body(Take(bvh.rest_pose[None], None, bvh.parents, rest_axis=bvh.rest_axis))
        is_person = body.legs and any(body.arms) and body.upright
        if is_person and not _PLAUSIBLE_METRES[0] <= body.height <= _PLAUSIBLE_METRES[1]:
            factor = min(_FACTORS, key=lambda f: abs(np.log(f * body.height / _USUAL_METRES)))
            return factor if _LIFE_METRES[0] <= factor * body.height <= _LIFE_METRES[1] else 1
    return 1
