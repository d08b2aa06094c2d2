"""What the bones' lengths and branching say: where the body starts, and which chains are limbs."""

from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from ..numeric.arrays import Floats

_BRANCH_SHARE = 0.08
"""A branch with less of the skeleton's length than this is no part of the body's plan."""

_MIRROR_LIKENESS = 0.8
"""The shorter of a left and a right limb is at least this share of the longer."""

_MOST_FORKS = 24


@dataclass(frozen=True)
class Limb:
    """A leg's hip, knee, ankle and toe, or an arm's shoulder, elbow, wrist and fingertip."""

    base: int
    middle: int
    end: int
    tip: int


Pair = tuple[Limb, Limb]
Fork = tuple[int, int]
"""The first joints of two branches that mirror each other."""


class Skeleton:
    """A tree of joints, measured on some poses (frames, joints, 3).

    Attributes:
        lengths: (joints,) of the bone from each joint's parent.
        reach: (joints,) length of that bone and of the longest chain below it.
        limbs: The legs and the arms, if it has both; which is left is not known here.
        root: Where legs and trunk meet, or else the first joint at which the body branches. Static
            roots and controls lie outside it.
        depth: (joints,) distance along the bones from the root; NaN outside the body.
    """

    def __init__(self, parents: tuple[int, ...], poses: Floats) -> None:
        self._poses = poses
        self._parents = parents
        self._children: list[list[int]] = [[] for _ in range(len(parents) + 1)]  # [-1]: the tops
        for joint, parent in enumerate(parents):
            self._children[parent].append(joint)
        above = [joint if parent < 0 else parent for joint, parent in enumerate(parents)]
        # The gap from a static root to the hips is no bone: its least length counts for little.
        self.lengths = np.quantile(np.linalg.norm(poses - poses[:, above], axis=2), 0.1, axis=0)
        self.reach = self.lengths.copy()
        self._below = np.zeros(len(parents))
        for joint in reversed(range(len(parents))):
            if children := self._children[joint]:
                self.reach[joint] += self.reach[children].max()
                self._below[joint] = (self._below[children] + self.lengths[children]).sum()
        self._hang_from(max(self._children[-1], key=lambda top: self._below[top]))
        self.limbs: tuple[Pair, Pair] | None = None
        if (forks := self._legs_and_arms()) is None:
            self._hang_from(self._first_branching())
        else:
            legs, arms = forks
            self._hang_from(self._meeting(legs[0], arms[0]))
            self.limbs = self._pair(legs), self._pair(arms)

    def _hang_from(self, root: int) -> None:
        self.root = root
        self.depth = np.full(len(self._parents), np.nan)
        self.depth[root] = 0
        for joint, parent in enumerate(self._parents):
            if joint > root and parent >= 0:
                self.depth[joint] = self.depth[parent] + self.lengths[joint]

    def _first_branching(self) -> int:
        joint = self.root
        while True:
            least = _BRANCH_SHARE * self._below[joint]
            branches = [child for child in self._children[joint] if self._below[child] > least]
            if len(branches) != 1:
                return joint
            joint = branches[0]

    def chain(self, joint: int) -> list[int]:
        """Return the joints from this one to the farthest tip below it."""
        chain = [joint]
        while children := self._children[chain[-1]]:
            chain.append(max(children, key=lambda child: self.reach[child]))
        return chain

    def chain_lengths(self) -> Floats:
        """Return (joints,) the length of the chain that each bone is in, from where it forks."""
        lengths: Floats = self.reach.copy()
        for joint, children in enumerate(self._children[:-1]):
            if children:
                lengths[max(children, key=lambda child: self.reach[child])] = lengths[joint]
        return lengths

    def _legs_and_arms(self) -> tuple[Fork, Fork] | None:
        """Return the long mirrored pair nearest the root and the longest one beyond, or None."""

        def reach(fork: Fork) -> float:
            return float(self.reach[fork[0]])

        def depth(fork: Fork) -> float:
            return float(self.depth[self._parents[fork[0]]])

        def holds(outer: Fork, inner: Fork) -> bool:
            below = inner != outer and self._meeting(outer[0], inner[0]) in outer
            return below and 3 * reach(inner) > reach(outer) - self.lengths[outer[0]]

        forks = sorted(self._mirrored_branches(), key=reach, reverse=True)[:_MOST_FORKS]
        # Two copies of the body, as control rigs have, mirror each other but are no limbs.
        forks = [outer for outer in forks if not any(holds(outer, inner) for inner in forks)]
        if not forks:
            return None
        legs = max(forks, key=lambda fork: reach(fork) - depth(fork))
        beyond = [f for f in forks if depth(f) > depth(legs) and 3 * reach(f) > reach(legs)]
        longest = [fork for fork in beyond if reach(fork) > _MIRROR_LIKENESS * reach(beyond[0])]
        if not longest:
            return None
        return legs, max(longest, key=lambda fork: self._meeting(legs[0], fork[0]))

    def _meeting(self, a: int, b: int) -> int:
        """Return the lowest joint that is above or at both."""
        while a != b:
            a, b = min(a, b), self._parents[max(a, b)]
        return a

    def _pair(self, fork: Fork) -> Pair:
        return self._limb(fork[0]), self._limb(fork[1])

    def _mirrored_branches(self) -> list[Fork]:
        sizes = self.reach, self._below + self.lengths

        def likeness(pair: Fork) -> float:
            a, b = pair
            return float(min(min(size[a], size[b]) / max(size[a], size[b]) for size in sizes))

        pairs = []
        for joint in np.flatnonzero(~np.isnan(self.depth)):
            long = sorted(self._children[joint], key=lambda child: -self.reach[child])[:6]
            limbs = [child for child in long if self._below[child] and len(self.chain(child)) > 2]
            taken: set[int] = set()
            for pair in sorted(combinations(limbs, 2), key=likeness, reverse=True):
                if likeness(pair) >= _MIRROR_LIKENESS and taken.isdisjoint(pair):
                    pairs.append(pair)
                    taken.update(pair)
        return pairs

    def _limb(self, first: int) -> Limb:
        """The limb is the longest two bones in a row. Skip joints that never bend."""
        chain = self.chain(first)
        hinges = [first]
        for joint, after in pairwise(chain[1:]):
            bent = self._distance(hinges[-1], joint) + self._distance(joint, after)
            straight = self._distance(hinges[-1], after)
            if straight < 0.9999 * bent or straight > self.reach[first] / 2:
                hinges.append(joint)
        hinges.append(chain[-1])
        if len(hinges) < 3:
            hinges = chain
        if len(hinges) > 3 and self.lengths[first] < 0.05 * self.reach[first]:
            hinges = hinges[1:]  # it starts on the spine: a collarbone or half a pelvis
        bones = np.diff(self.depth[hinges])
        # A collarbone can be as long as a forearm, so near ties go to the outer pair.
        at = int(np.argmax(bones[:-1] * bones[1:] * 1.3 ** np.arange(len(bones) - 1)))
        return Limb(hinges[at], hinges[at + 1], hinges[at + 2], chain[-1])

    def _distance(self, a: int, b: int) -> float:
        return float(np.linalg.norm(self._poses[:, a] - self._poses[:, b], axis=1).mean())
