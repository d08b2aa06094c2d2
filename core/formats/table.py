"""Reading a table of numbers, a row for each frame, as a series."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import TakecutError
from ..take import Take, check_size
from .cells import read_cells
from .files import reading
from .timing import frames_of, rate_of

_COUNTER = re.compile(r"(frames?|samples?|index|row)[ _]?(#|no\.?|nr\.?|num(ber)?|id|index)?|#|")
_CLOCK = re.compile(r"(time|timestamp|t|(?=sec|m?s\b))[ _]*[(\[]?(|s|secs?|seconds|ms)[)\]]?")


def read_table(path: Path, fps: float | None = None) -> Take:
    """Read text or .npy. A time column gives the capture rate, unless `fps` does."""
    with reading(path):
        is_array = path.suffix.lower() == ".npy"
        values, names, repairs = (_read_array(path), [], []) if is_array else read_cells(path)
        if len(values) == 0:
            raise TakecutError("has no frames")
        take = _series(values, names)
        return replace(take, name=path.stem, fps=fps or take.fps, repairs=(*repairs, *take.repairs))


def _read_array(path: Path) -> Floats:
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, SyntaxError, OverflowError):
        raise TakecutError("not a whole .npy file of numbers") from None
    if array.dtype.kind not in "fiub" or array.ndim == 0 or 0 in array.shape[1:]:
        raise TakecutError(f"expected numbers (frames, channels), not {array.dtype} {array.shape}")
    channels = int(np.prod(array.shape[1:]))
    check_size(len(array), channels)
    return np.array(array, np.result_type(array.dtype, np.float32)).reshape(-1, channels)


def _series(values: Floats, names: list[str]) -> Take:
    """Set apart the columns that say when each row was taken, and put each row at its frame."""
    clocks = _clocks(values, names)
    kept = [column for column in range(values.shape[1]) if column not in clocks]
    if not kept:
        raise TakecutError("has times but no channels")
    fps, repairs = None, []
    frames = np.arange(len(values))
    # A counter is exact where a time is rounded, so it places the rows if there are both.
    placings = [frames_of(values[:, column])[0] for column in clocks]
    if placings:
        frames = max(placings, key=lambda placing: placing[-1])
    for column, seconds in clocks.items():
        if seconds:
            fps = rate_of(float(np.ptp(values[:, column])) * seconds / int(frames[-1]))
    check_size(int(frames[-1]) + 1, len(kept))
    series = np.full((frames[-1] + 1, len(kept)), np.nan, np.float32)
    with np.errstate(over="ignore"):
        series[frames] = values[:, kept] if clocks else values
    series[np.isinf(series)] = np.nan
    if dropped := len(series) - len(values):
        repairs.append(f"Rows that the time column skips count as lost frames ({dropped:,}).")
    return Take(
        series, fps, (), tuple(names[c] for c in kept) if names else (), repairs=(*repairs,)
    )


def _clocks(values: Floats, names: list[str]) -> dict[int, float]:
    """Return the time and frame columns, each with its unit in seconds, or 0 if that is unknown."""
    clocks: dict[int, float] = {}
    if len(values) < 3:
        return clocks
    for column in range(values.shape[1]) if names else range(min(2, values.shape[1] - 1)):
        name = names[column].lower() if names else ""
        clock = _CLOCK.fullmatch(name)
        if not (clock or _COUNTER.fullmatch(name) or column == len(clocks)):
            continue
        gaps = np.diff(values[:, column])
        rising = bool((gaps > 0).all() and np.isfinite(gaps).all())
        if rising and clock:
            # Whole numbers with no unit may be frames, milliseconds or seconds.
            known = clock[2] or ((values[:, column] % 1).any() and np.median(gaps) < 1)
            clocks[column] = (0.001 if clock[2] == "ms" else 1.0) if known else 0.0
        elif rising and ((name and _COUNTER.fullmatch(name)) or _even(gaps)):
            clocks[column] = 0.0
        elif name.startswith(("time", "frame")) and (clock or _COUNTER.fullmatch(name)):
            row = int(np.argmin(gaps > 0)) + 1
            raise TakecutError(
                f"column {names[column]!r} must rise, but goes from {values[row - 1, column]:g} "
                f"to {values[row, column]:g} in row {row + 1} of the numbers; mend or remove it"
            )
    return clocks


def _even(gaps: Floats) -> bool:
    """Whether a column rises as steadily as a clock does, rounding and dropped rows apart."""
    sizes = np.sort(gaps)[: int(0.9 * len(gaps)) + 1]
    return bool(sizes[-1] < 1.15 * sizes[0])
