"""Joins with no jump. Keyed clips come back to a pose exactly, which a performer never does."""

from bisect import bisect_left
from itertools import pairwise

import numpy as np

from ...numeric.arrays import Bools, Ints
from ...numeric.spans import spans_where
from ...numeric.vectors import lengths
from .poses import Poses

_EXACT, _NEAR, _AWAY = 0.008, 0.05, 0.3
"""In leg lengths: the same pose; one that has left it; the least that a whole clip moves."""
_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.3, 20.0
_GAP_SECONDS = 0.75
"""The longest interpolation from one clip to the next."""
_NEIGHBOURS = 16
"""How many clips on each side lend their end poses. A limit keeps the time linear."""
_SEARCH_RATE = 30.0
_SPLINE = 0.05
"""At that rate, a keyed curve's third difference is under this share of its step."""


def shared_pose_joins(poses: Poses, cuts: list[int], faint: list[int]) -> list[int]:
    """Add to a timeline's cuts those where one clip ends in the pose that the next starts from.

    Such a rest pose is also the first or last pose of other clips, which gives it away. So does
    a `faint` jump between two poses that are near one.
    """
    spans = np.array(list(pairwise([0, *cuts, len(poses)])))
    margin = round(_SHORTEST_SECONDS * poses.fps)
    found = list(cuts)
    for index, (start, end) in enumerate(spans.tolist()):
        known = spans[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1] - [0, 1]
        own = poses[start:end]
        errors = np.min([lengths(own - pose) for pose in poses[known.ravel()]], axis=0)
        inside = faint[bisect_left(faint, start + 1) : bisect_left(faint, end)]
        candidates = [at for at in inside if errors[at - start - 1 : at - start + 1].min() < _NEAR]
        for first, last in spans_where(errors < _EXACT / 2).tolist():
            home = start + first + int(np.argmin(errors[first:last]))
            cut = _clip_start(poses, home, start + last)
            if all(abs(cut - other) >= margin for other in candidates):
                candidates.append(cut)
        previous = start
        for cut in sorted(candidates):
            if previous + margin <= cut <= end - margin and _separates(poses, previous, cut, end):
                found.append(previous := cut)
    return sorted(found)


def _clip_start(poses: Poses, home: int, stop: int) -> int:
    """Return the first frame of the clip that leaves the rest pose at `home`, by `stop` at last."""
    errors = poses.distances(slice(home, stop), home)
    last = home + int(np.flatnonzero(errors < _EXACT / 80)[-1])
    first, second = np.diff(poses[np.minimum(last + np.arange(3), len(poses) - 1)], axis=0)
    # A motion's first step is its second again if linear, and a third of it if eased.
    along = first @ second / max(second @ second, 1e-20)
    begun = 0.25 < along < 1.5 and lengths(first - along * second) < lengths(first) / 2
    return last if begun else last + 1


def _separates(poses: Poses, start: int, cut: int, end: int) -> bool:
    """Tell whether the motion after `cut` is a new one, and the body is on the move beside it."""
    reach = round(_GAP_SECONDS * poses.fps)
    before, after = (poses.distances(side, cut) for side in (slice(start, cut), slice(cut, end)))
    if max(before[-reach:].max(), after[:reach].max()) < _NEAR:
        return False
    if min(before.max(), after.max()) < 2 * _EXACT:
        return False
    ahead = np.arange(min(cut - start, end - cut))
    again = lengths(poses[cut + ahead] - poses[start + ahead])
    return bool(again.max() > after[ahead].max() / 3)


