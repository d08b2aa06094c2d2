"""Carrying the user's corrections over to a fresh result.

What the user decided stands, and the found cuts fit round it:

- A pinned cut stays, as do the ends of an excluded stretch and of a segment pinned whole.
- A found cut goes if it lies inside a whole segment, or would leave a sliver beside a cut that
  stays.
- A stretch that the user named keeps its name, however it is cut. Its ends give way to found cuts
  close by, but it is never swallowed, so no value of Detail loses the name.
- A found class that mostly lies under one such name takes that name on all its repeats.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from .navigation import index_at
from .segmentation import Segment, Segmentation, Segments
from .settings import Level

SLIVER_SECONDS: Mapping[Level, float] = {"actions": 1.0, "moves": 0.25}
"""Two cuts closer than this mark the same moment."""


def has_corrections(segmentation: Segmentation) -> bool:
    """Tell whether the user has corrected anything, at either level."""
    return any(
        s.pinned_cut or s.pinned_label or s.pinned_whole or s.excluded
        for s in (*segmentation.actions, *segmentation.moves)
    )


def keep_corrections(fresh: Segmentation, previous: Segmentation) -> Segmentation:
    """Return `fresh` with the corrections of `previous`, a segmentation of the same take."""
    if not has_corrections(previous):
        return fresh
    action_sliver, move_sliver = (SLIVER_SECONDS[k] * fresh.fps for k in ("actions", "moves"))
    known_actions = {action.start for action in previous.actions}
    known_moves = {move.start for move in previous.moves}
    edges = {fresh.start, fresh.end}

    # Every action starts a move, so the actions' cuts first make way for the corrected moves.
    firm_moves = sorted(_firm_cuts(previous.moves))
    found = {
        cut if cut in known_moves else _beside_moves(cut, previous.moves, firm_moves, move_sliver)
        for cut in (action.start for action in fresh.actions[1:])
    }
    cuts = _fit_cuts(found | edges, set(), previous.actions, known_actions, action_sliver)
    actions = _fill(cuts, fresh.actions, previous.actions)

    found = {move.start for move in fresh.moves[1:]}
    needed = {action.start for action in actions[1:]}
    cuts = _fit_cuts(found | edges, needed, previous.moves, known_moves, move_sliver)
    return replace(fresh, actions=actions, moves=_fill(cuts, fresh.moves, previous.moves))


def _firm_cuts(segments: Segments) -> set[int]:
    return {
        right.start
        for left, right in pairwise(segments)
        if right.pinned_cut
        or left.pinned_whole
        or right.pinned_whole
        or left.excluded != right.excluded
    }


def _ends_of_names(segments: Segments) -> list[int]:
    return [
        right.start
        for left, right in pairwise(segments)
        if left.pinned_label != right.pinned_label
        or (left.pinned_label and left.label != right.label)
    ]


def _nearest(cuts: Sequence[int], frame: int, within: float) -> int | None:
    """Return the closest of the sorted `cuts`, if it is closer than `within`."""
    index = bisect_left(cuts, frame)
    if index == len(cuts) or (index > 0 and frame - cuts[index - 1] < cuts[index] - frame):
        index -= 1
    return cuts[index] if cuts and abs(cuts[index] - frame) < within else None


def _whole_around(segments: Segments, frame: int) -> Segment | None:
    segment = segments[index_at(segments, frame)]
    return segment if segment.pinned_whole and segment.start < frame < segment.end else None


def _beside_moves(cut: int, moves: Segments, firm: Sequence[int], sliver: float) -> int:
    if whole := _whole_around(moves, cut):
        return whole.start if cut - whole.start <= whole.end - cut else whole.end
    return _nearest(firm, cut, sliver) or cut


def _fit_cuts(
    found: set[int], needed: set[int], previous: Segments, known: Collection[int], sliver: float
) -> set[int]:
    """Choose one level's cuts. The user has seen those in `known`, so they are no slivers."""
    placed = sorted(_firm_cuts(previous) | (needed - found))
    cuts = {*placed, *needed} | {
        cut
        for cut in found
        if cut in known or not (_whole_around(previous, cut) or _nearest(placed, cut, sliver))
    }
    ordered = sorted(cuts)
    for end in _ends_of_names(previous):
        if end not in cuts:
            index = index_at(previous, end)
            shortest = min(s.end - s.start for s in previous[index - 1 : index + 1])
            if _nearest(ordered, end, min(sliver, shortest / 2)) is None:
                cuts.add(end)
    return cuts


def _fill(cuts: set[int], found: Segments, previous: Segments) -> Segments:
    """Make the segments between `cuts`: as the user left them where corrected, else as found."""
    first, last = found[0].start, found[-1].end
    bounds = [first, *sorted(cut for cut in cuts if first < cut < last), last]
    at_cut = {s.start: s for s in found} | {s.start: s for s in previous if s.pinned_cut}
    earlier = {s.start: s.confidence for s in previous}
    names = _names_of_classes(found, previous)
    classes = {names.get(s.label, s.label) for s in found}
    segments = []
    for (start, end), new, old in zip(
        pairwise(bounds), _under(bounds, found), _under(bounds, previous), strict=True
    ):
        base = _longest(new, start, end)
        was = _longest(old, start, end) if old else base
        # A segment that grew keeps its class, even where the frames it gained outnumber its own.
        grew = was.pinned_whole and was.label in classes
        label = was.label if was.pinned_label or grew else names.get(base.label, base.label)
        cut = at_cut.get(start)
        confidence = cut.confidence if cut else earlier.get(start, base.confidence)
        pins = (bool(cut and cut.pinned_cut), was.pinned_label, was.pinned_whole, was.excluded)
        segments.append(Segment(start, end, label, confidence, *pins))
    return tuple(segments)


def _under(bounds: Sequence[int], segments: Segments) -> Iterator[Segments]:
    """Yield the segments that overlap each stretch between `bounds`."""
    first, count = 0, len(segments)
    for start, end in pairwise(bounds):
        while first < count and segments[first].end <= start:
            first += 1
        last = first
        while last < count and segments[last].start < end:
            last += 1
        yield segments[first:last]


def _overlap(segment: Segment, start: int, end: int) -> int:
    return min(segment.end, end) - max(segment.start, start)


def _longest(segments: Segments, start: int, end: int) -> Segment:
    if len(segments) == 1:
        return segments[0]
    return max(segments, key=lambda segment: _overlap(segment, start, end))


def _names_of_classes(found: Segments, previous: Segments) -> dict[str, str]:
    """Map each found class that mostly lies under one of the user's names to that name.

    A whole segment was judged on its own, and says nothing about its repeats.
    """
    if not any(s.pinned_label and not s.pinned_whole for s in previous):
        return {}
    votes: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    bounds = [found[0].start, *(segment.end for segment in found)]
    for segment, olds in zip(found, _under(bounds, previous), strict=True):
        for old in olds:
            if not old.pinned_whole:
                name = old.label if old.pinned_label else None
                votes[segment.label][name] += _overlap(old, segment.start, segment.end)
    return {
        label: name
        for label, frames in votes.items()
        for name, count in frames.items()
        if name is not None and 2 * count > frames.total()
    }
