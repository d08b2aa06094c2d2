"""Which stretches of a take become clips."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ..values.clip_choice import ClipChoice
from ..values.corrections import holding
from ..values.segment import (
    HOLD,
    UNLABELLED,
    Kind,
    Segment,
    Segments,
    index_at,
    overlapping,
    overwritten,
)
from ..values.segmentation import Segmentation
from .loops import Loop
from .ready_loops import ready_loop
from .roles import T_POSE, Role, role_of
from .settings import ClipSettings
from .source import ClipSource

LEAST_WAIT_SECONDS = 1.0
"""A shorter hold is a beat within a performance, and too short for an idle."""
_FEWEST_CYCLES = 3
_SAME_CLIP = 0.5
"""A choice belongs to the piece that has this share of their frames in common with it."""


@dataclass(frozen=True)
class Piece:
    """A stretch that may become a clip.

    Attributes:
        segment: Its frames, class and kind.
        room: The source frames that its clip may reach into.
        is_cycle: It is one of several repeats in `room`, so a loop should be about as long as it.
        is_ready_made: It was a clip already, before it was laid on this timeline.
        ready: Its own loop, if it was made as one.
    """

    segment: Segment
    room: tuple[int, int]
    is_cycle: bool = False
    is_ready_made: bool = False
    ready: Loop | None = None
    choice: ClipChoice | None = None

    @property
    def role(self) -> Role:
        return role_of(self.segment.kind)

    @property
    def trim(self) -> tuple[int, int] | None:
        return self.choice.trim if self.choice else None


def pieces_of(
    source: ClipSource, found: Segmentation, settings: ClipSettings, chosen: Collection[int]
) -> list[Piece]:
    """Return the pieces in order, each with the user's choice for it."""

    def is_wanted(frame: float) -> bool:
        index = index_at(found.segments, frame)
        segment = found.segments[index]
        left_out = found.corrected.excludes(segment) or segment.label == UNLABELLED
        left_out = left_out or found.joins.is_frozen(frame)
        return not left_out and (settings.which != "chosen" or index in chosen)

    if settings.is_automatic:
        actions, moves = found.included
        for start, end in found.joins.frozen:
            actions, moves = (overwritten(row, start, end) for row in (actions, moves))
        moves = tuple(move for move in moves if is_wanted(move.middle))
        pieces = [
            piece
            for action in actions
            if (inside := moves[overlapping(moves, action.start, action.end)])
            for piece in _divided(source, found, action, inside)
        ]
    else:
        loops = settings.loops != "none" or bool(found.joins.clips)
        pieces = [_whole(source, found, s, loops) for s in found.segments if is_wanted(s.middle)]
    choices = (c for c in found.corrections.clips if found.start < c.end and c.start < found.end)
    return _with_choices(found, pieces, [c for c in choices if is_wanted((c.start + c.end) / 2)])


def _whole(source: ClipSource, found: Segmentation, segment: Segment, loops: bool) -> Piece:
    """Return a segment as it is. Only with `loops` is the take's motion looked at."""
    action, joins = found.actions[index_at(found.actions, segment.start)], found.joins
    first, end = joins.around(int(segment.middle), found.start, found.end)
    room = max(action.start, first), min(action.end, end)
    ready = ready_loop(source, segment, joins) if loops else None
    is_gait = role_of(segment.kind) is Role.GAIT
    if ready and ready.error and is_gait and not joins.clips:
        ready = None  # a short capture that ends much as it began is better searched
    is_clip = bool(joins.clips) and (segment.start, segment.end) == (first, end) and not is_gait
    is_cycle = found.level == "moves"
    return Piece(segment, room, is_cycle, is_clip or bool(ready), ready)


def _divided(
    source: ClipSource, found: Segmentation, action: Segment, moves: Segments
) -> Iterator[Piece]:
    """Yield what a game needs of one action: the whole, its moves, or what lies between waits."""
    role = role_of(action.kind)
    if (moves[0].start, moves[-1].end) == (action.start, action.end):
        whole = replace(_whole(source, found, action, loops=True), is_cycle=False)
        if whole.is_ready_made or (
            found.corrections.actions.is_whole(action) and role is not Role.GAIT
        ):
            yield whole
            return
    moves = tuple(_named(found, action, move) for move in moves)
    if found.level == "moves" or role not in (Role.OPEN, Role.GESTURE):
        yield from _by_move(moves, cycles=True)
        return
    for stretch in _between_waits(moves, LEAST_WAIT_SECONDS * source.fps):
        roles = {role_of(move.kind) for move in stretch}
        mixed = len({move.label for move in stretch}) > 1
        if len(stretch) > 1 and (Role.OPEN in roles or (Role.GESTURE in roles and mixed)):
            span = stretch[0].start, stretch[-1].end
            yield Piece(replace(action, start=span[0], end=span[1]), span)
        else:
            yield from _by_move(stretch, cycles=False)


