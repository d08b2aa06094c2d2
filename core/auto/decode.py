"""The best run of classes through a take, given a cost for each cut and a shortest stay."""

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.jit import kernel


def decode(scores: Floats, cut_cost: float, shortest: int) -> Ints:
    """Return each sample's class on the path of the highest total score.

    Args:
        scores: (samples, classes) what each class earns on each sample.
        shortest: Samples in a segment. The first and last may be half as long, since the take may
            have cut them short.
    """
    totals = np.zeros((len(scores) + 1, scores.shape[1]))
    totals[1:] = scores
    classes = np.empty(len(scores), dtype=np.int64)
    work = np.empty((2, len(totals)), dtype=np.int64)
    per_class = np.zeros(scores.shape[1]), np.zeros(scores.shape[1], dtype=np.int64)
    _decode(totals, float(cut_cost), shortest, np.zeros(len(totals)), work, *per_class, classes)
    return classes


@kernel
def _decode(
    totals: Floats,
    cut_cost: float,
    shortest: int,
    best: Floats,
    last: Ints,
    lead: Floats,
    lead_start: Ints,
    classes: Ints,
) -> None:
    # best[t] = max over c, s of best[s] - cut_cost + totals[t, c] - totals[s, c].
    # lead[c] holds the max over the s seen so far of the terms that do not depend on t.
    samples = len(classes)
    edge = (shortest + 1) // 2
    start = edge
    for t in range(1, samples + 1):
        for c in range(len(lead)):
            totals[t, c] += totals[t - 1, c]  # The scores become their running sums.
        while start <= t - (edge if t == samples else shortest):
            for c in range(len(lead)):
                entered = best[start] - cut_cost - totals[start, c]
                if entered > lead[c]:
                    lead[c] = entered
                    lead_start[c] = start
            start += 1
        best[t] = -np.inf
        for c in range(len(lead)):
            if lead[c] + totals[t, c] > best[t]:
                best[t] = lead[c] + totals[t, c]
                last[0, t] = c
                last[1, t] = lead_start[c]
    end = samples
    while end > 0:
        for t in range(last[1, end], end):
            classes[t] = last[0, end]
        end = last[1, end]
