"""How fast a finished clip steps through its take, where nothing but its poses tells."""

from collections.abc import Sequence

import numpy as np

from ..numeric.arrays import Floats

_LAG, _PAIRS = 8, 16


def step_misfits(clip: Floats, take: Floats, steps: Sequence[float]) -> Floats:
    """Return how badly each step explains a clip, in squared units of length.

    Pairs of the clip's poses, a few frames apart, are sought in the take that many steps apart.
    Poses are compared by distances between joints, which root motion does not change.

    Args:
        clip: Joint positions (frames, joints, 3).
        take: The same joints, over the frames that the clip may show.
        steps: Source frames to a clip frame.
    """
    ours, theirs = _distances(clip), _distances(take)
    lag = min(_LAG, len(ours) // 2)
    firsts = np.linspace(0, len(ours) - 1 - lag, _PAIRS).astype(int)
    frames, misfits = np.arange(len(theirs)), []
    for step in steps:
        later = np.transpose([np.interp(frames + lag * step, frames, one) for one in theirs.T])
        pairs = (np.square(ours[k] - theirs) + np.square(ours[k + lag] - later) for k in firsts)
        misfits.append(sum(pair.sum(axis=1).min() for pair in pairs))
    return np.array(misfits)


def _distances(positions: Floats) -> Floats:
    shifts = (positions.shape[1] // part for part in (2, 3))
    return np.hstack([np.linalg.norm(positions - np.roll(positions, n, 1), axis=2) for n in shifts])
