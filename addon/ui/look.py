"""What the band and the lists show of a segmentation, worked out once for each revision."""

from dataclasses import dataclass

from ...core.drawing import Colour, class_colours
from ...core.values import ClassTotal, class_totals
from ..state.store import Segmented


@dataclass(frozen=True)
class Look:
    revision: str
    names: tuple[str, ...]
    colours: dict[str, Colour]
    totals: tuple[ClassTotal, ...]
    doubtful: frozenset[int]


_latest: list[Look] = []


def look_of(segmented: Segmented) -> Look:
    if not _latest or _latest[0].revision != segmented.revision:
        found = segmented.segmentation
        colours = class_colours(segment.label for segment in (*found.actions, *found.moves))
        doubtful = frozenset(found.doubtful)
        _latest[:] = [Look(segmented.revision, found.names, colours, class_totals(found), doubtful)]
    return _latest[0]
