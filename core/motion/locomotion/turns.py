"""The turns in a bout, as opposed to steady travel along a curve."""

from collections.abc import Iterator

import numpy as np

from ...numeric.arrays import Floats
from ...numeric.spans import spans_where
from ...values.segment import Kind
from .bout import SLOW, Bout

Turn = tuple[int, int, float]
"""The span of steps that holds the bulk of a turn, and its degrees to the left."""

LEAST_TURN_DEGREES = 28.0
_ANGLE_STEP = 45
_DRIFT_RATE, _TURNING_RATE = 8.0, 20.0
"""Degrees a second that count as straight, and that a turn reaches."""
_SHARP_TURN_SECONDS, _LONGEST_TURN_SECONDS, _LONGEST_PIVOT_SECONDS = 1.9, 3.2, 5.0
"""The longest turn amid other turning; between straights; and in which the body slows right down.
Anything longer is a curve."""
_ALONE = 0.6
"""A turn is between straights if it has this share of all the turning near it."""


def find_turns(bout: Bout) -> list[Turn]:
    """Return the bout's turns, in order."""
    rates = np.diff(bout.headings) / np.diff(bout.seconds)
    return sorted(turn for sign in (1, -1) for turn in _turns_to(bout, sign * rates, sign))


def turning(kind: Kind, degrees: float) -> Kind:
    """Give a kind the side and the rounded angle of a turn, unless that is slight."""
    if abs(degrees) < LEAST_TURN_DEGREES:
        return kind
    rounded = _ANGLE_STEP * round(abs(degrees) / _ANGLE_STEP)
    return kind._replace(side="left" if degrees > 0 else "right", degrees=rounded)


def _turns_to(bout: Bout, rates: Floats, sign: int) -> Iterator[Turn]:
    """Grow a turn round each peak of the rate, the highest first, down to a third of it.

    The slow steps of a pivot belong to it too.
    """
    free = np.ones(len(bout), dtype=bool)
    slow = bout.speeds < SLOW * np.quantile(bout.speeds, 0.75)
    for begin, end in spans_where(rates > _DRIFT_RATE).tolist():
        for peak in (begin + np.argsort(-rates[begin:end])).tolist():
            if not free[peak] or rates[peak] < _TURNING_RATE:
                continue
            first, last = peak, peak + 1
            while first > begin and (rates[first - 1] > rates[peak] / 3 or slow[first - 1]):
                first -= 1
            while last < end and (rates[last] > rates[peak] / 3 or slow[last]):
                last += 1
            untouched, free[first:last] = free[first:last].all(), False
            degrees = _angle(bout, max(begin, first - 1), min(end, last + 1))
            if untouched and sign * degrees > LEAST_TURN_DEGREES and _is_brief(bout, first, last):
                yield first, last, degrees


def _is_brief(bout: Bout, first: int, last: int) -> bool:
    start, end = bout.seconds[[first, last]]
    cruise = bout.speeds[max(first - 2, 0) : last + 2].max()
    if bout.speeds[first:last].min() < SLOW * cruise and 0 < first < last < len(bout):
        return bool(end - start < _LONGEST_PIVOT_SECONDS)
    reach = _LONGEST_TURN_SECONDS
    before, after = np.searchsorted(bout.seconds, [start - reach, end + reach])
    turned, around = np.abs(bout.headings[[last, after - 1]] - bout.headings[[first, before]])
    return bool(end - start < (reach if turned > _ALONE * around else _SHARP_TURN_SECONDS))


def _angle(bout: Bout, first: int, last: int) -> float:
    """Return the change of heading, averaged with that of the path where the two agree."""
    turned, places, count = bout.headings[last] - bout.headings[first], bout.places, len(bout)
    before = places[max(first, 1)] - places[max(first - 2, 0)]
    after = places[min(last + 2, count)] - places[min(last, count - 1)]
    extra = np.angle(after * np.conj(before) * np.exp(-1j * np.radians(turned)), deg=True)
    return float(turned + extra / 2 if abs(extra) < _ANGLE_STEP / 2 else turned)
