"""Where a take is not one continuous recording."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

Span = tuple[int, int]
"""A first frame, and the frame after the last."""


@dataclass(frozen=True)
class Joins:
    """The breaks in a take.

    Attributes:
        cuts: The first frame after each break, rising. Both ends of a frozen span are breaks.
        frozen: The spans in which the capture dropped out.
        clips: The spans that are one clip each, if the timeline is plainly made of clips.

    Example:
        >>> Joins(cuts=(35, 75)).around(40, 0, 100)
        (35, 75)
    """

    cuts: tuple[int, ...] = ()
    frozen: tuple[Span, ...] = ()
    clips: tuple[Span, ...] = ()

    def around(self, frame: int, start: int, end: int) -> Span:
        """Return the unbroken span that holds a frame, in a take from `start` up to `end`."""
        after = bisect_right(self.cuts, frame)
        first = max(start, self.cuts[after - 1]) if after else start
        return first, min(end, self.cuts[after]) if after < len(self.cuts) else end

    def is_frozen(self, frame: float) -> bool:
        """Tell whether a frame lies in a frozen span."""
        after = bisect_right(self.frozen, frame, key=lambda span: span[0])
        return after > 0 and frame < self.frozen[after - 1][1]

    def pieces(self, frames: int) -> list[Span]:
        """Return the unbroken spans of a take of this length, without the frozen ones."""
        return [span for span in pairwise((0, *self.cuts, frames)) if not self.is_frozen(span[0])]

    def moved(self, frame_of: Callable[[int], int]) -> "Joins":
        """Return the same breaks in another numbering of frames."""
        frozen, clips = (
            tuple((frame_of(start), frame_of(end)) for start, end in spans)
            for spans in (self.frozen, self.clips)
        )
        return Joins(tuple(sorted(set(map(frame_of, self.cuts)))), frozen, clips)

    @property
    def notes(self) -> tuple[str, ...]:
        """A sentence about the frozen frames, if there are any."""
        spans = ", ".join(f"{start} to {end - 1}" for start, end in self.frozen[:8])
        more = f" and {len(self.frozen) - 8} more stretches" if len(self.frozen) > 8 else ""
        return (f"Frames {spans}{more} are frozen; no move or clip holds them.",) if spans else ()
