"""Slow, obvious twins of what `auto` computes quickly."""

from itertools import groupby, product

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


def tilings(moves, holds, shortest_hold, start=0, after_hold=False):
    """Yield every tiling from `start` on, as its score and its (start, end, held) segments."""
    last = len(moves) - 1
    if start == last:
        yield 0.0, ()
    for end, held in product(range(start + 1, last + 1), (False, True)):
        if held and not after_hold and end - start >= shortest_hold:
            own = holds[0, start] + holds[1, end]
        elif not held and end - start < moves.shape[1]:
            own = float(moves[start, end - start])
        else:
            continue
        for score, rest in tilings(moves, holds, shortest_hold, end, held) if own > -np.inf else ():
            yield own + score, ((start, end, held), *rest)


def agreement(chances, start, end, low, high):
    total = 0
    for first, steps in zip(*np.nonzero(chances), strict=True):
        one, other = set(range(start, end)), set(range(first, first + steps))
        total += chances[first, steps] * np.interp(
            len(one & other) / len(one | other), [low, high], [0, 1]
        )
    return total


def span_measures(pose, start, end):
    """Return the measures of the span, from a pose that needs no more smoothing."""
    steps, last = end - start, len(pose) - 1

    def apart(a, b):
        return np.linalg.norm(pose[np.clip(a, 0, last)] - pose[np.clip(b, 0, last)], axis=-1)

    def seen_from(origin, way, room):
        away = apart(origin, origin + way * np.arange(steps + 1))
        rebound = max(min(away[: t + 1].max(), away[t:].max()) - away[t] for t in range(steps + 1))
        inside = np.arange(start, end) + 1
        unlike = apart(inside, inside + way * steps).mean()
        repeat = 4 * unlike / (unlike + away[1:].mean() + 0.01) - 2 if room >= steps / 2 else 0
        far = away.max()
        return (
            4 * far / (far + 0.2) - 2,
            3 * away[-1] / (far + 0.02) - 1.5,
            4 * rebound / (far + 0.02) - 1,
            repeat,
        )

    pairs = np.transpose([seen_from(start, 1, last - end), seen_from(end, -1, start)]).ravel()
    ends, far = apart(start, end), apart(start, np.arange(start, end + 1)).max()
    path = apart(np.arange(start, end), np.arange(start, end) + 1).sum()
    return [*pairs, 4 * ends / (ends + 0.1) - 2, 6 * far / (path + 0.02) - 2, np.log(steps / 30)]


def steps_near(distances, room, radius):
    return sum(max(1 - distance / radius, 0) for distance in distances[: room + 1])


def move_score(network, described, measures, start, end):
    as_start, as_end, as_inside = np.split(described[:, :-5], 3, axis=1)
    hidden = as_start[start] + as_end[end] + as_inside[start + 1 : end + 1].mean(axis=0)
    hidden = np.maximum(hidden + measures @ network["span"], 0)
    return described[start, -5] + described[end, -4] + hidden @ network["score"]


def self_difference(values, lag):
    centred = values - values.mean(axis=0)
    early, late = centred[: len(values) - lag], centred[lag:]
    return np.square(early - late).sum() / (np.square(early).sum() + np.square(late).sum())
