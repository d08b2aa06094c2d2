"""One level's segments and corrections, changed together."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from ..values.corrections import Corrections, LevelCorrections
from ..values.segment import Segment, Segments, index_at, joined, overwritten
from ..values.segmentation import Segmentation

Test = Callable[[Segment], object]


@dataclass(frozen=True)
class CorrectedLevel:
    """The actions or the moves. Every correction starts and ends where a segment does."""

    segments: Segments
    corrections: LevelCorrections

    @classmethod
    def of(
        cls, segments: Segments, cuts: Iterable[int], whole: Test, named: Test, excluded: Test
    ) -> "CorrectedLevel":
        """Record which of the segments are whole, named by the user, and excluded."""
        corrections = LevelCorrections(
            frozenset(cuts).intersection(s.start for s in segments[1:]),
            tuple(Segment(s.start, s.end, s.label) for s in segments if whole(s)),
            joined(Segment(s.start, s.end, s.label) for s in segments if named(s)),
            joined(Segment(s.start, s.end) for s in segments if excluded(s)),
        )
        return cls(segments, corrections)

    def has_cut(self, frame: int) -> bool:
        return self.segments[index_at(self.segments, frame)].start == frame

    def pin(self, cut: int) -> "CorrectedLevel":
        """Record that the user placed a cut."""
        after = replace(self.segments[index_at(self.segments, cut)], confidence=1.0)
        cuts = self.corrections.cuts | {cut}
        segments = overwritten(self.segments, cut, after.end, after)
        return CorrectedLevel(segments, replace(self.corrections, cuts=cuts))

    def split(self, frame: int) -> "CorrectedLevel":
        half = replace(self.segments[index_at(self.segments, frame)], start=frame, confidence=1.0)
        return self._put(half, half)

    def shift(self, cut: int, frame: int, whole: bool = True) -> "CorrectedLevel":
        """Move a cut. A segment left with no frames goes; with `whole`, the cut cannot return."""
        if frame == cut:
            return self
        index = index_at(self.segments, cut)
        left, right = self.segments[index - 1 : index + 1]
        old, new = left, replace(left, end=frame)
        if frame < cut:
            confidence = left.confidence if frame == left.start else right.confidence
            old, new = right, replace(right, start=frame, confidence=confidence)
        cuts = self.corrections.cuts
        if cut in cuts:
            cuts = cuts - {cut} | ({frame} if left.start < frame < right.end else set())
        return replace(self, corrections=replace(self.corrections, cuts=cuts))._put(old, new, whole)

    def name(self, which: Test, label: str, whole: bool = False) -> "CorrectedLevel":
        """Give some segments a name of the user's."""
        was, chosen = self.corrections, {s.start for s in self.segments if which(s)}
        return CorrectedLevel.of(
            tuple(replace(s, label=label) if s.start in chosen else s for s in self.segments),
            was.cuts,
            lambda s: (whole and s.start in chosen) or was.is_whole(s),
            lambda s: s.start in chosen or was.name_of(s),
            was.excludes,
        )

    def exclude(self, start: int, end: int, excluded: bool) -> "CorrectedLevel":
        stretches = _marked(self.corrections.excluded, Segment(start, end), excluded)
        return replace(self, corrections=replace(self.corrections, excluded=joined(stretches)))

    def _put(self, old: Segment, new: Segment, whole: bool = False) -> "CorrectedLevel":
        """Write `new` over whatever it overlaps, with the corrections that `old` has."""
        was, stretch = self.corrections, Segment(new.start, new.end, new.label)
        wholes = _marked(was.wholes, stretch, whole or was.is_whole(old))
        names = joined(_marked(was.names, stretch, bool(was.name_of(old))))
        segments = overwritten(self.segments, new.start, new.end, new)
        level = CorrectedLevel(segments, replace(was, wholes=wholes, names=names))
        return level.exclude(new.start, new.end, was.excludes(old))


def levels_of(segmentation: Segmentation) -> tuple[CorrectedLevel, CorrectedLevel]:
    """Return the actions and the moves."""
    return (
        CorrectedLevel(segmentation.actions, segmentation.corrections.actions),
        CorrectedLevel(segmentation.moves, segmentation.corrections.moves),
    )


def with_levels(
    found: Segmentation, actions: CorrectedLevel, moves: CorrectedLevel
) -> Segmentation:
    """Invert `levels_of`."""
    corrections = Corrections(actions.corrections, moves.corrections, found.corrections.clips)
    return replace(found, actions=actions.segments, moves=moves.segments, corrections=corrections)


def _marked(stretches: Segments, stretch: Segment, on: bool) -> Segments:
    return overwritten(stretches, stretch.start, stretch.end, *[stretch] * on)
