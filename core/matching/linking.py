"""One set of classes for many takes.

Each take is cut alone and its classes are linked afterwards: one fit over all the frames would
split the classes by performer.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..naming.classes import distinct
from ..numeric.arrays import Floats, Ints
from ..numeric.clustering import greedy_groups
from ..values.segment import Kind
from ..values.segmentation import Segmentation
from .relabel import relabelled
from .signature import STYLE_SHARE, Points, Signature, Space, TakeFeatures, embedded, units

LINK_DISTANCE, PEOPLES_LINK_DISTANCE = 0.32, 0.245
"""Groups of classes join while their members are, on average, closer than this."""

_APART_WEIGHT = 5.0
"""Two groups that always occur side by side in a take count as this much farther apart."""
_TELLING_SECONDS = 5.0
"""A class that is shorter than this is weaker evidence of that."""
_OTHER_KIND_FACTOR = 1.5
"""And classes named as different kinds, such as a jump and a squat, this much."""
_GAITS = ("walk", "run", "sidestep", "turn")
"""Takecut measures these at the feet, so two of different kinds are never one class."""
_MOST_GROUPS = 300
"""More classes than this are first clustered down to this many, which keeps the time linear."""
_UNIT_SAMPLE = 20


@dataclass(frozen=True, eq=False)
class _Class:
    take: int
    label: str
    kind: Kind
    seconds: float
    point: Points


def link(segmentations: Sequence[Segmentation], classes: int | None = None) -> list[Segmentation]:
    """Rename the classes so that the same motion has the same name in every take.

    Args:
        classes: How many classes of action there are in all. Inferred if None.
    """
    pools = _comparable_classes(segmentations, gaits_apart=classes is None)
    groups: list[list[_Class]] = []
    for (_, kind), pool in sorted(pools.items(), key=lambda item: item[0][1]):
        labels = _clusters(pool, None if kind else classes)
        some: list[list[_Class]] = [[] for _ in range(labels.max() + 1)]
        for member, label in zip(pool, labels, strict=True):
            some[label].append(member)
        groups += sorted(filter(None, some), key=lambda group: -sum(c.seconds for c in group))

    names: list[dict[str, str]] = [{} for _ in segmentations]
    chosen = distinct(map(_commonest_kind, groups))
    for group, name in zip(groups, chosen, strict=True):
        for member in group:
            names[member.take][member.label] = name
    reserved = set(chosen)
    return [relabelled(*pair, reserved) for pair in zip(segmentations, names, strict=True)]


def _comparable_classes(
    segmentations: Sequence[Segmentation], gaits_apart: bool
) -> dict[tuple[Space, str], list[_Class]]:
    """Pool each space's gestures and gaits by their kind, and its other actions under ""."""
    pools = defaultdict(list)
    unit_of: dict[Space, Floats] = {}
    for take, segmentation in enumerate(segmentations):
        features = TakeFeatures(segmentation)
        # A rig without limbs is described in terms of its own take.
        space = (f"pose {take}", 0) if features.space[0] == "pose" else features.space
        if space not in unit_of:
            unit_of[space] = units(space, _sample(segmentations[take:], features.space))
        classes = features.classes()
        found = classes["actions"] | classes["moves"]
        points = embedded(list(found.values()), unit_of[space])
        kinds = {s.label: s.kind for s in (*segmentation.moves, *segmentation.actions)}
        for row, label in enumerate(found):
            member = _Class(
                take, label, kinds[label], found[label].seconds, points[np.array([row])]
            )
            by_kind = label in classes["moves"] or (gaits_apart and member.kind.name in _GAITS)
            pools[space, str(member.kind) if by_kind else ""].append(member)
    return pools


def _sample(segmentations: Sequence[Segmentation], space: Space) -> list[Signature]:
    takes = ((TakeFeatures(one), one) for one in segmentations[:_UNIT_SAMPLE])
    return [t.signature([(one.start, one.end)]) for t, one in takes if t.space == space]


def _clusters(pool: list[_Class], count: int | None) -> Ints:
    """Average-linkage clustering, with a penalty for groups that occur in the same takes."""
    parts = zip(*(vars(member.point).values() for member in pool), strict=True)
    points = Points(*(np.concatenate(part, dtype=np.float32) for part in parts))
    groups: Ints = np.arange(len(pool))
    if len(pool) > _MOST_GROUPS:
        groups = greedy_groups(points.places, points.sizes, LINK_DISTANCE / 4, _MOST_GROUPS)
    _, firsts, groups = np.unique(groups, return_index=True, return_inverse=True)
    distances = points[firsts].distances(points[firsts], STYLE_SHARE)
    kinds = np.array([str(pool[first].kind) for first in firsts])
    distances[kinds[:, None] != kinds] *= _OTHER_KIND_FACTOR
    sides = np.array([("right", "", "left").index(pool[first].kind.side) - 1 for first in firsts])
    distances[np.outer(sides, sides) < 0] += 1  # The model cannot tell left from right.
    np.fill_diagonal(distances, np.inf)
    limit = PEOPLES_LINK_DISTANCE if points.descriptions.any() else LINK_DISTANCE
    members = np.bincount(groups)
    present = np.zeros((len(firsts), pool[-1].take + 1), dtype=np.float32)
    evidence = np.minimum(1, [c.seconds / _TELLING_SECONDS for c in pool])
    np.maximum.at(present, (groups, np.array([c.take for c in pool])), evidence**2)
    together = present @ present.T
    for _ in range(len(firsts) - (count or 1)):
        takes = np.count_nonzero(present, axis=1)
        costs = distances * (1 + _APART_WEIGHT * together / np.minimum.outer(takes, takes))
        kept, gone = divmod(int(costs.argmin()), len(costs))
        if count is None and costs[kept, gone] > limit:
            break
        pair = [kept, gone]
        distances[kept] = distances[:, kept] = members[pair] @ distances[pair] / members[pair].sum()
        distances[gone] = distances[:, gone] = np.inf
        members[kept] += members[gone]
        present[kept] = present[pair].max(axis=0)
        together[kept] = together[:, kept] = present @ present[kept]
        groups[groups == gone] = kept
    return groups


def _commonest_kind(group: list[_Class]) -> Kind:
    seconds: Counter[Kind] = Counter()
    for member in group:
        seconds[member.kind] += round(member.seconds * 1000)
    return seconds.most_common(1)[0][0]
