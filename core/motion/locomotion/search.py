"""A take's bouts of locomotion, and the kind of any stretch of it."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...values.segment import Kind
from ...values.take import Take
from ..body import Body
from .bout import Bout
from .events import GaitMove, moves_of
from .footwork import footwork
from .steps import Steps, find_bouts, find_steps
from .track import Track, goes_on_all_fours

_MOSTLY = 0.6
"""A span is named after locomotion, or after one event, that fills this share of it."""
_FEWEST_FRAMES = 4


@dataclass(frozen=True, eq=False)
class Piece:
    """A continuous part of the take, from frame `start` on."""

    start: int
    track: Track
    steps: Steps


@dataclass(frozen=True, eq=False)
class Locomotion:
    """All the locomotion in a take, in its frames.

    Attributes:
        bouts: Each stretch of travel, in order, as its events and steady steps with no gap between.
    """

    bouts: tuple[list[GaitMove], ...] = ()
    pieces: tuple[Piece, ...] = ()

    @classmethod
    def of(cls, take: Take, body: Body, spans: Sequence[tuple[int, int]]) -> "Locomotion":
        """Search each continuous span of a take whose body has legs and arms."""
        pieces, on_all_fours = [], bool(spans) and goes_on_all_fours(take, body)
        for start, end in spans:
            if end - start >= _FEWEST_FRAMES:
                track = Track.of(take, body, slice(start, end), on_all_fours)
                pieces.append(Piece(start, track, find_steps(track)))
        return cls(tuple(bout for piece in pieces for bout in _bouts(piece)), tuple(pieces))

    @cached_property
    def moves(self) -> list[GaitMove]:
        return [move for bout in self.bouts for move in bout]

    def kind_of(self, start: int, end: int, events: bool = True) -> Kind | None:
        """Tell what kind of locomotion some frames are.

        Args:
            start: The first frame.
            end: The frame after the last.
            events: If false, a start, a turn or a stop counts as the travel that it belongs to.

        Returns:
            None if they are mostly something else.

        Example:
            >>> str(motion.locomotion.kind_of(40, 85))  # doctest: +SKIP
            'walk turn left 90'
        """
        # Each value of Detail asks about much the same spans.
        if (key := (start, end, events)) not in self._kinds:
            self._kinds[key] = self._kind_of(*key)
        return self._kinds[key]

    @cached_property
    def _kinds(self) -> dict[tuple[int, int, bool], Kind | None]:
        return {}

    def _kind_of(self, start: int, end: int, events: bool) -> Kind | None:
        frames = self.frames_by_kind(start, end)
        if frames.total() >= _MOSTLY * (end - start):
            kind, count = frames.most_common(1)[0]
            return kind if events and count >= _MOSTLY * (end - start) else _usual_travel(frames)
        index = bisect_right(self.pieces, start, key=lambda piece: piece.start) - 1
        if index < 0 or end > (piece := self.pieces[index]).start + len(piece.track):
            return None
        return footwork(piece.track, piece.steps, start - piece.start, end - piece.start)

    def frames_by_kind(self, start: int, end: int) -> Counter[Kind]:
        """Count the frames of each gait from `start` up to `end`."""
        first = bisect_right(self.moves, start, key=lambda move: move.end)
        last = bisect_left(self.moves, end, key=lambda move: move.start)
        frames: Counter[Kind] = Counter()
        for move in self.moves[first:last]:
            frames[move.kind] += min(move.end, end) - max(move.start, start)
        return frames


def steady(kind: Kind) -> Kind:
    """Return the steady travel that a gait event belongs to."""
    return Kind(kind.name, kind.manner)


def _usual_travel(frames: Counter[Kind]) -> Kind:
    """Return the steady gait with the most frames, each event counting for its own."""
    travel: Counter[Kind] = Counter()
    for gait, count in frames.items():
        travel[steady(gait)] += count
    return travel.most_common(1)[0][0]


def _bouts(piece: Piece) -> list[list[GaitMove]]:
    bouts: list[list[GaitMove]] = []
    for steps in find_bouts(piece.track, piece.steps):
        moves = [
            replace(move, start=piece.start + move.start, end=piece.start + move.end)
            for move in moves_of(Bout(piece.track, steps))
        ]
        if bouts and moves[0].start < (last := bouts[-1][-1]).end:
            # One bout is still settling while the next winds up.
            cut = (max(moves[0].start, last.start + 1) + min(last.end, moves[0].end - 1)) // 2
            bouts[-1][-1], moves[0] = replace(last, end=cut), replace(moves[0], start=cut)
        bouts.append(moves)
    return bouts
