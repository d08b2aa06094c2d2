"""What the scoring network reads: measures of each moment, and of each span between two moments.

None depends on the rig. Each is scaled to lie roughly between -2 and 2, so the numbers here are
units and not thresholds; changing one means training the network again.
"""

from dataclasses import dataclass

import numpy as np

from ..motion.features import Motion
from ..motion.limbs import CHEST, FEET, HANDS, KNEES, STANDING, points
from ..numeric.arrays import Floats, Ints
from ..numeric.jit import kernel
from ..numeric.smoothing import smoothed
from ..numeric.vectors import lengths

RATE = 15
"""Moments a second."""
LONGEST = 11 * RATE
"""The longest move, in steps from one moment to the next."""
MOMENT_MEASURES, SPAN_MEASURES = 58, 11

_SLOWEST_FPS = 4
"""A series with fewer frames a second is read as if it had this many."""


@dataclass(frozen=True, eq=False)
class Moments:
    """A motion at `RATE` instants a second, from its very start to its very end.

    Attributes:
        pose: (moments, components) as `Motion.pose`.
        travel: (moments, 4) as `Motion.travel`; zero for a series.
        limbs: (moments, 21) the hands, feet, knees and chest; None for all but a person.
        step: Frames from one moment to the next.
    """

    pose: Floats
    travel: Floats
    limbs: Floats | None
    step: float = 1.0

    @classmethod
    def of(cls, motion: Motion) -> "Moments":
        step = max(motion.fps, _SLOWEST_FPS) / RATE
        samples = np.arange(max(2, round(motion.frames / step)) + 1) * step / motion.step - 0.5
        travel = motion.travel if motion.body else np.zeros((motion.samples, 4))
        person = motion.whole_body and motion.body and motion.body.upright
        limbs = rows_at(motion.limbs[:, : len(STANDING)], samples) if person else None
        return cls(rows_at(motion.pose, samples), rows_at(travel, samples), limbs, step)

    def __len__(self) -> int:
        return len(self.pose)

    def at(self, frames: Ints) -> Ints:
        """Return the moment nearest to each bound between frames."""
        return np.rint(frames / self.step).astype(np.int64).clip(max=len(self) - 1)


def rows_at(values: Floats, places: Floats) -> Floats:
    """Interpolate (rows, channels) at fractional rows. The first and last row extend outwards."""
    places = places.clip(0, len(values) - 1)
    before = places.astype(np.int64).clip(max=len(values) - 2)
    share = (places - before)[:, None]
    return np.asarray(values[before] * (1 - share) + values[before + 1] * share)


def blurred(values: Floats, seconds: float) -> Floats:
    return smoothed(values, seconds * RATE)


def velocity(values: Floats) -> Floats:
    return np.asarray(np.gradient(values, axis=0) * RATE)


def pose_distances(pose: Floats) -> Floats:
    """Return (2, moments, LONGEST + 1): from each pose to those so many steps on, and back."""
    padded = np.pad(blurred(pose, 0.07), ((0, LONGEST), (0, 0)), "edge").T.copy()
    distances = np.empty((2, len(pose), LONGEST + 1), dtype=np.float32)
    _pose_distances(padded, np.zeros(LONGEST + 1), distances)
    return distances


@kernel
def _pose_distances(columns: Floats, squares: Floats, distances: Floats) -> None:
    for at in range(distances.shape[1]):
        for component in range(len(columns)):
            later = columns[component, at:]
            own = later[0]
            for steps in range(len(squares)):
                squares[steps] += (later[steps] - own) ** 2
        for steps in range(len(squares)):
            distances[0, at, steps], squares[steps] = np.sqrt(squares[steps]), 0
        for steps in range(len(squares)):
            distances[1, at, steps] = distances[0, max(at - steps, 0), min(steps, at)]


def moment_measures(moments: Moments, distances: Floats) -> Floats:
    """Return (moments, MOMENT_MEASURES). Those of a person's limbs are zero for anything else."""
    calm = blurred(moments.pose, 0.12)
    speed = lengths(velocity(calm))
    resting = 1 / (speed[:, None] + 0.1) ** 2
    quick, slow = blurred(moments.travel, 0.07), blurred(moments.travel, 0.4)
    speeds = [
        lengths(velocity(moments.pose)),
        speed,
        lengths(velocity(blurred(calm, 0.3))),
        blurred(speed, 2),
        *(lengths(travel[:, :2]) for travel in (quick, slow)),
        np.abs(quick[:, 2]),
        np.abs(slow[:, 3]) / 2,
    ]
    jitter = blurred(lengths(moments.pose - calm), 1)
    extents = [jitter, lengths(calm - _home(calm, resting)), lengths(calm - blurred(calm, 3))]
    signed = [quick[:, 2], 2 * slow[:, 2], velocity(quick[:, 2]) / 8, 3 * slow[:, 1]]
    familiar = []
    for away, room in zip(distances, np.arange(len(moments))[None] * [[-1], [1]], strict=True):
        extents += [*away[:, [4, 10, 24]].T, away[:, 10:75].min(axis=1)]
        extents += [away[:, :30].max(axis=1), away.mean(axis=1)]
        room = (room - room.min()).clip(max=LONGEST)
        for radius in (0.08, 0.2):
            familiar.append(2 * np.sqrt(steps_near(away, room, radius) / (room + RATE)) - 0.7)
    columns = [*_log(np.array(speeds), 0.3), *_log(np.array(extents), 0.15), *np.tanh(signed)]
    columns += familiar
    if moments.limbs is not None:
        columns += _limb_measures(blurred(moments.limbs, 0.07), quick[:, 2], resting)
    measures = np.zeros((len(moments), MOMENT_MEASURES), dtype=np.float32)
    measures[:, : len(columns)] = np.transpose(columns)
    return measures


