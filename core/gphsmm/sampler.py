"""One chain of the blocked Gibbs sampler: Algorithm 1."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..values.progress import Progress, part
from .kernels import SMOOTHING, count, regress, sample_path
from .lengths import Lengths
from .process import Learner, blank

NO_UNIFORMS = np.zeros((0, 2))
"""Makes `sample_path` find the most probable segmentation."""

# The most that is held out at once, as a share of all samples and in longest segments.
_BLOCK_SHARE = 0.4
_BLOCK_SEGMENTS = 16


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sequences, end to end, as the kernels take them.

    Attributes:
        samples: (T, dimensions) float32.
        bounds: Where each sequence starts, then T.
        cut_scores: (T,) float32 log prior on a cut before each sample.
    """

    samples: Floats
    bounds: tuple[int, ...]
    cut_scores: Floats

    @classmethod
    def of(cls, samples: Floats, sizes: Sequence[int], cut_scores: Floats) -> "Corpus":
        bounds = (0, *np.cumsum(sizes).tolist())
        return cls(samples.astype(np.float32, order="C"), bounds, cut_scores.astype(np.float32))

    @property
    def spans(self) -> list[slice]:
        return [slice(start, end) for start, end in pairwise(self.bounds)]


class Chain:
    """A segmentation of the corpus, and the model that follows from it. Sweeps change both.

    Attributes:
        path: (2, T) each sample's class, and its offset within its segment.
        prior_strength: Of the shared noise level; see `regress`. Infinite if `theta` is fixed.
    """

    def __init__(
        self, corpus: Corpus, lengths: Lengths, classes: int, theta: Floats, prior_strength: float
    ) -> None:
        self.corpus, self.lengths, self.classes, self.prior_strength = (
            corpus,
            lengths,
            classes,
            prior_strength,
        )
        self.learner = Learner(theta, prior_strength)
        self.edges = lengths.state_edges(classes)
        self.path = np.zeros((2, len(corpus.samples)), np.int32)
        self.tally, self.processes = blank(classes, lengths.longest, corpus.samples.shape[1])

    def start_from(self, path: Ints) -> None:
        self.path[:] = path
        for table in self.tally:
            table[:] = 0
        for span in self.corpus.spans:
            labels, offsets = self.path[0, span], self.path[1, span]
            count(self.tally, self.corpus.samples[span], labels, offsets, 1.0)

    def run(self, sweeps: int, random: np.random.Generator, progress: Progress) -> None:
        for sweep in range(sweeps):
            self.sweep(random, part(progress, sweep / sweeps, (sweep + 1) / sweeps))
            # Not at first: until segments line up, any kernel but a flat one looks wrong.
            if self.prior_strength < np.inf and 3 * sweep >= sweeps and (sweeps - sweep) % 2:
                self.learner.improve(self.tally, self.processes)

    def sweep(self, random: np.random.Generator, progress: Progress) -> None:
        """Hold out each block in turn, and draw its segments from the model of the rest."""
        corpus, tally, model = self.corpus, self.tally, self.processes
        theta, log_lengths = self.learner.theta, self.lengths.log_prior
        every_label, every_offset = self.path
        for first, last, *pinned in self._blocks(random):
            progress(first / corpus.bounds[-1])
            block = slice(first, last + 1)
            samples, labels, offsets = (
                corpus.samples[block],
                every_label[block],
                every_offset[block],
            )
            edges = self._pinned(first, last, pinned) if any(pinned) else self.edges
            uniforms = random.random((len(samples), 2))
            count(tally, samples, labels, offsets, -1.0)
            regress(theta, self.prior_strength, tally, model)
            sample_path(
                samples,
                corpus.cut_scores[block],
                model,
                log_lengths,
                edges,
                uniforms,
                labels,
                offsets,
            )
            count(tally, samples, labels, offsets, 1.0)

    def _pinned(self, first: int, last: int, pinned: list[bool]) -> Floats:
        edges = self.edges.copy()
        for side, sample in enumerate((first, last)):
            if pinned[side]:
                edges[side] = -np.inf
                edges[side, self.path[1, sample], self.path[0, sample]] = 0.0
        return edges

    def _blocks(self, random: np.random.Generator) -> Iterator[tuple[int, int, bool, bool]]:
        """Yield each block's first and last sample, and whether each of them keeps its state.

        The paper's block is a sequence. One that is long, or most of the corpus, is split at places
        that move, and neighbouring blocks share the sample that pins them together.
        """
        total, lengths = self.corpus.bounds[-1], self.lengths
        size = min(_BLOCK_SHARE * total, _BLOCK_SEGMENTS * lengths.longest)
        step = math.ceil(max(size, 3 * lengths.mean))
        for start, end in pairwise(self.corpus.bounds):
            pins: Sequence[int] = ()
            if end - start > step or 2 * (end - start) > total:
                first = start + 1 + int(random.random() * min(step, end - start))
                pins = range(first, end - 1, step)
            for first, last in pairwise((start, *pins, end - 1)):
                yield first, last, first > start, last < end - 1

    def refresh(self) -> float:
        """Bring `processes` up to date. Return the log marginal likelihood of what is tallied."""
        return regress(self.learner.theta, self.prior_strength, self.tally, self.processes)[0]

    def log_joint(self) -> float:
        """Return log p(samples, segmentation), with processes and transitions integrated out."""
        offsets, bounds = self.path[1], np.array(self.corpus.bounds)
        is_cut = offsets == 0
        is_cut[bounds[:-1]] = False
        cuts = np.flatnonzero(is_cut)
        prior = self.lengths.log_prior[offsets[cuts - 1]].sum() + self.corpus.cut_scores[cuts].sum()
        prior += self.edges[0, offsets[bounds[:-1]], 0].sum()
        prior += self.lengths.edges[1, offsets[bounds[1:] - 1]].sum()
        counts = self.tally.transitions
        order = _log_rising(SMOOTHING, counts) - _log_rising(
            self.classes * SMOOTHING, counts.sum(1)
        )
        return self.refresh() + float(prior) + order


