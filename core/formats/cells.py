"""Finding the numbers in a text table, however a person or a spreadsheet laid it out."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import TakecutError
from ..take import check_size
from .files import open_text

_DELIMITERS = (";", "\t", "|", ",", " ")
_LINES_TO_JUDGE = 200
_LONGEST_LINE = 1 << 20
_CELLS_AT_ONCE = 200_000

_LOST = re.compile(r"|-|\?|#?n/?a|null|none|-?nan\(\w*\)|-?1\.#\w+|#[a-z/0]+[!?]", re.IGNORECASE)
_CLOCK_TIME = re.compile(r"(?:(\d+):)?(\d+):(\d+(?:\.\d+)?)")
_NUMBER_LIKE = re.compile(r"[-+(]?\d[\d.,'\xa0\u202f]*[-)%]?")
_UNIT = re.compile(r"[(\[]?(|-|m?s|sec|[cm]?m|deg(rees)?|°|rad)[)\]]?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")

Line = tuple[int, str]


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    decimal_comma: bool = False

    def split(self, line: str) -> list[str]:
        if self.delimiter == " ":
            line = " ".join(line.split())
        try:
            cells = next(csv.reader([line], delimiter=self.delimiter, skipinitialspace=True))
        except csv.Error:
            return [line]
        return [cell.strip() for cell in cells]

    def number(self, cell: str) -> float | None:
        """Return NaN for a value that was lost, and None for text."""
        cell = cell.replace("\N{MINUS SIGN}", "-")
        if self.decimal_comma:
            cell = cell.replace(",", ".")
        try:
            return float(cell)
        except ValueError:
            if time := _CLOCK_TIME.fullmatch(cell):
                return 3600 * float(time[1] or 0) + 60 * float(time[2]) + float(time[3])
            return np.nan if _LOST.fullmatch(cell) else None

    def numeric(self, line: str) -> set[int]:
        """Return the columns that are meant to hold a number, whether or not it can be read."""
        cells = enumerate(self.split(line))
        return {
            column
            for column, cell in cells
            if cell.strip("-") and (self.number(cell) is not None or _NUMBER_LIKE.fullmatch(cell))
        }


def read_cells(path: Path) -> tuple[Floats, list[str], list[str]]:
    """Return the values (rows, columns), the columns' names if it has any, and what was mended."""
    with open_text(path) as file:
        lines = _filled(iter(lambda: file.readline(_LONGEST_LINE), ""))
        head = list(islice(lines, _LINES_TO_JUDGE))
        if not head:
            raise TakecutError("the file is empty")
        typical = [line for _, line in head[len(head) // 2 :][:20]]
        layout = _layout(typical)
        check_size(0, len(layout.numeric(typical[0])))
        first, columns, names = _find_columns([line for _, line in head], layout)
        width = len(layout.split(head[first][1]))
        lines = chain(head[first:], lines)
        blocks: list[Floats] = [np.empty((0, len(columns)))]
        repairs = []
        block = list(islice(lines, _CELLS_AT_ONCE // width + 1))
        while block:
            following = list(islice(lines, len(block)))
            if not following and not layout.numeric(block[-1][1]):
                block.pop()  # a closing remark
            elif not following and len(layout.split(block[-1][1])) <= columns[-1]:
                repairs.append("The last row was cut off and is left out.")
                block.pop()
            if block:
                blocks.append(_parse(block, layout, columns, width))
            check_size(sum(map(len, blocks)), len(columns))
            block = following
    return np.concatenate(blocks), names, repairs


def _filled(lines: Iterator[str]) -> Iterator[Line]:
    for number, line in enumerate(lines, 1):
        if "\0" in line:
            raise TakecutError("not a table: it is not UTF-8 text")
        if len(line) == _LONGEST_LINE:
            raise TakecutError(f"line {number} is past the limit of {_LONGEST_LINE:,} characters")
        if line.strip(' \t\n,;|"\x1a\xa0'):
            yield number, line.rstrip("\n\x1a")


def _layout(lines: list[str]) -> _Layout:
    """Return the way of reading these lines that leaves the fewest cells as text."""

    def misfit(layout: _Layout) -> float:
        cells = [cell for line in lines for cell in layout.split(line)[:50] if cell]
        return sum(layout.number(cell) is None for cell in cells) / max(len(cells), 1)

    layouts = [_Layout(delimiter) for delimiter in _DELIMITERS]
    layouts += [_Layout(delimiter, decimal_comma=True) for delimiter in _DELIMITERS]
    used = [layout for layout in layouts if any(layout.delimiter in line for line in lines)]
    layout = min(used or layouts, key=misfit)
    if layout.decimal_comma:
        cells = [cell for line in lines for cell in layout.split(line) if layout.number(cell)]
        commas = [cell for cell in cells if "," in cell]
        if commas and all(map(_THOUSANDS.fullmatch, commas)) and layout.delimiter != ";":
            raise TakecutError(
                f"the comma in {commas[0]!r} may mark thousands or decimals; save plain numbers"
            )
    return layout


def _find_columns(lines: list[str], layout: _Layout) -> tuple[int, list[int], list[str]]:
    """Return the first of the lines that is a frame, its columns of numbers, and their names."""
    middle = lines[(len(lines) - 1) // 2 :]
    found = [layout.numeric(line) for line in middle]
    columns = sorted(set().union(*found))
    rows = [layout.split(line) for line in middle]
    mostly_text = 3 * sum(map(len, found)) < sum(bool(cell) for row in rows for cell in row)
    frames = (index for index, line in enumerate(lines) if _is_frame(line, layout, columns))
    if not columns or mostly_text or (first := next(frames, None)) is None:
        raise TakecutError("not a table of numbers, or one with no frames")
    for line in reversed(lines[:first][-2:]):
        cells = layout.split(line.lstrip("# "))
        named = sum(not _UNIT.fullmatch(cell) for cell in cells)
        if {"start", "end", "label"} <= {cell.lower() for cell in cells}:
            raise TakecutError("holds segments (start, end, label), not motion")
        if columns[-1] < len(cells) <= max(map(len, rows)) and 2 * named >= len(cells):
            return first, columns, [cells[column] for column in columns]
    return first, columns, []


def _is_frame(line: str, layout: _Layout, columns: list[int]) -> bool:
    cells = layout.split(line)
    if line.startswith("# ") or len(cells) <= columns[-1]:
        return False
    written = cells if cells[0] else cells[1:]
    if len(written) > 2 and written == list(map(str, range(len(written)))):
        return False  # pandas numbers the columns that have no names
    filled = {column for column in columns if cells[column]}
    return 2 * len(layout.numeric(line) & filled) > len(filled)


def _parse(lines: list[Line], layout: _Layout, columns: list[int], width: int) -> Floats:
    texts = [line for _, line in lines]
    if layout.decimal_comma:
        texts = [line.replace(",", ".") for line in texts]
    delimiter = layout.delimiter.strip(" ") or None
    try:
        values = np.loadtxt(texts, delimiter=delimiter, comments=None, quotechar='"', ndmin=2)
        if values.shape == (len(lines), width):
            return values[:, columns]
    except ValueError:
        pass  # a lost value, text or a ragged row: look at each cell
    rows = [
        _parse_row(*line, layout, columns, width) for line in lines if not line[1].startswith("# ")
    ]
    return np.array(rows).reshape(-1, len(columns))


def _parse_row(
    number: int, line: str, layout: _Layout, columns: list[int], width: int
) -> list[float]:
    cells = layout.split(line)
    if len(cells) <= columns[-1] or any(cells[width:]):
        raise TakecutError(f"line {number} has {len(cells)} cells where the others have {width}")
    row = []
    for column in columns:
        value = layout.number(cells[column])
        if value is None:
            raise TakecutError(f"line {number}: {cells[column][:40]!r} is not a plain number")
        row.append(value)
    return row
