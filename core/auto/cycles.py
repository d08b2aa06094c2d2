"""Moves that repeat: a GP-HSMM inside each class of action, with its period as the length prior."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np

from ..gphsmm import GPHSMM
from ..motion.features import Motion
from ..motion.limbs import FEET, HANDS, KNEES, STANDING, points
from ..numeric.arrays import Floats, Ints
from ..numeric.components import principal_axes
from ..numeric.smoothing import at_bounds, between_samples, smoothed
from ..numeric.spans import spans_where
from ..values.draft import Tiling
from ..values.progress import Progress
from .period import find_period
from .search import Spans, best_tiling

LEAST_MATCH = 0.5
"""A cycle is at least this like its class's usual one, where 1 is the same and 0 unrelated."""
MOST_STRETCH = 1.4
CENTRED = 0.4
"""In deviations: a swing whose middle is this near the resting pose goes to both sides alike."""

_DRIFT_SECONDS = 1.5
_MARGIN_CYCLES = 0.4
"""Looked at beyond an action's ends, so that its first and last cycle can be whole."""
_LEAST_REPEATING = 1 / 3
"""Of a class's time, for its other actions to be given the same period."""
_STRICTNESS = 6.0
_PHASE_NATS = 3.0
_COMPONENTS = 4
_SWEEPS = 2
_SLOWEST_STRIDE_SECONDS = 2.2
_WALKING_SPEED = 0.25


@dataclass(frozen=True, eq=False)
class Cycles:
    """Whole cycles in a row: the frames between them, and how like the usual one each is."""

    bounds: Ints
    matches: Floats


def find_cycles(motion: Motion, actions: Tiling, seed: int, progress: Progress) -> list[Cycles]:
    """Return every run of cycles, by its start. Runs in neighbouring actions may overlap."""
    swing = motion.pose - smoothed(motion.pose, _DRIFT_SECONDS * motion.rate)
    state = np.hstack([swing, motion.change(motion.pose)])
    edges = motion.samples_at(actions.bounds)
    labels = np.unique(actions.classes)
    found: list[Cycles] = []
    for done, label in enumerate(labels):
        progress(done / len(labels))
        spans = [slice(edges[i], edges[i + 1]) for i in np.flatnonzero(actions.classes == label)]
        found += _cycles_of_class(motion, state, spans, seed)
    return sorted(found, key=lambda run: run.bounds[0])


def _cycles_of_class(
    motion: Motion, state: Floats, actions: list[slice], seed: int
) -> Iterator[Cycles]:
    own = [find_period(state[action], motion.rate) for action in actions]
    repeating = [action for action, period in zip(actions, own, strict=True) if period]
    inside = np.r_[(slice(0), *repeating)]
    if len(inside) <= _LEAST_REPEATING * len(np.r_[tuple(actions)]):
        return
    usual = median(period for period in own if period)
    swing = state[:, : motion.pose.shape[1]]
    if (axis := _phase_axis(motion, swing, inside, usual)) is None:
        return
    basis = principal_axes(state[inside] - state[inside].mean(axis=0), _COMPONENTS)

    margin = round(_MARGIN_CYCLES * usual)
    spans = [slice(max(0, action.start - margin), action.stop + margin) for action in actions]
    periods = [period or usual for period in own]
    phases = [at_bounds(smoothed(swing[span] @ axis, usual / 16)) for span in spans]
    fitted = _fitted_cuts([state[span] @ basis for span in spans], phases, periods, seed)
    for action, span, period, inner in zip(actions, spans, periods, fitted, strict=True):
        cuts = span.start + inner
        # An action that starts or ends at rest has no peak there, yet a cycle does.
        ends = [e for e in (action.start, action.stop) if (np.abs(cuts - e) > period / 2).all()]
        for run, match in _regular_runs(state, basis, np.union1d(cuts, ends), period):
            yield Cycles(motion.frames_at(run), match)


