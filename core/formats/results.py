"""A segmentation as text: CSV for people and other programs, JSON to keep all of it."""

import base64
import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from operator import attrgetter
from os import PathLike
from typing import Any

import numpy as np

from ..errors import TakecutError
from ..segmentation import UNLABELLED, Curve, Levels, Segment, Segmentation, Segments
from ..settings import Settings
from .documents import document_of, dump
from .files import read_with

FORMAT = "takecut-segmentation"
VERSION = 1

_FLAGS = tuple(field.name for field in fields(Segment) if field.default is False)
# A spreadsheet runs a cell that starts so. An apostrophe in front makes it text.
_FORMULA = re.compile(r"'*\s*[=+\-@\t\r]")
_NOT_UTF8 = 'the text is not UTF-8; save it as "CSV UTF-8"'


def to_csv(segmentation: Segmentation) -> str:
    """Return a row for each segment of the chosen level."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["start", "end", "label", "start_seconds", "end_seconds", "confidence"])
    for s in segmentation.segments:
        label = f"'{s.label}" if _FORMULA.match(s.label) else s.label
        numbers = (s.start / segmentation.fps, s.end / segmentation.fps, s.confidence)
        writer.writerow([s.start, s.end, label, *(f"{number:.3f}" for number in numbers)])
    return text.getvalue()


def read_rows(text: str) -> Segments:
    """Return the rows of a start,end,label file as they stand: they may leave gaps or overlap."""
    lines = text.removeprefix("\ufeff").splitlines(keepends=True)
    for number, line in enumerate(lines):
        for delimiter in ",;\t":
            header = [cell.strip(' "\r\n').lower() for cell in line.split(delimiter)]
            if {"start", "end", "label"} <= set(header):
                return tuple(_rows(lines[number + 1 :], header, delimiter, number + 1))
    headless = "expected a header with the columns start, end and label"
    raise TakecutError(_NOT_UTF8 if "\0" in text else headless)


def _rows(lines: list[str], header: list[str], delimiter: str, before: int) -> Iterator[Segment]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if not "".join(cells).strip():
                continue
            row = dict(zip(header, cells, strict=False))
            start, end = (int(re.sub(r"[.,]0+$", "", row[key])) for key in ("start", "end"))
            label = row["label"].strip()
            if "\N{REPLACEMENT CHARACTER}" in label:  # else such names would become one class
                raise TakecutError(f"line {before + reader.line_num}: {_NOT_UTF8}")
            if label.startswith("'") and _FORMULA.match(label):
                label = label[1:]
            if not 0 <= start < end < 2**31:
                raise ValueError
            confidence = float(row.get("confidence", "").replace(",", ".") or 1)
            yield Segment(start, end, label or UNLABELLED, confidence if 0 <= confidence < 1 else 1)
    except TakecutError:
        raise
    except (ValueError, KeyError, csv.Error):
        raise TakecutError(
            f"line {before + reader.line_num}: expected whole frame numbers, start before end, "
            "and a label"
        ) from None


def from_csv(text: str, take: str, fps: float, frames: int | None = None) -> Segmentation:
    """Read segments as both the actions and the moves. Gaps become `UNLABELLED`.

    If the take's length is given in `frames`, the result tiles exactly that.
    """
    rows = sorted(read_rows(text), key=attrgetter("start"))
    if not rows:
        raise TakecutError("there are no segments below the header")
    if frames is not None and rows[-1].start >= frames:
        raise TakecutError(f"a segment starts at frame {rows[-1].start}; the take has {frames}")
    segments = []
    reached, last = (rows[0].start, rows[-1].end) if frames is None else (0, frames)
    for row in rows:
        if row.start < reached:
            raise TakecutError(f"the segment at frame {row.start} overlaps the one before it")
        if row.start > reached:
            segments.append(Segment(reached, row.start, UNLABELLED))
        reached = min(row.end, last)
        segments.append(Segment(row.start, reached, row.label, row.confidence))
    if reached < last:
        segments.append(Segment(reached, last, UNLABELLED))
    return Segmentation(take, fps, tuple(segments), tuple(segments))


def to_json(segmentation: Segmentation) -> str:
    """Return everything in `segmentation`; `from_json` gives back an equal one."""
    s = segmentation
    document = {
        "format": FORMAT,
        "version": VERSION,
        "take": s.take,
        "fps": float(s.fps),
        "fps_guessed": bool(s.fps_guessed),
        "method": s.method,
        "level": s.level,
        "detail": int(s.detail),
        "repairs": s.repairs,
        **_pack_levels(Levels(s.actions, s.moves)),
        "details": {str(detail): _pack_levels(levels) for detail, levels in s.details.items()},
        "curves": {name: _pack_curve(curve) for name, curve in s.curves.items()},
    }
    return dump(document) + "\n"


def from_json(text: str) -> Segmentation:
    """Read what `to_json` wrote, in this release or an earlier one."""
    with document_of(text, FORMAT, VERSION) as document:
        levels = _unpack_levels(document)
        settings = Settings(**{key: document[key] for key in ("method", "level", "detail")})
        if not 0 < document["fps"] < np.inf:
            raise ValueError
        return Segmentation(
            take=str(document["take"]),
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
        )


def read_result(path: str | PathLike[str]) -> Segmentation:
    """Read a JSON result from a file."""
    return read_with(from_json, path)


def _pack_levels(levels: Levels) -> dict[str, object]:
    return {"actions": _pack(levels.actions), "moves": _pack(levels.moves)}


def _unpack_levels(packed: Mapping[str, Any]) -> Levels:
    return Levels(_unpack(packed["actions"]), _unpack(packed["moves"]))


def _pack(segments: Segments) -> dict[str, object]:
    """Store by column, which is several times smaller and quicker than by segment."""
    flagged = {
        flag: [index for index, on in enumerate(map(attrgetter(flag), segments)) if on]
        for flag in _FLAGS
    }
    return {
        "bounds": [segments[0].start, *(s.end for s in segments)],
        "labels": [s.label for s in segments],
        "confidence": [s.confidence for s in segments],
        **{flag: indices for flag, indices in flagged.items() if indices},
    }


def _unpack(packed: Mapping[str, Any]) -> Segments:
    bounds = list(map(int, packed["bounds"]))
    labels, confidence = map(str, packed["labels"]), map(float, packed["confidence"])
    flags: list[Iterable[bool]] = [
        map(set(packed.get(flag, ())).__contains__, range(len(bounds) - 1)) for flag in _FLAGS
    ]
    columns = zip(bounds[:-1], bounds[1:], labels, confidence, *flags, strict=True)
    return tuple(Segment(*values) for values in columns)


def _pack_curve(curve: Curve) -> dict[str, object]:
    data = base64.b64encode(curve.values.astype("<f4").tobytes()).decode()
    return {"start": curve.start, "step": curve.step, "shape": curve.values.shape, "float32": data}


def _unpack_curve(packed: Mapping[str, Any]) -> Curve:
    values = np.frombuffer(base64.b64decode(packed["float32"]), "<f4").reshape(packed["shape"])
    start, step = float(packed["start"]), float(packed["step"])
    if not (len(values) and np.isfinite(start) and 0 < step < np.inf):
        raise ValueError
    return Curve(values, start, step)
