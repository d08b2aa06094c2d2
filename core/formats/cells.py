"""Finding the numbers in a text table, however a person or a spreadsheet laid it out."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np

from ..numeric.arrays import Floats
from ..values.errors import TakecutError
from ..values.take import check_size
from .files import open_text

_DELIMITERS = (";", "\t", "|", ",", " ")
_LINES_TO_JUDGE = 200
_LONGEST_LINE = 1 << 20
_CELLS_AT_ONCE = 200_000

_LOST = re.compile(r"|-|\?|#?n/?a|null|none|-?nan\(\w*\)|-?1\.#\w+|#[a-z/0]+[!?]", re.IGNORECASE)
_CLOCK_TIME = re.compile(r"(?:(\d+):)?(\d+):(\d+(?:\.\d+)?)")
_NUMBER_LIKE = re.compile(r"[-+(]?\d[\d.,'\xa0\u202f]*[-)%]?")
_STARTS_AS_NUMBER = re.compile(r"\W*\d")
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


@dataclass(frozen=True)
class _Columns:
    """Where the numbers stand, going by the first lines.

    Attributes:
        first: The first of those lines that is a frame; it has `width` cells.
        blank: Columns that are empty so far. Each may be a marker that was hidden, or hold notes.
        names: The header's cells, if there is one.
    """

    first: int
    width: int
    numbers: list[int]
    blank: list[int]
    names: list[str]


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
        columns = _find_columns([line for _, line in head], layout)
        values, repairs = _read_rows(chain(head[columns.first :], lines), layout, columns)
    places = sorted(columns.numbers + columns.blank)
    kept = [
        index
        for index, column in enumerate(places)
        if column not in columns.blank or 2 * np.isfinite(values[:, index]).sum() > len(values)
    ]
    names = [columns.names[places[index]] for index in kept] if columns.names else []
    return values[:, kept] if columns.blank else values, names, repairs


def _read_rows(
    lines: Iterator[Line], layout: _Layout, columns: _Columns
) -> tuple[Floats, list[str]]:
    blocks, repairs = [], []
    block = list(islice(lines, _CELLS_AT_ONCE // columns.width + 1))
    while block:
        following = list(islice(lines, len(block)))
        if not following:
            while block and not layout.numeric(block[-1][1]):
                block.pop()  # a closing remark
            if block and len(layout.split(block[-1][1])) <= columns.numbers[-1]:
                repairs.append("The last row was cut off and is left out.")
                block.pop()
        blocks.append(_parse(block, layout, columns))
        check_size(sum(map(len, blocks)), blocks[0].shape[1])
        block = following
    return np.concatenate(blocks), repairs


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


def _find_columns(lines: list[str], layout: _Layout) -> _Columns:
    middle = lines[(len(lines) - 1) // 2 :]
    found = [layout.numeric(line) for line in middle]
    rows = [layout.split(line) for line in middle]
    by_column = list(zip_longest(*rows, fillvalue=""))
    # "none" is a lost value among numbers, but a label among words.
    numbers = [
        column
        for column in sorted(set().union(*found))
        if any(map(_STARTS_AS_NUMBER.match, by_column[column]))
        or all(layout.number(cell) is not None for cell in by_column[column])
    ]
    mostly_text = 3 * sum(map(len, found)) < sum(bool(cell) for row in rows for cell in row)
    if not numbers or mostly_text or (first := _first_frame(lines, layout, numbers)) is None:
        raise TakecutError("not a table of numbers, or one with no frames")
    names = _header(lines[:first], layout, range(numbers[-1] + 1, len(by_column) + 1))
    last = max([numbers[-1], *(column for column, name in enumerate(names) if name)])
    blank = [column for column in range(last + 1) if not any(by_column[column])]
    return _Columns(first, len(layout.split(lines[first])), numbers, blank, names)


def _header(above: list[str], layout: _Layout, widths: range) -> list[str]:
    for line in reversed(above[-2:]):
        cells = layout.split(line.lstrip("# "))
        if {"start", "end", "label"} <= {cell.lower() for cell in cells}:
            raise TakecutError("holds segments (start, end, label), not motion")
        if len(cells) in widths and 2 * sum(not _UNIT.fullmatch(c) for c in cells) >= len(cells):
            return cells
    return []


def _first_frame(lines: list[str], layout: _Layout, columns: list[int]) -> int | None:
    """A number or two on a line is a frame with lost values, unless a header is still to come."""
    first = None
    for index, line in enumerate(lines):
        if not _is_frame(line, layout, columns):
            first = None
            continue
        first = index if first is None else first
        numeric = layout.numeric(line) & set(columns)
        # A header's row of marker numbers, as Motive writes, has no frame number or time.
        if 2 * len(numeric) > len(columns) and (columns[0] in numeric or index > first + 1):
            break
    return first


def _is_frame(line: str, layout: _Layout, columns: list[int]) -> bool:
    cells = layout.split(line)
    if line.startswith("# ") or len(cells) <= columns[-1]:
        return False
    written = cells if _STARTS_AS_NUMBER.match(cells[0]) else cells[1:]
    counted = [str(number) for number in range(len(written) + 1)]
    if len(written) > 2 and written in (counted[:-1], counted[1:]):
        return False  # the columns are numbered, not named
    filled = {column for column in columns if cells[column]}
    return 2 * len(layout.numeric(line) & filled) > len(filled)


def _parse(lines: list[Line], layout: _Layout, columns: _Columns) -> Floats:
    places = sorted(columns.numbers + columns.blank)
    texts = [line.replace(",", ".") if layout.decimal_comma else line for _, line in lines]
    delimiter = layout.delimiter.strip(" ") or None
    if texts and places[-1] < columns.width:
        with suppress(ValueError):  # a lost value, text or a ragged row: look at each cell
            values = np.loadtxt(texts, delimiter=delimiter, comments=None, quotechar='"', ndmin=2)
            if values.shape == (len(lines), columns.width):
                return values[:, places]
    rows = [_parse_row(*line, layout, columns) for line in lines if not line[1].startswith("# ")]
    return np.array([[row.get(at) for at in places] for row in rows], float).reshape(
        -1, len(places)
    )


def _parse_row(
    number: int, line: str, layout: _Layout, columns: _Columns
) -> dict[int, float | None]:
    cells, width = layout.split(line), columns.width
    if len(cells) <= columns.numbers[-1] or any(cells[width:]):
        raise TakecutError(f"line {number} has {len(cells)} cells where the others have {width}")
    row = dict(enumerate(map(layout.number, cells)))
    for column in columns.numbers:
        if row[column] is None:
            raise TakecutError(f"line {number}: {cells[column][:40]!r} is not a plain number")
    return row
