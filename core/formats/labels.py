"""Reading files of start,end,label rows: a take's labels, or a result's CSV after editing."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..edits import keep_corrections
from ..edits.level import CorrectedLevel, levels_of, with_levels
from ..values.corrections import Corrections, LevelCorrections
from ..values.errors import TakecutError
from ..values.segment import UNLABELLED, Segment, Segments, index_at
from ..values.segmentation import Segmentation
from ..values.settings import Level
from .files import open_text, read_with
from .results import FORMULA

_NOT_UTF8 = 'the text is not UTF-8; save it as "CSV UTF-8"'
_SECONDS = re.compile(r"\d{1,9}(\.\d*)?|\.\d+")
_ROUNDING_SECONDS = 0.006
"""A spreadsheet may save the seconds with two decimals."""
_HEADER = re.compile(r"\W*start\W+end\W+label", re.IGNORECASE)


@dataclass(frozen=True)
class _Row:
    segment: Segment
    seconds: tuple[float, ...] = ()
    excluded: bool = False


def holds_labels(path: Path) -> bool:
    """Whether this is a label file or a result's CSV, as opposed to a table of motion."""
    with suppress(OSError):
        if path.suffix.lower() == ".csv" and path.is_file():
            with open_text(path) as file:
                return bool(_HEADER.match(file.read(100)))
    return False


def labels_of(take: Path, level: Level) -> Path | None:
    """Return `walk.actions.csv` or `walk.moves.csv` for `walk.bvh`; failing that, `walk.csv`."""
    candidates = (take.with_suffix(f".{level}.csv"), take.with_suffix(".csv"))
    return next((path for path in candidates if path.is_file()), None)


def read_labels(path: Path) -> Segments:
    """Return the rows as they stand: they may leave gaps or overlap."""
    return tuple(row.segment for row in read_with(_read_rows, path))


def from_csv(text: str, take: str, fps: float, frames: int | None = None) -> Segmentation:
    """Read the rows as the user's own actions, each of one move. Gaps are excluded.

    If the take's length is given in `frames`, the result covers exactly that.
    """
    actions = _tiled(_read_rows(text), None if frames is None else (0, frames))
    moves = CorrectedLevel(
        actions.segments, LevelCorrections(excluded=actions.corrections.excluded)
    )
    return with_levels(Segmentation(take, fps, actions.segments, moves.segments), actions, moves)


def follow_csv(result: Segmentation, text: str, level: Level | None = None) -> Segmentation:
    """Return a result with one level as an edited CSV has it; the same object if nothing differs.

    A CSV does not say which rows were edited, so they all become corrections. Deleted rows are
    excluded. Without a `level`, it is the one that has more rows in common with the CSV.
    """
    rows, (actions, moves) = _read_rows(text), levels_of(result)
    spans = {(row.segment.start, row.segment.end) for row in rows}
    lead = len(spans & _spans(actions.segments)) - len(spans & _spans(moves.segments))
    level = level or ("actions" if lead > 0 else "moves" if lead < 0 else result.level)
    old = actions if level == "actions" else moves
    new = _tiled(_with_seconds(rows, old.segments, result.fps), (result.start, result.end))
    if _contents(new) == _contents(old):
        return result
    if level == "moves":
        # An action's cut may not lie inside a row.
        cuts = actions.corrections.cuts & new.corrections.cuts
        for row in new.segments:  # An excluded action would keep an included row out.
            if actions.corrections.excludes(row) and not new.corrections.excludes(row):
                action = actions.segments[index_at(actions.segments, row.middle)]
                actions = actions.exclude(action.start, action.end, False)
        corrections = Corrections(replace(actions.corrections, cuts=cuts), new.corrections)
    else:
        for rows_of, excluded in ((old, False), (new, True)):
            for stretch in rows_of.corrections.excluded:
                moves = moves.exclude(stretch.start, stretch.end, excluded)
        corrections = Corrections(new.corrections, moves.corrections)
    corrections = replace(corrections, clips=result.corrections.clips)
    edited = replace(result, actions=new.segments, moves=new.segments, corrections=corrections)
    followed = keep_corrections(replace(result, level=level), edited)
    return followed if level == "moves" else _with_moves_renamed(followed, result.actions)


def _with_moves_renamed(result: Segmentation, before: Segments) -> Segmentation:
    """Let each move that was named after its action follow that action's new name."""
    actions, moves = levels_of(result)
    renamed = defaultdict(set)
    for move in moves.segments:
        old, new = (row[index_at(row, move.middle)].label for row in (before, actions.segments))
        if move.label == old != new:
            renamed[new].add(move)
    for label, some in renamed.items():
        moves = moves.name(some.__contains__, label)
    return with_levels(result, actions, moves)