def _fitted_cuts(
    sequences: list[Floats], phases: list[Floats], periods: list[float], seed: int
) -> Iterator[Floats]:
    """Fit one class of GP-HSMM, starting from the peaks of the phase, and yield each one's cuts."""
    peaks = list(map(_peaks, phases, periods))
    lengths = (
        int(min(periods) / MOST_STRETCH),
        median(periods),
        int(max(periods) * MOST_STRETCH) + 1,
    )
    fit = GPHSMM(1, *lengths, sweeps=_SWEEPS, restarts=1, seed=seed, threads=1).fit(
        sequences,
        cut_scores=[_PHASE_NATS * phase[:-1] for phase in phases],
        initial=[[(start, end, 0) for start, end in pairwise(cuts)] for cuts in peaks],
    )
    for phase, segments in zip(phases, fit.segments, strict=True):
        yield between_samples(phase, np.array([one.start for one in segments[1:]], dtype=int))


def _peaks(phase: Floats, period: float) -> list[int]:
    """Return both ends, and high places of the phase that lie about a period apart."""
    lengths, starts = np.arange(max(2, int(3 * period)) + 1), np.arange(len(phase))[:, None]
    stretch = np.log(lengths.clip(1) / period)
    cut_off = (starts == 0) | (starts + lengths == len(phase) - 1)
    scores = phase[:, None] - _STRICTNESS * np.where(cut_off, stretch.clip(0), stretch) ** 2
    no_holds = np.full((2, len(phase)), -np.inf)
    return list(best_tiling(Spans(scores.astype(np.float32), no_holds))[0].tolist())


def _phase_axis(motion: Motion, swing: Floats, inside: Ints, period: float) -> Floats | None:
    """Return the direction of the main swing, signed so that it peaks where a cycle should start.

    That is at the end nearer to rest or, in a gait, with the left foot forward. A slow swing to
    both sides that goes nowhere is two moves with a rest between them, and no cycle: None.
    """
    axis = principal_axes(swing[inside], 1)[:, 0]
    along = swing[inside] @ axis
    axis, along = axis / along.std(), (along - along.mean()) / along.std()
    person = motion.whole_body and motion.body and motion.body.upright
    poses = motion.limbs[inside, : len(STANDING)] if person else motion.pose[inside]
    rest = STANDING if person else np.median(motion.pose, axis=0)
    direction = along @ poses / len(along)
    lean = (rest - poses.mean(axis=0)) @ direction / (direction @ direction)
    if abs(lean) < CENTRED and motion.whole_body:
        speed = np.linalg.norm(motion.travel[inside, :2], axis=1).mean()
        if period > _SLOWEST_STRIDE_SECONDS * motion.rate and speed < _WALKING_SPEED:
            return None
        moved = points(along[None] @ motion.limbs[inside])[0, :, 1:].sum(axis=1)
        lean = (moved[FEET] + moved[KNEES] - moved[HANDS] / 5) @ [1, -1]
    return np.asarray(axis if lean > 0 else -axis)


def _regular_runs(
    state: Floats, basis: Floats, cuts: Floats, period: float
) -> Iterator[tuple[Floats, Floats]]:
    """Yield the cuts of each run of cycles of the usual shape and length, and each one's match."""
    if len(cuts) < 2:
        return
    lengths = np.diff(cuts)
    keys = (cuts[:-1, None] + lengths[:, None] * (np.arange(8) + 0.5) / 8).astype(int)
    shapes = state[keys] @ basis
    shapes = (shapes - shapes.mean(axis=1, keepdims=True)).reshape(len(lengths), -1)
    usual = np.median(shapes, axis=0)
    match = 2 * shapes @ usual / (np.square(shapes).sum(axis=1) + usual @ usual + 1e-12)
    regular = (match > LEAST_MATCH) & (np.abs(np.log(lengths / period)) < np.log(MOST_STRETCH))
    for first, last in spans_where(regular):
        yield cuts[first : last + 1], match[first:last]