def _log_rising(start: float, counts: Floats) -> float:
    """Return the sum over `counts` of log(start (start + 1) ... (start + count - 1))."""
    ends = (start + counts[counts > 0]).tolist()
    return sum(map(math.lgamma, ends)) - len(ends) * math.lgamma(start)


def random_path(
    corpus: Corpus, lengths: Lengths, classes: int, random: np.random.Generator
) -> Ints:
    """Cut at random, as the paper does, but put segments that look alike in one class."""
    total = corpus.bounds[-1]
    below = np.cumsum(np.exp(lengths.log_prior))
    pieces: list[Ints] = []
    for start, end in pairwise(corpus.bounds):
        drawn = below[:-1].searchsorted(random.random((end - start) // lengths.shortest), "right")
        cuts = start + np.cumsum(drawn + 1)
        pieces += [np.array([start]), cuts[cuts < end]]
    starts = np.concatenate(pieces)
    sizes = np.append(starts[1:], total) - starts

    # The seeding of k-means++, on each segment's mean and spread.
    means = np.add.reduceat(corpus.samples, starts) / sizes[:, None]
    squares = np.add.reduceat(np.square(corpus.samples), starts) / sizes[:, None]
    looks = np.hstack([means, np.sqrt(np.maximum(squares - means**2, 0))])
    # |a - b|^2 as one product: (a, |a|^2, 1) . (-2 b, 1, |b|^2).
    norms = np.square(looks).sum(axis=1, keepdims=True)
    ones = np.ones_like(norms)
    looks, partners = np.hstack([looks, norms, ones]), np.hstack([-2 * looks, ones, norms])
    distances = np.empty((classes, len(starts)))
    nearest = np.full(len(starts), 1e30)
    for distance, luck in zip(distances, random.exponential(size=distances.shape), strict=True):
        np.matmul(looks, partners[(nearest / luck).argmax()], out=distance)
        np.minimum(nearest, distance, out=nearest)
    return path_of(distances.argmin(axis=0), sizes)


def path_of(labels: Ints, sizes: Ints) -> Ints:
    """Return each sample's class and offset, for segments of these classes and sizes."""
    ends = np.cumsum(sizes)
    return np.array([labels.repeat(sizes), np.arange(ends[-1]) - (ends - sizes).repeat(sizes)])
