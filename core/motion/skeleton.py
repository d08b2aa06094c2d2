"""What the bones' lengths and branching say: where the body starts, and which chains are limbs.

A bone with no child has no length in glTF or FBX, and importers invent one. So the length of such a
*tip* has no say in which chains are limbs, and a rig is read alike through every format.
"""

from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from ..numeric.arrays import Bools, Floats

_BRANCH_SHARE = 0.08
"""A branch with less of the skeleton's length than this is no part of the body's plan."""

_MIRROR_LIKENESS = 0.8
"""The shorter of a left and a right limb is at least this share of the longer."""

_TIP_SHARE = 0.5
"""While limbs are sought, a tip counts as this share of the bone before it."""

_LONGEST_TIP = 0.16
"""In legs: a foot from ankle to toe. Importers make it as long as the shin."""

_ARM_IN_LEGS = 0.6

_SHORTEST_THIGH, _SHORTEST_UPPER_ARM = 0.45, 0.72
"""As shares of the next bone. A shorter one is half a pelvis or a collarbone."""

_OUTWARD = 1.3
"""A collarbone can be as long as a forearm, so each pair of bones is favoured over the last."""

_WIDEST_HIPS = 0.4
"""In lengths of the limb. Hips are about 0.2 apart, and shoulders 0.6."""

_LONE_PAIR_SHARE = 0.3
"""A rig's only mirrored pair makes limbs if it is this share of the skeleton. Antennae are less."""

_MOST_FORKS = 24


