"""Named classes, kept so that they are recognised in takes to come."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from .arrays import Floats
from .clustering import relative_distances
from .errors import TakecutError
from .relabel import relabelled, split_by_name
from .segmentation import UNLABELLED, Levels, Segmentation
from .settings import Level
from .signature import SAME_CLASS, Signature, Space, Trace, embedded, units

_MOST_EXAMPLES = 12
"""Of each class; the longest are kept."""
_SPACES = {"limbs": "bodies", "series": "tables or video", "pose": "rigs without four limbs"}


@dataclass(frozen=True, eq=False)
class Example:
    """How a class looked in one take."""

    name: str
    level: Level
    signature: Signature


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Examples of named classes. Those of bodies serve any rig with legs and arms."""

    space: Space
    examples: tuple[Example, ...]

    @classmethod
    def learn(cls, segmentations: Sequence[Segmentation]) -> "Vocabulary":
        """Keep every class of action, and the classes of move that are shown or were named."""
        spaces, by_class = set(), defaultdict(list)
        for segmentation in segmentations:
            trace = Trace(segmentation)
            if trace.space[0] == "pose":
                raise TakecutError(f"{segmentation.take}: a vocabulary needs a rig with four limbs")
            spaces.add(trace.space)
            wanted = {m.label for m in segmentation.moves if m.pinned_label}
            wanted.update(segmentation.classes)
            for level, found in trace.classes().items():
                for name, signature in found.items():
                    if name != UNLABELLED and (level == "actions" or name in wanted):
                        by_class[name, level].append(Example(name, level, signature))
        if not by_class:
            raise TakecutError("there is no named class to make a vocabulary of")
        if len(spaces) > 1:
            raise TakecutError("a vocabulary is of bodies, or of tables with the same columns")
        longest = (sorted(some, key=lambda e: -e.signature.seconds) for some in by_class.values())
        return cls(spaces.pop(), tuple(e for some in longest for e in some[:_MOST_EXAMPLES]))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(example.name for example in self.examples))

    def apply(self, segmentation: Segmentation) -> Segmentation:
        """Name the classes that are known. The others keep names that the vocabulary lacks."""
        trace = Trace(segmentation)
        if trace.space != self.space:
            ours, theirs = (
                f"{_SPACES[name]} of {n} channels" for name, n in (self.space, trace.space)
            )
            raise TakecutError(f"{segmentation.take}: the vocabulary is for {ours}, not {theirs}")
        names: dict[str, str] = {}
        for level, found in trace.classes().items():
            names |= self._recognised(found, level)
        return self._parted(relabelled(segmentation, names, self.names), trace)

    def _parted(self, segmentation: Segmentation, trace: Trace) -> Segmentation:
        """Split the actions in which the finest Detail shows two known classes.

        One take may not be evidence enough to tell them apart, but the vocabulary is.
        """
        shown = Levels(segmentation.actions, segmentation.moves)
        if segmentation.details.get(segmentation.detail) != shown:
            return segmentation  # corrected, so the cuts are the user's
        finest = segmentation.details[max(segmentation.details)].actions
        spans = {str(i): trace.signature([(s.start, s.end)]) for i, s in enumerate(finest)}
        known = {int(i): name for i, name in self._recognised(spans, "actions").items()}
        pieces = tuple(replace(s, label=known.get(i, "")) for i, s in enumerate(finest))
        parted = split_by_name(shown, pieces)
        details = {**segmentation.details, segmentation.detail: parted}
        return replace(segmentation, actions=parted.actions, moves=parted.moves, details=details)

    def _recognised(self, found: Mapping[str, Signature], level: Level) -> dict[str, str]:
        rows = [row for row, example in enumerate(self.examples) if example.level == level]
        if not (rows and found):
            return {}
        unit, points, sizes = self._embedded
        ours = embedded(list(found.values()), unit)
        distances = relative_distances(*ours, points[rows], sizes[rows])
        return {
            label: self.examples[rows[row.argmin()]].name
            for label, row in zip(found, distances, strict=True)
            if row.min() < SAME_CLASS
        }

    @cached_property
    def _embedded(self) -> tuple[Floats, Floats, Floats]:
        signatures = [example.signature for example in self.examples]
        unit = units(self.space, signatures)
        return unit, *embedded(signatures, unit)
