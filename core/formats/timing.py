"""The capture rate, and the frames that were dropped, from the times that a file gives."""

import re
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..errors import TakecutError

MOST_LOST = 0.25
"""The share of its frames that a file may lack and still be mended."""

_COUNTER = re.compile(r"(frames?|samples?|index|row)[ _]?(#|no\.?|num(ber)?|id|index)?|#", re.I)
_TIME = re.compile(
    r"(time|timestamp|t|(?=sec|ms))[ _]*[(\[]?(?P<unit>|s|secs?|seconds|ms)[)\]]?", re.I
)


def rate_of(frame_seconds: float) -> float:
    """Return frames a second. Files round the time, so 0.008333 is 120; 29.97 stays as it is."""
    fps = 1 / frame_seconds
    return float(round(fps)) if abs(fps - round(fps)) < 4e-4 * fps else round(fps, 6)


@dataclass(frozen=True, eq=False)
class Clock:
    """The frame of each row, and the seconds from the first to the last (0 if unknown)."""

    frames: Ints
    seconds: float


def clock_in(column: Floats, name: str, *, leading: bool) -> Clock | None:
    """Read a table's column as times or frame numbers, if it is that.

    Its name tells; failing that, a `leading` column tells by rising as steadily as a clock.
    """
    time, counter = _TIME.fullmatch(name), _COUNTER.fullmatch(name)
    rows = np.flatnonzero(np.isfinite(column))
    if not (time or counter or leading) or len(rows) < max(3, (1 - MOST_LOST) * len(column)):
        return None
    known = column[rows].astype(np.float64)
    gaps = np.diff(known) / np.diff(rows)
    if not (gaps > 0).all():
        if (time or counter) and name.lower().startswith(("time", "frame")):
            at = int(np.argmin(gaps > 0))
            raise TakecutError(
                f"column {name!r} must rise, but goes from {known[at]:g} to {known[at + 1]:g} "
                f"in row {rows[at + 1] + 1} of the numbers; mend or remove it"
            )
        return None
    typical = np.quantile(gaps, 0.5, method="lower")
    if not (time or counter or np.quantile(np.abs(gaps - typical), 0.9) < 0.15 * typical):
        return None
    # Rounded times alternate between two gaps, such as 8 and 9 ms; their mean is the true one.
    step = gaps[gaps < 1.6 * typical].mean()
    even = step * np.arange(len(column))
    times = even + np.interp(np.arange(len(column)), rows, known - even[rows])
    steps = np.maximum(np.round(np.diff(times) / step), 1)
    if len(steps) < (1 - MOST_LOST) * steps.sum():
        at = int(np.argmax(steps))
        raise TakecutError(
            f"too many frames are missing: the time jumps from {times[at]:g} to "
            f"{times[at + 1]:g}; split the table there or remove that column"
        )
    unit = 0.0
    # With no unit, steps of 1 or more may be frames, milliseconds or seconds.
    if time and (time["unit"] or typical < 1):
        unit = 0.001 if time["unit"].lower() == "ms" else 1.0
    return Clock(np.append(0, np.cumsum(steps)).astype(np.int64), unit * float(np.ptp(times)))
