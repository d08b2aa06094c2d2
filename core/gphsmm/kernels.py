"""The compiled loops of GP-HSMM. They share a file so that one checksum covers their vectors.

A segmentation is two arrays: each sample's class (`labels`) and its place in its segment
(`offsets`), so a segment starts where the offset is 0. K is the longest length, C the class count
and D the number of dimensions.
"""

import math
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.jit import kernel
from ..numeric.simd import LANES, exp, fill, highest, load, log, store, where_above

SIMD_CHECKSUM = "8d5519e0"
"""Of `simd.py`. It makes this file change, and so compile again, whenever that one does."""

SMOOTHING = 1.0
"""The alpha of equation 10."""

# An ending that is this many nats behind the best one is below the resolution of float32.
_NEGLIGIBLE = 20.0
# No sample costs more nats than this, so that a wild one cannot overflow the scores.
_WORST = 1e5
# Tables start on one, or each vector would take two loads.
_CACHE_LINE = 64


class Tally(NamedTuple):
    """The sufficient statistics of the segments in each class.

    Attributes:
        counts: (C, K) samples at each offset.
        sums: (C, K, D) of those samples.
        squares: (C, D) sums of squares.
        transitions: (C, C) how often the row's class was followed by the column's.
    """

    counts: Floats
    sums: Floats
    squares: Floats
    transitions: Floats


