"""One chain of the blocked Gibbs sampler: Algorithm 1."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from ..progress import Progress
from .kernels import SMOOTHING, count, regress, trace
from .lengths import Lengths
from .process import Learner, blank

NO_DICE = np.zeros((0, 2))
"""Makes `trace` find the most probable segmentation."""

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
        trust: In the shared noise level; see `regress`. Infinite if `theta` is not to be learned.
    """

    def __init__(
        self, corpus: Corpus, lengths: Lengths, classes: int, theta: Floats, trust: float
    ) -> None:
        self.corpus, self.lengths, self.classes, self.trust = corpus, lengths, classes, trust
        self.learner = Learner(theta, trust)
        self.edges = lengths.state_edges(classes)
        self.path = np.zeros((2, len(corpus.samples)), np.int32)
        self.tally, self.processes = blank(classes, lengths.longest, corpus.samples.shape[1])

    def start_from(self, path: Ints) -> None:
        self.path[:] = path
        for table in self.tally:
            table[:] = 0
        for span in self.corpus.spans:
            count(self.tally, self.corpus.samples[span], *self.path[:, span], 1.0)

    def run(self, sweeps: int, random: np.random.Generator, progress: Progress) -> None:
        for sweep in range(sweeps):
            self.sweep(random, lambda done, sweep=sweep: progress((sweep + done) / sweeps))
            if self.trust < np.inf and (sweeps - sweep) % 2:
                # Until segments line up, any kernel but a flat one looks wrong.
                self.learner.improve(self.tally, self.processes, kernel=3 * sweep > sweeps)

    def sweep(self, random: np.random.Generator, progress: Progress) -> None:
        """Hold out each block in turn, and draw its segments from what the rest has taught."""
        corpus = self.corpus
        for block, pinned in self._blocks(random):
            progress(block.start / corpus.bounds[-1])
            samples, labels, offsets = (
                corpus.samples[block],
                self.path[0, block],
                self.path[1, block],
            )
            edges = self.edges.copy() if any(pinned) else self.edges
            for side, sample in enumerate((0, -1)):
                if pinned[side]:
                    edges[side] = -np.inf
                    edges[side, offsets[sample], labels[sample]] = 0.0
            count(self.tally, samples, labels, offsets, -1.0)
            self.refresh()
            trace(
                samples,
                corpus.cut_scores[block],
                self.processes,
                self.lengths.log_prior,
                edges,
                random.random((len(labels), 2)),
                labels,
                offsets,
            )
            count(self.tally, samples, labels, offsets, 1.0)

    def _blocks(self, random: np.random.Generator) -> Iterator[tuple[slice, tuple[bool, bool]]]:
        """Yield each block, and whether its first and its last sample keep their states.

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
                yield slice(first, last + 1), (first > start, last < end - 1)

    def refresh(self) -> float:
        """Bring `processes` up to date. Return the log marginal likelihood of what is tallied."""
        return regress(self.learner.theta, self.trust, self.tally, self.processes)[0]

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
    return sum(math.lgamma(start + n) - math.lgamma(start) for n in counts[counts > 0].tolist())


def random_path(
    corpus: Corpus, lengths: Lengths, classes: int, random: np.random.Generator
) -> Ints:
    """Cut at random, as the paper does, but put segments that look alike in one class."""
    total = corpus.bounds[-1]
    below = np.cumsum(np.exp(lengths.log_prior))
    pieces = []
    for start, end in pairwise(corpus.bounds):
        drawn = below[:-1].searchsorted(random.random((end - start) // lengths.shortest), "right")
        cuts = start + np.cumsum(drawn + 1)
        pieces += [[start], cuts[cuts < end]]
    starts = np.concatenate(pieces)
    sizes = np.append(starts[1:], total) - starts

    # The seeding of k-means++, on each segment's mean and spread.
    means = np.add.reduceat(corpus.samples, starts) / sizes[:, None]
    squares = np.add.reduceat(np.square(corpus.samples), starts) / sizes[:, None]
    looks = np.hstack([means, np.sqrt(np.maximum(squares - means**2, 0))])
    norms = np.square(looks).sum(axis=1)
    distances = np.empty((classes, len(starts)))
    nearest = np.full(len(starts), 1e30)
    for label, luck in enumerate(random.exponential(size=distances.shape)):
        seed = (nearest / luck).argmax()
        distances[label] = norms + norms[seed] - looks @ (2 * looks[seed])
        nearest = np.minimum(nearest, distances[label])
    return path_of(distances.argmin(axis=0), sizes)


def path_of(labels: Ints, sizes: Ints) -> Ints:
    """Return each sample's class and offset, for segments of these classes and sizes."""
    ends = np.cumsum(sizes)
    return np.array([labels.repeat(sizes), np.arange(ends[-1]) - (ends - sizes).repeat(sizes)])
