"""The search for a take's breaks, and the decision whether it is a timeline of clips."""

from itertools import pairwise

import numpy as np

from ...values.joins import Joins
from ...values.take import Take
from ..body import Body
from .frozen import find_frozen
from .jumps import find_jumps
from .poses import Poses
from .returns import looped_clips, shared_pose_joins

_USUAL_CLIP_SECONDS = 8.0
_LONGEST_CLIP_SECONDS = 20.0
"""A timeline is made of clips if its median piece is under the first length. A piece over the
second is still searched for actions."""


def find_joins(take: Take, body: Body) -> Joins:
    """Find the joins and the frozen frames of a repaired take.

    Args:
        take: A take with a skeleton, a capture rate and no lost values.
        body: Its body.

    Returns:
        The breaks; all empty for a continuous recording.
    """
    poses = Poses.of(take, body)
    sure, jumps, faint = find_jumps(poses)
    frozen = find_frozen(poses, jumps)
    edges = {frame for span in frozen for frame in span}
    # A clip that stops dead and waits for the next looks just like a dropout.
    if len(set(sure) - edges) >= max(2, len(frozen)) and _are_clips(sure, poses):
        cuts = shared_pose_joins(poses, jumps, faint)
    elif frozen or not (cuts := looped_clips(poses, sure)):
        return Joins(tuple(sorted({*sure, *edges} - {0, take.frames})), tuple(frozen))
    longest = _LONGEST_CLIP_SECONDS * poses.fps
    spans = pairwise([0, *cuts, take.frames])
    return Joins(tuple(cuts), (), tuple((a, b) for a, b in spans if b - a <= longest))


def _are_clips(cuts: list[int], poses: Poses) -> bool:
    lengths = np.diff([0, *cuts, len(poses)])
    return bool(np.median(lengths) <= _USUAL_CLIP_SECONDS * poses.fps)
