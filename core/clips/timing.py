"""Which source frames a clip's frames show."""

from dataclasses import dataclass

import numpy as np

from ..numeric.arrays import Floats
from ..values.joins import Joins
from .loops import Loop
from .source import ClipSource


@dataclass(frozen=True)
class Timing:
    """A clip's `rate` in frames a second, the source frames to each, and its leads' reach."""

    rate: float
    step: float
    joins: Joins
    lead_in: int = 0
    lead_out: int = 0

    def frames(self, source: ClipSource, start: int, end: int) -> Floats:
        """Step through some frames at true speed, and through the leads as far as the next join."""
        (start, end), step = source.within(start, end), self.step
        first = self.joins.around(start, source.first_frame, source.frames)[0]
        last = self.joins.around(end - 1, source.first_frame, source.frames)[1] - 1
        before = min(self.lead_in, int((start - first) / step + 1e-6))
        inside = max(int(np.ceil((end - start) / step - 1e-6)), 1)
        after = min(self.lead_out, max(int((last - start) / step + 1e-6) + 1 - inside, 0))
        steps = np.arange(-before, max(inside + after, 2 - before), dtype=np.float64)
        return np.minimum(start + step * steps, last)

    def loop_frames(self, loop: Loop) -> Floats:
        """Retime by at most half a clip frame, so that a whole number of them spans the loop."""
        end = loop.end + loop.wraps
        frames = np.linspace(loop.start, end, max(round((end - loop.start) / self.step), 2) + 1)
        return np.where(frames > loop.end + 0.5, loop.start, frames.clip(max=loop.end))