def looped_clips(poses: Poses, jumps: list[int]) -> list[int]:
    """Return the cuts of a timeline whose clips are linked by interpolation, or none.

    It takes two signs: a clip that leaves a pose and comes back to rest in it, and another such
    clip, a jump, or an exact cycle at the start.
    """
    loops = _resting_loops(poses)
    cycles = _opening_cycles(poses) if loops else []
    if not loops or len(loops) + len(cycles) + len(jumps) < 2:
        return []
    edges = [edge for loop in loops for edge in loop]
    cuts = [0, *jumps, len(poses)]
    for cut in (*edges, *cycles, *(_gap_end(poses, end) for _, end in loops)):
        at = bisect_left(cuts, cut, 1, len(cuts) - 1)
        if min(cut - cuts[at - 1], cuts[at] - cut) >= _SHORTEST_SECONDS * poses.fps:
            cuts.insert(at, cut)
    return cuts[1:-1]


def _resting_loops(poses: Poses) -> list[tuple[int, int]]:
    """Return the spans that start and end slowly in one pose, go far from it once, and stand alone.

    A pose that is held belongs to a performance with rests, and a span that repeats to a cycle.
    """
    reach, longest = (round(s * poses.fps) for s in (_GAP_SECONDS, _LONGEST_SECONDS))
    slow = _gliding(poses)
    loops: list[tuple[int, int]] = []
    for first, _ in spans_where(slow, reach / 2).tolist():
        start = max(first - 1, 0)
        if loops and start < loops[-1][1] - reach:
            continue
        if (end := _return_to(poses, start, start + longest, 1.5 * _EXACT)) is None:
            continue
        before, after = np.arange(-reach, 0), np.arange(reach)
        held = any(
            poses.distances(side.clip(0, len(poses) - 1), edge).max() < _EXACT / 8
            for edge in (start, end)
            for side in (edge + before // 2, edge + after // 2)
        )
        repeats = any(_same(poses, start + side, end + side) for side in (before, after))
        if slow[end - reach : end].any() and not held and not repeats:
            loops.append((start, _clip_start(poses, end, end + 2)))
    return loops


def _gliding(poses: Poses) -> Bools:
    """Return (frames,): whether the next frames follow one slow spline, free of capture noise."""
    stride = max(int(poses.fps / _SEARCH_RATE), 1)
    steps, _, jerks = poses.differences(3, stride)
    steps = steps[: len(jerks)]
    gliding = (jerks < _SPLINE * steps) & (steps * poses.fps / stride < _AWAY)
    return np.pad(np.repeat(gliding, stride), (0, 3 * stride))[: len(poses)]


def _return_to(poses: Poses, start: int, stop: int, within: float) -> int | None:
    """Return the frame that best repeats `start`, the first time that the body comes back."""
    stride = max(int(poses.fps / _SEARCH_RATE), 1)
    errors = poses.distances(slice(start, stop, stride), start)
    trips = np.cumsum(np.diff(errors > _AWAY, prepend=False))
    back = np.flatnonzero((errors < within) & (trips > 0))
    if not len(back):
        return None
    back = back[trips[back] == trips[back[0]]]
    return start + stride * int(back[np.argmin(errors[back])])


def _same(poses: Poses, frames: Ints, others: Ints) -> bool:
    inside = (frames >= 0) & (others < len(poses))
    errors = lengths(poses[frames[inside]] - poses[others[inside]])
    return bool(inside.all() and errors.max() < _NEAR)


def _opening_cycles(poses: Poses) -> list[int]:
    """Return where the timeline's first clip ends, if it comes back to its first frame."""
    period = _return_to(poses, 0, round(_LONGEST_SECONDS * poses.fps), _NEAR / 2)
    if period is None:
        return []
    repeated = poses.distances(slice(None, None, period), 0) < _NEAR / 2
    return [period * (int(np.argmin(np.append(repeated, False))) - 1) + 1]


def _gap_end(poses: Poses, start: int) -> int:
    """Return where a brief move from `start` eases to a halt; `start` itself if none does."""
    steps = poses.steps[start : start + round(_GAP_SECONDS * poses.fps)]
    shares = steps / np.maximum(np.maximum.accumulate(steps), _EXACT)
    halts = np.flatnonzero(
        (shares[:-1] < 0.2) & (np.diff(steps) > 0) & (steps.cumsum()[:-1] > _NEAR)
    )
    return start + int(halts[0]) if len(halts) else start
