"""Overruling the automatic choice for some clips. The choices are stored with the result."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ..values.clip_choice import ClipChoice
from ..values.errors import TakecutError
from ..values.segmentation import Segmentation

_FIELDS = ("loop", "root_motion", "mirror", "trim", "name")

Span = tuple[int, int]


def choose(segmentation: Segmentation, spans: Iterable[Span], **choices: Any) -> Segmentation:
    """Set some choices for one clip or several, and leave their other choices alone.

    Args:
        segmentation: The result that the clips were planned from.
        spans: Each clip's `key`. A segment's (start, end) will do too.
        choices: Any of `loop`, `root_motion`, `mirror`, `trim` and `name`, as in `ClipChoice`.
            None makes one automatic again.

    Returns:
        The result with the choices among its corrections.

    Raises:
        TakecutError: A choice is unknown or has a bad value, or frames lie outside the take.

    Example:
        >>> found = choose(found, [clip.key for clip in clips[:2]], loop=False, mirror=True)
    """
    if unknown := choices.keys() - set(_FIELDS):
        raise TakecutError(f"a clip has no {min(unknown)!r}; choose from {', '.join(_FIELDS)}")
    if isinstance(choices.get("trim"), list):
        choices["trim"] = tuple(choices["trim"])
    stored = {(one.start, one.end): one for one in segmentation.corrections.clips}
    for start, end in spans:
        new = replace(stored.get((start, end), ClipChoice(start, end)), **choices)
        first, last = new.trim or (start, end)
        if new and (first < segmentation.start or last > segmentation.end):
            raise TakecutError(
                f"frames {first} to {last} do not lie within the take's "
                f"{segmentation.start} to {segmentation.end}"
            )
        stored[start, end] = new
    clips = tuple(stored[span] for span in sorted(stored) if stored[span])
    return replace(segmentation, corrections=replace(segmentation.corrections, clips=clips))


def reset_choices(segmentation: Segmentation, spans: Iterable[Span]) -> Segmentation:
    """Leave these clips to the automatic choice again. The arguments are `choose`'s."""
    return choose(segmentation, spans, **dict.fromkeys(_FIELDS))
