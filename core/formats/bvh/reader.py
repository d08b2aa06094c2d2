"""Reading a BVH file, and mending what is wrong with its rows."""

import re
from collections.abc import Iterator
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TextIO

import numpy as np

from ...numeric.arrays import Floats, Ints
from ...numeric.threads import in_order
from ...values.errors import TakecutError
from ...values.progress import Progress, ignore
from ...values.take import check_size
from ..files import open_text, reading
from ..timing import MOST_LOST
from .header import Header, read_header
from .numbers import parse_lines
from .value import Bvh

_BLOCK = 1 << 18  # characters; small enough to stay in the processor's cache
_LARGE_BYTES, _BLOCKS_AT_ONCE = 1 << 25, 32
"""A larger file is parsed on every core, this many blocks at a time."""
_LONGEST_ROW = 1 << 21
_COMMA_BETWEEN_VALUES = re.compile(r"\.\d+,\s*-?\d+\.\d")  # as no decimal comma stands


def read_bvh(
    path: str | PathLike[str], progress: Progress = ignore, fps: float | None = None
) -> Bvh:
    """Read a BVH file. `fps` replaces its Frame Time."""
    path = Path(path)
    with reading(path), open_text(path, errors="surrogateescape") as file:
        header = read_header(file)
        rate = fps or header.fps
        values, repairs = _read_frames(file, path.stat().st_size, header, progress)
    if header.frames not in (None, len(values)):
        repairs.append(f"The file declares {header.frames:,} frames; {len(values):,} were read.")
    return Bvh(header.joints, values, rate, path.stem, (*repairs,), "sure" if fps else "stated")


def _read_frames(
    file: TextIO, size: int, header: Header, progress: Progress
) -> tuple[Floats, list[str]]:
    width = sum(len(joint.channels) for joint in header.joints)
    if width == 0:
        raise TakecutError("no joint has channels, so nothing moves")
    declared = header.frames or 0
    expected = declared if 2 * width * declared <= size else 0  # else the count cannot be true
    check_size(expected, len(header.joints))
    table, filled = np.empty(expected * width, np.float32), 0
    lengths, numbers = [], []
    line, frames, done = header.lines + 1, 0, 0
    for characters, values, counts in _parsed_blocks(file, size):
        rows = np.flatnonzero(counts)
        whole = counts[rows] == width
        if not whole.all():
            starts = np.cumsum(counts[rows]) - counts[rows]
            has_number = np.logical_or.reduceat(~np.isnan(values), starts)
            rows = rows[whole | has_number]  # any other line is a comment
            values = values[np.repeat(counts == width, counts)]
        if filled + len(values) > len(table):
            table = np.resize(table, 2 * filled + len(values))
        table[filled : filled + len(values)] = values
        filled += len(values)
        lengths.append(counts[rows])
        numbers.append(line + rows)
        line, frames, done = line + len(counts), frames + len(rows), done + characters
        check_size(frames, len(header.joints))
        progress(min(done / max(size, 1), 1))
    if frames == 0:
        raise TakecutError("has no frames")
    whole_rows = table[:filled].reshape(-1, width)
    return _mend(whole_rows, np.concatenate(lengths), np.concatenate(numbers))


def _parsed_blocks(file: TextIO, size: int) -> Iterator[tuple[int, Floats, Ints]]:
    """Yield the length of each block of whole lines, and what `parse_lines` makes of it."""

    def parse(text: str, _: Progress) -> tuple[int, Floats, Ints]:
        if "," in text and _COMMA_BETWEEN_VALUES.search(text):
            text = text.replace(",", " ")
        return len(text), *parse_lines(text)

    blocks = iter(lambda: file.read(_BLOCK) + file.readline(_LONGEST_ROW), "")
    while texts := list(islice(blocks, _BLOCKS_AT_ONCE if size > _LARGE_BYTES else 1)):
        yield from in_order(parse, texts, ignore)


def _mend(whole_rows: Floats, lengths: Ints, lines: Ints) -> tuple[Floats, list[str]]:
    """Given the length and line number of every row, put lost frames in place of broken ones."""
    width = whole_rows.shape[1]
    repairs = []
    if lengths[-1] < width and len(whole_rows):
        repairs.append("The last row was cut off and is left out.")
        lengths = lengths[:-1]
    broken = np.flatnonzero(lengths != width)
    if len(broken):
        row = broken[np.argmax(lengths[broken] > width)]
        fault = f"line {lines[row]} has {lengths[row]} values for {width} channels"
        # A longer row may be two frames, which would shift every later cut.
        if len(broken) > MOST_LOST * len(lengths) or lengths[row] > width:
            raise TakecutError(fault)
        repairs.append(f"Rows that are cut short count as lost frames ({len(broken):,}): {fault}.")
        whole_rows = np.insert(whole_rows, broken - np.arange(len(broken)), np.nan, axis=0)
    if np.isnan(whole_rows[0]).all() and np.isnan(whole_rows).all():
        raise TakecutError("has no frames: none of its values is a number")
    return whole_rows, repairs
