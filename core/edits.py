"""The user's corrections, each a function from a segmentation to a new one.

An edit acts on the chosen level, whose segments `index` counts, and takes the other level along
as far as it must. It pins what the user decided, which `corrections` then keeps.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from .corrections import SLIVER_SECONDS, keep_corrections
from .errors import TakecutError
from .navigation import index_at
from .segmentation import UNLABELLED, Segment, Segmentation, Segments
from .settings import Level

UNNAMED = "segment"
"""The class of a stretch whose marker has no name."""


def with_level(segmentation: Segmentation, level: Level) -> Segmentation:
    """Choose between actions and moves."""
    return replace(segmentation, level=level)


def with_detail(segmentation: Segmentation, detail: int) -> Segmentation:
    """Take what was found at the nearest Detail on offer, and put the corrections back."""
    nearest = min(segmentation.details, key=lambda d: (abs(d - detail), abs(d)), default=None)
    if nearest is None or nearest == segmentation.detail:
        return segmentation
    found = segmentation.details[nearest]
    fresh = replace(segmentation, actions=found.actions, moves=found.moves, detail=nearest)
    return keep_corrections(fresh, segmentation)


def split(segmentation: Segmentation, frame: int) -> Segmentation:
    """Cut at a source frame. Both halves keep the class."""
    if not segmentation.start < frame < segmentation.end:
        raise TakecutError("a cut must lie inside the take")
    if _starts_at(segmentation.segments, frame):
        raise TakecutError("there is a cut here already")
    segments = _pin(_split(segmentation.segments, frame), frame)
    if segmentation.level == "moves":
        return replace(segmentation, moves=segments)
    return replace(segmentation, actions=segments, moves=_moves_cut_at(segmentation, frame))


def merge(segmentation: Segmentation, index: int, neighbour: int) -> Segmentation:
    """Grow a segment over the one before or after it. The result has the class of `index`."""
    segments = segmentation.segments
    checked_segment(segmentation, index)
    if abs(neighbour - index) != 1 or not 0 <= neighbour < len(segments):
        raise TakecutError("there is no neighbour on that side to merge with")
    cut = segments[max(index, neighbour)].start
    far_edge = segments[neighbour].end if neighbour > index else segments[neighbour].start
    merged = _shift(segments, cut, far_edge)
    merged = _change(merged, min(index, neighbour), pinned_label=True)
    if segmentation.level == "actions":
        return replace(segmentation, actions=merged)
    return replace(segmentation, actions=_follow(segmentation.actions, cut, far_edge), moves=merged)


def move_cut(segmentation: Segmentation, index: int, frame: int) -> Segmentation:
    """Move the cut at a segment's start to another source frame, short of the next cuts.

    Moving it to where it is confirms it.
    """
    segments = segmentation.segments
    checked_segment(segmentation, index)
    if index == 0:
        raise TakecutError("the start of the take is not a cut")
    if not segments[index - 1].start < frame < segments[index].end:
        raise TakecutError("a cut cannot reach or pass the next one; merge the segments instead")
    cut = segments[index].start
    moved = _pin(_shift(segments, cut, frame), frame)
    if segmentation.level == "moves":
        return replace(segmentation, actions=_follow(segmentation.actions, cut, frame), moves=moved)
    moves = segmentation.moves
    entered = moves[index_at(moves, cut if frame > cut else cut - 1)]
    if 2 * abs(frame - cut) <= entered.end - entered.start:
        return replace(segmentation, actions=moved, moves=_shift(moves, cut, frame))
    return replace(segmentation, actions=moved, moves=_moves_cut_at(segmentation, frame))


def set_class(segmentation: Segmentation, index: int, label: str) -> Segmentation:
    """Put one segment in another class, old or new. Moves named after an action follow it."""
    old, label = checked_segment(segmentation, index), _tidy(label)
    segments = _change(
        segmentation.segments, index, label=label, pinned_label=True, pinned_whole=True
    )
    if segmentation.level == "moves":
        return replace(segmentation, moves=segments)
    moves = _change_inside(
        segmentation.moves,
        old,
        lambda move: _named(move, label, whole=True) if move.label == old.label else move,
    )
    return replace(segmentation, actions=segments, moves=moves)


def rename_class(segmentation: Segmentation, label: str, name: str) -> Segmentation:
    """Rename a class at both levels. Given the name of another class, it joins that class."""
    _check_class(segmentation, label)
    name = _tidy(name)

    def renamed(segments: Segments) -> Segments:
        return tuple(_named(s, name) if s.label in (label, name) else s for s in segments)

    return replace(
        segmentation, actions=renamed(segmentation.actions), moves=renamed(segmentation.moves)
    )


def merge_classes(segmentation: Segmentation, label: str, into: str) -> Segmentation:
    """Put every segment of one class in another. The cuts stay."""
    _check_class(segmentation, into)
    return rename_class(segmentation, label, into)


def exclude(segmentation: Segmentation, index: int, excluded: bool = True) -> Segmentation:
    """Leave a segment, and the moves inside it, out of clips and exports; or take it back in."""
    segment = checked_segment(segmentation, index)
    segments = _change(segmentation.segments, index, excluded=excluded)
    if segmentation.level == "moves":
        return replace(segmentation, moves=segments)
    moves = _change_inside(segmentation.moves, segment, lambda m: replace(m, excluded=excluded))
    return replace(segmentation, actions=segments, moves=moves)


def checked_segment(segmentation: Segmentation, index: int) -> Segment:
    """Return the segment at `index` of the chosen level, or refuse an index that has none."""
    count = len(segmentation.segments)
    if not 0 <= index < count:
        raise TakecutError(f"there is no segment {index}: they run from 0 to {count - 1}")
    return segmentation.segments[index]


def pinned(segmentation: Segmentation) -> Segmentation:
    """Pin all of the chosen level. A CSV file does not say which rows its author corrected."""
    segments = tuple(
        replace(
            s if s.label == UNLABELLED else _named(s, s.label, whole=True), pinned_cut=s.start > 0
        )
        for s in segmentation.segments
    )
    if segmentation.level == "moves":
        return replace(segmentation, moves=segments)
    return replace(segmentation, actions=segments)


def from_cuts(take: str, fps: float, frames: int, cuts: Mapping[int, str]) -> Segmentation:
    """Start from the user's own markers. Use the result as it is, or as `segment(keep=...)`.

    Args:
        take: The take's name.
        fps: Its capture rate.
        frames: Its length.
        cuts: Each marker's source frame and name, which may be empty. "walk 02" and "walk.001"
            are both of the class "walk". Markers outside the take are ignored.
    """
    names = {frame: name for frame, name in cuts.items() if 0 <= frame < frames}
    if not names:
        raise TakecutError("none of the markers lies inside the take")
    starts = sorted({0, *names})
    actions, moves = [], []
    for start, end in zip(starts, [*starts[1:], frames], strict=True):
        name = re.sub(r"(?<=\S)[ ._]\d+$", "", " ".join(names.get(start, "").split()))
        move = Segment(start, end, name or UNNAMED)
        action = _named(move, name, whole=True) if name else move
        actions.append(replace(action, pinned_cut=start > 0))
        moves.append(move)
    return Segmentation(take, fps, tuple(actions), tuple(moves))


def _check_class(segmentation: Segmentation, label: str) -> None:
    if label not in segmentation.classes:
        raise TakecutError(f"there is no class called {label!r}")


def _tidy(label: str) -> str:
    if not label.strip():
        raise TakecutError("a class needs a name")
    return " ".join(label.split())


def _named(segment: Segment, label: str, whole: bool = False) -> Segment:
    whole = whole or segment.pinned_whole
    return replace(segment, label=label, pinned_label=True, pinned_whole=whole)


def _starts_at(segments: Segments, frame: int) -> bool:
    return segments[index_at(segments, frame)].start == frame


def _change(segments: Segments, index: int, **changes: object) -> Segments:
    changed = replace(segments[index], **changes)  # type: ignore[arg-type]
    return (*segments[:index], changed, *segments[index + 1 :])


def _change_inside(
    moves: Segments, action: Segment, change: Callable[[Segment], Segment]
) -> Segments:
    first, last = index_at(moves, action.start), index_at(moves, action.end - 1) + 1
    return (*moves[:first], *map(change, moves[first:last]), *moves[last:])


def _pin(segments: Segments, cut: int) -> Segments:
    return _change(segments, index_at(segments, cut), pinned_cut=True, confidence=1.0)


def _split(segments: Segments, frame: int) -> Segments:
    index = index_at(segments, frame)
    left = replace(segments[index], end=frame)
    right = replace(segments[index], start=frame, confidence=1.0, pinned_cut=False)
    return (*segments[:index], left, right, *segments[index + 1 :])


def _shift(segments: Segments, cut: int, frame: int, pin: bool = True) -> Segments:
    """Move a cut; a segment left with no frames goes. `pin` keeps the cut from coming back."""
    index = index_at(segments, cut)
    left, right = segments[index - 1 : index + 1]
    left = replace(left, end=frame, pinned_whole=left.pinned_whole or (pin and frame > cut))
    right = replace(right, start=frame, pinned_whole=right.pinned_whole or (pin and frame < cut))
    if frame == left.start:
        right = replace(right, confidence=left.confidence, pinned_cut=left.pinned_cut)
    remaining = (segment for segment in (left, right) if segment.start < segment.end)
    return (*segments[: index - 1], *remaining, *segments[index + 1 :])


def _follow(actions: Segments, cut: int, frame: int) -> Segments:
    """Return the actions after the cut between two moves has gone from `cut` to `frame`."""
    if not _starts_at(actions, cut):
        return actions
    shifted = _shift(actions, cut, frame)
    return _pin(shifted, frame) if len(shifted) == len(actions) else shifted


def _moves_cut_at(segmentation: Segmentation, frame: int) -> Segments:
    """Return the moves with a cut at `frame`, drawing one that is close rather than adding one."""
    moves = segmentation.moves
    index = index_at(moves, frame)
    move = moves[index]
    if move.start == frame:
        return moves
    after = index if frame - move.start <= move.end - frame else index + 1
    if 0 < after < len(moves):
        cut = moves[after].start
        close = abs(cut - frame) < SLIVER_SECONDS["moves"] * segmentation.fps
        if close and not moves[after].pinned_cut and not _starts_at(segmentation.actions, cut):
            return _shift(moves, cut, frame, pin=False)
    return _split(moves, frame)
