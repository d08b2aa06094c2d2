"""The compiled loops of GP-HSMM. They call each other, so they share a file.

A segmentation is two arrays: each sample's class (`labels`) and its place in its segment
(`offsets`), so a segment starts where the offset is 0. K is the longest length, C the class count
and D the number of dimensions. The state (offset j, class c) has the flat index j * C + c.

Innermost loops count from zero over whole rows: any other index could be negative, for all the
compiler knows, and that stops it from using vector instructions.
"""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..jit import kernel

GROUP = 4
"""The emission loop takes this many dimensions at once; samples are padded with zeros to suit."""

SMOOTHING = 1.0
"""The alpha of equation 10."""

# An ending that is this many nats behind the best one is below the resolution of float32.
_NEGLIGIBLE = np.float32(20)
# No sample costs more nats than this, so that a wild one cannot overflow the scores.
_WORST = np.float32(1e6)
_LOWEST = np.float32(-2e9)


class Tally(NamedTuple):
    """All that the model needs to know of the segments in each class.

    Attributes:
        counts: (C, K) samples at each offset.
        sums: (C, K, D) of those samples.
        squares: (C, D) sums of squares.
        transitions: (C, C) how often the row's class gave way to the column's.
    """

    counts: Floats
    sums: Floats
    squares: Floats
    transitions: Floats


class Processes(NamedTuple):
    """Each class's predictive distribution.

    Attributes:
        means: (C, D, K).
        variances: (C, K), noise included.
        scales: (C, D) factors on those variances.
    """

    means: Floats
    variances: Floats
    scales: Floats


@kernel
def count(tally: Tally, samples: Floats, labels: Ints, offsets: Ints, sign: float) -> None:
    """Add a stretch of one sequence to the tally, or with a `sign` of -1 take it out."""
    counts, sums, squares, transitions = tally
    for t in range(len(labels)):
        c, j = labels[t], offsets[t]
        counts[c, j] += sign
        for d in range(sums.shape[2]):
            sums[c, j, d] += sign * samples[t, d]
            squares[c, d] += (sign * samples[t, d]) * samples[t, d]
        if j == 0 and t > 0:
            transitions[labels[t - 1], c] += sign


