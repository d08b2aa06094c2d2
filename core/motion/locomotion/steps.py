"""Steps, and the bouts of walking or running that they make up."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...numeric.arrays import Bools, Floats, Ints
from ...numeric.spans import spans_where
from .track import Track

_SWING_SPEED, _SHORTEST_SWING = 0.25, 0.12
"""A step is a time in which one foot outruns the other by this speed, and by this far in all."""
_LONGEST_STEP_SECONDS, _PAUSE_SECONDS = 1.6, 0.55
LEAST_STANDING = 0.6
_MOST_BOB, _MOST_CLIMB = 0.25, 0.12
"""In leg lengths: how far the hips go up and down within a step, and from step to step."""
_MARGIN_SECONDS = 0.25
"""Looked at on each side of a swing, where a jump or a seat would show."""
_BOB_SECONDS = 0.03
"""A runner may bob further, by the distance covered in this time."""
_KICK = 1.4
"""In leg lengths: how much further a foot swings than the hips' travel accounts for."""
_SHORTEST_STEP, _SHORTEST_BOUT, _SHORTEST_BUSY_BOUT = 0.2, 1.6, 2.6
_FEWEST_STEPS = 3
"""A bout has this many steps in a row that each move the hips that far, and this far in all:
the last length if the hands are busy."""
_WHOLE = 0.8
_HALT_SPEED, _HALT_SHARE, _HALT_SECONDS = 0.25, 0.3, 1.5
"""The body halts at this speed, or at this share of its highest within this time on each side."""
_PIVOT_RADIANS = np.radians(60)
"""A halt with this much turning is a pivot, and the bout goes on."""


@dataclass(frozen=True, eq=False)
class Steps:
    """Steps in order of time.

    Attributes:
        spans: (steps, 2) the frames of each swing.
        leads: (steps,) how far the left foot outruns the right, in leg lengths; negative if the
            right foot swings.
        plain: (steps,) whether it is an ordinary step: no kick, jump, stair or crawl.
    """

    spans: Ints
    leads: Floats
    plain: Bools

    def __getitem__(self, chosen: slice | Bools) -> "Steps":
        return Steps(self.spans[chosen], self.leads[chosen], self.plain[chosen])

    def __len__(self) -> int:
        return len(self.leads)

    @cached_property
    def left(self) -> Bools:
        """(steps,) whether the left foot swings."""
        return self.leads > 0

    @cached_property
    def middles(self) -> Floats:
        """(steps,) the middle frame of each swing."""
        return np.asarray(self.spans.mean(axis=1))

    @property
    def bounds(self) -> Ints:
        """(steps + 1,) the frames between the steps: half way from each swing to the next."""
        between = (self.spans[:-1, 1] + self.spans[1:, 0]) // 2
        return np.concatenate([self.spans[:1, 0], between, self.spans[-1:, 1]])


def find_steps(track: Track) -> Steps:
    """Return every swing of a foot."""
    lead = track.foot_speeds[:, 0] - track.foot_speeds[:, 1]
    spans = np.concatenate([spans_where(sign * lead > _SWING_SPEED) for sign in (1, -1)])
    spans = spans[np.argsort(spans[:, 0])]
    gained = np.diff(np.append(0, np.cumsum(lead))[spans])[:, 0] / track.fps
    long = np.abs(gained) > _SHORTEST_SWING
    return Steps(spans[long], gained[long], _plain(track, spans[long], np.abs(gained[long])))


def _plain(track: Track, spans: Ints, swings: Floats) -> Bools:
    plain, margin = np.zeros(len(spans), dtype=bool), round(_MARGIN_SECONDS * track.fps)
    for index, (start, end) in enumerate(spans.tolist()):
        heights = track.height[max(start - margin, 0) : end + margin]
        travel = abs(track.place[end - 1] - track.place[start])
        plain[index] = (
            end - start < _LONGEST_STEP_SECONDS * track.fps
            and travel / 3 < swings[index] < _KICK + 2.5 * travel
            and heights.max() - heights.min() < _MOST_BOB + _BOB_SECONDS * track.speed[start]
            and track.standing[start:end].min() > LEAST_STANDING
        )
    climbs = track.height[spans[:, 1] - 1] - track.height[spans[:, 0]]
    stairs = np.abs(climbs[1:] + climbs[:-1]) > 2 * _MOST_CLIMB
    plain[1:] &= ~stairs
    plain[:-1] &= ~stairs
    return plain


