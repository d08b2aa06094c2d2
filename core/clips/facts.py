"""What an engine needs to know about each clip, and the JSON list that tells it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..formats.documents import document_of
from .clip import Clip
from .feet import plants
from .root_motion import snapped, travel_of
from .source import ClipSource

LIST_NAME = "clips.json"
"""The file beside the clips that lists their facts."""
_FORMAT, _VERSION = "takecut-clips", 1
_LEAST_TRAVEL = 0.15
"""In leg lengths. A clip that goes less far has no direction."""


@dataclass(frozen=True)
class ClipFacts:
    """One clip's facts, all plain values. Angles are in degrees, and to the left is positive.

    Attributes:
        label: Its class, and `kind` what Takecut took it for.
        frames: How many it has. A loop's last repeats its first.
        match: From 0 to 1: how well a loop's ends matched before blending; None for no loop.
        speed: The mean over the ground, in units a second, even where the clip is in place.
        direction: Of its travel, from where it first faces; None if it goes nowhere.
        turn: By how much it turns in all.
        left_plants, right_plants: The seconds at which each foot lands.
        source_frames: The first and the last frame of the take that it is made from.
        follows: The loop on whose pose it begins, and `follows_at` how many seconds into that.
        leads_to, leads_to_at: The same for the pose on which it ends.
    """

    name: str
    take: str
    label: str
    kind: str
    frames: int
    rate: float
    seconds: float
    loop: bool
    match: float | None
    root_motion: str
    mirrored: bool
    speed: float
    direction: float | None
    turn: float
    left_plants: tuple[float, ...]
    right_plants: tuple[float, ...]
    source_frames: tuple[int, int]
    follows: str | None = None
    follows_at: float | None = None
    leads_to: str | None = None
    leads_to_at: float | None = None

    def as_dict(self) -> dict[str, Any]:
        """Return the facts as they stand in the JSON list."""
        return {key: list(v) if isinstance(v, tuple) else v for key, v in vars(self).items()}


def facts_of(source: ClipSource, clip: Clip, unit: float = 1.0) -> ClipFacts:
    """Measure a clip.

    Args:
        source: The take that it was planned on.
        clip: From `plan_clips`.
        unit: What one of the take's units is to count as, such as its length in metres.

    Example:
        >>> facts_of(source, clip).speed
    """
    side = source.side(clip.mirrored)
    path = snapped(travel_of(side, clip), clip)
    chord = (path.places[-1] - path.places[0]) * np.exp(-1j * path.yaws[0])
    goes = abs(chord) > _LEAST_TRAVEL * side.body.size
    left, right = (
        tuple(_tidy(f / clip.rate, 4) for f in foot) for foot in foot_plants(source, clip)
    )
    return ClipFacts(
        name=clip.name,
        take=clip.take,
        label=clip.label,
        kind=str(clip.kind),
        frames=len(clip.frames),
        rate=float(clip.rate),
        seconds=_tidy(clip.seconds, 6),
        loop=bool(clip.loop),
        match=_tidy(clip.loop.score, 3) if clip.loop else None,
        root_motion=clip.root_motion,
        mirrored=clip.mirrored,
        speed=float(f"{path.length / clip.seconds * unit:.5g}"),
        direction=_tidy(np.angle(chord + 1e-9j * abs(chord), deg=True), 1) if goes else None,
        turn=_tidy(np.degrees(path.yaws[-1] - path.yaws[0]), 1),
        left_plants=left,
        right_plants=right,
        source_frames=(int(clip.nearest[0]), int(clip.nearest[-1])),
        follows=clip.entry.loop if clip.entry else None,
        follows_at=_tidy(clip.entry.seconds, 4) if clip.entry else None,
        leads_to=clip.exit.loop if clip.exit else None,
        leads_to_at=_tidy(clip.exit.seconds, 4) if clip.exit else None,
    )


def _tidy(number: float, digits: int) -> float:
    return round(float(number), digits) + 0.0  # never -0.0


def speed_of(source: ClipSource, clip: Clip) -> float:
    """Return a clip's mean speed over the ground before any is removed, in the take's unit."""
    return travel_of(source.side(clip.mirrored), clip).length / clip.seconds


def foot_plants(source: ClipSource, clip: Clip) -> tuple[list[int], list[int]]:
    """Return the clip frames at which the left and the right foot land."""
    planted = source.side(clip.mirrored).planted[clip.nearest[clip.order]]
    if clip.loop:
        planted[-1] = planted[0]
    left, right = (plants(foot) % (len(foot) - bool(clip.loop)) for foot in planted.T)
    return sorted(left.tolist()), sorted(right.tolist())


def list_text(entries: Iterable[Mapping[str, Any]]) -> str:
    """Return the text of `clips.json`, given each clip's `as_dict()` with its "file" added.

    Example:
        >>> list_text({"file": f"{one.name}.bvh", **one.as_dict()} for one in facts)
    """
    rows = ",\n".join(json.dumps(entry) for entry in entries)
    return f'{{"format": "{_FORMAT}", "version": {_VERSION}, "clips": [\n{rows}\n]}}\n'


def list_entries(text: str) -> list[dict[str, Any]]:
    """Invert `list_text`."""
    with document_of(text, _FORMAT, _VERSION) as document:
        return [{**entry, "file": str(entry["file"])} for entry in document["clips"]]
