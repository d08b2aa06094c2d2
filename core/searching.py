"""Search many takes at once, by word or by example."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .matching.descriptions import EMBEDDING, described, is_person, main_moves, read_spans
from .matching.signature import SAME_DESCRIPTION
from .naming.model import shipped_model
from .numeric.arrays import Bools, Floats, Ints
from .values.errors import TakecutError
from .values.segment import HOLD, Segment, index_at
from .values.segmentation import Segmentation

Query = str | tuple[Segmentation, int, int]
"""Words, or a result with the start and end of the source frames to find again."""

_WORTH_A_LOOK = 0.25
"""A segment with another name is still a hit if the model gives the kind this probability."""
_STEADY = ("walk", "run")
"""These are found as whole actions, not stride by stride."""


@dataclass(frozen=True)
class Hit:
    """Source frames of one of the takes that were searched, which `take` counts from 0.

    Attributes:
        label: The segment's class.
        score: From 0 to 1: the probability of the kind, or the likeness to the example.
    """

    take: int
    start: int
    end: int
    label: str
    score: float


@dataclass(frozen=True, eq=False)
class Index:
    """All that a search needs of some takes' actions and moves. Every array has a row a segment.

    Attributes:
        spans: (segments, 3) take, start and end.
        kinds: Each one's `Kind`, spelled.
        typed: Whether the user gave it its name.
        probabilities, embeddings: From the naming model; zero for a take that is not a person's.
    """

    spans: Ints
    labels: NDArray[np.str_]
    kinds: NDArray[np.str_]
    typed: Bools
    probabilities: Floats
    embeddings: Floats

    @classmethod
    def of(cls, result: Segmentation, take: int) -> "Index":
        """Describe one take's moves, and the actions that they do not stand for."""
        (actions, moves), corrections = result.included, result.corrections

        def is_stride(move: Segment) -> bool:
            same = move.label == result.actions[index_at(result.actions, move.start)].label
            return same and move.kind.name in _STEADY and not move.kind.event

        moves = tuple(move for move in moves if move.label != HOLD and not is_stride(move))
        names = {move.label for move in moves}

        def adds_a_name(action: Segment) -> bool:
            renamed = corrections.moves.name_of(action) and not corrections.actions.name_of(action)
            return action.label not in names and not renamed

        actions = tuple(filter(adds_a_name, actions))
        segments = (*moves, *actions)
        probabilities = np.zeros((len(segments), len(shipped_model().kinds)), np.float32)
        embeddings = np.zeros((len(segments), EMBEDDING), np.float32)
        if segments and is_person(result):
            # An action is read by its longest move.
            spans = [(m.start, m.end) for m in moves] + [
                main_moves(result, [a])[0] for a in actions
            ]
            reading = read_spans(result, spans)
            probabilities[:], embeddings[:] = reading.probabilities, reading.embeddings
        typed = [*map(corrections.moves.name_of, moves), *map(corrections.actions.name_of, actions)]
        return cls(
            np.array([(take, s.start, s.end) for s in segments], np.int64).reshape(-1, 3),
            np.array([s.label for s in segments], str),
            np.array([str(s.kind) for s in segments], str),
            np.array(list(map(bool, typed)), bool),
            probabilities,
            embeddings,
        )

    @classmethod
    def joined(cls, parts: Sequence["Index"]) -> "Index":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def find(self, query: Query) -> list[Hit]:
        """Return the hits, the best first. Of two that overlap, the longer one goes."""
        scores = self._by_words(query) if isinstance(query, str) else self._by_example(*query)
        rows = np.flatnonzero(scores)
        take, start, end = self.spans[rows].T
        hits: list[Hit] = []
        for at in np.lexsort((start - end, start, take)).tolist():
            label, score = str(self.labels[rows[at]]), float(scores[rows[at]])
            hit = Hit(int(take[at]), int(start[at]), int(end[at]), label, score)
            if hits and hits[-1].take == hit.take and hits[-1].end > hit.start:
                hits.pop()
            hits.append(hit)
        return sorted(hits, key=lambda hit: -hit.score)

    def _by_words(self, text: str) -> Floats:
        if not (wanted := _stems(text)):
            raise TakecutError("give a word to search for, such as kick")

        def says(names: NDArray[np.str_]) -> Bools:
            distinct, rows = np.unique(names, return_inverse=True)
            return np.array([wanted <= _stems(name) for name in distinct], bool)[rows]

        # What the user called a segment overrules what Takecut took it for.
        named = says(self.labels) | (says(self.kinds) & ~self.typed)
        scores = np.where(named, np.where(self.typed, 1, 0.5), 0.0)
        for column, kind in enumerate(shipped_model().kinds):
            if _stems(kind) == wanted - _SIDES:
                chances = self.probabilities[:, column]
                likely = (chances >= _WORTH_A_LOOK) & wanted.isdisjoint(_SIDES)
                read = (named | likely) & ~self.typed & (chances > 0)
                scores[read] = chances[read]
        return scores

    def _by_example(self, result: Segmentation, start: int, end: int) -> Floats:
        if not result.start <= start < end <= result.end:
            raise TakecutError(f"{result.take} has frames {result.start} to {result.end} only")
        if not is_person(result):
            raise TakecutError(f"{result.take}: a search by example needs a person's motion")
        [description] = described(result, [main_moves(result, [Segment(start, end)])])
        likeness = (self.embeddings @ description).clip(max=1)
        return np.where(likeness > 1 - SAME_DESCRIPTION, likeness, 0)


def search(results: Sequence[Segmentation], query: Query) -> list[Hit]:
    """Find the segments of a kind, or those like an example, in many takes.

    Args:
        results: The takes to search. Excluded segments are left out.
        query: Words of a name, in any order or form, such as "kicks" or "right kick"; or a
            person's result with the start and end of the source frames to find again.

    Returns:
        The hits, the best first.

    Raises:
        TakecutError: The query has no word, or its frames lie outside its take.

    Example:
        >>> best = takecut.search([first, second], "jumps")[0]
        >>> others = takecut.search([second], (first, best.start, best.end))
    """
    parts = [Index.of(result, take) for take, result in enumerate(results)]
    return Index.joined(parts).find(query) if parts else []


def _stems(text: str) -> set[str]:
    """Return the words without their endings, so that "waves" and "waving" both find "wave"."""
    words = re.findall(r"[^\W_]+", text.casefold())
    stems = (re.sub(r"(?<=..)(ing|ed|e|s)+$", "", word) for word in words)
    return {re.sub(r"(\D)\1$", r"\1", stem) for stem in stems}


_SIDES = _stems("left right")
