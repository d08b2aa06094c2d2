"""The edits themselves."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ..values.corrections import LevelCorrections
from ..values.errors import TakecutError
from ..values.segment import Segment, index_at
from ..values.segmentation import Segmentation
from ..values.settings import Level, Settings
from .keeping import SLIVER_SECONDS, as_found, keep_corrections
from .level import CorrectedLevel, levels_of, with_levels

UNNAMED = "segment"
"""The class of a stretch whose marker has no name."""


def with_level(segmentation: Segmentation, level: Level) -> Segmentation:
    """Switch between actions and moves, without segmenting again.

    Args:
        segmentation: Any result.
        level: "actions" or "moves".

    Returns:
        The same result, whose `segments` are those of `level`.

    Raises:
        TakecutError: `level` is neither.

    Example:
        >>> edits.with_level(found, "moves").segments
    """
    return replace(segmentation, level=Settings(level=level).level)


def with_detail(segmentation: Segmentation, detail: int) -> Segmentation:
    """Switch to coarser or finer segments, without segmenting again.

    Args:
        segmentation: Any result.
        detail: From -3, coarser, to 3, finer. The nearest value that the result has is used.

    Returns:
        The result at that Detail, with the corrections kept.

    Example:
        >>> finer = edits.with_detail(found, 2)
    """
    nearest = min(segmentation.details, key=lambda d: (abs(d - detail), abs(d)), default=None)
    if nearest is None or nearest == segmentation.detail:
        return segmentation
    return keep_corrections(as_found(replace(segmentation, detail=nearest)), segmentation)


def split(segmentation: Segmentation, frame: int) -> Segmentation:
    """Cut a segment in two. Both halves keep its class.

    Args:
        segmentation: The result to correct. It is not changed.
        frame: The source frame at which the second half starts.

    Returns:
        The corrected segmentation.

    Raises:
        TakecutError: The frame is outside the take, or is a cut already.

    Example:
        >>> edits.split(found, 200)
    """
    if not segmentation.start < frame < segmentation.end:
        raise TakecutError("a cut must lie inside the take")
    if frame in segmentation.cuts:
        raise TakecutError("there is a cut here already")
    actions, moves = levels_of(segmentation)
    if segmentation.level == "moves":
        return with_levels(segmentation, actions, moves.split(frame).pin(frame))
    actions = actions.split(frame).pin(frame)
    return with_levels(segmentation, actions, _moves_cut_at(segmentation, frame))


def merge(segmentation: Segmentation, index: int, neighbour: int) -> Segmentation:
    """Join a segment with its neighbour.

    The result has the class of `index`, unless only the neighbour has a name that the user typed.

    Args:
        segmentation: The result to correct. It is not changed.
        index: Into `segmentation.segments`.
        neighbour: `index - 1` or `index + 1`.

    Returns:
        The corrected segmentation.

    Raises:
        TakecutError: Either segment does not exist, or they are not neighbours.

    Example:
        >>> edits.merge(found, 2, 3)
    """
    segments, own = segmentation.segments, checked_segment(segmentation, index)
    if abs(neighbour - index) != 1 or not 0 <= neighbour < len(segments):
        raise TakecutError("there is no neighbour on that side to merge with")
    other, name_of = segments[neighbour], segmentation.corrected.name_of
    cut, far_edge = (other.start, other.end) if neighbour > index else (own.start, other.start)
    actions, moves = levels_of(segmentation)
    if segmentation.level == "actions":
        merged = _with_shifted_actions(segmentation, actions.shift(cut, far_edge), moves)
    else:
        actions = _follow(actions, cut, far_edge)
        merged = with_levels(segmentation, actions, moves.shift(cut, far_edge))
    if name_of(other) and not name_of(own):
        return set_class(merged, min(index, neighbour), other.label)
    return merged


def move_cut(segmentation: Segmentation, index: int, frame: int) -> Segmentation:
    """Move the cut at the start of a segment. Moving a cut to where it is confirms it.

    Args:
        segmentation: The result to correct. It is not changed.
        index: The segment after the cut, from 1.
        frame: The source frame to move it to.

    Returns:
        The corrected segmentation.

    Raises:
        TakecutError: There is no such cut, or it would reach the cut on either side.

    Example:
        >>> edits.move_cut(found, 1, found.segments[1].start + 5)
    """
    segments, cut = segmentation.segments, checked_segment(segmentation, index).start
    if index == 0:
        raise TakecutError("the start of the take is not a cut")
    if not segments[index - 1].start < frame < segments[index].end:
        raise TakecutError("a cut cannot reach or pass the next one; merge the segments instead")
    actions, moves = levels_of(segmentation)
    if segmentation.level == "moves":
        moves = moves.shift(cut, frame).pin(frame)
        return with_levels(segmentation, _follow(actions, cut, frame), moves)
    entered = moves.segments[index_at(moves.segments, cut if frame > cut else cut - 1)]
    is_near = 2 * abs(frame - cut) <= entered.end - entered.start
    moves = moves.shift(cut, frame) if is_near else _moves_cut_at(segmentation, frame)
    return _with_shifted_actions(segmentation, actions.shift(cut, frame).pin(frame), moves)


def set_class(segmentation: Segmentation, index: int, label: str) -> Segmentation:
    """Put one segment in another class. Its moves that had the same name follow.

    Args:
        segmentation: The result to correct. It is not changed.
        index: Into `segmentation.segments`.
        label: The name of an existing or a new class.

    Returns:
        The corrected segmentation.

    Raises:
        TakecutError: There is no such segment, or the name is empty.

    Example:
        >>> edits.set_class(found, 1, "leap")
    """
    old, label = checked_segment(segmentation, index), _tidy(label)

    def is_part(segment: Segment) -> bool:
        return old.start <= segment.start < old.end and segment.label == old.label

    actions, moves = levels_of(segmentation)
    if segmentation.level == "actions":
        actions = actions.name(is_part, label, whole=True)
    return with_levels(segmentation, actions, moves.name(is_part, label, whole=True))


def rename_class(segmentation: Segmentation, label: str, name: str) -> Segmentation:
    """Rename a class at both levels. If the new name is in use, the two classes become one.

    Args:
        segmentation: The result to correct. It is not changed.
        label: The present name, one of `segmentation.classes`.
        name: The new name.

    Returns:
        The corrected segmentation.

    Raises:
        TakecutError: There is no such class, or the new name is empty.

    Example:
        >>> edits.rename_class(found, "walk", "limp")
    """
    _check_class(segmentation, label)
    name = _tidy(name)
    both = (one.name(lambda s: s.label in (label, name), name) for one in levels_of(segmentation))
    return with_levels(segmentation, *both)


def merge_classes(segmentation: Segmentation, label: str, into: str) -> Segmentation:
    """Put every segment of one class in another. The cuts stay.

    Args:
        segmentation: The result to correct. It is not changed.
        label: The class that goes.
        into: The class that stays.

    Returns:
        The corrected segmentation.

    Raises:
        TakecutError: Either class does not exist.

    Example:
        >>> edits.merge_classes(found, "run", "walk")
    """
    _check_class(segmentation, into)
    return rename_class(segmentation, label, into)


def exclude(segmentation: Segmentation, index: int, excluded: bool = True) -> Segmentation:
    """Leave a segment and its moves out of clips, reports and vocabularies.

    Args:
        segmentation: The result to correct. It is not changed.
        index: Into `segmentation.segments`.
        excluded: False takes the segment back in.

    Returns:
        The corrected segmentation.

    Raises:
        TakecutError: There is no such segment.

    Example:
        >>> edits.exclude(found, 0)
    """
    segment, (actions, moves) = checked_segment(segmentation, index), levels_of(segmentation)
    if segmentation.level == "actions":
        actions = actions.exclude(segment.start, segment.end, excluded)
    elif not excluded:  # An excluded action would keep the move out. Its other moves stay out.
        action = actions.segments[index_at(actions.segments, segment.start)]
        actions = actions.exclude(action.start, action.end, False)
    return with_levels(segmentation, actions, moves.exclude(segment.start, segment.end, excluded))


def checked_segment(segmentation: Segmentation, index: int) -> Segment:
    """Return the segment at `index` of the chosen level, or refuse an index that has none."""
    count = len(segmentation.segments)
    if not 0 <= index < count:
        raise TakecutError(f"there is no segment {index}: they run from 0 to {count - 1}")
    return segmentation.segments[index]


def from_cuts(take: str, fps: float, frames: int, cuts: Mapping[int, str]) -> Segmentation:
    """Start from the user's own markers. Use the result as it is, or as `segment(keep=...)`.

    Args:
        take, fps, frames: The take's name, capture rate and length.
        cuts: Each marker's source frame and name, which may be empty. "walk 02" and "walk.001"
            are both of the class "walk". Markers outside the take are ignored.

    Returns:
        A segmentation in which every marker is a correction.

    Raises:
        TakecutError: No marker lies inside the take.

    Example:
        >>> edits.from_cuts("take", 30, 600, {0: "walk", 240: "jump"})
    """
    names = {
        frame: re.sub(r"(?<=\S)[ ._]\d+$", "", " ".join(name.split()))
        for frame, name in cuts.items()
        if 0 <= frame < frames
    }
    if not names:
        raise TakecutError("none of the markers lies inside the take")
    starts = sorted({0, *names})
    labels = (names.get(start) or UNNAMED for start in starts)
    segments = tuple(map(Segment, starts, [*starts[1:], frames], labels))

    def is_named(segment: Segment) -> bool:
        return bool(names.get(segment.start))

    actions = CorrectedLevel.of(segments, starts, is_named, is_named, lambda _: False)
    found = Segmentation(take, fps, segments, segments)
    return with_levels(found, actions, CorrectedLevel(segments, LevelCorrections()))


def _check_class(segmentation: Segmentation, label: str) -> None:
    if label not in segmentation.classes:
        raise TakecutError(f"there is no class called {label!r}")


def _tidy(label: str) -> str:
    if not label.strip():
        raise TakecutError("a class needs a name")
    return " ".join(label.split())


def _with_shifted_actions(
    before: Segmentation, actions: CorrectedLevel, moves: CorrectedLevel
) -> Segmentation:
    """Exclude each move that has joined an excluded action, and include each that has left one."""
    for move in moves.segments:
        excluded = actions.corrections.excludes(move)
        if excluded != before.corrections.actions.excludes(move):
            moves = moves.exclude(move.start, move.end, excluded)
    return with_levels(before, actions, moves)


def _follow(actions: CorrectedLevel, cut: int, frame: int) -> CorrectedLevel:
    """Return the actions after the cut between two moves has gone from `cut` to `frame`."""
    if not actions.has_cut(cut):
        return actions
    shifted = actions.shift(cut, frame)
    return shifted.pin(frame) if len(shifted.segments) == len(actions.segments) else shifted


def _moves_cut_at(segmentation: Segmentation, frame: int) -> CorrectedLevel:
    """Return the moves with a cut at `frame`: a close one moves there, or else one is added."""
    actions, moves = levels_of(segmentation)
    move = moves.segments[index_at(moves.segments, frame)]
    if move.start == frame:
        return moves
    cut = move.start if frame <= move.middle else move.end
    is_close = abs(cut - frame) < SLIVER_SECONDS["moves"] * segmentation.fps
    is_free = cut < segmentation.end and not (actions.has_cut(cut) or cut in moves.corrections.cuts)
    return moves.shift(cut, frame, whole=False) if is_close and is_free else moves.split(frame)
