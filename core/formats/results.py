"""A segmentation as text: CSV for people and other programs, JSON to keep all of it."""

import base64
import csv
import io
import re
from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np

from ..edits.level import CorrectedLevel
from ..numeric.arrays import Floats
from ..values.clip_choice import ClipChoice
from ..values.corrections import Corrections, LevelCorrections
from ..values.curve import Curve
from ..values.joins import Joins
from ..values.segment import Kind, Segment, Segments
from ..values.segmentation import Levels, Segmentation
from ..values.settings import Settings
from .documents import document_of, dump
from .files import read_with

FORMAT = "takecut-segmentation"
VERSION = 2

FORMULA = re.compile(r"'*\s*[=+\-@\t\r]")
"""Matches a cell that a spreadsheet would run as a formula. A leading apostrophe prevents that."""

_STRETCHES = ("wholes", "names", "excluded")
_VERSION_1_NAME = re.compile(
    r"^(.*?)(?: (backward|in place|(?<=climb )\w+))?(?: (left|right))?(?: [A-Z]{1,3})?\Z", re.DOTALL
)


def to_csv(segmentation: Segmentation) -> str:
    """Write the chosen level as CSV, as `docs/formats.md` describes.

    Args:
        segmentation: Any result.

    Returns:
        The text, with a header and a row for each segment.

    Example:
        >>> Path("walk.csv").write_text(to_csv(found), "utf-8", newline="")
    """
    text, corrected = io.StringIO(), segmentation.corrected
    columns = ["start", "end", "label", "start_seconds", "end_seconds", "confidence"]
    columns += ["excluded"] if corrected.excluded else []
    writer = csv.writer(text)
    writer.writerow(columns)
    for s in segmentation.segments:
        label = f"'{s.label}" if FORMULA.match(s.label) else s.label
        numbers = (s.start / segmentation.fps, s.end / segmentation.fps, s.confidence)
        row = [s.start, s.end, label, *(f"{number:.3f}" for number in numbers)]
        writer.writerow([*row, "yes" if corrected.excludes(s) else ""][: len(columns)])
    return text.getvalue()


def to_json(segmentation: Segmentation) -> str:
    """Write a whole result as JSON: both levels, every Detail, and the corrections.

    Args:
        segmentation: Any result.

    Returns:
        The text, from which `from_json` and `read_result` give back an equal result.

    Example:
        >>> Path("walk.json").write_text(to_json(found), "utf-8")
    """
    s = segmentation
    document = {
        "format": FORMAT,
        "version": VERSION,
        "take": s.take,
        "performer": s.performer,
        "fps": float(s.fps),
        "fps_guessed": bool(s.fps_guessed),
        "method": s.method,
        "level": s.level,
        "detail": int(s.detail),
        "repairs": s.repairs,
        "joins": vars(s.joins),
        **_pack_levels(Levels(s.actions, s.moves)),
        "corrections": {
            "actions": _pack_corrections(s.corrections.actions),
            "moves": _pack_corrections(s.corrections.moves),
            "clips": list(map(vars, s.corrections.clips)),
        },
        "details": {str(detail): _pack_levels(levels) for detail, levels in s.details.items()},
        "curves": {name: _pack_curve(curve) for name, curve in s.curves.items()},
    }
    return dump(document) + "\n"


def from_json(text: str) -> Segmentation:
    """Read what `to_json` wrote, in this release or an earlier one."""
    with document_of(text, FORMAT, VERSION) as document:
        if document["version"] == 1:
            _upgrade(document)
        levels, corrections = _unpack_levels(document), document["corrections"]
        settings = Settings(**{key: document[key] for key in ("method", "level", "detail")})
        if not 0 < document["fps"] < np.inf:
            raise ValueError
        return Segmentation(
            take=str(document["take"]),
            performer=int(document.get("performer", 1)),
            fps=float(document["fps"]),
            actions=levels.actions,
            moves=levels.moves,
            level=settings.level,
            method=settings.method,
            fps_guessed=bool(document["fps_guessed"]),
            detail=settings.detail,
            details={int(key): _unpack_levels(both) for key, both in document["details"].items()},
            curves={name: _unpack_curve(curve) for name, curve in document["curves"].items()},
            repairs=tuple(map(str, document["repairs"])),
            joins=_unpack_joins(document.get("joins", vars(Joins()))),
            corrections=Corrections(
                _unpack_corrections(corrections["actions"]),
                _unpack_corrections(corrections["moves"]),
                tuple(map(_unpack_choice, corrections.get("clips", ()))),
            ),
        )


