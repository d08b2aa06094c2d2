"""Reading files of start,end,label rows: a take's labels, or a result's CSV after editing."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from ..edits import keep_corrections
from ..edits.level import CorrectedLevel, levels_of, with_levels
from ..values.corrections import Corrections, LevelCorrections
from ..values.errors import TakecutError
from ..values.segment import UNLABELLED, Segment, Segments, index_at
from ..values.segmentation import Segmentation
from ..values.settings import Level
from .files import open_text, read_with
from .results import FORMULA

Times = Literal["auto", "frames", "seconds"]

_RATES_TRIED = 20
_NOT_UTF8 = 'the text is not UTF-8; save it as "CSV UTF-8"'
_SECONDS = re.compile(r"\d{1,9}(\.\d*)?|\.\d+")
_ROUNDING_SECONDS = 0.006
"""A spreadsheet may save the seconds with two decimals."""
_HEADER = re.compile(r"\W*start\W+end\W+label", re.IGNORECASE)


@dataclass(frozen=True)
class _Row:
    segment: Segment
    cells: tuple[str, ...] = ()
    excluded: bool = False

    @property
    def seconds(self) -> tuple[float, ...]:
        """Its start and end, from the text in `cells`, if it has both."""
        return tuple(map(float, self.cells))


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


def from_csv(
    text: str,
    take: str,
    fps: float,
    frames: int | None = None,
    written: Segments = (),
    times: Times = "auto",
) -> Segmentation:
    """Read the rows as the user's own actions, each of one move. Gaps are excluded.

    Args:
        text: The CSV.
        take: The take's name.
        fps: Its capture rate.
        frames: Its length, if the result is to cover exactly that.
        written: Segments from which the CSV may have been written. They tell what was edited.
        times: The columns that count where a row's frames and seconds disagree.

    Raises:
        TakecutError: A row is malformed, or nothing tells which of its times were edited.
    """
    rows = _read_rows(text)
    otherwise: Times | None = "frames" if len(rows) == 1 else None  # One row cannot show its rate.
    actions = _tiled(
        _retimed(rows, written, fps, times, otherwise), None if frames is None else (0, frames)
    )
    moves = CorrectedLevel(
        actions.segments, LevelCorrections(excluded=actions.corrections.excluded)
    )
    return with_levels(Segmentation(take, fps, actions.segments, moves.segments), actions, moves)


def follow_csv(
    result: Segmentation,
    text: str,
    level: Level | None = None,
    times: Times = "auto",
    written: Segments = (),
) -> Segmentation:
    """Return a result with one level as an edited CSV has it; the same object if nothing differs.

    A CSV does not say which rows were edited, so they all become corrections. Deleted rows are
    excluded. Without a `level`, it is the one that has more rows in common with the CSV.
    `times` and `written` are as for `from_csv`, but `written` is by default the result's own.
    Where both frames and seconds were edited, the frames count.
    """
    rows, (actions, moves) = _read_rows(text), levels_of(result)
    spans = {(row.segment.start, row.segment.end) for row in rows}
    lead = len(spans & _spans(actions.segments)) - len(spans & _spans(moves.segments))
    level = level or ("actions" if lead > 0 else "moves" if lead < 0 else result.level)
    old = actions if level == "actions" else moves
    retimed = _retimed(rows, written or old.segments, result.fps, times, "frames")
    new = _tiled(retimed, (result.start, result.end))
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


def _retimed(
    rows: list[_Row], written: Segments, fps: float, times: Times, otherwise: Times | None
) -> Iterator[_Row]:
    """Take a row's frames from its seconds if those are what the user edited.

    For a row that `written` does not explain, that is `otherwise`, or else what the rows show.
    """
    spans, fps = _spans(written), _rate_in(rows, fps)
    slack = max(_ROUNDING_SECONDS * fps, 0.5)
    for row in rows:
        frames = row.segment.start, row.segment.end
        timed = tuple(
            frame if abs(seconds * fps - frame) <= slack else round(seconds * fps)
            for frame, seconds in zip(frames, row.seconds, strict=False)
        )
        if timed in ((), frames) or times == "frames":
            yield row
            continue
        known = "seconds" if times == "seconds" or frames in spans else timed in spans and "frames"
        otherwise = otherwise or (None if known else _edited_columns(rows, fps))
        if not (edited := known or otherwise):
            raise TakecutError(
                f"the frames and the seconds of the row at frame {frames[0]} disagree, and nothing "
                "tells which were edited: set Times to Frames or Seconds"
            )
        start, end = timed if edited == "seconds" else frames
        if not 0 <= start < end:
            raise TakecutError(f"the row at frame {frames[0]} ends before it starts, in seconds")
        yield replace(row, segment=replace(row.segment, start=start, end=end))


def _boundaries(rows: list[_Row]) -> set[tuple[int, float]]:
    """Return each start and end that is given both as a frame and in seconds."""
    ends = (zip((r.segment.start, r.segment.end), r.seconds, strict=False) for r in rows)
    return {pair for pairs in ends for pair in pairs}


def _rate_in(rows: list[_Row], fps: float) -> float:
    """Return `fps`, unless the rows were written at another rate, as before that was corrected."""
    pairs = sorted((pair for pair in _boundaries(rows) if all(pair)), reverse=True)

    def agreeing(rate: float) -> int:
        return sum(abs(frame / rate - seconds) <= _ROUNDING_SECONDS for frame, seconds in pairs)

    rates = (frame / seconds for frame, seconds in pairs[:: len(pairs) // _RATES_TRIED + 1])
    best = max(rates, key=agreeing, default=fps)
    return best if agreeing(best) > max(agreeing(fps), 1) else fps


def _edited_columns(rows: list[_Row], fps: float) -> Times | None:
    """Return the columns that are no longer as Takecut writes them, if only one pair is not.

    As written, neighbours share their cut, and seconds lie on frames and have three decimals.
    """
    pairs = _boundaries(rows)
    frames, seconds = map(set, zip(*pairs, strict=True))
    between = any(abs(one - round(one * fps) / fps) > _ROUNDING_SECONDS for one in seconds)
    cells = [cell for row in rows for cell in row.cells]
    padded = any(re.search(r"\.\d\d0$", cell) for cell in cells)  # A spreadsheet drops the zeros.
    retyped = padded and not all(re.search(r"\.\d{3}$", cell) for cell in cells)
    in_seconds, in_frames = (
        between or retyped or len(frames) < len(pairs),
        len(seconds) < len(pairs),
    )
    return None if in_seconds == in_frames else "seconds" if in_seconds else "frames"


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
    seconds = tuple(times) if all(map(_SECONDS.fullmatch, times)) else ()
    confidence = float(sure) if sure and 0 <= float(sure) < 1 else 1
    excluded = cells.get("excluded", "").strip().lower() not in ("", "no", "0", "false")
    return _Row(Segment(start, end, label or UNLABELLED, confidence), seconds, excluded)
