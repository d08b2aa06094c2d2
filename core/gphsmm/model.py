"""GP-HSMM's public interface: the settings, the best of several chains, the class count."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.threads import in_order
from ..values.errors import TakecutError
from ..values.progress import Progress, ignore, part
from .fit import Fit, corpus_of, most_probable
from .lengths import Lengths
from .process import Hyperparameters, first_guess, standardised
from .sampler import Chain, Corpus, path_of, random_path

Given = Sequence[tuple[int, int, int]]
"""One sequence's (start, end, class) segments."""

_DEFAULT_MEAN_LENGTH = 20.0
_CLASS_COUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50)
# The search for a class count stops after this many counts in a row that fit worse...
_PATIENCE = 3
# ...or this many whose extra classes no chain uses.
_SPARE = 2
# It starts at one class for this many segments, since a long sequence seldom has fewer.
_SEGMENTS_A_CLASS, _HIGHEST_START = 250, 10


@dataclass(frozen=True)
class GPHSMM:
    """The Gaussian process hidden semi-Markov model of Nakamura et al. (2017).

    Lengths are in samples. Any that is left out follows from the others: the shortest is half the
    mean and the longest twice it.

    Attributes:
        classes: How many there may be. Inferred if None.
        sweeps: Of the Gibbs sampler, in each chain.
        restarts: Chains to run; the most likely one is kept.
        hyperparameters: Fixed ones, which give the paper's model. Learned if None.
        open_ends: A sequence may start and end mid-segment, so that its first and last segments
            may be shorter than `min_length`.
        threads: For the chains; one a core if None. The result does not depend on it.
    """

    classes: int | None = None
    min_length: int | None = None
    mean_length: float | None = None
    max_length: int | None = None
    sweeps: int = 10
    restarts: int = 8
    seed: int = 0
    hyperparameters: Hyperparameters | None = None
    open_ends: bool = True
    threads: int | None = None

    def __post_init__(self) -> None:
        counts = ("classes", "min_length", "max_length", "restarts", "threads")
        for name in (*counts, "sweeps", "seed"):
            value, least = getattr(self, name), int(name in counts)
            if value is not None and not (isinstance(value, Integral) and int(value) >= least):
                raise TakecutError(f"{name} must be a whole number from {least} up, not {value!r}")

    def fit(
        self,
        sequences: Sequence[Floats],
        *,
        cut_scores: Sequence[Floats] | None = None,
        initial: Sequence[Given] | None = None,
        progress: Progress = ignore,
    ) -> Fit:
        """Learn classes that all the sequences share, and cut each sequence into them.

        Args:
            sequences: Each (samples, dimensions).
            cut_scores: For each sequence, (samples,) log prior odds of a cut before each sample.
            initial: For each sequence, (start, end, class) segments that tile it. Every chain
                starts from these, and they set the class count if `classes` is None.

        Returns:
            The best chain's model, and each sequence's segments under it.

        Raises:
            TakecutError: The sequences differ in dimensions, hold a value that is not finite, or do
                not suit the limits on length.

        Example:
            >>> GPHSMM(classes=2, mean_length=30).fit([series]).segments[0]
        """
        classes = self.classes
        if classes is None and initial is not None:
            classes = 1 + max((label for some in initial for _, _, label in some), default=0)
        if classes is None:
            fits = self.fit_each_count(sequences, cut_scores=cut_scores, progress=progress)
            return max(fits, key=lambda fit: fit.log_likelihood)
        return self._best_of(
            range(self.restarts), classes, sequences, cut_scores, initial, progress
        )

    def _best_of(
        self,
        chains: range,
        classes: int,
        sequences: Sequence[Floats],
        cut_scores: Sequence[Floats] | None,
        initial: Sequence[Given] | None,
        progress: Progress,
    ) -> Fit:
        """Run the chains with these numbers, and keep the most likely; of equals, the first."""
        samples, centre, unit = standardised(sequences)
        corpus = corpus_of(samples, [len(sequence) for sequence in sequences], cut_scores)
        lengths = self._lengths()
        for sequence in sequences:
            lengths.check(len(sequence))
        given = None if initial is None else _given_path(initial, corpus, lengths, classes)
        # A class's own noise outweighs the shared level once it holds more than a segment.
        theta, prior_strength = first_guess(lengths.mean), float(lengths.mean)
        if self.hyperparameters is not None:
            theta, prior_strength = self.hyperparameters.theta(unit), np.inf

        def run(number: int, progress: Progress) -> tuple[float, Chain]:
            random = np.random.default_rng([self.seed, number])
            chain = Chain(corpus, lengths, classes, theta, prior_strength)
            chain.start_from(
                random_path(corpus, lengths, classes, random) if given is None else given
            )
            if given is not None or not self.open_ends:
                # These may break the limits on length, which blocks with pinned edges cannot mend.
                chain.refresh()
                chain.start_from(most_probable(chain, corpus))
            chain.run(self.sweeps, random, progress)
            return chain.log_joint(), chain

        log_joint, chain = max(in_order(run, chains, progress, self.threads), key=lambda r: r[0])
        return Fit.of(chain, log_joint, centre, unit)

    def fit_each_count(
        self,
        sequences: Sequence[Floats],
        *,
        cut_scores: Sequence[Floats] | None = None,
        progress: Progress = ignore,
    ) -> list[Fit]:
        """Return the best fit for each count of classes in use, from the fewest to the most.

        The count is raised until classes go unused or the fit gets worse: the likelihood has each
        class's process integrated out, so it falls past the right count. On long sequences, the
        lowest counts are tried only if the best is near them. A few chains scout each offer, and
        only the most likely one gets all the restarts. `classes` is not looked at.
        """
        most = max(1, sum(map(len, sequences)) / self._lengths().mean)
        first = min(most // _SEGMENTS_A_CLASS, _HIGHEST_START)
        low = [count for count in _CLASS_COUNTS if count < first]
        offers = [count for count in _CLASS_COUNTS if first <= count <= most]
        scouts = min(2 + self.restarts // 8, max(1, self.restarts // 2))
        alone = replace(self, threads=1)

        def scout(offer: int, progress: Progress) -> Fit:
            return alone._best_of(range(scouts), offer, sequences, cut_scores, None, progress)

        fits: dict[int, Fit] = {}

        def best() -> int:
            return max(fits, key=lambda offer: fits[offer].log_likelihood)

        with closing(in_order(scout, offers, part(progress, 0, 0.7), self.threads)) as scouted:
            for index, fit in enumerate(scouted):
                fits[offers[index]] = fit
                used = max(fit.classes for fit in fits.values())
                has_spare = index >= _SPARE and used <= offers[index - _SPARE]
                if has_spare or index - offers.index(best()) >= _PATIENCE:
                    break
        fewer = {fit.classes for fit in fits.values() if fit.classes < fits[best()].classes}
        if len(fewer) < _PATIENCE:
            scouted = in_order(scout, low, part(progress, 0.7, 0.7), self.threads)
            fits.update(zip(low, scouted, strict=True))
        found = list(fits.values())
        if rest := range(scouts, self.restarts):
            fit = self._best_of(rest, best(), sequences, cut_scores, None, part(progress, 0.7, 1))
            found += [fit] if fit.log_likelihood > fits[best()].log_likelihood else []
        by_count = {fit.classes: fit for fit in sorted(found, key=lambda fit: fit.log_likelihood)}
        return [by_count[count] for count in sorted(by_count)]

    def _lengths(self) -> Lengths:
        shortest, mean, longest = fill_lengths(
            self.min_length, self.mean_length, self.max_length, _DEFAULT_MEAN_LENGTH
        )
        return Lengths.poisson(math.ceil(shortest), mean, math.ceil(longest), self.open_ends)


def fill_lengths(
    shortest: float | None, mean: float | None, longest: float | None, default: float
) -> tuple[float, float, float]:
    """Work out the lengths that are None from the others, or failing that from a default mean."""
    if mean is None and shortest and longest:
        mean = math.sqrt(shortest * longest)
    elif mean is None:
        mean = 2 * shortest if shortest else longest / 2 if longest else default
    return shortest or mean / 2, mean, longest or 2 * mean


def _given_path(initial: Sequence[Given], corpus: Corpus, lengths: Lengths, classes: int) -> Ints:
    sizes = np.diff(corpus.bounds).tolist()
    tiles = len(initial) == len(sizes) and all(
        [0, *(end for _, end, _ in some)] == [*(start for start, _, _ in some), size]
        for some, size in zip(initial, sizes, strict=True)
    )
    segments = [segment for some in initial for segment in some]
    if not (tiles and all(start < end and 0 <= label < classes for start, end, label in segments)):
        raise TakecutError(
            f"the initial segments must tile each sequence, in classes from 0 to {classes - 1}"
        )
    starts, ends, labels = np.array(segments).T
    path = path_of(labels, ends - starts)
    path[1] %= lengths.longest
    return path