def _named(found: Segmentation, action: Segment, move: Segment) -> Segment:
    """A move goes by the name that the user gave its action. A hold is an idle."""
    if action.kind.name == T_POSE:
        move = replace(move, kind=action.kind)
    if holding(found.corrections.moves.names, move.middle):
        return move
    if move.kind.name == HOLD:
        idle = action.kind if role_of(action.kind) is Role.WAITING else Kind("idle")
        move = replace(move, label=str(idle), kind=idle)
    named = found.corrections.actions.name_of(action)
    if move.kind[:2] != action.kind[:2] or not (named or found.level == "actions"):
        return move
    if not move.kind.event:
        return replace(move, label=action.label) if named or move.kind == action.kind else move
    return replace(move, label=str(move.kind._replace(name=named, manner=""))) if named else move


def _between_waits(moves: Segments, least_frames: float) -> Iterator[Segments]:
    """Yield the long waits and the stretches between them, which neither start nor end waiting."""
    stretch: list[Segment] = []
    runs = [tuple(run) for _, run in groupby(moves, lambda m: role_of(m.kind) is Role.WAITING)]
    for index, run in enumerate(runs):
        is_beat = 0 < index < len(runs) - 1 and run[-1].end - run[0].start < least_frames
        waits = role_of(run[0].kind) is Role.WAITING and not is_beat
        for move in run:
            if stretch and (move.start != stretch[-1].end or (waits and move is run[0])):
                yield tuple(stretch)
                stretch = []
            stretch.append(move)
        if waits:
            yield tuple(stretch)
            stretch = []
    if stretch:
        yield tuple(stretch)


def _by_move(moves: Segments, cycles: bool) -> Iterator[Piece]:
    """Strides in a row are one piece, and so are holds. An event's room is the strides by it."""
    runs: list[list[Segment]] = []
    for move in moves:
        if runs and (runs[-1][-1].end, runs[-1][-1].label) == (move.start, move.label):
            runs[-1].append(move)
        else:
            runs.append([move])
    spans = [(run[0].start, run[-1].end) for run in runs]
    gaits = [s for s, run in zip(spans, runs, strict=True) if role_of(run[0].kind) is Role.GAIT]
    starts, ends = {end: start for start, end in gaits}, dict(gaits)
    for run, span in zip(runs, spans, strict=True):
        role = role_of(run[0].kind)
        if role in (Role.GAIT, Role.WAITING):
            yield Piece(replace(run[0], end=span[1]), span)
        elif role is Role.OPEN and cycles and len(run) >= _FEWEST_CYCLES:
            yield from (Piece(move, span, is_cycle=True) for move in run)
        else:
            yield from (
                Piece(m, (starts.get(m.start, m.start), ends.get(m.end, m.end))) for m in run
            )


def _with_choices(
    found: Segmentation, pieces: list[Piece], choices: Sequence[ClipChoice]
) -> list[Piece]:
    """Give each choice to its piece. If the cuts have changed too much, it keeps its own frames."""
    segments, orphans = tuple(piece.segment for piece in pieces), []
    for choice in choices:
        near = range(len(pieces))[overlapping(segments, choice.start, choice.end)]
        same = (i for i in near if _shared(segments[i], choice) > _SAME_CLIP)
        if (index := next((i for i in same if not pieces[i].choice), None)) is not None:
            pieces[index] = replace(pieces[index], choice=choice)
        else:
            span = max(choice.start, found.start), min(choice.end, found.end)
            under = found.moves[index_at(found.moves, sum(span) / 2)]
            orphans.append(Piece(replace(under, start=span[0], end=span[1]), span, choice=choice))
    return sorted([*pieces, *orphans], key=lambda piece: piece.segment.start)


def _shared(segment: Segment, choice: ClipChoice) -> float:
    first, second, third, last = sorted((segment.start, segment.end, choice.start, choice.end))
    return (third - second) / (last - first)
