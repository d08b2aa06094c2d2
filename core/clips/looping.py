"""Which pieces loop, between which frames, and where a gait's loop begins."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.threads import in_order
from ..values.joins import Joins
from ..values.progress import ignore
from .feet import is_gait, plants
from .loops import Loop, coverage, find_loop, liveliness, loop_between
from .pieces import Piece
from .roles import Role
from .settings import ClipSettings, Foot
from .source import ClipSource

_SIDES = ("left", "right")
_LOOP_SECONDS = (0.3, 8.0)
_IDLE_SECONDS = 2.0
"""An idle's loop is at least this long if the wait allows, since a shorter one twitches."""
_CALM = 0.02
"""A piece of no known kind is an idle if its `liveliness` is under this."""
_PLANT_SECONDS, _PLANT_SHARE = 0.1, 0.09
"""A gait loop starts within this time, and this share of its length, after its foot lands..."""
_CALM_SHARE = 0.85
"""...at the first frame whose step is among this share of the loop's smallest."""
_LEAST_REPEATS = 0.7
_LEAST_SCORE = 0.6
"""A class is cyclic if it typically repeats this well; a piece of it loops at this score."""
_FEWEST_LAPS, _LEAST_COVERAGE = 2.5, 0.7
"""Left to the automatic choice, a loop replaces a piece only if the piece is mostly laps of it."""


def loops_of(
    source: ClipSource, pieces: Sequence[Piece], joins: Joins, settings: ClipSettings
) -> list[Loop | None]:
    """Return each piece's loop, or None where it is to keep its frames."""
    wanted = [piece for piece in pieces if _may_loop(piece, settings)]
    if wanted:
        source.measure()
    searched = in_order(lambda piece, _: _search(source, piece, joins, settings), wanted, ignore)
    loops = {piece: loop for piece, loop in zip(wanted, searched, strict=True) if loop}
    repeats = defaultdict(list)
    for piece, loop in loops.items():
        repeats[piece.segment.label].append(loop.repeats)
    cyclic = {label for label, values in repeats.items() if np.median(values) >= _LEAST_REPEATS}

    def is_good(piece: Piece, loop: Loop) -> bool:
        if _is_forced(piece) or loop.ready or settings.loops == "all":
            return True
        repeats = piece.segment.label in cyclic and loop.score >= _LEAST_SCORE
        return _suits(source, piece, loop, repeats) if settings.loops == "auto" else repeats

    return [loops[p] if p in loops and is_good(p, loops[p]) else None for p in pieces]


def _is_forced(piece: Piece) -> bool:
    return bool(piece.choice and piece.choice.loop)


def _may_loop(piece: Piece, settings: ClipSettings) -> bool:
    if piece.choice and piece.choice.loop is not None:
        return piece.choice.loop
    if settings.loops == "auto":
        was_no_loop = (piece.is_ready_made or piece.role is Role.GESTURE) and not piece.ready
        return piece.role not in (Role.ONE_OFF, Role.EVENT) and not was_no_loop
    # To flag a seamless clip as a loop changes none of its frames.
    seamless = piece.ready and not (piece.ready.error or piece.ready.wraps or piece.trim)
    return settings.loops != "none" or bool(seamless)


def _suits(source: ClipSource, piece: Piece, loop: Loop, repeats: bool) -> bool:
    """The automatic choice, once a loop is found."""
    start, end = piece.segment.start, piece.segment.end
    if is_idle(source, piece):
        return True
    if piece.role is Role.GAIT or piece.trim:
        return loop.score >= _LEAST_SCORE
    if piece.is_cycle or not repeats:
        return repeats
    laps = (end - start) / (loop.end - loop.start)
    return laps >= _FEWEST_LAPS and coverage(source, loop, start, end) >= _LEAST_COVERAGE


