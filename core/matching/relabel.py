"""Rename a segmentation's classes by linking or a vocabulary, at both levels and every Detail."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import pairwise

from ..naming.classes import distinct
from ..values.joins import Joins
from ..values.segment import HOLD, Segment, Segments, index_at, joined, overlapping
from ..values.segmentation import Levels, Segmentation


def relabelled(
    segmentation: Segmentation, names: Mapping[str, str], reserved: Collection[str]
) -> Segmentation:
    """Rename classes, and join the neighbouring actions that thereby become one class.

    Args:
        names: New names by label. Other classes keep their kind, under a name that is not reserved.
        reserved: Names that mean something elsewhere.
    """
    shown = Levels(segmentation.actions, segmentation.moves)
    details = {
        detail: _renamed(levels, _carried_over(shown, names, levels), reserved, segmentation.joins)
        for detail, levels in segmentation.details.items()
    }
    shown = _renamed(shown, names, reserved, segmentation.joins)
    return replace(segmentation, actions=shown.actions, moves=shown.moves, details=details)


def _carried_over(shown: Levels, names: Mapping[str, str], other: Levels) -> dict[str, str]:
    """At another Detail, a name goes to the class that it has most of its time in common with."""
    if other == shown:
        return dict(names)
    carried: dict[str, str] = {}
    for ours, theirs in ((shown.moves, other.moves), (shown.actions, other.actions)):
        shared: defaultdict[str, Counter[str]] = defaultdict(Counter)
        lengths: Counter[str] = Counter()
        for segment in theirs:
            lengths[segment.label] += segment.end - segment.start
            for old in ours[overlapping(ours, segment.start, segment.end)]:
                if old.label in names:
                    overlap = min(old.end, segment.end) - max(old.start, segment.start)
                    shared[names[old.label]][segment.label] += overlap
        carried = {label: name for label, name in carried.items() if label not in lengths}
        for name, labels in shared.items():
            [(label, frames)] = labels.most_common(1)
            if 2 * frames > lengths[label] and label != HOLD:
                carried[label] = name
    return carried


def _renamed(
    levels: Levels, names: Mapping[str, str], reserved: Collection[str], joins: Joins
) -> Levels:
    kinds = {segment.label: segment.kind for segment in (*levels.actions, *levels.moves)}
    others = [label for label in kinds if label not in names and label != HOLD]
    clashing = [label for label in others if label in reserved]
    taken = [*reserved, *others] if clashing else []
    new = dict(names) | dict(
        zip(clashing, distinct(map(kinds.__getitem__, clashing), taken), strict=True)
    )

    def renamed(segments: Segments) -> Segments:
        return tuple(replace(s, label=new[s.label]) if s.label in new else s for s in segments)

    return Levels(joined(renamed(levels.actions), _kept(levels, joins)), renamed(levels.moves))


def _kept(levels: Levels, joins: Joins) -> set[int]:
    """The cuts that no change of class removes: joins, and those between bouts of one class."""
    pairs = pairwise(levels.actions)
    return {*joins.cuts, *(after.start for before, after in pairs if before.label == after.label)}


def split_by_name(levels: Levels, pieces: Segments, joins: Joins) -> Levels:
    """Split each action whose moves lie in pieces of two names. Pieces named "" are ignored."""
    actions: list[Segment] = []
    moves: list[Segment] = []
    for action in levels.actions:
        inside = levels.moves[overlapping(levels.moves, action.start, action.end)]
        under = [pieces[index_at(pieces, move.middle)] for move in inside]
        # Ignore a piece whose middle lies in another action.
        names = [p.label if action.start <= p.middle < action.end else "" for p in under]
        if len(set(names) - {""}) < 2 or (action.start, action.end) in joins.clips:
            actions.append(action)
            moves += inside
            continue
        name = next(filter(None, names))
        for move, piece, said in zip(inside, under, names, strict=True):
            name = said or name
            confidence = action.confidence if move.start == action.start else piece.confidence
            actions.append(Segment(move.start, move.end, name, confidence, piece.kind))
            moves.append(replace(move, label=name) if move.label == action.label else move)
    return Levels(joined(actions, _kept(levels, joins)), tuple(moves))