@kernel
def regress(theta: Floats, trust: float, tally: Tally, into: Processes) -> tuple[float, float]:
    """Work out each class's Gaussian process from the tally: equations 3 to 6.

    The n samples at one offset act as one observation, their mean, with noise 1 / (n beta). So
    this is exact at O(K^3), however many samples there are.

    Args:
        theta: The kernel's four parameters, then the noise variance 1 / beta.
        trust: Each class and dimension scales its whole covariance by a factor of its own, whose
            inverse-gamma prior at 1 weighs as much as this many samples. Infinite in the paper.

    Returns:
        The log marginal likelihood of the samples, and the one factor on all variances that
        would fit them best.
    """
    counts, sums, squares, _ = tally
    means, variances, scales = into
    classes, longest, dimensions = sums.shape
    noise = theta[4]
    width = (longest + dimensions + 7) // 8 * 8
    gram = np.zeros((longest, width))
    for j in range(longest):
        bell = theta[0] * np.exp(-0.5 * theta[1] * j * j) + theta[2]
        for k in range(longest - j):
            gram[k + j, k] = gram[k, k + j] = bell + theta[3] * k * (k + j)

    # With L L' the covariance of the observations, `solved` is inverse(L) [gram | observations],
    # found row by row. It ends in spare rows of zeros, so that loops may take four at a time.
    solved = np.zeros((longest + 3, width))
    row, explained = np.zeros(width), np.zeros(width)
    evidence, all_misfit, all_samples = 0.0, 0.0, 0.0
    for c in range(classes):
        for k in range(width):
            explained[k] = 0.0
        for d in range(dimensions):
            scales[c, d] = squares[c, d] / noise
        seen, total = 0, 0.0
        for j in range(longest):
            n = counts[c, j]
            if n == 0:
                continue
            for k in range(width):
                row[k] = gram[j, k]
                solved[seen, k] = solved[seen + 1, k] = solved[seen + 2, k] = 0.0
            for d in range(dimensions):
                row[longest + d] = sums[c, j, d] / n
                scales[c, d] -= sums[c, j, d] ** 2 / (n * noise)
            for i in range(0, seen, 4):
                r0, r1, r2, r3 = solved[i], solved[i + 1], solved[i + 2], solved[i + 3]
                a0, a1, a2, a3 = r0[j], r1[j], r2[j], r3[j]
                for k in range(width):
                    row[k] -= a0 * r0[k] + a1 * r1[k] + a2 * r2[k] + a3 * r3[k]
            pivot = row[j] + noise / n
            evidence -= 0.5 * dimensions * np.log(pivot * n / noise)
            shrink = 1 / np.sqrt(pivot)
            for k in range(width):
                solved[seen, k] = row[k] * shrink
                explained[k] += solved[seen, k] ** 2
            seen += 1
            total += n

        for k in range(longest):
            variances[c, k] = gram[k, k] - explained[k] + noise
        for d in range(dimensions):
            at = longest + d
            for k in range(width):
                row[k] = solved[seen, k] = solved[seen + 1, k] = solved[seen + 2, k] = 0.0
            for i in range(0, seen, 4):
                r0, r1, r2, r3 = solved[i], solved[i + 1], solved[i + 2], solved[i + 3]
                a0, a1, a2, a3 = r0[at], r1[at], r2[at], r3[at]
                for k in range(width):
                    row[k] += a0 * r0[k] + a1 * r1[k] + a2 * r2[k] + a3 * r3[k]
            for k in range(longest):
                means[c, d, k] = row[k]
            misfit = max(scales[c, d] + explained[at], 0.0)
            all_misfit += misfit
            if trust == np.inf:
                scales[c, d] = 1.0
                evidence -= 0.5 * misfit
            else:
                scales[c, d] = (trust + misfit) / (trust + total)
                evidence -= 0.5 * (trust + total) * np.log(1 + misfit / trust)
        if trust < np.inf:
            growth = math.lgamma((trust + total) / 2) - math.lgamma(trust / 2)
            evidence += dimensions * (growth - 0.5 * total * np.log(trust / 2))
        all_samples += total * dimensions
    return evidence - 0.5 * all_samples * np.log(2 * np.pi * noise), all_misfit / all_samples


