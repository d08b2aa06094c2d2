"""One class's Gaussian process: its hyperparameters, how they are learned, and its posterior."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..numeric.arrays import Floats
from ..values.errors import TakecutError
from .kernels import Processes, Tally, regress

# In terms of the data's variance. Noise-free data would otherwise drive the noise to zero.
_LEAST_NOISE = 1e-4
_STEP = 2.0


@dataclass(frozen=True)
class Hyperparameters:
    """The kernel of equation 5 and the noise of equation 4, over offsets p and q in samples.

    k(p, q) = theta0 exp(-theta1 (p - q)^2 / 2) + theta2 + theta3 p q, and the noise is 1 / beta.
    """

    theta0: float
    theta1: float
    theta2: float
    theta3: float
    beta: float

    def __post_init__(self) -> None:
        if not (all(0 <= value < np.inf for value in vars(self).values()) and self.beta > 0):
            raise TakecutError("each theta must be zero or more, and beta above zero")

    def theta(self, unit: float = 1.0) -> Floats:
        """Return the array that the kernels take, for data that was divided by `unit`."""
        theta = np.array([self.theta0, self.theta1, self.theta2, self.theta3, 1 / self.beta])
        return rescaled(theta, unit**-2)

    @classmethod
    def of(cls, theta: Floats, unit: float) -> "Hyperparameters":
        """Undo `theta`."""
        theta0, theta1, theta2, theta3, noise = rescaled(theta, unit**2).tolist()
        return cls(theta0, theta1, theta2, theta3, 1 / noise)


def rescaled(theta: Floats, factor: float) -> Floats:
    """Multiply every variance by `factor`. The kernel's width stays."""
    scaled = theta * factor
    scaled[1] = theta[1]
    return scaled


def first_guess(mean_length: float) -> Floats:
    """Return theta for data of unit variance: smooth paths, and a high noise level."""
    return np.array([0.1, (4 / mean_length) ** 2, 0.1, 0.01 / mean_length**2, 0.5])


def blank(classes: int, longest: int, dimensions: int) -> tuple[Tally, Processes]:
    """Return an empty tally, and arrays to hold the processes fitted to it."""
    by_offset, by_dimension = (classes, longest), (classes, dimensions)
    tally = by_offset, (classes, longest, dimensions), by_dimension, (classes, classes)
    processes = (classes, dimensions, longest), by_offset, by_dimension, (classes, classes)
    return Tally(*map(np.zeros, tally)), Processes(*map(np.zeros, processes))


class Learner:
    """Maximises the marginal likelihood by coordinate steps, while the segments change."""

    def __init__(self, theta: Floats, prior_strength: float) -> None:
        self.theta = theta
        self._prior_strength = prior_strength
        self._steps = [_STEP] * 4

    def improve(self, tally: Tally, scratch: Processes) -> None:
        """Try one step in each of the kernel's parameters, then fit the noise.

        A parameter keeps its direction for as long as its steps succeed.
        """
        scratch = scratch._replace(means=np.empty((0, 0, 0)))
        best, level = regress(self.theta, self._prior_strength, tally, scratch)
        for which in range(4):
            trial = self.theta.copy()
            trial[which] *= self._steps[which]
            evidence, trial_level = regress(trial, self._prior_strength, tally, scratch)
            if evidence > best + 1e-3:
                self.theta, best, level = trial, evidence, trial_level
            else:
                self._steps[which] = 1 / self._steps[which]
        self.theta = rescaled(self.theta, max(level, _LEAST_NOISE / self.theta[4]))


def posterior(
    segments: Sequence[Floats], hyperparameters: Hyperparameters | None = None
) -> tuple[Floats, Floats]:
    """Return the predictive mean and variance of the class that these segments make up.

    Args:
        segments: Each (samples, dimensions), aligned at their starts. The cost is cubic in the
            longest one, so thin long segments to a few hundred samples first.
        hyperparameters: Learned from the segments if not given.

    Returns:
        Two arrays (longest, dimensions). The variance includes the noise.
    """
    samples, centre, unit = standardised(segments)
    lengths = [len(segment) for segment in segments]
    offsets = np.concatenate([np.arange(length) for length in lengths])
    tally, processes = blank(1, max(lengths), len(centre))
    tally.counts[0] = np.bincount(offsets)
    np.add.at(tally.sums[0], offsets, samples)
    tally.squares[0] = np.square(samples).sum(axis=0)
    if hyperparameters is None:
        prior_strength = float(np.mean(lengths))
        learner = Learner(first_guess(prior_strength), prior_strength)
        for _ in range(10):
            learner.improve(tally, processes)
        regress(learner.theta, prior_strength, tally, processes)
    else:
        regress(hyperparameters.theta(unit), np.inf, tally, processes)
    means, variances = in_units(processes, centre, unit)
    return means[0], variances[0]


def standardised(sequences: Sequence[Floats]) -> tuple[Floats, Floats, float]:
    """Return the sequences end to end at mean 0 and variance 1, with the mean and unit taken out.

    One unit serves all dimensions, so that they keep their weights.
    """
    samples = joined(sequences)
    centre = samples.mean(axis=0)
    samples -= centre
    unit = float(np.sqrt(np.square(samples).mean())) or 1.0
    return samples / unit, centre, unit


def joined(sequences: Sequence[Floats]) -> Floats:
    """Check the sequences, and return a copy of them end to end."""
    shapes = [np.shape(sequence) for sequence in sequences]
    if not shapes or any(len(shape) != 2 or 0 in shape for shape in shapes):
        raise TakecutError("give a list of arrays, each (samples, dimensions) and none empty")
    if len({shape[1] for shape in shapes}) > 1:
        raise TakecutError("the sequences must all have the same number of dimensions")
    samples = np.concatenate(sequences, dtype=np.float64)
    if not np.isfinite(samples).all():
        raise TakecutError("the sequences hold NaN or infinite values: fill those in first")
    return samples


def in_units(processes: Processes, centre: Floats, unit: float) -> tuple[Floats, Floats]:
    """Return the means and variances (classes, offsets, dimensions) in the data's own units."""
    means, variances, scales, _ = processes
    return (
        means.transpose(0, 2, 1) * unit + centre,
        variances[:, :, None] * scales[:, None, :] * unit**2,
    )