def steps_near(distances: Floats, room: Ints, radius: float) -> Floats:
    """Return (moments,): the sum of max(1 - distance / radius, 0) over steps 0 to `room`."""
    sums = np.empty(len(distances), np.float32)
    _steps_near(distances, room, np.float32(1 / radius), sums)
    return sums


@kernel
def _steps_near(distances: Floats, room: Ints, slope: np.float32, sums: Floats) -> None:
    for at in range(len(sums)):
        total = np.float32(0)
        for steps in range(room[at] + 1):
            total += max(np.float32(1) - slope * distances[at, steps], np.float32(0))
        sums[at] = total


def _log(values: Floats, typical: float, floor: float = 0.1) -> Floats:
    return np.asarray(np.log(values / typical + floor))


def _home(poses: Floats, resting: Floats) -> Floats:
    """The mean pose of the seconds round each moment, where the slow moments count most."""
    return np.asarray(blurred(poses * resting, 3) / blurred(resting, 3))


def _limb_measures(limbs: Floats, climb: Floats, resting: Floats) -> list[Floats]:
    """Of each pair of limbs the lesser value comes first, so mirroring changes nothing."""
    place = points(limbs)
    feet, chest, hands = place[:, FEET], place[:, CHEST], place[:, HANDS] - place[:, CHEST, None]
    speed = lengths(velocity(blurred(place, 0.07)))
    from_standing = lengths(points(limbs - STANDING))
    pairs = [
        *(_log(speed[:, pair], 0.5) for pair in (HANDS, FEET)),
        _log(from_standing[:, HANDS], 0.4, 0.2),
        _log(from_standing[:, FEET], 0.25, 0.2),
        3 * hands[:, :, 2] + 1,
        4 * hands[:, :, 1] - 0.5,
        4 * feet[:, :, 2] + 3.6,
    ]
    lowest_foot = np.cumsum(climb) / RATE + feet[:, :, 2].min(axis=1)
    feet_ahead = feet[:, :, 1].min(axis=1) - chest[:, 1]
    knees_ahead = place[:, KNEES, 1].min(axis=1)
    return [
        np.ones(len(limbs)),
        np.tanh(8 * (lowest_foot - blurred(lowest_foot, 0.7))),
        np.tanh(5 * feet_ahead),
        5 * knees_ahead - 0.5,
        2 * np.tanh(8 * np.minimum(feet_ahead, knees_ahead - 0.15).clip(0)),  # seated
        3 * lengths(hands[:, 0] - hands[:, 1]) - 1.5,
        *(side for pair in pairs for side in np.sort(pair, axis=1).T),
        _log(from_standing[:, CHEST], 0.15, 0.2),
        4 * chest[:, 1],
        4 * chest[:, 2] - 2,
        3 * feet[:, :, 1].mean(axis=1),
        3 * lengths(feet[:, 0] - feet[:, 1]) - 1,
        _log(speed[:, CHEST], 0.2),
        _log(lengths(points(limbs - _home(limbs, resting))).max(axis=1), 0.3),
    ]


def span_measures(distances: Floats) -> Floats:
    """Return (SPAN_MEASURES, starts, LONGEST + 1) for the span of each start and length.

    The first eight come in pairs, seen from the span's start and from its end: how far the pose
    gets; how far the other end lies; how far it comes back only to leave again; and how unlike the
    span is to the next stretch of its length, or to the last. Then come the distance between the
    ends, how direct the path is, and the length.
    """
    measures = np.zeros((SPAN_MEASURES, *distances.shape[1:]), dtype=np.float32)
    _span_measures(distances, distances.copy(), measures)
    measures[-1] = np.log(np.arange(distances.shape[2]).clip(1) / (2 * RATE))
    return measures


@kernel
def _span_measures(distances: Floats, sums: Floats, measures: Floats) -> None:
    count = distances.shape[1]
    for back in range(2):  # `sums` starts as a copy of the distances, and becomes their running sum
        for at in range(1, count):
            for steps in range(sums.shape[2]):
                sums[back, at, steps] += sums[back, at - 1, steps]
    for back in range(2):
        for origin in range(count):
            farthest = trough = rebound = total = 0.0
            for steps in range(1, min(distances.shape[2], origin + 1 if back else count - origin)):
                away = distances[back, origin, steps]
                total += away
                rebound = max(rebound, min(away, farthest) - trough)
                trough = away if away > farthest else min(trough, away)
                farthest = max(farthest, away)
                start = origin - steps if back else origin
                end = start + steps
                measures[back, start, steps] = 4 * farthest / (farthest + 0.2) - 2
                measures[2 + back, start, steps] = 3 * away / (farthest + 0.02) - 1.5
                measures[4 + back, start, steps] = 4 * rebound / (farthest + 0.02) - 1
                if 2 * (start if back else count - 1 - end) >= steps:
                    unlike = sums[back, end, steps] - sums[back, start, steps]
                    share = unlike / (unlike + total + 0.01 * steps)
                    measures[6 + back, start, steps] = 4 * share - 2
                if not back:
                    path = sums[1, end, 1] - sums[1, start, 1]
                    measures[8, start, steps] = 4 * away / (away + 0.1) - 2
                    measures[9, start, steps] = 6 * farthest / (path + 0.02) - 2
