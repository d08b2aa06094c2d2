"""The segmentation: the one truth of which markers, strips, clips and reports are views."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Floats
from .errors import TakecutError
from .settings import Level, Method

if TYPE_CHECKING:
    from matplotlib.axes import Axes

HOLD = "hold"
"""The class of a move in which the body rests."""

UNLABELLED = "unlabelled"
"""The class of the frames that a file of labels leaves out."""

DOUBTFUL = 0.5
"""A cut with less confidence than this is worth a look."""


@dataclass(frozen=True, slots=True)
class Segment:
    """Source frames `start` up to, but not including, `end`.

    Attributes:
        label: The name of its class, which repeats share.
        confidence: In the cut at `start`, from 0 to 1.
        pinned_cut: The user placed the cut at `start`.
        pinned_label: The user chose the class.
        pinned_whole: The user took cuts out of it, so none may come back.
        excluded: Left out of clips and exports.
    """

    start: int
    end: int
    label: str
    confidence: float = 1.0
    pinned_cut: bool = False
    pinned_label: bool = False
    pinned_whole: bool = False
    excluded: bool = False


Segments = tuple[Segment, ...]


def by_class(segments: Iterable[Segment]) -> dict[str, list[Segment]]:
    """Return each class's segments, the classes in order of appearance."""
    classes: dict[str, list[Segment]] = {}
    for segment in segments:
        classes.setdefault(segment.label, []).append(segment)
    return classes


@dataclass(frozen=True)
class Levels:
    """Actions and the moves inside them, as found at one value of Detail."""

    actions: Segments
    moves: Segments


@dataclass(frozen=True, eq=False)
class Curve:
    """Values (samples, channels) along a take: sample i lies at source frame `start + i * step`."""

    values: Floats
    start: float
    step: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", np.asarray(self.values, dtype=np.float32))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Curve)
            and (self.start, self.step) == (other.start, other.step)
            and np.array_equal(self.values, other.values)
        )

    @property
    def source_frames(self) -> Floats:
        return self.start + self.step * np.arange(len(self.values), dtype=np.float64)

    def between(self, start: int, end: int) -> Floats:
        """Return the values within these source frames, and always at least one."""
        return self.values[self.span(start, end)]

    def span(self, start: int, end: int) -> slice:
        """Return the samples that `between` gives."""
        first, last = (int(np.ceil((frame - self.start) / self.step)) for frame in (start, end))
        first = min(max(first, 0), len(self.values) - 1)
        return slice(first, max(last, first + 1))


@dataclass(frozen=True)
class Segmentation:
    """A take cut at two levels. Both tile the same frames, and every action starts a move.

    Attributes:
        take: The take's name.
        fps: The capture rate; a guess from the motion if `fps_guessed`.
        level: Which of the two levels `segments` gives.
        details: What was found at each value of Detail, before any correction.
        curves: The `trace`; from ts-wmcs also "warp" and "features".
        repairs: What was mended in the take, a sentence each.
    """

    take: str
    fps: float
    actions: Segments
    moves: Segments
    level: Level = "actions"
    method: Method = "auto"
    fps_guessed: bool = False
    detail: int = 0
    details: Mapping[int, Levels] = field(default_factory=dict, repr=False)
    curves: Mapping[str, Curve] = field(default_factory=dict, repr=False)
    repairs: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for segments in (self.actions, self.moves):
            if not segments or any(not 0 <= s.start < s.end for s in segments):
                raise TakecutError("every segment must hold at least one frame")
            if any(left.end != right.start for left, right in pairwise(segments)):
                raise TakecutError("segments must follow each other with no gap or overlap")
        same_span = (self.moves[0].start, self.moves[-1].end) == (self.start, self.end)
        if not (same_span and {s.start for s in self.actions} <= {s.start for s in self.moves}):
            raise TakecutError("the moves must lie inside the actions")

    @property
    def start(self) -> int:
        return self.actions[0].start

    @property
    def end(self) -> int:
        return self.actions[-1].end

    @property
    def segments(self) -> Segments:
        """The segments of the chosen level."""
        return self.actions if self.level == "actions" else self.moves

    @property
    def cuts(self) -> tuple[int, ...]:
        """The source frames at which one of `segments` gives way to the next."""
        return tuple(segment.start for segment in self.segments[1:])

    @property
    def classes(self) -> tuple[str, ...]:
        """The labels of `segments`, each once, in order of appearance."""
        return tuple(dict.fromkeys(segment.label for segment in self.segments))

    @property
    def numbers(self) -> tuple[int, ...]:
        """Each of `segments`' place within its class, from 1."""
        seen: Counter[str] = Counter()
        numbers = []
        for segment in self.segments:
            seen[segment.label] += 1
            numbers.append(seen[segment.label])
        return tuple(numbers)

    @property
    def names(self) -> tuple[str, ...]:
        """A distinct name for each of `segments`, such as "walk 02"."""
        return tuple(f"{s.label} {n:02}" for s, n in zip(self.segments, self.numbers, strict=True))

    @property
    def trace(self) -> Curve | None:
        """The motion in brief, by which classes are compared; None if it came from a CSV file.

        It is the curve "limbs", which all bodies share; or "series", a table's or a video's own
        columns; or "pose", for a rig without four limbs.
        """
        names = (name for name in ("limbs", "series", "pose") if name in self.curves)
        return self.curves.get(next(names, ""))

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Draw the timeline with matplotlib, which the `plot` extra installs."""
        from .plot import plot_timeline

        return plot_timeline(self, axes)
