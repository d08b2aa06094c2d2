"""Actions: stretches of a take in which pose and velocity keep one distribution."""

from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise

import numpy as np

from ..grouping.features import action_samples
from ..grouping.gaussians import Samples, description_length, joining_costs, whiteners
from ..grouping.merging import CLASS_COST, CUT_COST, Runs, class_cost, merge_by_detail
from ..motion.features import Motion
from ..numeric.arrays import Floats, Ints
from ..numeric.threads import in_order
from ..values.draft import Tiling
from ..values.errors import TakecutError
from ..values.progress import Progress
from ..values.settings import Settings
from .decode import decode

SHORTEST_SECONDS = 1.5

STARTING_SECONDS = (1.8, 2.6)
"""The search starts from one class per this long, once for each, and keeps the better result.

Both are above the shortest action, or no first cut would have room to move.
"""
_BRIEFEST_SECONDS = 0.5
_TYPICAL_SECONDS = 3.5
_WINDOW_SECONDS = 40.0
_TRANSITION_SECONDS = 1.0
_SURE_NATS = 10.0
"""The most that one sample's preference between two classes counts for, in placing a cut..."""
_SOFTNESS_SECONDS = 0.15
"""...and how long such a preference must last to change the odds by e."""
REST_WEIGHT = 4.5
"""How strongly a rest draws a cut, so that no cut falls in the middle of a move."""


def find_actions(
    motion: Motion, cut_scores: Floats, settings: Settings, progress: Progress
) -> dict[int, Tiling]:
    """Return the actions at each Detail. `cut_scores` (samples + 1,) draw their cuts to rests."""
    samples = action_samples(motion)
    least = (settings.min_seconds or 0) * motion.rate if settings.level == "actions" else 0
    shortest = max(1, round(least or SHORTEST_SECONDS * motion.rate))
    settle = partial(_settled, samples, shortest, motion.cut_prior(motion.fixed_actions))
    classes = settings.classes or 1
    if classes > max(1, len(samples) / motion.rate / _BRIEFEST_SECONDS):
        raise TakecutError(f"the take is too short for {classes} classes of action")

    def search(seconds: float, step: Progress) -> dict[int, Runs]:
        runs = _even_runs(len(samples), min(seconds * motion.rate, len(samples) / classes))
        if (settled := settle(runs)).count >= classes:
            runs = settled
        return dict(merge_by_detail(samples, runs, settle, settings, step))

    searches = list(in_order(search, STARTING_SECONDS, progress, None if motion.is_long else 1))
    fit = cache(partial(_description_length, samples))
    best = {
        detail: min((found[detail] for found in searches), key=partial(_cost, fit, detail))
        for detail in searches[0]
    }
    placed = {
        runs: _placed(motion, samples, runs, cut_scores, least) for runs in set(best.values())
    }
    return {detail: placed[runs] for detail, runs in best.items()}


def _even_runs(samples: int, length: float) -> Runs:
    """A class for each piece. The last takes up the rest, so the take's end moves no other."""
    starts = np.rint(np.arange(max(1, round(samples / length))) * length).astype(np.int64)
    bounds = np.unique(np.append(starts, samples))
    return Runs(bounds, np.arange(len(bounds) - 1))


def _description_length(samples: Samples, runs: Runs) -> float:
    return float(description_length(samples.moments(runs.bounds, runs.classes)).sum())


def _cost(fit: Callable[[Runs], float], detail: int, runs: Runs) -> float:
    return fit(runs) + class_cost(detail) * runs.count + CUT_COST * len(runs.classes)


def _settled(samples: Samples, shortest: int, prior: Floats, runs: Runs) -> Runs:
    """Decode with the classes as they are; if that moved a cut, once more."""
    if runs.count == 1 == len(runs.classes):
        return runs
    decoded = _decoded(samples, shortest, prior, runs)
    same = np.array_equal(decoded.bounds, runs.bounds)
    return decoded if same else _decoded(samples, shortest, prior, decoded)