def is_idle(source: ClipSource, piece: Piece) -> bool:
    """Tell whether a piece is waiting, by its kind or else by how little it moves."""
    start, end = piece.segment.start, piece.segment.end
    if piece.role is not Role.OPEN:
        return piece.role is Role.WAITING
    return (
        end - start >= _IDLE_SECONDS * source.fps * 0.9 and liveliness(source, start, end) < _CALM
    )


def _search(source: ClipSource, piece: Piece, joins: Joins, settings: ClipSettings) -> Loop | None:
    """Search a piece for its best loop, or a cycle and its surroundings for one like it."""
    start, end = source.within(*(piece.trim or (piece.segment.start, piece.segment.end)))
    if piece.ready and not piece.trim:
        return piece.ready
    keeps_frames = piece.is_ready_made or piece.role in (Role.ONE_OFF, Role.EVENT, Role.GESTURE)
    if piece.trim or (keeps_frames and _is_forced(piece)):
        return loop_between(source, start, end - 1) if end - start > 2 else None
    shortest, longest = (max(round(seconds * source.fps), 2) for seconds in _LOOP_SECONDS)
    # A blended loop is turned to its foot later.
    foot: Foot = "any" if settings.blend else settings.start_foot
    planted, length = source.planted[start:end], end - start
    on_foot = foot != "any" and is_gait(planted)
    unbroken = joins.around((start + end) // 2, source.first_frame, source.frames)
    start, last = max(start, unbroken[0]), min(end, unbroken[1] - 1)
    if piece.is_cycle and length <= longest:
        reach = length // 2 if on_foot else length // 3
        first, last = source.within(*piece.room)[0], min(piece.room[1], unbroken[1] - 1)
        starts, options = np.arange(max(first, start - reach), start + reach + 1), [_about(length)]
    else:
        if settings.loops == "auto" and is_idle(source, piece):
            shortest = max(min(round(_IDLE_SECONDS * source.fps), length * 3 // 5), shortest)
        starts, options = np.arange(start, last), [range(shortest, longest + 1)]
        strides = np.concatenate([np.diff(plants(foot)) for foot in planted.T])
        if piece.role is Role.GAIT and len(strides):  # loops blend only if each is one stride
            options.insert(0, _about(int(np.median(strides))))
    origins = [_after_plants(source, starts, _SIDES.index(foot)), starts] if on_foot else [starts]
    loop = None
    for lengths in options:
        found = (find_loop(source, some, lengths, last) for some in origins)
        if (loop := next(filter(None, found), loop)) and loop.score >= _LEAST_SCORE:
            break
    return loop


def _about(length: int) -> range:
    return range(max(round(0.7 * length), 2), round(1.3 * length) + 1)


def _after_plants(source: ClipSource, frames: Ints, side: int) -> Ints:
    landings = np.append(-np.inf, plants(source.planted[:, side]))
    since = frames - landings[np.searchsorted(landings, frames, side="right") - 1]
    return frames[np.flatnonzero(since <= _PLANT_SECONDS * source.fps)]


def phase_of(source: ClipSource, frames: Floats, foot: Foot) -> int:
    """Return the frame of a gait loop at which the foot lands; of any other loop, 0."""
    planted = source.planted[frames[:-1].round().astype(int)]
    if foot == "any" or not is_gait(planted):
        return 0
    down = planted[:, _SIDES.index(foot)]
    landings = np.flatnonzero(down & ~np.roll(down, 1))
    # The longest stance is the surest: a scuff is no step.
    landing = max(landings, key=lambda landing: int(np.argmin(np.roll(down, -landing))))
    # A foot that slaps down would look like a pop where the loop wraps, so let it finish.
    moment = min(_PLANT_SECONDS * source.fps / (frames[1] - frames[0]), _PLANT_SHARE * len(down))
    soon = (landing + np.arange(int(moment) + 1)) % len(down)
    joints = source.take.values[frames.round().astype(int)]
    steps = np.linalg.norm(np.diff(joints - joints[:, [source.body.root]], axis=0), axis=(1, 2))
    return int(soon[np.argmin(steps[soon - 1].clip(np.quantile(steps, _CALM_SHARE)))])
