"""Cut selection: Algorithm 4, steps 5 to 8, with the correction of section V-B."""

import numpy as np

from ..numeric.arrays import Floats, Ints


def select_cuts(
    scores: Floats, candidates: Ints, delta: float, epsilon: float, summits: Ints | None = None
) -> Ints:
    """Return the candidates that become cuts, in order.

    Args:
        scores: (samples + 1,) from 0 to 1, for a cut before each sample and after the last.
        candidates: Rising indices into `scores`: the bounds of the piecewise linear curves.
        delta: In samples. No cut lies within half of it of an end, or of a better cut.
        epsilon: How far above the mean score a cut must be.
        summits: The highest points of the feature curves. A cut within delta / 2 of one stays
            however low its score.
    """
    heights = np.concatenate([[-np.inf], scores[candidates], [-np.inf]])
    # Skip a candidate on the slope of a chosen peak, however far it is from the top.
    peaks = candidates[(heights[1:-1] > heights[:-2]) & (heights[1:-1] >= heights[2:])]
    reach = int(delta / 2)
    free = np.zeros(len(scores), dtype=bool)
    free[reach + 1 : max(len(scores) - reach - 1, 0)] = True
    kept = []
    for peak in peaks[np.argsort(-scores[peaks], kind="stable")].tolist():
        if free[peak]:
            kept.append(peak)
            free[peak - reach : peak + reach + 1] = False
    cuts = np.array(sorted(kept), dtype=np.int64)
    high = scores[cuts] >= scores.mean() + epsilon
    if summits is not None:
        high |= (np.abs(cuts[:, None] - summits) <= reach).any(axis=1)
    return np.asarray(cuts[high])
