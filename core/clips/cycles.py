"""A gait's finished loop, and the frames at which a start, stop or turn meets it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.rig import Poses
from .clip import Clip, Junction
from .ground import Points, rigid_fit
from .roles import named_turn
from .root_motion import travel_of
from .settings import ClipSettings
from .shaping import shape
from .source import ClipSource
from .states import distances
from .timing import Timing

_LONGEST_REACH = 2.0
"""In cycles: how far into the steady strides beside it an event may grow."""
_NEAR_OPENING = 0.08
"""In cycles. A blend makes up for this much difference in phase."""
_COST_PER_CYCLE, _COST_PER_RADIAN, _COST_MID_LOOP = 0.05, 0.3, 0.15
"""What counts as a leg length of difference from the loop's pose: growing; missing the named angle;
and meeting the loop elsewhere than at its first frame."""
_COST_NO_STEP = 0.3
"""The same for a foot that is never lifted, and so could only slide to its place in the loop."""
_FURTHEST = 0.4
"""In leg lengths. An end that differs more from every pose of the loop is another motion."""


@dataclass(frozen=True, eq=False)
class Cycle:
    """A straight loop in place, without its last frame.

    Attributes:
        hips: (frames, 4, 4) their world matrices.
        yaws: (frames,) by how much they sway from facing forward.
        points: (frames, joints) the body's joints on the ground.
        states: (frames, columns) as `States` describes them.
    """

    poses: Poses
    hips: Floats
    yaws: Floats
    points: Points
    states: Floats
    rate: float
    name: str = ""


def cycles_of(source: ClipSource, clips: Sequence[Clip]) -> dict[Clip, Cycle]:
    """Return the cycle of each clip that is a straight loop."""
    straight = {replace(c, root_motion="in-place"): c for c in clips if c.direction is not None}
    cycles = {}
    for clip, closed in shape(source, list(straight), ClipSettings()):
        side, poses = source.side(clip.mirrored), closed.at(slice(-1)).copy()
        points = side.ground.flatten(side.rig.positions(poses)[:, : len(side.body.weights)])
        states = side.states.at(clip.nearest[clip.order[:-1]])
        hips = side.rig.world(poses, side.body.root)
        yaws = (side.hips.at(clip.frames).yaws - travel_of(side, clip).yaws)[clip.order[:-1]]
        cycles[straight[clip]] = Cycle(
            poses, hips, np.angle(np.exp(1j * yaws)), points, states, clip.rate
        )
    return cycles


def meeting(
    source: ClipSource, clip: Clip, cycle: Cycle, room: tuple[int, int], timing: Timing
) -> Clip:
    """Let an event grow until it meets the loop's first frame, or else any frame of the loop."""
    trim = clip.choice and clip.choice.trim
    start, end = source.within(*(trim or clip.span))
    first, last = (start, end) if trim else source.within(*room)
    reach = round(_LONGEST_REACH * len(cycle.poses) * timing.step)
    before = np.arange(start, max(start - reach, first) - 1, -1)
    after = np.arange(end - 1, min(end + reach, last))
    entries = _Ends.of(source, None if clip.kind.event == "start" else cycle, before, timing.step)
    exits = _Ends.of(source, None if clip.kind.event == "stop" else cycle, after, timing.step)
    misses = np.abs(exits.yaws - entries.yaws[:, None] - np.radians(named_turn(clip.kind)))
    costs = entries.costs[:, None] + exits.costs + _COST_PER_RADIAN * misses
    for down in source.planted.T:
        lifts = np.cumsum(~down[before[-1] : after[-1] + 1])
        ends = (
            lifts[frames[: len(one.rows)] - before[-1]]
            for frames, one in ((before, entries), (after, exits))
        )
        costs += _COST_NO_STEP * np.equal.outer(*ends)
    at_entry, at_exit = np.unravel_index(np.argmin(costs), costs.shape)
    entry, exit_ = entries.rows[at_entry], exits.rows[at_exit]
    timing = replace(
        timing,
        lead_in=timing.lead_in if entry < 0 and not trim else 0,
        lead_out=timing.lead_out if exit_ < 0 and not trim else 0,
    )
    frames = timing.frames(source, int(before[at_entry]), int(after[at_exit]) + 1)
    return replace(
        clip,
        frames=frames,
        entry=None if entry < 0 else _junction(source, cycle, round(frames[0]), entry),
        exit=None if exit_ < 0 else _junction(source, cycle, round(frames[-1]), exit_),
    )


@dataclass(frozen=True, eq=False)
class _Ends:
    """The frames at which an event might begin, or end: the loop's row for each, or -1 for none."""

    rows: Ints
    costs: Floats
    yaws: Floats

    @classmethod
    def of(cls, source: ClipSource, cycle: Cycle | None, frames: Ints, step: float) -> "_Ends":
        """`frames` lead away from the event. With no cycle, or none like them, it is the first."""
        states, yaws = source.states.at(frames), source.hips.yaws[frames]
        if cycle and states.shape[1] == cycle.states.shape[1]:
            errors, count = distances(states, cycle.states), len(cycle.states)
            rows = errors.argmin(axis=1)
            rows[np.minimum(rows, count - rows) <= _NEAR_OPENING * count] = 0
            costs = errors[np.arange(len(rows)), rows]
            if (near := costs < _FURTHEST).any():
                costs += _COST_PER_CYCLE * np.arange(len(rows)) / step / count
                costs += _COST_MID_LOOP * (rows > 0)
                return cls(rows, np.where(near, costs, np.inf), yaws - cycle.yaws[rows])
        return cls(np.array([-1]), np.zeros(1), yaws[:1])


def _junction(source: ClipSource, cycle: Cycle, frame: int, row: int) -> Junction:
    captured = source.ground.flatten(source.take.values[frame])
    place, yaw = rigid_fit(
        cycle.points[row], captured, source.body.weights, source.hips.yaws[frame]
    )
    rows = slice(row, row + 1)
    return Junction(
        cycle.name, float(row / cycle.rate), cycle.poses.at(rows), cycle.hips[rows], place, yaw
    )
