"""Reading a table of numbers, a row for each frame, as a series."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..numeric.arrays import Floats
from ..values.errors import TakecutError
from ..values.take import Take, check_size
from .cells import read_cells
from .files import reading
from .timing import Clock, clock_in, rate_of


def read_table(path: Path, fps: float | None = None) -> Take:
    """Read text or .npy. A time column gives the capture rate, unless `fps` does."""
    with reading(path):
        is_array = path.suffix.lower() == ".npy"
        values, names, repairs = (_read_array(path), [], []) if is_array else read_cells(path)
        if len(values) == 0:
            raise TakecutError("has no frames")
        take = _series(values, names, rate_known=fps is not None)
        return replace(take, name=path.stem, fps=fps or take.fps, repairs=(*repairs, *take.repairs))


def _read_array(path: Path) -> Floats:
    try:
        array = np.asarray(np.load(path, mmap_mode="r"))
    except (ValueError, EOFError, SyntaxError, OverflowError):
        raise TakecutError("not a whole .npy file of numbers") from None
    if array.dtype.kind not in "fiub" or array.ndim == 0 or 0 in array.shape[1:]:
        raise TakecutError(f"expected numbers (frames, channels), not {array.dtype} {array.shape}")
    channels = int(np.prod(array.shape[1:]))
    check_size(len(array), channels)
    return np.array(array, np.result_type(array.dtype, np.float32)).reshape(-1, channels)


def _series(values: Floats, names: list[str], *, rate_known: bool) -> Take:
    """Separate the time columns from the motion, and put each row at its frame."""
    clocks: dict[int, Clock] = {}
    for column, name in enumerate(names or [""] * values.shape[1]):
        leading = column == len(clocks) < min(2, values.shape[1] - 1)
        if clock := clock_in(values[:, column], name, leading=leading, needed=not rate_known):
            clocks[column] = clock
    kept = [column for column in range(values.shape[1]) if column not in clocks]
    if not kept:
        raise TakecutError("has times but no channels")
    # Of two clocks, one may number the rows while the other shows which frames were dropped.
    placings = [np.arange(len(values)), *(clock.frames for clock in clocks.values())]
    frames = max(placings, key=lambda placing: placing[-1])
    seconds = max((clock.seconds for clock in clocks.values()), default=0)
    check_size(int(frames[-1]) + 1, len(kept))
    series = np.full((frames[-1] + 1, len(kept)), np.nan, np.float32)
    with np.errstate(over="ignore"):
        series[frames] = values[:, kept] if clocks else values
    series[np.isinf(series)] = np.nan
    dropped = len(series) - len(values)
    note = f"Rows that the time column skips count as lost frames ({dropped:,})."
    return Take(
        series,
        fps=rate_of(seconds / int(frames[-1])) if seconds else None,
        names=tuple(names[column] for column in kept) if names else (),
        repairs=(note,) if dropped else (),
    )
