"""How long segments are: the Poisson prior of equation 9, and its form at a sequence's ends."""

from dataclasses import dataclass

import numpy as np

from ..numeric.arrays import Floats
from ..values.errors import TakecutError

MAX_LENGTH = 1000


@dataclass(frozen=True, eq=False)
class Lengths:
    """A prior over the lengths 1 to K. Index j stands for length j + 1, or for offset j.

    Attributes:
        log_prior: (K,) log probability of each length.
        edges: (2, K) log weight of each offset at a sequence's first and last sample.
    """

    shortest: int
    mean: float
    longest: int
    open_ends: bool
    log_prior: Floats
    edges: Floats

    @classmethod
    def poisson(cls, shortest: int, mean: float, longest: int, open_ends: bool) -> "Lengths":
        """With `open_ends`, it is as likely as not that a sequence starts or ends mid-segment."""
        if not 1 <= shortest <= mean <= longest <= MAX_LENGTH:
            raise TakecutError(
                f"the lengths must be in order, 1 <= min <= mean <= max <= {MAX_LENGTH} samples, "
                f"not {shortest}, {mean:g} and {longest}"
            )
        log_prior = np.cumsum(np.log(mean / np.arange(1, longest + 1)))
        log_prior[: shortest - 1] = -np.inf
        log_prior -= np.logaddexp.reduce(log_prior)
        edges = np.array([np.full(longest, -np.inf), log_prior])
        edges[0, 0] = 0.0
        if open_ends:
            at_least = np.logaddexp.accumulate(log_prior[::-1])[::-1]
            anywhere = np.array([np.zeros(longest), at_least]) - np.logaddexp.reduce(at_least)
            edges = np.logaddexp(edges, anywhere) - np.log(2)
        return cls(shortest, mean, longest, open_ends, log_prior, edges)

    def check(self, samples: int) -> None:
        """Refuse a sequence that whole segments cannot tile, unless its ends are open."""
        if not self.open_ends and -(-samples // self.longest) * self.shortest > samples:
            raise TakecutError(
                f"segments of {self.shortest} to {self.longest} samples cannot tile a sequence of "
                f"{samples}: widen the lengths, or allow open ends"
            )

    def state_edges(self, classes: int) -> Floats:
        """Return `edges` for each class, (2, K, C); any class is as likely to come first."""
        edges = self.edges[:, :, None].repeat(classes, axis=2)
        edges[0] -= np.log(classes)
        return edges
