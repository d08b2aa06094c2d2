"""The result of segmenting a take. Markers, strips, clips and reports are all made from it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

from .corrections import Corrections, LevelCorrections
from .errors import TakecutError
from .joins import Joins
from .segment import UNLABELLED, Segments, overwritten
from .settings import Level, Method

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .curve import Curve

DOUBTFUL = 0.5
"""A cut with less confidence than this is worth a look."""


@dataclass(frozen=True)
class Levels:
    """Actions and the moves inside them, as found at one value of Detail."""

    actions: Segments
    moves: Segments


@dataclass(frozen=True)
class Segmentation:
    """A take cut at two levels. Both tile the same frames, and every action starts a move.

    Attributes:
        take: The take's name.
        fps: The capture rate; a guess from the motion if `fps_guessed`.
        level: Which of the two levels `segments` gives.
        details: What the method found at each value of Detail.
        curves: The `motion_curve`; from ts-wmcs also "warp" and "features".
        repairs: What was mended in the take, a sentence each.
        joins: Where the take breaks between clips, or is frozen.
        corrections: What the user decided. `actions` and `moves` already follow it.
        performer: Whose take this is, from 1, where a file holds several.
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
    curves: "Mapping[str, Curve]" = field(default_factory=dict, repr=False)
    repairs: tuple[str, ...] = ()
    joins: Joins = Joins()
    corrections: Corrections = field(default=Corrections(), repr=False)
    performer: int = 1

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
    def corrected(self) -> LevelCorrections:
        """The corrections to the chosen level."""
        return self.corrections.actions if self.level == "actions" else self.corrections.moves

    @property
    def included(self) -> tuple[Segments, Segments]:
        """The actions and the moves, less the frames that are unlabelled or excluded."""
        actions, moves = self.actions, self.moves
        gaps = [segment for segment in self.segments if segment.label == UNLABELLED]
        for out in (*self.corrections.actions.excluded, *self.corrections.moves.excluded, *gaps):
            actions, moves = (overwritten(row, out.start, out.end) for row in (actions, moves))
        return actions, moves

    @property
    def doubtful(self) -> tuple[int, ...]:
        """The indices of the `segments` that start at a cut worth a look."""
        return tuple(i for i, s in enumerate(self.segments) if i and s.confidence < DOUBTFUL)

    @property
    def cuts(self) -> tuple[int, ...]:
        """The source frames of the cuts between `segments`."""
        return tuple(segment.start for segment in self.segments[1:])

    @property
    def classes(self) -> tuple[str, ...]:
        """The labels of `segments`, each once, in order of appearance."""
        return tuple(dict.fromkeys(segment.label for segment in self.segments))

    @property
    def numbers(self) -> tuple[int, ...]:
        """For each of `segments`, which repeat of its class it is, from 1."""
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
    def motion_curve(self) -> "Curve | None":
        """The sampled motion by which classes are compared; None for a result read from CSV.

        It is the curve "limbs", which all bodies share; or "series", a table's or a video's own
        columns; or "pose", for a rig without four limbs.
        """
        names = (name for name in ("limbs", "series", "pose") if name in self.curves)
        return self.curves.get(next(names, ""))

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Draw a timeline of the actions above their moves.

        Args:
            axes: The matplotlib axes to draw on; those of a new figure if None.

        Returns:
            The axes.

        Raises:
            TakecutError: matplotlib, which the `plot` extra installs, is missing.

        Example:
            >>> found.plot().figure.savefig("timeline.png")
        """
        try:
            from ..drawing.timeline import draw_timeline
        except ImportError:
            raise TakecutError("plotting needs matplotlib: pip install matplotlib") from None
        actions, moves = (
            [(s.start / self.fps, s.end / self.fps, s.label) for s in level]
            for level in (self.actions, self.moves)
        )
        return draw_timeline(self.take, {"actions": actions, "moves": moves}, axes)