@kernel
def trace(
    samples: Floats,
    cut_scores: Floats,
    processes: Processes,
    transitions: Floats,
    log_lengths: Floats,
    edges: Floats,
    dice: Floats,
    labels: Ints,
    offsets: Ints,
) -> float:
    """Segment a stretch by forward filtering and backward sampling: Algorithm 2.

    Args:
        samples: (T, D padded to a multiple of GROUP).
        cut_scores: (T,) added to the log probability of a segment that starts at each sample.
        transitions: (C, C) probabilities.
        log_lengths: (K,) of the lengths 1 to K.
        edges: (2, K * C) log weights on the state of the first and of the last sample.
        dice: (T, 2) uniform draws; or none, (0, 2), for the most probable segmentation.

    Returns:
        The log of the sum over all segmentations, or with no dice that of the best one.
    """
    means, variances, scales = processes
    total, padded = samples.shape
    classes, dimensions, longest = means.shape
    states = longest * classes
    greedy = len(dice) == 0

    # A sample x in state i has the log density base[i] - sum_d (x[d] slope[d, i] - centre[d, i])^2.
    width = (states + 15) // 16 * 16
    slope, centre = np.zeros((padded, width), np.float32), np.zeros((padded, width), np.float32)
    rows = np.zeros((4, width), np.float32)
    base, closing, cost, ending = rows[0], rows[1], rows[2], rows[3]
    owner, near = np.zeros(width, np.int32), np.zeros(width, np.int32)
    scores = np.zeros(total * classes + width, np.float32)
    unripe = states
    for c in range(classes):
        spread = 0.0
        for d in range(dimensions):
            spread += np.log(2 * np.pi * scales[c, d])
        for j in range(longest):
            i = j * classes + c
            for d in range(dimensions):
                slope[d, i] = 1 / np.sqrt(np.float32(2 * variances[c, j] * scales[c, d]))
                centre[d, i] = slope[d, i] * means[c, d, j]
            base[i] = -0.5 * (spread + dimensions * np.log(np.float32(variances[c, j])))
            closing[i], owner[i] = log_lengths[j], c
            scores[total * classes + i] = edges[0, i]
            if log_lengths[j] > -np.inf:
                unripe = min(unripe, j * classes)
    closing = closing[unripe:]

    ends = np.zeros((total, classes), np.float32)
    ended = np.zeros((total, classes), np.int32)
    ways = np.zeros(classes)
    likelihood, shift = 0.0, np.float32(0)
    for t in range(total):
        at = (total - t) * classes
        score = scores[at : at + width]
        for d in range(0, padded, GROUP):
            x0, x1, x2, x3 = samples[t, d], samples[t, d + 1], samples[t, d + 2], samples[t, d + 3]
            a0, a1, a2, a3 = slope[d], slope[d + 1], slope[d + 2], slope[d + 3]
            b0, b1, b2, b3 = centre[d], centre[d + 1], centre[d + 2], centre[d + 3]
            for i in range(width):
                e0, e1 = x0 * a0[i] - b0[i], x1 * a1[i] - b1[i]
                e2, e3 = x2 * a2[i] - b2[i], x3 * a3[i] - b3[i]
                cost[i] += e0 * e0 + e1 * e1 + e2 * e2 + e3 * e3
        for i in range(width):
            score[i] += base[i] - min(cost[i], _WORST) - shift
            cost[i] = 0
        likelihood += shift
        if t == total - 1:
            break

        ripe = score[unripe:states]
        top = np.int32(_LOWEST)
        for i in range(len(ripe)):
            ending[i] = ripe[i] + closing[i]
            top = max(top, np.int32(max(ending[i], _LOWEST)))
        shift = np.float32(top) if top > _LOWEST else np.float32(0)
        found = 0
        for i in range(len(ripe)):
            near[found] = i
            found += ending[i] - shift > -_NEGLIGIBLE
        for n in range(found):
            i = near[n]
            c = owner[i]
            weight = np.exp(ending[i] - shift)
            if not greedy:
                ends[t, c] += weight
                ending[i] = ends[t, c]
            elif weight > ends[t, c]:
                ends[t, c], ended[t, c] = weight, unripe + i
        if not greedy:
            for n in range(found - 1, -1, -1):
                i = near[n]
                c = owner[i]
                if ending[i] >= dice[t, 0] * ends[t, c]:
                    ended[t, c] = unripe + i
        for c in range(classes):
            ways[c] = 0
        for b in range(classes):
            if ends[t, b] > 0:
                for c in range(classes):
                    way = ends[t, b] * transitions[b, c]
                    ways[c] = max(ways[c], way) if greedy else ways[c] + way
        for c in range(classes):
            scores[at - classes + c] = np.log(np.float32(ways[c])) + shift + cut_scores[t + 1]

    weights = np.zeros(states)
    peak, mass = -np.inf, 0.0
    for i in range(states):
        weights[i] = scores[classes + i] + edges[1, i]
        peak = max(peak, weights[i])
    for i in range(states):
        weights[i] = np.exp(weights[i] - peak)
        mass += weights[i]
    t = total - 1
    state = _choose(weights, -1.0 if greedy else dice[t, 1])
    while True:
        c = state % classes
        for j in range(state // classes, -1, -1):
            labels[t], offsets[t] = c, j
            t -= 1
            if t < 0:
                return likelihood + peak + (0.0 if greedy else np.log(mass))
        for b in range(classes):
            ways[b] = ends[t, b] * transitions[b, c]
        state = ended[t, _choose(ways, -1.0 if greedy else dice[t, 1])]


@kernel
def _choose(weights: Floats, die: float) -> int:
    """Draw an index in proportion to its weight, or with a `die` below zero take the heaviest."""
    total, best = 0.0, 0
    for i in range(len(weights)):
        total += weights[i]
        if weights[i] > weights[best]:
            best = i
    if die >= 0:
        left = die * total
        for i in range(len(weights)):
            left -= weights[i]
            if left < 0:
                return i
    return best
