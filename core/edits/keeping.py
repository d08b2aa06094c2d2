"""Making a result follow the corrections exactly, whichever method or Detail it came from.

- A cut that the user placed stays, as do the ends of whole and of excluded stretches.
- A found cut goes if it lies inside a whole stretch, or is within `SLIVER_SECONDS` of a fixed cut.
- A stretch that the user named keeps its name, however it is cut. Its ends move to found cuts close
  by, but it never vanishes.
- A found class that mostly lies under one such name takes that name on all its repeats.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from ..values.corrections import Corrections, LevelCorrections, holding
from ..values.segment import UNLABELLED, Segment, Segments, overlapping, overwritten
from ..values.segmentation import Levels, Segmentation
from ..values.settings import Level
from .level import CorrectedLevel, levels_of, with_levels

SLIVER_SECONDS: Mapping[Level, float] = {"actions": 1.0, "moves": 0.25}
"""Two cuts closer than this mark the same moment."""


def as_found(segmentation: Segmentation) -> Segmentation:
    """Return what the method found at the segmentation's Detail, without the corrections."""
    found = _found_at(segmentation, segmentation.detail)
    return replace(
        segmentation, actions=found.actions, moves=found.moves, corrections=Corrections()
    )


def keep_corrections(fresh: Segmentation, previous: Segmentation) -> Segmentation:
    """Return `fresh` with the corrections of `previous`, a segmentation of the same take.

    If `fresh` is of a range that leaves corrections out, the rest of `previous` stays round it.
    """
    if not previous.corrections:
        return fresh
    actions, moves = levels_of(previous)
    if _reach_outside(actions.corrections, fresh) or _reach_outside(moves.corrections, fresh):
        fresh = _spliced(fresh, previous)
    fresh = replace(fresh, corrections=previous.corrections)
    action_sliver, move_sliver = (SLIVER_SECONDS[k] * fresh.fps for k in ("actions", "moves"))
    # Every action starts a move, so the actions' cuts first make way for the corrected moves.
    fixed, found = sorted(moves.corrections.fixed_cuts), set()
    for cut in (action.start for action in fresh.actions[1:]):
        if whole := holding(moves.corrections.wholes, cut):
            cut = whole.start if cut <= whole.middle else whole.end
        found.add(cut if moves.has_cut(cut) else _nearest(fixed, cut, move_sliver) or cut)
    actions = _fitted(fresh.actions, found, set(), actions, action_sliver)
    needed = {action.start for action in actions.segments}
    moves = _fitted(fresh.moves, {move.start for move in fresh.moves}, needed, moves, move_sliver)
    return with_levels(fresh, actions, moves)


def retimed(segmentation: Segmentation, moved: Callable[[int], int]) -> Segmentation | None:
    """Move every cut and correction to the frame that `moved` gives. None if no frame is left."""

    def row(segments: Segments) -> Segments:
        spans = ((s, moved(s.start), moved(s.end)) for s in segments)
        return tuple(replace(s, start=start, end=end) for s, start, end in spans if start < end)

    def level(one: CorrectedLevel) -> CorrectedLevel:
        was = one.corrections
        rows = map(row, (was.wholes, was.names, was.excluded))
        corrections = LevelCorrections(frozenset(map(moved, was.cuts)), *rows)
        return CorrectedLevel(row(one.segments), corrections)

    actions, moves = map(level, levels_of(segmentation))
    if not actions.segments:
        return None
    details = {
        d: Levels(row(one.actions), row(one.moves)) for d, one in segmentation.details.items()
    }
    choices = (choice.retimed(moved) for choice in segmentation.corrections.clips)
    kept, joins = Corrections(clips=tuple(filter(None, choices))), segmentation.joins.moved(moved)
    segmentation = replace(segmentation, details=details, joins=joins, corrections=kept)
    return with_levels(segmentation, actions, moves)


def _found_at(segmentation: Segmentation, detail: int) -> Levels:
    details = segmentation.details or {0: Levels(segmentation.actions, segmentation.moves)}
    return details[min(details, key=lambda offered: abs(offered - detail))]


def _reach_outside(corrections: LevelCorrections, fresh: Segmentation) -> bool:
    stretches = (*corrections.wholes, *corrections.names, *corrections.excluded)
    return any(not fresh.start < cut < fresh.end for cut in corrections.cuts) or any(
        s.start < fresh.start or s.end > fresh.end for s in stretches
    )


