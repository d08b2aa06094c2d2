"""Slow, obvious twins of what `auto` computes quickly."""

from itertools import combinations, groupby, pairwise, product

import numpy as np


def path_score(classes, scores, cut_cost, shortest):
    lengths = [len(list(run)) for _, run in groupby(classes)]
    ends = min(lengths[0], lengths[-1])
    if len(lengths) > 1 and (2 * ends < shortest or min(lengths[1:-1] or [shortest]) < shortest):
        return -np.inf
    return scores[np.arange(len(scores)), list(classes)].sum() - cut_cost * (len(lengths) - 1)


def best_path_score(scores, cut_cost, shortest):
    paths = product(range(scores.shape[1]), repeat=len(scores))
    return max(path_score(path, scores, cut_cost, shortest) for path in paths)


def partition_score(bounds, held, cut_scores, prior, hold_scores):
    total = 0
    for (start, end), hold in zip(pairwise(bounds), held, strict=True):
        if end - start < (prior.shortest_hold if hold else prior.shortest):
            return -np.inf
        if hold:
            total += min(cut_scores[start], 0) + hold_scores[start:end].sum()
            continue
        if end - start > max(2 * prior.shortest, 3 * prior.typical):
            return -np.inf
        off = np.log((end - start) / prior.typical)
        if prior.open_ends and (start == 0 or end == bounds[-1]):
            off = max(off, 0)
        total += cut_scores[start] + prior.bonus - prior.strictness * off**2
    return total


def best_partition_score(cut_scores, prior, hold_scores):
    size = len(hold_scores)
    return max(
        partition_score((0, *cuts, size), held, cut_scores, prior, hold_scores)
        for count in range(size)
        for cuts in combinations(range(1, size), count)
        for held in product((False, True), repeat=count + 1)
    )


def self_difference(values, lag):
    centred = values - values.mean(axis=0)
    early, late = centred[: len(values) - lag], centred[lag:]
    return np.square(early - late).sum() / (np.square(early).sum() + np.square(late).sum())