@dataclass(frozen=True)
class Limb:
    """A leg's hip, knee, ankle and toe, or an arm's shoulder, elbow, wrist and fingertip.

    `tip` is `end` itself where the rig does not say how long the foot or hand is.
    """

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
        overlong: The tips that are too long to be real, and the share of each that counts.
        reach: (joints,) length of that bone and of the longest chain below it.
        legs: Both, or None. Which is left is not known here.
        arms: Two, one or none.
        chest: The joints whose mean is the top of the trunk, if there is one.
        size: The length of a leg, or of the legs that would suit the arms; with no limbs, of the
            longest chain.
        root: Where legs and trunk meet, or else the base of the trunk. Static roots and controls
            lie outside it.
        depth: (joints,) distance along the bones from the root; NaN outside the body.
    """

    def __init__(self, parents: tuple[int, ...], poses: Floats) -> None:
        self._places = poses.transpose(1, 2, 0).copy()  # With frames last, numpy's loops are long.
        self._distances: dict[tuple[int, int], float] = {}
        self._parents = parents
        self._children: list[list[int]] = [[] for _ in range(len(parents) + 1)]  # [-1]: the tops
        for joint, parent in enumerate(parents):
            self._children[parent].append(joint)
        above = [joint if parent < 0 else parent for joint, parent in enumerate(parents)]
        # The gap from a static root to the hips is no bone: its least length counts for little.
        bones = np.sort(_lengths(self._places - self._places[above]))  # Sorted is quicker.
        self._measured, longest = np.quantile(bones, [0.1, 0.9], axis=1)
        self._rigid: Bools = longest <= 1.1 * self._measured
        tips = np.array([not children for children in self._children[:-1]])
        before = np.minimum(self._measured[above], np.quantile(self._measured[~tips], 0.75))
        standard = np.where(tips, _TIP_SHARE * before, self._measured)
        self._measure(standard if standard.any() else self._measured)
        self._hang_from(max(self._children[-1], key=lambda top: self._below[top]))
        self.legs: Pair | None = None
        self.arms: tuple[Limb, ...] = ()
        self._hang_from(self._find_limbs())
        self.chest = self._trunk_top()
        self.size = self._size()

        ends = self._limb_ends()
        tips[ends] = False
        longest_tip = _LONGEST_TIP * self.size if ends else self.lengths.max()
        self._measure(np.where(tips, np.minimum(self._measured, longest_tip), self._measured))
        self._hang_from(self.root)
        self.overlong = {
            int(tip): float(self.lengths[tip] / self._measured[tip])
            for tip in np.flatnonzero(self.lengths < self._measured)
        }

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

    def length_of(self, limb: Limb) -> float:
        """Return the length of a limb's two long bones."""
        length, joint = 0.0, limb.end
        while joint != limb.base:
            length, joint = length + float(self._measured[joint]), self._parents[joint]
        return length

    def _limb_ends(self) -> list[int]:
        return [limb.end for limb in (*(self.legs or ()), *self.arms)]

    def _size(self) -> float:
        if self.legs:
            return float(np.mean([self.length_of(leg) for leg in self.legs]))
        if self.arms:
            return float(np.mean([self.length_of(arm) for arm in self.arms])) / _ARM_IN_LEGS
        return float(np.nanmax(self.depth))

    def _trunk_top(self) -> list[int]:
        if len(self.arms) == 2 or not self.legs:
            return [arm.base for arm in self.arms]
        spine = self._spine()
        if self.arms:  # The longest chain runs into the one arm, and the neck branches off it.
            fork = [j for j in spine if j < self.arms[0].base and len(self._children[j]) > 1][-1]
            return [max(set(self._children[fork]) - set(spine), key=lambda j: self.reach[j])]
        high = [j for j in spine[:-1] if 2 * self.depth[j] > self.length_of(self.legs[0])]
        return high[:1]

    def _measure(self, lengths: Floats) -> None:
        own, reach, below = lengths.tolist(), lengths.tolist(), [0.0] * len(lengths)
        for joint in reversed(range(len(own))):
            if children := self._children[joint]:
                reach[joint] += max(reach[child] for child in children)
                below[joint] = sum(below[child] + own[child] for child in children)
        self.lengths, self.reach, self._below = lengths, np.array(reach), np.array(below)

    def _hang_from(self, root: int) -> None:
        self.root = root
        self.depth = np.full(len(self._parents), np.nan)
        self.depth[root] = 0
        for joint, parent in enumerate(self._parents):
            if joint > root and parent >= 0:
                self.depth[joint] = self.depth[parent] + self.lengths[joint]

    def _find_limbs(self) -> int:
        """Set `legs` and `arms`, and return the root."""
        forks = self._limb_forks()
        if not forks:
            return self._top_of(self._first_branching())
        if len(forks) == 2:
            self.legs = self._pair(forks[0], _SHORTEST_THIGH)
            self.arms = self._pair(forks[1], _SHORTEST_UPPER_ARM)
            return self._meeting(forks[0][0], forks[1][0])
        if self._is_like_shoulders(forks[0]):
            self.arms = self._pair(forks[0], _SHORTEST_UPPER_ARM)
            return self._top_of(self._parents[forks[0][0]])
        self.legs = left, _ = self._pair(forks[0], _SHORTEST_THIGH)
        spine = self._spine()
        # An arm leaves the spine where the neck does, and is at least half as long as a leg.
        firsts = [
            joint
            for above, joint in pairwise(spine[1:])
            if len(self._children[above]) > 1 and 2 * self.reach[joint] > self.length_of(left)
        ]
        if firsts and len(self.chain(firsts[-1])) > 3:
            self.arms = (self._limb(firsts[-1], _SHORTEST_UPPER_ARM),)
        return spine[0]

    def _spine(self) -> list[int]:
        """Return the longest chain that is no leg, from the joint that it shares with the legs."""
        assert self.legs
        on_legs: set[int] = set()
        for leg in self.legs:
            joint = leg.base
            while joint >= 0:
                on_legs.add(joint)
                joint = self._parents[joint]
        hips = joint = self._meeting(self.legs[0].base, self.legs[1].base)
        while not (others := set(self._children[joint]) - on_legs):
            if self._parents[joint] < 0 or not self._rigid[joint]:
                return [hips]
            joint = self._parents[joint]
        return [joint, *self.chain(max(others, key=lambda child: self.reach[child]))]

    def _first_branching(self) -> int:
        joint = self.root
        while True:
            least = _BRANCH_SHARE * self._below[joint]
            branches = [child for child in self._children[joint] if self._below[child] > least]
            if len(branches) != 1:
                return joint
            joint = branches[0]

    def _limb_forks(self) -> list[Fork]:
        """Return the long mirrored pair nearest the root, and then the longest one beyond it."""

        def reach(fork: Fork) -> float:
            return float(self.reach[fork[0]])

        def depth(fork: Fork) -> float:
            return float(self.depth[self._parents[fork[0]]])

        def holds(outer: Fork, inner: Fork) -> bool:
            below = inner != outer and self._meeting(outer[0], inner[0]) in outer
            long = 3 * reach(inner) > reach(outer) - self.lengths[outer[0]]
            return below and long and not self._are_copies(inner)

        forks = sorted(self._mirrored_branches(), key=reach, reverse=True)[:_MOST_FORKS]
        # Two bodies under one root mirror each other but are no limbs.
        forks = [outer for outer in forks if not any(holds(outer, inner) for inner in forks)]
        if not forks:
            return []
        first = max(forks, key=lambda fork: reach(fork) - depth(fork))
        before = [f for f in forks if depth(f) < depth(first) and 3 * reach(f) > reach(first)]
        if before and self._is_like_shoulders(first):  # an ape's arms outreach its legs
            first = before[0]
        beyond = [f for f in forks if depth(f) > depth(first) and 3 * reach(f) > reach(first)]
        longest = [fork for fork in beyond if reach(fork) > _MIRROR_LIKENESS * reach(beyond[0])]
        if longest:
            return [first, max(longest, key=lambda fork: self._meeting(first[0], fork[0]))]
        length = sum(self._below[joint] + self.lengths[joint] for joint in first)
        return [first] if length > _LONE_PAIR_SHARE * self._below[self._first_branching()] else []

    def _top_of(self, joint: int) -> int:
        """Return the highest joint that bones join to this one. A static root is not joined."""
        while self._parents[joint] >= 0 and self._rigid[joint]:
            joint = self._parents[joint]
        return joint

    def _meeting(self, a: int, b: int) -> int:
        """Return the lowest joint that is above or at both."""
        while a != b:
            a, b = min(a, b), self._parents[max(a, b)]
        return a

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

    def _are_copies(self, fork: Fork) -> bool:
        """Whether two chains are limbs from one point, as an arm and its IK control are."""
        a, b = self._pair(fork, _SHORTEST_UPPER_ARM)
        return self._distance(a.base, b.base) < 0.02 * self.length_of(a)

    def _is_like_shoulders(self, fork: Fork) -> bool:
        a, b = self._pair(fork, _SHORTEST_THIGH)
        return self._distance(a.base, b.base) > _WIDEST_HIPS * self.length_of(a)

    def _pair(self, fork: Fork, shortest: float) -> Pair:
        return self._limb(fork[0], shortest), self._limb(fork[1], shortest)

    def _limb(self, first: int, shortest: float) -> Limb:
        """The limb is the longest two bones in a row. Skip joints that never bend.

        The tip is one of the two only if the bone before them is under `shortest` of the next.
        """
        chain = self.chain(first)
        hinges = [first]
        for joint, after in pairwise(chain[1:-1]):
            bent = self._distance(hinges[-1], joint) + self._distance(joint, after)
            straight = self._distance(hinges[-1], after)
            long = self.depth[after] - self.depth[hinges[-1]] > self.reach[first] / 2
            if straight < 0.9999 * bent or long:
                hinges.append(joint)
        hinges += chain[-2:]
        if len(hinges) > 3 and self.lengths[first] < 0.05 * self.reach[first]:
            hinges = hinges[1:]  # it starts on the spine: a collarbone or half a pelvis
        bones = np.diff(self.depth[hinges])
        bones[-1] = bones[-2] * shortest / _OUTWARD
        at = int(np.argmax(bones[:-1] * bones[1:] * _OUTWARD ** np.arange(len(bones) - 1)))
        base, middle, end = hinges[at : at + 3]
        while self._measured[end] < 0.01 * bones[at] and self._parents[end] != middle:
            end = self._parents[end]  # a finger's base that lies on the wrist
        invented = self._measured[chain[-1]] > _MIRROR_LIKENESS * self._distance(middle, end)
        return Limb(base, middle, end, chain[-2] if invented and end != chain[-1] else chain[-1])

    def _distance(self, a: int, b: int) -> float:
        """Return the mean distance between two joints."""
        if (a, b) not in self._distances:
            gaps = _lengths(self._places[a] - self._places[b])
            self._distances[a, b] = float(gaps.sum()) / len(gaps)
        return self._distances[a, b]


def _lengths(vectors: Floats) -> Floats:
    """Return (..., frames) for (..., 3, frames)."""
    return np.asarray(np.sqrt(np.square(vectors).sum(axis=-2)))