def _spans(segments: Segments) -> set[tuple[int, int]]:
    return {(segment.start, segment.end) for segment in segments}


def _contents(level: CorrectedLevel) -> list[tuple[int, str, bool]]:
    return [(s.start, s.label, level.corrections.excludes(s)) for s in level.segments]


def _with_seconds(rows: list[_Row], written: Segments, fps: float) -> Iterator[_Row]:
    """Take a row's frames from its seconds if the user edited only the seconds."""
    spans, slack = _spans(written), max(_ROUNDING_SECONDS * fps, 0.5)
    timed = [(row.segment.end, row.seconds[1]) for row in rows if row.seconds and row.seconds[1]]
    if len(timed) > 1:
        rate = timed[-1][0] / timed[-1][1]
        if all(abs(frame / rate - seconds) <= _ROUNDING_SECONDS for frame, seconds in timed):
            fps = rate  # It may have been written before the capture rate was corrected.
    for row in rows:
        frames = row.segment.start, row.segment.end
        if row.seconds and frames in spans:
            start, end = (
                frame if abs(seconds * fps - frame) <= slack else round(seconds * fps)
                for frame, seconds in zip(frames, row.seconds, strict=True)
            )
            if not 0 <= start < end:
                raise TakecutError(
                    f"the row at frame {frames[0]} ends before it starts, in seconds"
                )
            row = replace(row, segment=replace(row.segment, start=start, end=end))
        yield row


def _tiled(given: Iterable[_Row], span: tuple[int, int] | None) -> CorrectedLevel:
    """Return the rows as corrections that cover `span`, or else the frames that they reach."""
    rows = sorted(given, key=lambda row: row.segment.start)
    if not rows:
        raise TakecutError("there are no segments below the header")
    first, last = span or (rows[0].segment.start, rows[-1].segment.end)
    if rows[-1].segment.start >= last:
        raise TakecutError(
            f"a segment starts at frame {rows[-1].segment.start}; the take has {last}"
        )
    segments, reached = [], min(first, rows[0].segment.start)
    for row in (row.segment for row in rows):
        if row.start < reached:
            raise TakecutError(f"the segment at frame {row.start} overlaps the one before it")
        if row.start > reached:
            segments.append(Segment(reached, row.start, UNLABELLED))
        reached = min(row.end, last)
        segments.append(replace(row, end=reached))
    if reached < last:
        segments.append(Segment(reached, last, UNLABELLED))
    excluded = {row.segment.start for row in rows if row.excluded}
    return CorrectedLevel.of(
        tuple(segments),
        cuts=(segment.start for segment in segments),
        whole=lambda s: s.label != UNLABELLED,
        named=lambda s: s.label != UNLABELLED,
        excluded=lambda s: s.label == UNLABELLED or s.start in excluded,
    )


def _read_rows(text: str) -> list[_Row]:
    lines = text.removeprefix("\ufeff").splitlines(keepends=True)
    for number, line in enumerate(lines, 1):
        for delimiter in ",;\t":
            header = [cell.strip(' "\r\n').lower() for cell in line.split(delimiter)]
            if {"start", "end", "label"} <= set(header):
                reader = csv.reader(lines[number:], delimiter=delimiter, skipinitialspace=True)
                filled = (cells for cells in reader if "".join(cells).strip())
                try:
                    return [_row(dict(zip(header, cells, strict=False))) for cells in filled]
                except (ValueError, KeyError, csv.Error) as error:
                    expected = "expected whole frame numbers, start before end, and a label"
                    cause = error if isinstance(error, TakecutError) else expected
                    raise TakecutError(f"line {number + reader.line_num}: {cause}") from None
    headless = "expected a header with the columns start, end and label"
    raise TakecutError(_NOT_UTF8 if "\0" in text else headless)


def _row(cells: dict[str, str]) -> _Row:
    start, end = (int(re.sub(r"[.,]0+$", "", cells[key])) for key in ("start", "end"))
    label = cells["label"].strip()
    if "\N{REPLACEMENT CHARACTER}" in label:  # else such names would become one class
        raise TakecutError(_NOT_UTF8)
    if label.startswith("'") and FORMULA.match(label):
        label = label[1:]
    if not 0 <= start < end < 2**31:
        raise ValueError
    sure, *times = (
        cells.get(key, "").strip().replace(",", ".")
        for key in ("confidence", "start_seconds", "end_seconds")
    )
    seconds = tuple(map(float, times)) if all(map(_SECONDS.fullmatch, times)) else ()
    confidence = float(sure) if sure and 0 <= float(sure) < 1 else 1
    excluded = cells.get("excluded", "").strip().lower() not in ("", "no", "0", "false")
    return _Row(Segment(start, end, label or UNLABELLED, confidence), seconds, excluded)