def _spliced(part: Segmentation, rest: Segmentation) -> Segmentation:
    """Overwrite the frames of an earlier result that a new result for a range covers."""
    gap = (Segment(min(part.start, rest.start), max(part.end, rest.end), UNLABELLED),)

    def row(inside: Segments, outside: Segments) -> Segments:
        outside = overwritten(gap, rest.start, rest.end, *outside)
        return overwritten(outside, part.start, part.end, *inside)

    details = {}
    for detail, inside in part.details.items():
        outside = rest if detail == rest.detail else _found_at(rest, detail)
        details[detail] = Levels(
            row(inside.actions, outside.actions), row(inside.moves, outside.moves)
        )
    actions, moves = row(part.actions, rest.actions), row(part.moves, rest.moves)
    curves, joins = dict(rest.curves or part.curves), rest.joins if rest.joins.cuts else part.joins
    for name in {"limbs", "series"} & curves.keys() & part.curves.keys():  # alike in every run
        if curves[name].values.shape[1] == part.curves[name].values.shape[1]:
            curves[name] = curves[name].extended(part.curves[name])
    return replace(part, actions=actions, moves=moves, details=details, curves=curves, joins=joins)


def _nearest(cuts: Sequence[int], frame: int, within: float) -> int | None:
    """Return the closest of the sorted `cuts`, if it is closer than `within`."""
    index = bisect_left(cuts, frame)
    near = (cut for cut in cuts[max(index - 1, 0) : index + 1] if abs(cut - frame) < within)
    return min(near, key=lambda cut: abs(cut - frame), default=None)


def _fitted(
    fresh: Segments, found: set[int], needed: set[int], previous: CorrectedLevel, sliver: float
) -> CorrectedLevel:
    """Cut one level at the `needed` frames and at those `found` that the corrections allow."""
    was, first, last = previous.corrections, fresh[0].start, fresh[-1].end
    placed = sorted((was.fixed_cuts | (needed - found)) - {first, last})
    cuts = {first, last, *placed, *needed} | {
        cut
        for cut in found
        # Keep the previous cuts even near a fixed one, since the user has seen them.
        if previous.has_cut(cut) or not (holding(was.wholes, cut) or _nearest(placed, cut, sliver))
    }
    ordered = sorted(cuts)
    for named in was.names:
        within = min(sliver, (named.end - named.start) / 2)
        cuts.update(
            end for end in (named.start, named.end) if _nearest(ordered, end, within) is None
        )

    confidence = {s.start: s.confidence for s in (*previous.segments, *fresh)}
    confidence |= dict.fromkeys(was.cuts, 1.0)
    names = _names_of_classes(fresh, was)
    classes = {names.get(s.label, s.label): s.kind for s in fresh}
    segments = []
    for start, end in pairwise(sorted(cuts)):
        under = fresh[overlapping(fresh, start, end)]
        base = max(under, key=lambda segment: _overlap(segment, start, end))
        label, kind = names.get(base.label, base.label), base.kind
        # A segment that grew keeps its class, even where the frames it gained outnumber its own.
        if (whole := holding(was.wholes, start)) and whole.label in classes:
            label, kind = whole.label, classes[whole.label]
        label = was.name_of(Segment(start, end)) or label
        segments.append(Segment(start, end, label, confidence.get(start, base.confidence), kind))
    return CorrectedLevel.of(tuple(segments), was.cuts, was.is_whole, was.name_of, was.excludes)


def _overlap(segment: Segment, start: int, end: int) -> int:
    return min(segment.end, end) - max(segment.start, start)


def _names_of_classes(found: Segments, corrections: LevelCorrections) -> dict[str, str]:
    """Map each found class that mostly lies under one of the user's names to that name.

    Segments in `wholes` were named one by one, so they do not rename their repeats.
    """
    names = corrections.names
    for whole in corrections.wholes:
        names, found = (overwritten(row, whole.start, whole.end) for row in (names, found))
    frames: Counter[str] = Counter()
    votes: defaultdict[tuple[str, str], int] = defaultdict(int)
    for segment in found:
        frames[segment.label] += segment.end - segment.start
        for named in names[overlapping(names, segment.start, segment.end)]:
            votes[segment.label, named.label] += _overlap(named, segment.start, segment.end)
    return {label: name for (label, name), count in votes.items() if 2 * count > frames[label]}
