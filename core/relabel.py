"""Give a segmentation's classes names from outside it, at both levels and every Detail."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from .naming import distinct, kind_of
from .navigation import index_at
from .segmentation import HOLD, Levels, Segment, Segmentation, Segments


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
        detail: _renamed(levels, _carried_over(shown, names, levels), reserved)
        for detail, levels in segmentation.details.items()
    }
    shown = _renamed(shown, names, reserved)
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
            for old in ours[index_at(ours, segment.start) : index_at(ours, segment.end - 1) + 1]:
                if old.label in names:
                    overlap = min(old.end, segment.end) - max(old.start, segment.start)
                    shared[names[old.label]][segment.label] += overlap
        carried = {label: name for label, name in carried.items() if label not in lengths}
        for name, labels in shared.items():
            [(label, frames)] = labels.most_common(1)
            if 2 * frames > lengths[label] and label != HOLD:
                carried[label] = name
    return carried


def _renamed(levels: Levels, names: Mapping[str, str], reserved: Collection[str]) -> Levels:
    labels = dict.fromkeys(segment.label for segment in (*levels.actions, *levels.moves))
    others = [label for label in labels if label not in names and label != HOLD]
    clashing = [label for label in others if label in reserved]
    taken = [*reserved, *others] if clashing else []
    new = dict(names) | dict(zip(clashing, distinct(map(kind_of, clashing), taken), strict=True))

    def renamed(segments: Segments) -> Segments:
        return tuple(
            s
            if s.pinned_label or new.get(s.label, s.label) == s.label
            else replace(s, label=new[s.label])
            for s in segments
        )

    return Levels(_joined(renamed(levels.actions)), renamed(levels.moves))


def split_by_name(levels: Levels, pieces: Segments) -> Levels:
    """Split each action whose moves lie in pieces of two names. A piece named "" has no say."""
    actions: list[Segment] = []
    moves: list[Segment] = []
    for action in levels.actions:
        first, last = (index_at(levels.moves, frame) for frame in (action.start, action.end - 1))
        inside = levels.moves[first : last + 1]
        under = [pieces[index_at(pieces, (move.start + move.end) / 2)] for move in inside]
        # A piece that mostly lies in another action is that one's overhang.
        names = [
            p.label if action.start <= (p.start + p.end) / 2 < action.end else "" for p in under
        ]
        if len(set(names) - {""}) < 2:
            actions.append(action)
            moves += inside
            continue
        name = next(filter(None, names))
        for move, piece, said in zip(inside, under, names, strict=True):
            name = said or name
            confidence = action.confidence if move.start == action.start else piece.confidence
            actions.append(Segment(move.start, move.end, name, confidence))
            moves.append(replace(move, label=name) if move.label == action.label else move)
    return Levels(_joined(actions), tuple(moves))


def _joined(actions: Sequence[Segment]) -> Segments:
    joined = [actions[0]]
    for action in actions[1:]:
        last = joined[-1]
        if (last.label, last.excluded) == (action.label, action.excluded) and not action.pinned_cut:
            joined[-1] = replace(last, end=action.end)
        else:
            joined.append(action)
    return tuple(joined)
