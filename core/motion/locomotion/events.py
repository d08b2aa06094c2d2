"""A bout as a row of moves: its start, its turns, its stop, and the steady steps between."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from ...numeric.arrays import Floats
from ...values.segment import Kind
from .bout import SLOW, Bout
from .turns import find_turns, turning

_LONGEST_EVENT_SECONDS = 2.3
"""Beyond this length, an event takes in no step that it can do without."""
_UP_TO_SPEED = 0.85
"""As a share of the fastest step that begins within that time of the bout's edge."""
_STILL_SPEED, _SETTLING_SECONDS = 0.1, 0.5
"""A start begins up to this long before its first step, where the hips leave this speed."""


@dataclass(frozen=True)
class GaitMove:
    """Frames `start` up to `end`: an event, or steady travel.

    Attributes:
        ends_left: It ends as the left foot lands, which is where a stride starts.
    """

    start: int
    end: int
    kind: Kind
    ends_left: bool


@dataclass(frozen=True)
class _Event:
    """Steps `first` up to `last`."""

    first: int
    last: int
    kind: Kind


def moves_of(bout: Bout) -> Iterator[GaitMove]:
    """Yield a move for each event and each steady step, from the wind-up to the settling."""
    events, bounds, speed = _in_phase(bout, _events(bout)), bout.bounds.tolist(), bout.track.speed
    reach = round(_SETTLING_SECONDS * bout.track.fps) + 1
    if events and events[0].kind.event == "start":
        bounds[0] -= _settling(speed[bounds[0] :: -1][:reach])
    if events and events[-1].kind.event == "stop":
        bounds[-1] += _settling(speed[bounds[-1] - 1 :][:reach])
    spans = {(event.first, event.last): event.kind for event in events}
    for first, last in pairwise(sorted({0, len(bout)}.union(*spans))):
        if event := spans.get((first, last)):
            yield GaitMove(bounds[first], bounds[last], event, bool(bout.steps.left[last - 1]))
        else:
            for step, kind in enumerate(bout.kinds(first, last), first):
                yield GaitMove(bounds[step], bounds[step + 1], kind, bool(bout.steps.left[step]))


def as_strides(moves: Sequence[GaitMove], steps: int) -> list[GaitMove]:
    """Join a bout's steady steps into moves of this many, which start as the left foot lands."""
    if len(moves) <= 3 and not any(move.kind.event for move in moves):  # a clip of one stride
        return [replace(moves[-1], start=moves[0].start)]
    strides = []
    for kind, group in groupby(moves, lambda move: move.kind):
        run = list(group)
        size = 1 if kind.event else steps
        odd = int(size > 1 and run[0].ends_left and len(run) > 2)
        for first, last in pairwise(sorted({0, *range(odd, len(run), size), len(run)})):
            strides.append(replace(run[last - 1], start=run[first].start))
    return strides


def _events(bout: Bout) -> list[_Event]:
    count, seconds, speeds = len(bout), bout.seconds, bout.speeds
    first_speed, last_speed = bout.track.speed[[bout.bounds[0], bout.bounds[-1] - 1]]
    started = _steps_to_speed(speeds, seconds - seconds[0], first_speed)
    stopping = count - _steps_to_speed(speeds[::-1], seconds[-1] - seconds[::-1], last_speed)
    turns = find_turns(bout)
    # Setting off in a new direction, or stopping to face one, is one move with its turn.
    if turns and turns[0][0] < min(started, 2) and turns[0][1] < count:
        latest = int(np.searchsorted(seconds, seconds[0] + _LONGEST_EVENT_SECONDS)) - 1
        started = max(started, min(turns.pop(0)[1], latest))
    if turns and turns[-1][1] > max(stopping, count - 2):
        earliest = int(np.searchsorted(seconds, seconds[-1] - _LONGEST_EVENT_SECONDS))
        stopping = min(stopping, max(turns.pop()[0], earliest))
    started = min(started, turns[0][0] if turns else count - (stopping < count))
    stopping = max(stopping, turns[-1][1] if turns else started)
    # The body turns as it leans into the first step, and is still at it a step after the start.
    reach = round(_SETTLING_SECONDS * bout.track.fps)
    at_rest = bout.track.heading.take(bout.bounds[[0, -1]] + np.array([-reach, reach]), mode="clip")
    under_way = bout.headings[[min(started + 1, stopping), max(stopping - 1, started)]]
    starting_turn, stopping_turn = (under_way - np.degrees(at_rest)) * [1, -1]
    found = [
        (0, started, "start", starting_turn),
        *((first, last, "turn", degrees) for first, last, degrees in turns),
        (stopping, count, "stop", stopping_turn),
    ]
    return [
        _Event(first, last, turning(bout.event_kind(first, last, name), degrees))
        for first, last, name, degrees in found
        if first < last
    ]


def _in_phase(bout: Bout, events: list[_Event]) -> list[_Event]:
    """Move each edge between an event and steady steps to a landing of the left foot.

    The event then meets the cycle where the cycle starts. It takes the odd step if it has room, and
    else gives one up. A lone step between two events is no stride, so that is always taken; the
    last steps at the bout's edge may be all the stride there is, so those never are.
    """

    def has_room(first: int, last: int) -> bool:
        length = bout.seconds[last] - bout.seconds[first]
        return last - first <= 2 or bool(length < _LONGEST_EVENT_SECONDS)

    count, left = len(bout), bout.steps.left
    placed: list[_Event] = []
    for index, event in enumerate(events):
        first, last = event.first, event.last
        before = placed[-1].last if placed else 0
        after = events[index + 1].first if index + 1 < len(events) else count
        if first > before and not left[first - 1]:
            takes = (placed or first > 2) and (has_room(first - 1, last) or first - before == 1)
            first += -1 if takes else int(last - first > 1)
        if last < after and not left[last - 1]:
            spare = after < count or count - last > 2
            takes = spare and (has_room(first, last + 1) or after - last == 1)
            last += 1 if takes else -int(last - first > 1)
        kind = event.kind
        if last - first == 1 < event.last - event.first:  # much of its turning is now in a stride
            kind = turning(
                kind._replace(side="", degrees=0), bout.headings[last] - bout.headings[first]
            )
        if kind.side or kind.event != "turn":
            placed.append(_Event(first, last, kind))
    return placed


def _steps_to_speed(speeds: Floats, seconds: Floats, first_speed: float) -> int:
    """Return how many of the steps it takes to get up to speed; 0 if they begin at speed."""
    cruise = speeds[seconds[:-1] < _LONGEST_EVENT_SECONDS].max()
    if first_speed > SLOW * cruise:
        return 0
    return max(int(np.argmax(speeds >= _UP_TO_SPEED * cruise)), 1)


def _settling(speeds: Floats) -> int:
    """Return for how many frames these speeds keep falling towards rest."""
    return int(np.argmin(np.append((np.diff(speeds) < 0) & (speeds[1:] > _STILL_SPEED), False)))
