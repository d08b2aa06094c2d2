"""Files of start,end,label rows that lie beside a take."""

import re
from contextlib import suppress
from pathlib import Path

from ..segmentation import Segments
from ..settings import Level
from .files import open_text, read_with
from .results import read_rows

_HEADER = re.compile(r"\W*start\W+end\W+label", re.IGNORECASE)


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
    return read_with(read_rows, path)
