"""From a video's frames to a series that any method can cut: section IV-A of the TS-WMCS paper.

grey frames -> interest points -> descriptors -> visual words -> a histogram for each frame
"""

from collections.abc import Iterable
from itertools import count

from ..numeric.arrays import Floats
from ..values.errors import TakecutError
from .points import Image, described_points
from .words import histograms

__all__ = ["PIXELS", "video_series"]

PIXELS = 160 * 120
"""The size of frame for which the detector's scales are set."""

# Faster video is thinned to about this rate, for which the detector's scales are set.
_RATE = 25.0
_FEWEST_FRAMES = 16
# Fewer interest points than this are a glitch or a cut between stills, not a motion.
_FEWEST_POINTS = 32


def video_series(frames: Iterable[Image], fps: float) -> Floats:
    """Return (frames, words): how much of the motion around each frame each visual word makes up.

    Args:
        frames: Grey (height, width) from 0 to 255, of about `PIXELS` each. Only a few are held at
            a time.
    """
    step = max(1, round(fps / _RATE))
    numbers = count()
    looked_at = (frame for frame, number in zip(frames, numbers, strict=False) if not number % step)
    times, descriptors = described_points(looked_at)
    total = next(numbers)
    if total < _FEWEST_FRAMES * step:
        raise TakecutError(f"{total} frames is too short to cut: it takes {_FEWEST_FRAMES * step}")
    if len(times) < _FEWEST_POINTS:
        raise TakecutError("nothing moves in this video")
    series = histograms(times, descriptors, -(-total // step), fps / step)
    return series.repeat(step, axis=0)[:total]
