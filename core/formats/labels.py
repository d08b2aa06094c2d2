"""Files of start,end,label rows that lie beside a take."""

from pathlib import Path

from ..segmentation import Segments
from ..settings import Level
from .files import read_text, reading
from .results import read_rows


def labels_of(take: Path, level: Level) -> Path | None:
    """Return `walk.actions.csv` or `walk.moves.csv` for `walk.bvh`; failing that, `walk.csv`."""
    candidates = (take.with_suffix(f".{level}.csv"), take.with_suffix(".csv"))
    return next((path for path in candidates if path.is_file()), None)


def read_labels(path: Path) -> Segments:
    """Return the rows as they stand: they may leave gaps or overlap."""
    text = read_text(path)
    with reading(path):
        return read_rows(text)
