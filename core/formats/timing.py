"""The capture rate, and the frames that were dropped, from the times that a file gives."""

import numpy as np

from ..arrays import Floats, Ints
from ..errors import TakecutError

MOST_LOST = 0.25
"""The share of its frames that a file may lack and still be mended."""


def rate_of(frame_seconds: float) -> float:
    """Return frames a second. Files round the time, so 0.008333 is 120; 29.97 stays as it is."""
    fps = 1 / frame_seconds
    return float(round(fps)) if abs(fps - round(fps)) < 4e-4 * fps else round(fps, 6)


def frames_of(times: Floats) -> tuple[Ints, float]:
    """Return the frame of each of these rising times, in any unit, and the time a frame takes."""
    gaps = np.diff(times)
    typical = np.quantile(gaps, 0.5, method="lower")
    # Rounded times alternate between two gaps, such as 8 and 9 ms; their mean is the true one.
    step = gaps[gaps < 1.6 * typical].mean()
    steps = np.maximum(np.round(gaps / step), 1)
    if len(gaps) < (1 - MOST_LOST) * steps.sum():
        jump = int(np.argmax(gaps))
        raise TakecutError(
            f"too many frames are missing: the time jumps from {times[jump]:g} to "
            f"{times[jump + 1]:g}; split the table there or remove that column"
        )
    frames = np.append(0, np.cumsum(steps)).astype(np.int64)
    return frames, float((times[-1] - times[0]) / frames[-1])