def find_bouts(track: Track, steps: Steps) -> Iterator[Steps]:
    """Yield the steps of each stretch of travel, from one halt, pause or other move to the next."""
    for first, last in spans_where(steps.plain, 2).tolist():
        run = steps[first:last]
        landed, lifted = run.spans[:-1, 1], run.spans[1:, 0]
        seconds, travel = (lifted - landed) / track.fps, track.place[lifted] - track.place[landed]
        turned = np.abs(track.heading[lifted] - track.heading[landed])
        pauses = (seconds > _PAUSE_SECONDS) & (np.abs(travel) < _HALT_SPEED * seconds)
        pauses &= turned < _PIVOT_RADIANS * seconds
        for start, end in pairwise([0, *(np.flatnonzero(pauses) + 1), len(run)]):
            for part in _between_halts(track, run[start:end]):
                if (bout := _travelling(track, part)) is not None:
                    yield bout


def _between_halts(track: Track, steps: Steps) -> Iterator[Steps]:
    bounds, reach = steps.bounds, round(_HALT_SECONDS * track.fps)
    slowest = np.minimum.reduceat(track.speed[: bounds[-1]], bounds[:-1])
    halted = np.zeros(len(steps), dtype=bool)
    for index, (start, end) in enumerate(pairwise(bounds.tolist())):
        sides = track.speed[max(start - reach, 0) : start + 1], track.speed[end - 1 : end + reach]
        halted[index] = slowest[index] < max(_HALT_SHARE * min(s.max() for s in sides), _HALT_SPEED)
    cuts = []
    for first, last in spans_where(halted).tolist():
        if first == 0 or last == len(steps):
            continue
        before, start, end, after = bounds[[first - 1, first, last, last + 1]] - [0, 0, 0, 1]
        turns = abs(track.heading[after] - track.heading[before]) > _PIVOT_RADIANS
        coming, going = np.diff(track.place[[before, start, end, after]])[::2]
        # Stepping foot to foot, or limping, slows the hips in every stride.
        brief = np.sum(track.speed[start:end] < _HALT_SPEED) < _PAUSE_SECONDS * track.fps
        carries_on = brief and (going * np.conj(coming)).real > 0
        if not (turns or carries_on) or last - first > _FEWEST_STEPS + 1:
            cuts.append(int(np.argmin(np.abs(bounds - start - np.argmin(track.speed[start:end])))))
    return (steps[start:end] for start, end in pairwise([0, *cuts, len(steps)]) if start < end)


def _travelling(track: Track, steps: Steps) -> Steps | None:
    """Trim the steps that go nowhere, leaving one at each end; None if too few go anywhere."""
    places = track.place[steps.bounds.clip(max=len(track) - 1)]
    going = np.abs(np.diff(places)) > _SHORTEST_STEP
    alternating = going[1:] & going[:-1] & (steps.left[1:] != steps.left[:-1])
    if alternating.all() and len(steps) > 1 and np.ptp(steps.bounds) > _WHOLE * len(track):
        return steps  # a clip of one stride
    rows = spans_where(alternating, _FEWEST_STEPS - 1)
    reaches = (np.abs(places[start : end + 2] - places[start]).max() for start, end in rows)
    # A punch or a throw may take a few steps with it.
    busy = not track.has_calm_hands(*steps.bounds[[0, -1]])
    if max(reaches, default=0) < (_SHORTEST_BUSY_BOUT if busy else _SHORTEST_BOUT):
        return None
    first, last = np.flatnonzero(going)[[0, -1]]
    return steps[max(first - 1, 0) : last + 2]
