"""Actions: stretches of a take in which pose and velocity keep one distribution."""

from functools import partial
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from ..draft import Tiling
from ..features import VELOCITY_SECONDS, Motion, principal_axes
from ..progress import Progress
from ..settings import Settings
from .decode import decode
from .gaussians import Samples, joining_costs
from .merging import CLASS_COST, CUT_COST, Runs, merge_by_detail

SHORTEST_SECONDS = 2.0
FIRST_SECONDS = 1.5
DIMENSIONS = 20
VELOCITY_WEIGHT = 0.5
TRAVEL_WEIGHT = 0.3
ACC = 0.5
SHARP = 3.0
SOFT = 0.2
_WINDOW_SECONDS = 40.0


def action_samples(motion: Motion) -> Samples:
    """The features by which actions are told apart."""
    components = motion.pose.shape[1]
    velocity = motion.velocity * VELOCITY_WEIGHT
    velocity[:, components:] *= TRAVEL_WEIGHT / VELOCITY_WEIGHT
    acceleration = np.gradient(velocity, axis=0) * motion.rate * VELOCITY_SECONDS * ACC
    values = np.hstack([motion.pose, velocity, acceleration])
    values -= values.mean(axis=0)
    return Samples(values @ principal_axes(values, DIMENSIONS), motion.rate)


def find_actions(motion: Motion, settings: Settings, progress: Progress) -> dict[int, Tiling]:
    """Return the actions at each value of Detail."""
    samples = action_samples(motion)
    seconds = settings.min_seconds if settings.level == "actions" else None
    shortest = max(1, round((seconds or SHORTEST_SECONDS) * motion.rate))
    settle = partial(_settled, samples, shortest)
    count = max(1, round(len(samples) / motion.rate / FIRST_SECONDS))
    bounds = np.unique(np.arange(count + 1) * len(samples) // count)
    runs = settle(Runs(bounds, np.arange(len(bounds) - 1)))
    found = merge_by_detail(samples, runs, settle, settings, progress)
    return {detail: _refined(motion, samples, runs) for detail, runs in found}


def _settled(samples: Samples, shortest: int, runs: Runs) -> Runs:
    """Decode again with the classes as they now are.

    Each window tries only the classes already in it, which keeps the time linear. Windows meet in
    the middle of a segment, where no cut is near.
    """
    moments = samples.moments(runs.bounds, runs.classes)
    middles = (runs.bounds[1:-2] + runs.bounds[2:-1]) // 2
    seams = middles[np.flatnonzero(np.diff(middles // (_WINDOW_SECONDS * samples.rate))) + 1]
    if len(samples) < 2 * _WINDOW_SECONDS * samples.rate:
        seams = seams[:0]
    classes = []
    for start, end in pairwise([0, *seams, len(samples)]):
        first, last = np.searchsorted(runs.bounds, [start, end - 1], side="right")
        present = np.unique(runs.classes[first - 1 : last])
        scores = samples.scores(moments[present], start, end)
        classes.append(present[decode(scores, np.full(end - start, CUT_COST), shortest)])
    return Runs.of(np.arange(len(samples) + 1), np.concatenate(classes))


def _refined(motion: Motion, samples: Samples, runs: Runs) -> Tiling:
    """Put each cut at the centre of its transition, between samples, and judge it."""
    moments = samples.moments(runs.bounds, runs.classes)
    bounds = runs.bounds.astype(float)
    spread = np.zeros(len(runs.classes))
    middles = (runs.bounds[:-1] + runs.bounds[1:]) // 2
    for cut, (start, end) in enumerate(pairwise(middles), start=1):
        before, after = samples.scores(moments[runs.classes[cut - 1 : cut + 1]], start, end).T
        # Bounded, since a few samples far from both classes say little about where the change is.
        lead = np.cumsum(np.tanh((before - after) * samples.rate / SHARP)) / samples.rate
        weights = np.exp((lead - lead.max()) / SOFT)
        places = np.arange(start, end) + 1
        bounds[cut] = np.average(places, weights=weights)
        spread[cut] = np.sqrt(np.average((places - bounds[cut]) ** 2, weights=weights))
    return Tiling(motion.frames_at(bounds), runs.classes, contrast(samples, runs.bounds))


def contrast(samples: Samples, bounds: Ints) -> Floats:
    """Return (segments,) from 0 to 1: how unlike each segment is to the one before."""
    segments = np.arange(len(bounds) - 1)
    pairs = np.column_stack([segments[:-1], segments[1:]])
    costs = joining_costs(samples.moments(bounds, segments), pairs)
    return np.append(1, costs**2 / (costs**2 + (CLASS_COST + CUT_COST) ** 2))