def _decoded(samples: Samples, shortest: int, prior: Floats, runs: Runs) -> Runs:
    """Each window tries only the classes already in it, which keeps the time linear.

    The `prior` is from `Motion.cut_prior`.
    """
    models = whiteners(samples.moments(runs.bounds, runs.classes))
    classes = []
    for start, end in pairwise(_seams(runs, prior, _WINDOW_SECONDS * samples.rate)):
        first, last = runs.bounds.searchsorted([start, end - 1], side="right")
        present = np.bincount(runs.classes[first - 1 : last]).nonzero()[0]
        scores = samples.scores(models[present], start, end)
        whole = prior[(start + end) // 2] < 0
        classes.append(present[decode(scores, CUT_COST, 2 * len(scores) if whole else shortest)])
    return Runs.of(np.arange(len(samples) + 1), np.concatenate(classes))


def _seams(runs: Runs, prior: Floats, window: float) -> list[int]:
    """Windows meet in the middle of a segment, where no cut is near, and at each required cut."""
    end = len(prior) - 1
    seams = {0, *(prior > 0).nonzero()[0].tolist(), end}
    if end > 2 * window:
        middles = (runs.bounds[:-1] + runs.bounds[1:]) // 2
        middles = middles[middles < end - window]
        middles = middles[np.flatnonzero(np.diff(middles // window, prepend=0))]
        seams.update(middles[prior[middles] == 0].tolist())
    return sorted(seams)


def _placed(
    motion: Motion, samples: Samples, runs: Runs, cut_scores: Floats, least: float
) -> Tiling:
    """Put each cut at the centre of its transition, to the frame, and judge it.

    No action shrinks below `least` samples.
    """
    if len(runs.classes) == 1:
        return Tiling(np.array([0, motion.frames]), runs.classes, np.ones(1))
    moments = samples.moments(runs.bounds, runs.classes)
    bounds = runs.bounds.astype(float)
    spread = np.zeros(len(runs.classes))
    draw = REST_WEIGHT if motion.body else 0  # a few channels at rest do not mean that the body is
    reach = int(_TRANSITION_SECONDS * samples.rate)
    for index, (start, end) in enumerate(pairwise((runs.bounds[:-1] + runs.bounds[1:]) // 2), 1):
        cut = runs.bounds[index]
        # Classes fitted to the transition itself would only vote for the cut where it is.
        near = [cut - min(reach, (cut - start) // 3), cut, cut + min(reach, (end - cut) // 3)]
        sides = moments[runs.classes[index - 1 : index + 1]]
        sides = sides - samples.moments(np.array(near), np.arange(2))
        before, after = samples.scores(whiteners(sides), start, end).T * samples.rate
        lead = np.cumsum(np.tanh((before - after) / _SURE_NATS)) / samples.rate
        places = np.arange(start, end) + 1
        odds = lead / _SOFTNESS_SECONDS + draw * cut_scores[places]
        weights = np.exp(odds - odds.max())
        weights /= weights.sum()
        slack = (np.diff(runs.bounds[index - 1 : index + 2]) - max(least, 1)).clip(0) / 2
        bounds[index] = np.clip(weights @ places, cut - slack[0], cut + slack[1])
        spread[index] = np.sqrt(weights @ (places - bounds[index]) ** 2) / samples.rate
    frames, required = motion.frames_at(bounds), np.array(motion.fixed_actions.cuts, dtype=np.int64)
    for frame, bound in zip(required, motion.samples_at(required), strict=True):
        frames[1:-1][runs.bounds[1:-1] == bound] = frame
    return Tiling(frames, runs.classes, _confidence(samples, runs.bounds, spread))


def _confidence(samples: Samples, bounds: Ints, spread_seconds: Floats) -> Floats:
    """High where the two sides of a cut are long and unlike each other, and its place is sharp."""
    segments = np.arange(len(bounds) - 1)
    pairs = np.column_stack([segments[:-1], segments[1:]])
    costs = joining_costs(samples.moments(bounds, segments), pairs)
    # A short action is often only the way from one long action to the next.
    briefer = np.diff(bounds)[pairs].min(axis=1) / samples.rate
    odds = (costs.clip(0) / (CLASS_COST + CUT_COST)) ** 3 * (briefer / _TYPICAL_SECONDS) ** 1.5
    unlike = odds / (1 + odds)
    sharp = 1 / (1 + (spread_seconds / _TRANSITION_SECONDS) ** 2)
    return np.asarray(sharp * np.append(1, unlike))
