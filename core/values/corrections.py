"""What the user has decided about a take, kept beside the result so that it outlives a new fit."""

from dataclasses import dataclass

from .clip_choice import ClipChoice
from .segment import Segment, Segments, index_at


@dataclass(frozen=True)
class LevelCorrections:
    """The corrections to the actions, or to the moves. Each tuple of stretches is sorted.

    Attributes:
        cuts: The source frames at which the user placed or confirmed a cut.
        wholes: Stretches that are exactly one segment, each labelled with the class it had.
        names: Stretches that the user named, however they are cut.
        excluded: Stretches that are left out of clips, reports and vocabularies.
    """

    cuts: frozenset[int] = frozenset()
    wholes: Segments = ()
    names: Segments = ()
    excluded: Segments = ()

    @property
    def fixed_cuts(self) -> set[int]:
        """The cuts that every result must have."""
        return {*self.cuts, *(f for s in (*self.wholes, *self.excluded) for f in (s.start, s.end))}

    def name_of(self, segment: Segment) -> str | None:
        """Return the name that the user gave a segment, if any."""
        return stretch.label if (stretch := holding(self.names, segment.middle)) else None

    def is_whole(self, segment: Segment) -> bool:
        return holding(self.wholes, segment.middle) is not None

    def excludes(self, segment: Segment) -> bool:
        return holding(self.excluded, segment.middle) is not None


@dataclass(frozen=True)
class Corrections:
    """The corrections at both levels, and the choices for clips. It is false if there are none."""

    actions: LevelCorrections = LevelCorrections()
    moves: LevelCorrections = LevelCorrections()
    clips: tuple[ClipChoice, ...] = ()

    def __bool__(self) -> bool:
        return self != Corrections()


def holding(stretches: Segments, frame: float) -> Segment | None:
    """Return the stretch that a frame lies in, if any."""
    stretch = stretches[index_at(stretches, frame)] if stretches else None
    return stretch if stretch and stretch.start <= frame < stretch.end else None
