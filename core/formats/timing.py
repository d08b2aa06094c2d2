"""The capture rate, and the frames that were dropped, from the times that a file gives."""

import re
from dataclasses import dataclass

import numpy as np

from ..motion.rate import USUAL_RATES
from ..numeric.arrays import Floats, Ints
from ..values.errors import GIVE_RATE, TakecutError

MOST_LOST = 0.25
"""The share of its frames that a file may lack and still be mended."""

_ROWS_TO_JUDGE = 30
_MOST_JITTER = 5
"""In typical steps. A longer step is a pause in the recording."""
_COUNTER = re.compile(r"(frames?|samples?|index|row)[ _]?(#|no\.?|num(ber)?|id|index)?|#", re.I)
_TIME = re.compile(
    r"(time|timestamp|t|(?=sec|ms))[ _]*[(\[]?(?P<unit>|secs?|seconds|[muµn]?s)[)\]]?", re.I
)
_TIME_UNIT = re.compile(r".*[(\[](?P<unit>[muµn]?s)[)\]]")  # "Zeit (s)", in any language
_PER_SECOND = {"ms": 1e3, "us": 1e6, "µs": 1e6, "ns": 1e9}


def rate_of(frame_seconds: float) -> float:
    """Return frames a second. Files round the time, so 0.008333 is 120; 29.97 stays as it is."""
    fps = 1 / frame_seconds
    if abs(fps - round(fps)) < 4e-4 * fps:
        return float(round(fps))
    for rate in USUAL_RATES:
        rounded = frame_seconds in (round(1 / rate, digits) for digits in (3, 4, 5))
        short = round(frame_seconds, 4) == frame_seconds and abs(fps / rate - 1) < 0.011
        if rounded or short:  # such as 0.017 or 0.0166
            return rate
    return round(fps, 6)


@dataclass(frozen=True, eq=False)
class Clock:
    """The frame of each row, and the seconds from the first to the last (0 if unknown)."""

    frames: Ints
    seconds: float


def clock_in(column: Floats, name: str, *, leading: bool, needed: bool) -> Clock | None:
    """Read a table's column as times or frame numbers, or return None if it holds neither.

    A column is a clock if its name says so, if it rises in a straight line or with jitter or, for
    a `leading` column, if it rises in even steps with some left out. Times that do not rise are
    refused if they are `needed`.
    """
    time = _TIME.fullmatch(name)
    named = bool(time or _COUNTER.fullmatch(name))
    if not named and (column[1:_ROWS_TO_JUDGE] < column[:-1][: _ROWS_TO_JUDGE - 1]).any():
        return None  # as nearly every channel does
    rows = np.flatnonzero(np.isfinite(column))
    fewest = 3 if named or leading else _ROWS_TO_JUDGE
    if len(rows) < max(fewest, (1 - MOST_LOST) * len(column)):
        return None
    known = column[rows].astype(np.float64)
    gaps = np.diff(known) / np.diff(rows)
    typical = np.quantile(gaps, 0.5, method="lower")
    steady = np.quantile(np.abs(gaps - typical), 0.9) < 0.15 * typical
    pace = _pace(rows, known) if named or steady or len(rows) >= _ROWS_TO_JUDGE else 0
    if not (pace or steady) and len(rows) >= _ROWS_TO_JUDGE and _jitters(gaps, float(typical)):
        pace = float(gaps.mean())
    frames: Ints
    if pace and not steady and gaps.min() >= 0:
        # Times that are coarsely rounded, or that jitter, hide no dropped frames.
        frames, span = np.arange(len(column)), pace * (len(column) - 1)
    elif gaps.min() > 0 and (named or pace or (leading and steady)):
        # Rounded times alternate between two gaps, such as 8 and 9 ms; their mean is the true one.
        step = gaps[gaps < 1.6 * typical].mean()
        even = step * np.arange(len(column))
        times = even + np.interp(np.arange(len(column)), rows, known - even[rows])
        frames, span = _frames_at(times, step), float(np.ptp(times))
    elif named and name.lower().startswith(("time", "frame")):
        if not needed:
            return Clock(np.arange(len(column)), 0)
        at = int(np.argmin(gaps > 0))
        raise TakecutError(
            f"column {name!r} must rise, but goes from {known[at]:g} to {known[at + 1]:g} "
            f"in row {rows[at + 1] + 1} of the numbers; mend it, or {GIVE_RATE}"
        )
    else:
        return None
    time = time or _TIME_UNIT.fullmatch(name)
    # With no unit, steps of 1 or more may be frames, milliseconds or seconds.
    if not time or (typical >= 1 and not time["unit"]):
        return Clock(frames, 0)
    return Clock(frames, span / _PER_SECOND.get(time["unit"].lower(), 1))


def _pace(rows: Ints, times: Floats) -> float:
    """Return the rise for each row if the times keep within about a row of a line, or else 0."""
    across, up = rows - rows.mean(), times - times.mean()
    slope = float(across @ up / (across @ across))
    return slope if np.abs(up - slope * across).max() < 1.5 * slope else 0


def _jitters(gaps: Floats, typical: float) -> bool:
    """Whether a column always rises, by steps that are neither smooth nor a number of frames."""
    if gaps.min() <= 0 or gaps.max() > _MOST_JITTER * typical:
        return False
    off_frame = np.abs(gaps / typical - np.round(gaps / typical))
    return bool(np.diff(gaps).std() > gaps.std() and np.quantile(off_frame, 0.9) > 0.15)


def _frames_at(times: Floats, step: float) -> Ints:
    steps = np.maximum(np.round(np.diff(times) / step), 1)
    if len(steps) < (1 - MOST_LOST) * steps.sum():
        at = int(np.argmax(steps))
        raise TakecutError(
            f"too many frames are missing: the time jumps from {times[at]:g} to "
            f"{times[at + 1]:g}; split the table there or remove that column"
        )
    return np.append(0, np.cumsum(steps)).astype(np.int64)
