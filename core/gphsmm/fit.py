"""A fitted GP-HSMM, and the most probable segments of any sequence under it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.spans import run_starts
from ..values.errors import TakecutError
from ..values.progress import Progress, ignore, part
from .kernels import sample_path
from .process import Hyperparameters, in_units, joined
from .sampler import NO_UNIFORMS, Chain, Corpus

# Large enough to forbid or force a cut, and small enough for float32.
_STRONGEST_CUT_SCORE = 1e4
_FARTHEST_SAMPLE = 1e9


class Span(NamedTuple):
    """Samples `start` up to, but not including, `end`, in the class `label`."""

    start: int
    end: int
    label: int


Spans = tuple[Span, ...]


@dataclass(frozen=True, eq=False)
class Fit:
    """What `GPHSMM.fit` found. Classes are numbered as they first appear; unused ones come last.

    Attributes:
        segments: For each sequence, its most probable segments under this model.
        log_likelihood: Of the samples and the best chain's segments together, with the processes
            and transitions integrated out. Fits of the same sequences compare by it.
        means: (classes, max_length, dimensions) of each class's process, by offset.
        variances: The same shape, noise included.
        transitions: (classes, classes) probability that the column's class follows the row's.
    """

    segments: tuple[Spans, ...]
    log_likelihood: float
    means: Floats = field(repr=False)
    variances: Floats = field(repr=False)
    transitions: Floats = field(repr=False)
    hyperparameters: Hyperparameters
    _chain: Chain = field(repr=False)
    _path: Ints = field(repr=False)
    _numbers: Ints = field(repr=False)
    _centre: Floats = field(repr=False)
    _unit: float = field(repr=False)

    @classmethod
    def of(cls, chain: Chain, log_joint: float, centre: Floats, unit: float) -> "Fit":
        """Build the fit from a refreshed chain whose samples were (data - centre) / unit."""
        corpus = chain.corpus
        path = most_probable(chain, corpus)
        used = path[0, run_starts(path[0])].tolist()
        order = np.array(list(dict.fromkeys([*used, *range(chain.classes)])))
        numbers = np.argsort(order)
        means, variances = in_units(chain.processes, centre, unit)
        return cls(
            _spans(corpus, path, numbers),
            log_joint - corpus.samples.size * float(np.log(unit)),
            means[order],
            variances[order],
            chain.processes.transitions[order][:, order],
            Hyperparameters.of(chain.learner.theta, unit),
            chain,
            path,
            numbers,
            centre,
            unit,
        )

    @property
    def classes(self) -> int:
        """How many classes `segments` use."""
        return 1 + max(span.label for spans in self.segments for span in spans)

    def decode(
        self, sequences: Sequence[Floats], cut_scores: Sequence[Floats] | None = None
    ) -> tuple[Spans, ...]:
        """Segment new sequences with this model, which is not changed.

        Args:
            sequences: Each (samples, dimensions), with the dimensions that were fitted.
            cut_scores: As in `GPHSMM.fit`.

        Returns:
            The most probable segments of each sequence.

        Raises:
            TakecutError: A sequence does not suit the model.

        Example:
            >>> fit.decode([series[:200]])[0]
        """
        samples = joined(sequences)
        if samples.shape[1] != len(self._centre):
            raise TakecutError(
                f"the model has {len(self._centre)} dimensions, not {samples.shape[1]}"
            )
        samples = ((samples - self._centre) / self._unit).clip(-_FARTHEST_SAMPLE, _FARTHEST_SAMPLE)
        corpus = corpus_of(samples, [len(sequence) for sequence in sequences], cut_scores)
        for sequence in sequences:
            self._chain.lengths.check(len(sequence))
        return _spans(corpus, most_probable(self._chain, corpus), self._numbers)

    def confidence(
        self, tolerance: int = 1, sweeps: int = 20, progress: Progress = ignore
    ) -> tuple[Floats, ...]:
        """Return, for each sequence, the probability of a cut near each segment's start.

        It is the share of further Gibbs sweeps that cut within `tolerance` samples. Each draw holds
        out the samples around the cut, so a class that only fits itself earns no confidence.
        """
        fitted = self._chain
        corpus = fitted.corpus
        classes = min(fitted.classes, self.classes + 1)  # Unused ones are all alike, so one does.
        chain = Chain(corpus, fitted.lengths, classes, fitted.learner.theta, fitted.prior_strength)
        chain.start_from(np.array([self._numbers[self._path[0]], self._path[1]]))
        starts = [np.array([span.start for span in spans]) for spans in self.segments]
        hits = [np.zeros(len(some)) for some in starts]
        random = np.random.default_rng(0)
        for sweep in range(sweeps):
            chain.sweep(random, part(progress, sweep / sweeps, (sweep + 1) / sweeps))
            for span, some, hit in zip(corpus.spans, starts, hits, strict=True):
                cuts = 1 + np.flatnonzero(chain.path[1, span][1:] == 0)
                near = cuts.searchsorted(some + tolerance + 1) > cuts.searchsorted(some - tolerance)
                hit += near | (some == 0)
        return tuple(hit / sweeps for hit in hits)


def corpus_of(samples: Floats, sizes: list[int], cut_scores: Sequence[Floats] | None) -> Corpus:
    """Check the cut scores against the sequences' sizes, and pack both."""
    if cut_scores is None:
        return Corpus.of(samples, sizes, np.zeros(len(samples)))
    if [np.shape(scores) for scores in cut_scores] != [(size,) for size in sizes]:
        raise TakecutError("cut_scores needs one array for each sequence, with a value a sample")
    scores = np.concatenate(cut_scores).clip(-_STRONGEST_CUT_SCORE, _STRONGEST_CUT_SCORE)
    if np.isnan(scores).any():
        raise TakecutError("cut_scores holds NaN")
    return Corpus.of(samples, sizes, scores)


def most_probable(chain: Chain, corpus: Corpus) -> Ints:
    """Return the best path (2, T) through a corpus under a refreshed chain's model."""
    path = np.zeros((2, corpus.bounds[-1]), np.int32)
    model = chain.processes, chain.lengths.log_prior, chain.edges
    for span in corpus.spans:
        samples, cut_scores = corpus.samples[span], corpus.cut_scores[span]
        sample_path(samples, cut_scores, *model, NO_UNIFORMS, path[0, span], path[1, span])
    return path


def _spans(corpus: Corpus, path: Ints, numbers: Ints) -> tuple[Spans, ...]:
    found = []
    for span in corpus.spans:
        labels, offsets = path[:, span]
        starts = [0, *(1 + np.flatnonzero(offsets[1:] == 0)).tolist()]
        classes = numbers[labels[starts]].tolist()
        bounds = pairwise([*starts, len(labels)])
        found.append(tuple(Span(*ends, c) for ends, c in zip(bounds, classes, strict=True)))
    return tuple(found)
