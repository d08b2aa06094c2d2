"""What is measured on each step of a bout: speed, heading, pace and way of travel."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...numeric.arrays import Floats, Ints
from ...numeric.spans import run_starts
from ...values.segment import Kind
from .steps import Steps
from .track import Points, Track

SLOW = 0.5
"""Under this share of its cruising speed, the body is setting off, pivoting or stopping."""
_SLOWEST_RUN, FASTEST_WALK = 0.9, 2.7
"""In leg lengths a second; for an adult, Froude numbers of 0.07 and 0.63."""
_FLIGHT, _LONGEST_RUNNING_STEP_SECONDS = 0.3, 0.52
"""In a run even the slower foot averages this share of the hips' speed, and steps are brief."""
_FEWEST_STEPS = 4
"""Another pace or way must last this long to count."""
_PACES = ("walk", "run")
_WAYS = ("", "strafe left", "backward", "strafe right")


@dataclass(frozen=True, eq=False)
class Bout:
    """A stretch of travel. Spans of its steps are (first, last), with `last` exclusive."""

    track: Track
    steps: Steps

    def __len__(self) -> int:
        return len(self.steps)

    @cached_property
    def bounds(self) -> Ints:
        """(steps + 1,) frames."""
        return self.steps.bounds

    @cached_property
    def seconds(self) -> Floats:
        """(steps + 1,) the times of the bounds."""
        return self.bounds / self.track.fps

    @cached_property
    def speeds(self) -> Floats:
        """(steps,) of the hips."""
        return self._means(self.track.speed) + 1e-9

    @cached_property
    def headings(self) -> Floats:
        """(steps + 1,) in degrees, at each bound, with the sway of a stride averaged out."""
        means, ends = self._means(self.track.heading), self.track.heading[self._frames[[0, -1]]]
        between = (means[1:] + means[:-1]) / 2
        return np.asarray(np.degrees(np.concatenate([ends[:1], between, ends[1:]])))

    @cached_property
    def places(self) -> Points:
        """(steps + 1,) of the hips, at each bound."""
        return self.track.place[self._frames]

    def kinds(self, first: int, last: int) -> list[Kind]:
        """Return the pace and the way of each of these steady steps."""
        advances = np.diff(self.track.advance[self.bounds[first : last + 1]])
        ways = _lasting(_quarter_turns(_around(advances, 1)), int(_quarter_turns(advances.sum())))
        steps = zip(self._running[first:last], ways, strict=True)
        return [Kind(_PACES[running], _WAYS[way]) for running, way in steps]

    def event_kind(self, first: int, last: int, event: str) -> Kind:
        """An event takes its pace and way from the travel that it leads into, or out of."""
        stride = min(last, len(self) - 2) if event == "start" else max(first - 2, 0)
        start, end = self.track.advance[self.bounds[[stride, stride + 2]]]
        near = slice(max(first - 1, 0), last + 1)
        running = self._running[near][np.argmax(self.speeds[near])]
        return Kind(_PACES[running], _WAYS[_quarter_turns(end - start)], event)

    @property
    def _frames(self) -> Ints:
        return self.bounds.clip(max=len(self.track) - 1)

    @cached_property
    def _running(self) -> Ints:
        """(steps,) 1 in a run, 0 in a walk, judged over five steps; the faster count for more.

        A walker keeps one foot down and vaults over it. A runner sinks on it, and then flies.
        """
        frames, height = self._frames, self.track.height
        ends = (height[frames[1:]] + height[frames[:-1]]) / 2
        vaults = height[(frames[1:] + frames[:-1]) // 2] - ends
        slower_foot = self._means(self.track.slower_foot)
        speed, flight, vault, seconds = (
            _around(values * self.speeds, 2) / _around(self.speeds, 2)
            for values in (self.speeds, slower_foot, vaults, np.diff(self.seconds))
        )
        flies = (flight > _FLIGHT * speed) & (vault < 0) & (seconds < _LONGEST_RUNNING_STEP_SECONDS)
        running = (speed > np.where(flies, _SLOWEST_RUN, FASTEST_WALK)).astype(int)
        # Slowing down for a turn or a stop does not make a run a walk.
        cruising = np.flatnonzero(self.speeds > SLOW * np.median(self.speeds))
        lasting = _lasting(running[cruising], running[np.argmax(speed)])
        return lasting.take(np.searchsorted(cruising, np.arange(len(self))), mode="clip")

    def _means(self, values: Floats) -> Floats:
        """Return (steps,) the mean of a value of the track in each step."""
        inside = values[self.bounds[0] : self.bounds[-1]]
        sums: Floats = np.add.reduceat(inside, self.bounds[:-1] - self.bounds[0])
        return np.asarray(sums / np.diff(self.bounds))


def _quarter_turns(advances: Points) -> Ints:
    """Return the index in `_WAYS` nearest to each direction, which is forward + 1j * left."""
    return np.asarray(np.rint(np.angle(advances, deg=True) / 90).astype(int) % 4)


def _around(values: NDArray[Any], reach: int) -> NDArray[Any]:
    """Return the sum of each value and those within `reach` of it."""
    return np.convolve(values, np.ones(2 * reach + 1))[reach:-reach]


def _lasting(labels: Ints, usual: int) -> Ints:
    """Give each brief run of labels the last that lasted; all get `usual` if none does."""
    starts = run_starts(labels)
    starts = starts[np.diff(starts, append=len(labels)) >= _FEWEST_STEPS]
    if not len(starts):
        return np.full(len(labels), usual)
    latest = np.searchsorted(starts, np.arange(len(labels)), side="right").clip(1) - 1
    return np.asarray(labels[starts[latest]])