class Processes(NamedTuple):
    """The model: each class's predictive distribution, and which class follows which.

    Attributes:
        means: (C, D, K).
        variances: (C, K), noise included.
        scales: (C, D) factors on those variances.
        transitions: (C, C) probabilities.
    """

    means: Floats
    variances: Floats
    scales: Floats
    transitions: Floats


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
def regress(
    theta: Floats, prior_strength: float, tally: Tally, into: Processes
) -> tuple[float, float]:
    """Work out each class's Gaussian process and transitions from the tally: equations 3-6, 10.

    The n samples at one offset act as one observation, their mean, with noise 1 / (n beta). So
    this is exact at O(K^3), however many samples there are.

    Args:
        theta: The kernel's four parameters, then the noise variance 1 / beta.
        prior_strength: Each class and dimension scales its covariance by its own factor, whose
            inverse-gamma prior at 1 weighs as much as this many samples. Infinite in the paper.
        into: Its means may have no dimensions, which saves time if only the likelihood matters.

    Returns:
        The log marginal likelihood of the samples, and the one factor on all variances that
        would fit them best.
    """
    counts, sums, squares, followers = tally
    means, variances, scales, transitions = into
    classes, longest, dimensions = sums.shape
    noise = theta[4]
    width = (longest + dimensions + LANES - 1) // LANES * LANES
    memory, size = np.zeros((2 * longest + 2) * width), (2 * longest + 1) * width
    gram = memory[np.int64(-memory.ctypes.data % _CACHE_LINE) // 8 :][:size].reshape(-1, width)
    solved, row = gram[longest:], gram[2 * longest :]
    for j in range(longest):
        bell = theta[0] * np.exp(-0.5 * theta[1] * j * j) + theta[2]
        for k in range(longest - j):
            gram[k + j, k] = gram[k, k + j] = bell + theta[3] * k * (k + j)

    # With L L' the covariance of the observations, `solved` is inverse(L) [gram | observations],
    # found row by row. The posterior takes solved' solved from the prior.
    evidence, all_misfit, all_samples = 0.0, 0.0, 0.0
    for c in range(classes):
        leaving = classes * SMOOTHING
        for b in range(classes):
            leaving += followers[c, b]
        for b in range(classes):
            transitions[c, b] = (followers[c, b] + SMOOTHING) / leaving

        for d in range(dimensions):
            scales[c, d] = squares[c, d] / noise
        seen, total, determinant = 0, 0.0, 1.0
        for j in range(longest):
            n = counts[c, j]
            if n == 0:
                continue
            for d in range(dimensions):
                gram[j, longest + d] = sums[c, j, d] / n
                scales[c, d] -= sums[c, j, d] ** 2 / (n * noise)
            for k in range(0, width, LANES):
                rest = load(gram, (j, k))
                for i in range(seen):
                    rest -= solved[i, j] * load(solved, (i, k))
                store(row, (0, k), rest)
            pivot = row[0, j] + noise / n
            shrink = 1 / np.sqrt(pivot)
            for k in range(0, width, LANES):
                store(solved, (seen, k), load(row, (0, k)) * shrink)
            determinant *= pivot * n / noise
            if determinant > 1e100:
                evidence, determinant = evidence - 0.5 * dimensions * np.log(determinant), 1.0
            seen += 1
            total += n
        evidence -= 0.5 * dimensions * np.log(determinant)

        for d in range(means.shape[1]):
            for k in range(0, longest, LANES):
                mean = fill(0.0)
                for i in range(seen):
                    mean += solved[i, longest + d] * load(solved, (i, k))
                store(row, (0, k), mean)
            for k in range(longest):
                means[c, d, k] = row[0, k]
        for k in range(0, width, LANES):
            explained = fill(0.0)
            for i in range(seen):
                explained += load(solved, (i, k)) * load(solved, (i, k))
            store(row, (0, k), explained)
        for k in range(longest):
            variances[c, k] = gram[k, k] - row[0, k] + noise

        for d in range(dimensions):
            misfit = max(scales[c, d] + row[0, longest + d], 0.0)
            all_misfit += misfit
            if prior_strength == np.inf:
                scales[c, d] = 1.0
                evidence -= 0.5 * misfit
            else:
                scales[c, d] = (prior_strength + misfit) / (prior_strength + total)
                evidence -= 0.5 * (prior_strength + total) * np.log(1 + misfit / prior_strength)
        if prior_strength < np.inf:
            growth = math.lgamma((prior_strength + total) / 2) - math.lgamma(prior_strength / 2)
            evidence += dimensions * (growth - 0.5 * total * np.log(prior_strength / 2))
        all_samples += total * dimensions
    return evidence - 0.5 * all_samples * np.log(2 * np.pi * noise), all_misfit / all_samples


@kernel
def sample_path(
    samples: Floats,
    cut_scores: Floats,
    model: Processes,
    log_lengths: Floats,
    edges: Floats,
    uniforms: Floats,
    labels: Ints,
    offsets: Ints,
) -> float:
    """Segment a stretch by forward filtering and backward sampling: Algorithm 2.

    Args:
        samples: (T, D) float32.
        cut_scores: (T,) added to the log probability of a segment that starts at each sample.
        log_lengths: (K,) of the lengths 1 to K.
        edges: (2, K, C) log weights on the offset and class of the first and of the last sample.
        uniforms: (T, 2) uniform draws; or none, (0, 2), for the most probable segmentation.

    Returns:
        The log of the sum over all segmentations, or with no uniforms that of the best one.
    """
    means, variances, scales, transitions = model
    total = len(samples)
    classes, dimensions, longest = means.shape
    greedy = len(uniforms) == 0

    # Every table has a column for each class, and classes lie along the vectors' lanes.
    width, padded = (classes + LANES - 1) // LANES * LANES, (dimensions + 3) // 4 * 4
    size = ((padded + 4) * longest + 2 * padded + classes + 1) * width
    memory = np.zeros(size + LANES, np.float32)
    score = memory[np.int64(-memory.ctypes.data % _CACHE_LINE) // 4 :][:size].reshape(-1, width)
    alpha, base, gain = score[longest:], score[2 * longest :], score[3 * longest :]
    centre, slope = score[4 * longest :], score[(padded + 4) * longest :]
    sample, enter, follow = slope[padded:], slope[2 * padded :], slope[2 * padded + 1 :]

    # x at offset j has the log density base[j] - gain[j] sum_d (x[d] slope[d] - centre[j, d])^2.
    for c in range(classes):
        for d in range(dimensions):
            slope[d, c] = 1 / np.sqrt(scales[c, d])
            for j in range(longest):
                centre[j * padded + d, c] = means[c, d, j] * slope[d, c]
        for j in range(longest):
            gain[j, c] = 0.5 / variances[c, j]
        for b in range(classes):
            follow[b, c] = transitions[b, c]
    shortest, closing = longest, np.empty(longest, np.float32)
    for c in range(0, width, LANES):
        spread = fill(np.float32(0))
        for d in range(dimensions):
            spread += log(load(slope, (d, c)))
        for j in range(longest):
            store(base, (j, c), spread + 0.5 * dimensions * log(load(gain, (j, c)) * (1 / np.pi)))
    for j in range(longest):
        for c in range(width):
            alpha[j, c] = edges[0, j, c] if c < classes else -np.inf
        closing[j] = log_lengths[j]
        if log_lengths[j] > -np.inf:
            shortest = min(shortest, j)
    for c in range(0, width, LANES):
        store(enter, (0, c), load(alpha, (0, c)))
        for j in range(1, longest):
            store(score, (j - 1, c), load(alpha, (j, c)))

    # Forward. score[j, c] is the log probability of all samples so far, with the newest at offset j
    # in a segment of class c, less what `likelihood` holds. Adding that length's prior gives
    # alpha[t][j + 1][c] of equation 8. Only its sum over lengths is kept, in `ends`, and one length
    # that is drawn now for the way back.
    ends, ended = np.empty((total, width), np.float32), np.empty((total, width), np.float32)
    likelihood, shift = 0.0, np.float32(0)
    for t in range(total):
        top = fill(np.float32(-np.inf))
        for c in range(0, width, LANES):
            for d in range(dimensions):
                store(sample, (d, c), samples[t, d] * load(slope, (d, c)))
            for d in range(0, padded, 4):
                x0, x1 = load(sample, (d, c)), load(sample, (d + 1, c))
                x2, x3 = load(sample, (d + 2, c)), load(sample, (d + 3, c))
                for j in range(longest):
                    at = j * padded + d
                    e0, e1 = x0 - load(centre, (at, c)), x1 - load(centre, (at + 1, c))
                    e2, e3 = x2 - load(centre, (at + 2, c)), x3 - load(centre, (at + 3, c))
                    distance = load(alpha, (j, c)) if d else fill(np.float32(0))
                    store(alpha, (j, c), distance + e0 * e0 + e1 * e1 + e2 * e2 + e3 * e3)
            before = load(enter, (0, c))
            for j in range(longest):
                cost = load(alpha, (j, c)) * load(gain, (j, c))
                after = before + load(base, (j, c)) - where_above(cost, _WORST, _WORST, cost)
                before = load(score, (j, c)) - shift
                store(score, (j, c), after)
                closed = after + closing[j]
                top = where_above(closed, top, closed, top)
        likelihood += float(shift)
        if t == total - 1:
            break

        shift = highest(top) if highest(top) > -np.inf else np.float32(0)
        for c in range(0, width, LANES):
            mass = fill(np.float32(0))
            for j in range(shortest, longest):
                behind = load(score, (j, c)) + closing[j] - shift
                weight = where_above(behind, -_NEGLIGIBLE, exp(behind), 0)
                mass = where_above(weight, mass, weight, mass) if greedy else mass + weight
                store(alpha, (j, c), mass)
            wanted, drawn = mass * (1.0 if greedy else 1 - uniforms[t, 0]), fill(np.float32(0))
            for j in range(longest - 1, shortest - 1, -1):
                drawn = where_above(wanted, load(alpha, (j, c)), drawn, j)
            store(ends, (t, c), mass)
            store(ended, (t, c), drawn)
        for c in range(0, width, LANES):
            mass = fill(np.float32(0))
            for b in range(classes):
                way = ends[t, b] * load(follow, (b, c))
                mass = where_above(way, mass, way, mass) if greedy else mass + way
            store(enter, (0, c), where_above(mass, 0, log(mass) + cut_scores[t + 1], -np.inf))

    last = np.empty((longest, classes))
    for j in range(longest):
        for c in range(classes):
            last[j, c] = score[j, c] + edges[1, j, c]
    return likelihood + _sample_backward(last, ends, ended, transitions, uniforms, labels, offsets)


@kernel
def _sample_backward(
    last: Floats,
    ends: Floats,
    ended: Floats,
    transitions: Floats,
    uniforms: Floats,
    labels: Ints,
    offsets: Ints,
) -> float:
    """Draw the segments from the last to the first, and return the log of the sum over `last`.

    Args:
        last: (K, C) log weight of each offset and class at the last sample.
        ends: (T, C or more) weight of a segment of each class that ends at each sample.
        ended: The same shape: the offset that was drawn for that ending.
    """
    longest, classes = last.shape
    greedy, weights = len(uniforms) == 0, last.reshape(longest * classes)
    peak, whole = -np.inf, 0.0
    for weight in weights:
        peak = max(peak, weight)
    for i in range(len(weights)):
        weights[i] = np.exp(weights[i] - peak) if weights[i] > peak - _NEGLIGIBLE else 0.0
        whole += weights[i]
    t = len(labels) - 1
    state = _choose(weights, len(weights), -1.0 if greedy else uniforms[t, 1])
    offset, c = state // classes, state % classes
    while True:
        for j in range(offset, -1, -1):
            labels[t], offsets[t] = c, j
            t -= 1
            if t < 0:
                return peak + (0.0 if greedy else float(np.log(whole)))
        # Each class is weighed by its transition into the one drawn just before.
        for b in range(classes):
            weights[b] = ends[t, b] * transitions[b, c]
        c = _choose(weights, classes, -1.0 if greedy else uniforms[t, 1])
        offset = int(ended[t, c])


@kernel
def _choose(weights: Floats, size: int, uniform: float) -> int:
    """Draw an index in proportion to its weight, or the heaviest if the draw is below zero."""
    total, best = 0.0, 0
    for i in range(size):
        total += weights[i]
        if weights[i] > weights[best]:
            best = i
    if uniform >= 0:
        left = uniform * total
        for i in range(size):
            left -= weights[i]
            if left < 0:
                return i
    return best
