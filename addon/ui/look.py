"""What the band and the lists show of a segmentation, worked out once for each revision."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...core.palette import Colour, class_colours
from ..store import Segmented

if TYPE_CHECKING:
    from ...core.navigation import ClassTotal


@dataclass(frozen=True)
class Look:
    revision: str
    names: tuple[str, ...]
    colours: dict[str, Colour]
    totals: "tuple[ClassTotal, ...]"
    doubtful: frozenset[int]


_latest: list[Look] = []


def look_of(segmented: Segmented) -> Look:
    if not _latest or _latest[0].revision != segmented.revision:
        from ...core.navigation import class_totals, is_doubtful

        found = segmented.segmentation
        colours = class_colours(segment.label for segment in (*found.actions, *found.moves))
        doubtful = frozenset(i for i, s in enumerate(found.segments) if i and is_doubtful(s))
        _latest[:] = [Look(segmented.revision, found.names, colours, class_totals(found), doubtful)]
    return _latest[0]
