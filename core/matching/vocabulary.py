"""Named classes, kept so that they are recognised in takes to come."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from ..numeric.arrays import Floats
from ..values.errors import TakecutError
from ..values.segment import HOLD
from ..values.segmentation import Levels, Segmentation
from ..values.settings import Level
from .relabel import relabelled, split_by_name
from .signature import SAME_CLASS, Points, Signature, Space, TakeFeatures, embedded, units

Key = TypeVar("Key")

_MOST_EXAMPLES = 12
"""Of each class; the longest are kept."""
_SIDED = re.compile(r"(?<![a-z])(left|right|[lr])(?![a-z])", re.IGNORECASE)
_SPACES = {"limbs": "bodies", "series": "tables or video", "pose": "rigs without four limbs"}


@dataclass(frozen=True, eq=False)
class Example:
    """How a class looked in one take.

    Attributes:
        typed: The user gave the name, which then serves at both levels.
        side: The side that leads, if one does.
    """

    name: str
    level: Level
    signature: Signature
    typed: bool = False
    side: str = ""

    def suits(self, level: Level, side: str) -> bool:
        """The model cannot tell a move from its mirror, so a name with a side needs that side."""
        opposite = {self.side, side} == {"left", "right"} and _SIDED.search(self.name)
        return (self.typed or self.level == level) and not opposite


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Examples of named classes. Those of bodies serve any rig with legs and arms."""

    space: Space
    examples: tuple[Example, ...]

    @classmethod
    def learn(cls, segmentations: Sequence[Segmentation]) -> "Vocabulary":
        """Learn every class of action, and the classes of move that are shown or were named.

        Args:
            segmentations: Results with the names to keep. Excluded segments are left out.

        Returns:
            The vocabulary, to pass to `segment` or to save with `vocabulary_to_json`.

        Raises:
            TakecutError: There is no class to learn, or the results mix bodies and tables.

        Example:
            >>> takecut.segment("next.bvh", vocabulary=takecut.Vocabulary.learn([corrected]))
        """
        spaces, by_class = set(), defaultdict(list)
        for segmentation in segmentations:
            features = TakeFeatures(segmentation)
            if features.space[0] == "pose":
                raise TakecutError(f"{segmentation.take}: a vocabulary needs a rig with four limbs")
            spaces.add(features.space)
            sides = _sides(segmentation)
            # A CSV makes every row a correction, though most keep the name that Takecut gave.
            details = segmentation.details.values()
            automatic = {s.label for one in details for s in (*one.actions, *one.moves)}
            for level, found in features.classes().items():
                typed = {named.label for named in getattr(segmentation.corrections, level).names}
                for name, signature in found.items():
                    if name not in typed and _has_moves_renamed(segmentation, name):
                        continue  # It would compete with the name that the user chose.
                    if level in ("actions", segmentation.level) or name in typed:
                        is_new = name in typed and name not in automatic
                        by_class[name, level].append(
                            Example(name, level, signature, is_new, sides[name])
                        )
        if not by_class:
            raise TakecutError("there is no named class to make a vocabulary of")
        if len(spaces) > 1:
            raise TakecutError("a vocabulary is of bodies, or of tables with the same columns")
        longest = (sorted(some, key=lambda e: -e.signature.seconds) for some in by_class.values())
        return cls(spaces.pop(), tuple(e for some in longest for e in some[:_MOST_EXAMPLES]))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(example.name for example in self.examples))

    def features_of(self, segmentation: Segmentation) -> TakeFeatures:
        """Return a take's features, or refuse a take that the examples cannot be compared with."""
        features = TakeFeatures(segmentation)
        if features.space != self.space:
            ours, theirs = (
                f"{_SPACES[name]} of {n} channels" for name, n in (self.space, features.space)
            )
            raise TakecutError(f"{segmentation.take}: the vocabulary is for {ours}, not {theirs}")
        return features

    def apply(self, segmentation: Segmentation) -> Segmentation:
        """Name the classes that are known. The others keep names that the vocabulary lacks."""
        features = self.features_of(segmentation)
        names: dict[str, str] = {}
        for level, found in features.classes().items():
            names |= self.recognised(found, _sides(segmentation), level)
        return self._split_actions(relabelled(segmentation, names, self.names), features)

    def _split_actions(self, segmentation: Segmentation, features: TakeFeatures) -> Segmentation:
        """Split the actions in which the finest Detail shows two known classes.

        One take may not be evidence enough to tell them apart, but the vocabulary is.
        """
        shown = Levels(segmentation.actions, segmentation.moves)
        if segmentation.details.get(segmentation.detail) != shown:
            return segmentation  # corrected, so the cuts are the user's
        finest = segmentation.details[max(segmentation.details)].actions
        found = dict(zip(finest, features.signatures([[s] for s in finest]), strict=True))
        known = self.recognised(found, {s: s.kind.side for s in finest}, "actions")
        pieces = tuple(replace(s, label=known.get(s, "")) for s in finest)
        split = split_by_name(shown, pieces, segmentation.joins)
        details = {**segmentation.details, segmentation.detail: split}
        return replace(segmentation, actions=split.actions, moves=split.moves, details=details)

    def recognised(
        self, found: Mapping[Key, Signature], sides: Mapping[Key, str], level: Level
    ) -> dict[Key, str]:
        """Return the name of the nearest example, for each signature that is near enough to one."""
        if not found:
            return {}
        unit, points = self._embedded
        distances = embedded(list(found.values()), unit).distances(points)
        names = {}
        for key, row in zip(found, distances, strict=True):
            suits = [example.suits(level, sides[key]) for example in self.examples]
            if (row := np.where(suits, row, np.inf)).min() < SAME_CLASS:
                names[key] = self.examples[row.argmin()].name
        return names

    @cached_property
    def _embedded(self) -> tuple[Floats, Points]:
        signatures = [example.signature for example in self.examples]
        unit = units(self.space, signatures)
        return unit, embedded(signatures, unit)


def _has_moves_renamed(segmentation: Segmentation, label: str) -> bool:
    """Whether the user renamed all the moves that were named after this class of action."""
    found, corrections = segmentation.details.get(segmentation.detail), segmentation.corrections
    if found is None or any(move.label == label for move in segmentation.moves):
        return False
    namesakes = (move for move in found.moves if move.label == label)
    return any(corrections.moves.name_of(move) not in (None, HOLD) for move in namesakes)


def _sides(segmentation: Segmentation) -> dict[str, str]:
    """Return the side that leads in each class."""
    return {s.label: s.kind.side for s in (*segmentation.moves, *segmentation.actions)}
