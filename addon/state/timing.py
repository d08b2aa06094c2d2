"""The three kinds of frame number, and the only conversions between them.

A *source frame* counts a take's poses from 0. An *action frame* is where that pose is keyed. A
*scene frame* is when it plays, which differs where the action sits in an offset or scaled strip,
and again under the scene's Time Stretching, which moves the playhead and markers but no strip.
"""

from dataclasses import astuple, dataclass
from math import inf
from typing import TYPE_CHECKING, TypeVar

from bpy.types import NlaStrip, Scene

from ...core.values import TakecutError

if TYPE_CHECKING:
    from ...core.numeric import Floats

Frames = TypeVar("Frames", float, "Floats")


@dataclass(frozen=True)
class Grid:
    """A take's `frames` poses lie `step` action frames apart, from action frame `first`."""

    first: float
    step: float
    frames: int

    def action_frame(self, source_frame: Frames) -> Frames:
        return self.first + self.step * source_frame

    def source_frame(self, action_frame: float) -> float:
        return (action_frame - self.first) / self.step

    @property
    def last(self) -> float:
        return self.action_frame(self.frames - 1)


@dataclass(frozen=True)
class Placement:
    """Action frames `start` to `end` play at scene frame `offset + scale * action_frame`."""

    offset: float = 0.0
    scale: float = 1.0
    start: float = -inf
    end: float = inf

    @classmethod
    def of(cls, strip: NlaStrip) -> "Placement":
        """Return where a strip plays its action, or its first repeat."""
        start, end = strip.action_frame_start, strip.action_frame_end
        scale, at_start = (-strip.scale, end) if strip.use_reverse else (strip.scale, start)
        return cls(strip.frame_start - scale * at_start, scale, start, end)

    @classmethod
    def parse(cls, text: str) -> "Placement":
        return cls(*map(float, text.split()))

    @property
    def text(self) -> str:
        return " ".join(map(str, astuple(self)))

    def scene_frame(self, action_frame: float) -> float:
        return self.offset + self.scale * action_frame

    def action_frame(self, scene_frame: float) -> float:
        return (scene_frame - self.offset) / self.scale


@dataclass(frozen=True)
class Clock:
    """Converts between source frames and scene frames, with Time Stretching as `stretch`."""

    grid: Grid
    placement: Placement = Placement()
    stretch: float = 1.0

    @property
    def text(self) -> str:
        """Differs whenever the same keys play at other scene frames."""
        return self.placement.text + (f" {self.stretch}" if self.stretch != 1 else "")

    @property
    def step(self) -> float:
        """Scene frames a source frame; negative in a reversed strip."""
        return self.grid.step * self.placement.scale * self.stretch

    def scene_frame(self, source_frame: float) -> float:
        return self.stretch * self.placement.scene_frame(self.grid.action_frame(source_frame))

    def source_frame(self, scene_frame: float) -> int:
        return round(self._exact_source_frame(scene_frame))

    def _exact_source_frame(self, scene_frame: float) -> float:
        return self.grid.source_frame(self.placement.action_frame(scene_frame / self.stretch))

    def marker_frame(self, source_frame: int) -> int:
        """Return the nearest whole scene frame, which is all that a marker can hold."""
        return round(self.scene_frame(source_frame))

    def scene_range(self, start: int, end: int) -> tuple[int, int]:
        """Return the first and last whole scene frames of source frames `start` up to `end`."""
        first, after = sorted((self.marker_frame(start), self.marker_frame(end)))
        return first, max(first, after - 1)

    def source_range(self, first: int, last: int) -> tuple[int, int]:
        """Invert `scene_range`, within the take."""
        start, end = sorted((self.source_frame(first), self.source_frame(last + 1)))
        start, end = max(start, 0), min(end, self.grid.frames)
        if last < first or end <= start:
            raise TakecutError(f"the take has no frames from {first} to {last}")
        return start, end

    def under(self, scene_frame: int) -> int:
        """Return the source frame under the playhead: on a marker, one in the marker's segment."""
        edge = scene_frame + 0.499 if self.step > 0 else scene_frame - 0.499
        return int(self._exact_source_frame(edge) // 1)

    @property
    def played(self) -> tuple[int, int]:
        """The source frames that play, end exclusive."""
        start = max(self.placement.start, self.grid.first)
        end = min(self.placement.end, self.grid.last)
        return round(self.grid.source_frame(start)), round(self.grid.source_frame(end)) + 1


def time_stretch(scene: Scene) -> float:
    """Return how many times slower Time Stretching makes the scene's animation."""
    return float(scene.render.frame_map_new / scene.render.frame_map_old)


def scene_fps(scene: Scene) -> float:
    return float(scene.render.fps / scene.render.fps_base)
