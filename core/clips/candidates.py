"""Choosing among clips that are alike: one loop of each gait and posture, or each class's best."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..numeric.arrays import Floats
from .clip import Clip
from .cycles import Cycle
from .roles import Role

PASSING_SECONDS = 3.0
"""Strides that take less than this, among other moves, only lead from one of those to the next."""
_SAME_MOTION, _SAME_POSTURE = 0.12, 0.25
"""In leg lengths, between the signatures of two loops of one class, and of two idles."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A clip with no name yet.

    Attributes:
        room: The source frames that it may reach into.
        seconds, confidence: The length of its piece, and how sure the cut before that is.
        quality: Of its loop; the higher the better.
        signature: The mean and deviation of its loop's states, if a like loop may stand in for it.
        outline: The same of the motion curve, by which typical examples are told.
        cycle: Its poses, if it is a loop that starts and stops can meet.
        number: Its number in its name; 0 to count the clips instead.
    """

    clip: Clip
    role: Role
    room: tuple[int, int]
    seconds: float
    confidence: float
    quality: float
    signature: Floats | None
    outline: Floats | None
    cycle: Cycle | None = None
    number: int = 0

    def distance(self, other: "Candidate") -> float:
        """Return how much two loops on one skeleton differ, in leg lengths."""
        ours, theirs = self.signature, other.signature
        if ours is None or theirs is None or ours.shape != theirs.shape:
            return np.inf
        return float(np.linalg.norm(ours - theirs))


Takes = Sequence[Sequence[Candidate]]
"""The candidates of each take on one skeleton."""


def distinct(takes: Takes) -> list[list[Candidate]]:
    """Drop each loop for which a better one stands in.

    A take that holds nothing but loops was shot for them, so it keeps its own.
    """
    kept: defaultdict[str, list[tuple[int, Candidate]]] = defaultdict(list)
    dropped = set()
    only_loops = [all(one.clip.loop for one in take) for take in takes]
    for take, one in ranked(takes):
        limit = _SAME_POSTURE if one.role is Role.WAITING else _SAME_MOTION
        if one.role is Role.GAIT and one.seconds < PASSING_SECONDS and not only_loops[take]:
            limit = np.inf
        rivals = (other for at, other in kept[one.clip.label] if at == take or not only_loops[take])
        if not one.clip.choice and any(one.distance(other) < limit for other in rivals):
            dropped.add(one)
        elif one.signature is not None:
            kept[one.clip.label].append((take, one))
    return [[one for one in take if one not in dropped] for take in takes]


def ranked(takes: Takes) -> list[tuple[int, Candidate]]:
    """Return each candidate with its take, the most useful first."""
    only_loops = [all(one.clip.loop for one in take) for take in takes]

    def rank(pair: tuple[int, Candidate]) -> tuple[bool, bool, bool, float]:
        take, one = pair
        return one.clip.mirrored, not one.clip.choice, not only_loops[take], -one.quality

    return sorted(((at, one) for at, take in enumerate(takes) for one in take), key=rank)


def best(takes: Takes) -> list[list[Candidate]]:
    """Keep each class's best loop or most typical example, or else those that the user set up."""
    classes = defaultdict(list)
    for _, one in ranked(takes):
        classes[one.clip.label].append(one)
    kept = set()
    for members in classes.values():
        captured = [one for one in members if not one.clip.mirrored] or members
        looping = [one for one in captured if one.clip.loop]
        chosen = [one for one in members if one.clip.choice]
        kept.update(chosen or looping[:1] or [_most_typical(captured)])
    return [[one for one in take if one in kept] for take in takes]


def _most_typical(members: Sequence[Candidate]) -> Candidate:
    """Return the one nearest its class's median in length and pose."""
    lengths = np.log([one.seconds for one in members])
    costs = np.abs(lengths - np.median(lengths)) + [(1 - one.confidence) / 4 for one in members]
    outlines = [one.outline for one in members if one.outline is not None]
    if len(outlines) == len(members) and len({outline.shape for outline in outlines}) == 1:
        distances = np.linalg.norm(outlines - np.median(outlines, axis=0), axis=1)
        costs += distances / max(2 * distances.mean(), 1e-9)
    return members[int(np.argmin(costs))]