def read_result(path: str | PathLike[str]) -> Segmentation:
    """Read a JSON result, written by this release or an earlier one.

    Args:
        path: A file that `to_json` or `takecut segment` wrote.

    Returns:
        The segmentation, with its corrections.

    Raises:
        TakecutError: The file is unreadable, damaged, or from a newer release.

    Example:
        >>> read_result("found/walk.json").classes
    """
    return read_with(from_json, path)


def _pack_levels(levels: Levels) -> dict[str, object]:
    return {"actions": _pack(levels.actions), "moves": _pack(levels.moves)}


def _unpack_levels(packed: Mapping[str, Any]) -> Levels:
    return Levels(_unpack(packed["actions"]), _unpack(packed["moves"]))


def _pack(segments: Segments) -> dict[str, object]:
    """Store by column, which is several times smaller and quicker than by segment."""
    kinds = {kind: index for index, kind in enumerate(dict.fromkeys(s.kind for s in segments))}
    return {
        "bounds": [segments[0].start, *(s.end for s in segments)],
        "labels": [s.label for s in segments],
        "confidence": [s.confidence for s in segments],
        "kinds": list(kinds),
        "kind": [kinds[s.kind] for s in segments],
    }


def _unpack(packed: Mapping[str, Any]) -> Segments:
    bounds, kinds = list(map(int, packed["bounds"])), [Kind(*kind) for kind in packed["kinds"]]
    labels, confidence = map(str, packed["labels"]), map(float, packed["confidence"])
    columns = zip(bounds[:-1], bounds[1:], labels, confidence, packed["kind"], strict=True)
    return tuple(Segment(a, b, label, sure, kinds[kind]) for a, b, label, sure, kind in columns)


def _pack_corrections(level: LevelCorrections) -> dict[str, object]:
    rows = {key: [(s.start, s.end, s.label) for s in getattr(level, key)] for key in _STRETCHES}
    return {"cuts": sorted(level.cuts), **rows}


def _unpack_corrections(packed: Mapping[str, Any]) -> LevelCorrections:
    rows = (
        tuple(Segment(int(start), int(end), str(label)) for start, end, label in packed[key])
        for key in _STRETCHES
    )
    return LevelCorrections(frozenset(map(int, packed["cuts"])), *rows)


def _unpack_joins(packed: Mapping[str, Any]) -> Joins:
    return Joins(packed["cuts"], packed["frozen"], packed["clips"]).moved(int)


def _unpack_choice(packed: Mapping[str, Any]) -> ClipChoice:
    return ClipChoice(**{**packed, "trim": packed["trim"] and tuple(packed["trim"])})


def _upgrade(document: Any) -> None:
    """Turn version 1, which had four flags on each segment and no kinds, into version 2."""
    for levels in (document, *document["details"].values()):
        for packed in (levels["actions"], levels["moves"]):
            words = [_VERSION_1_NAME.findall(label)[0] for label in packed["labels"]]
            packed["kinds"] = [Kind(name, manner, side=side) for name, manner, side in words]
            packed["kind"] = range(len(words))
    document["corrections"] = {}
    for level in ("actions", "moves"):
        segments = _unpack(document[level])
        cuts, *flagged = (
            {segments[index] for index in document[level].get(flag, ())}
            for flag in ("pinned_cut", "pinned_whole", "pinned_label", "excluded")
        )
        tests = (some.__contains__ for some in flagged)
        corrected = CorrectedLevel.of(segments, (s.start for s in cuts), *tests)
        document["corrections"][level] = _pack_corrections(corrected.corrections)


def pack_floats(values: Floats) -> str:
    """Return an array's values as little-endian float32 in Base64."""
    return base64.b64encode(values.astype("<f4").tobytes()).decode()


def unpack_floats(text: str) -> Floats:
    return np.frombuffer(base64.b64decode(text), "<f4")


def _pack_curve(curve: Curve) -> dict[str, object]:
    data = pack_floats(curve.values)
    return {"start": curve.start, "step": curve.step, "shape": curve.values.shape, "float32": data}


def _unpack_curve(packed: Mapping[str, Any]) -> Curve:
    values = unpack_floats(packed["float32"]).reshape(packed["shape"])
    start, step = float(packed["start"]), float(packed["step"])
    if not (len(values) and np.isfinite(start) and 0 < step < np.inf):
        raise ValueError
    return Curve(values, start, step)
