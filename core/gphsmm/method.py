"""GP-HSMM as a method: from motions and settings in seconds to drafts in frames."""

import math
from collections.abc import Sequence

import numpy as np

from ..motion.features import SAMPLE_RATE, Motion
from ..numeric.arrays import Floats
from ..numeric.components import principal_axes, weighed_alike
from ..numeric.threads import in_order
from ..values.draft import Draft, Tiling
from ..values.errors import TakecutError
from ..values.progress import Progress, part
from ..values.settings import DETAILS, Settings
from .fit import Fit, Spans
from .model import GPHSMM, fill_lengths

_MEAN_SECONDS = 1.6
# The cost is cubic in a segment's samples, so long segments are sampled more coarsely.
_MEAN_SAMPLES, _MOST_SAMPLES = 24, 96
_COMPONENTS = 12
# Chains on a long take end nearly alike, so past this length fewer are run.
_RESTARTS, _THOROUGH_SECONDS = 16, 600.0
# A cut is as certain as the sampler is of a cut within this share of the mean length.
_NEAR = 0.125
# The log odds added to a required cut, and taken from a forbidden one.
_FIXED_NATS = 1000.0


def find(motions: Sequence[Motion], settings: Settings, progress: Progress) -> list[Draft]:
    """Fit one model to all the motions. Its segments are moves, and runs of one class actions."""
    shortest, mean, longest = fill_lengths(
        settings.min_seconds, settings.mean_seconds, settings.max_seconds, _MEAN_SECONDS
    )
    slowest = min(motion.fps for motion in motions)
    rate = min(SAMPLE_RATE, _MEAN_SAMPLES / mean, _MOST_SAMPLES / longest, slowest)
    motions = [motion.at_rate(rate) for motion in motions]
    sequences = _sequences(motions)
    min_length = math.ceil(shortest * rate - 1e-6)
    max_length = max(min_length, math.floor(longest * rate + 1e-6))
    mean_length = min(max(mean * rate, min_length), max_length)
    effort = min(1, _THOROUGH_SECONDS * rate / sum(map(len, sequences)))
    model = GPHSMM(
        settings.classes,
        min_length,
        mean_length,
        max_length,
        restarts=settings.restarts or math.ceil(_RESTARTS * effort),
        seed=settings.seed,
    )

    fitting = part(progress, 0, 0.85)
    priors = list(map(_cut_scores, motions))
    if settings.classes is None:
        fits = _by_detail(model.fit_each_count(sequences, cut_scores=priors, progress=fitting))
    else:
        fits = {0: model.fit(sequences, cut_scores=priors, progress=fitting)}

    def judge(fit: Fit, progress: Progress) -> tuple[Floats, ...]:
        return fit.confidence(round(_NEAR * mean_length), max(8, round(20 * effort)), progress)

    judged = list(in_order(judge, list(fits.values()), part(progress, 0.85, 1)))

    details: list[dict[int, tuple[Tiling, Tiling]]] = [{} for _ in motions]
    for (detail, fit), confidences in zip(fits.items(), judged, strict=True):
        for take, motion in enumerate(motions):
            moves = _tiling(motion, fit.segments[take], confidences[take], min_length)
            details[take][detail] = moves.joined(), moves
    return [Draft(some) for some in details]


def _cut_scores(motion: Motion) -> Floats:
    """Return (samples,): the constraints as log odds. Every action also starts a move."""
    actions, moves = map(motion.cut_prior, (motion.fixed_actions, motion.fixed_moves))
    return np.asarray(_FIXED_NATS * np.where(actions > 0, 1.0, moves)[:-1])


def _sequences(motions: Sequence[Motion]) -> list[Floats]:
    """Describe the motions in one space."""
    if not any(motion.body for motion in motions):
        sequences = [motion.limbs for motion in motions]
        if len({sequence.shape[1] for sequence in sequences}) > 1:
            raise TakecutError("tables that are segmented together need the same columns")
        ends = np.cumsum([len(sequence) for sequence in sequences])
        sequences = np.split(weighed_alike(np.concatenate(sequences)), ends[:-1])
    elif len(motions) == 1:
        sequences = [np.hstack([motions[0].pose, motions[0].velocity])]
    elif not all(motion.whole_body for motion in motions):
        raise TakecutError(
            "gp-hsmm fits takes together only if all are tables, or all are whole bodies with limbs"
        )
    else:
        sequences = [np.hstack([motion.limbs, motion.change(motion.limbs)]) for motion in motions]
    if sequences[0].shape[1] <= _COMPONENTS:
        return sequences
    samples = np.concatenate(sequences)
    axes = principal_axes(samples - samples.mean(axis=0), _COMPONENTS)[:, ::-1]
    return [sequence @ axes for sequence in sequences]


def _by_detail(fits: list[Fit]) -> dict[int, Fit]:
    """Put the most likely fit at Detail 0, and those with fewer and more classes around it."""
    best = int(np.argmax([fit.log_likelihood for fit in fits]))
    return {detail: fits[best + detail] for detail in DETAILS if 0 <= best + detail < len(fits)}


def _tiling(motion: Motion, spans: Spans, confidence: Floats, min_length: int) -> Tiling:
    """Convert to frames. The stub of a move that the take's edge cut short joins its neighbour."""
    starts, ends, classes = np.array(spans).T
    kept = np.flatnonzero(2 * (ends - starts) >= min_length)
    if not len(kept):
        kept = np.array([np.argmax(ends - starts)])
    bounds = motion.frames_at(np.array([0, *starts[kept[1:]], ends[-1]]))
    return Tiling(bounds, classes[kept], np.array([1.0, *confidence[kept[1:]]]))
