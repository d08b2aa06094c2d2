"""Finding the takes among files and folders."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from .. import formats
from ..formats import BLENDER_SUFFIXES, TABLE_SUFFIXES, VIDEO_SUFFIXES
from .ledger import FOLDER, path_from, real_path, records_in

Remark = Callable[[str], None]

# Notes and reference videos often lie beside the takes, so a folder gives its first kind only.
_KINDS = ((".bvh", *BLENDER_SUFFIXES), TABLE_SUFFIXES, VIDEO_SUFFIXES)
_MOST_LISTED = 3


def find_takes(
    paths: Sequence[Path], suffixes: Sequence[str], out: Path, remark: Remark
) -> list[Path]:
    """Return each take once, in the order given; a folder gives its takes in sorted order.

    A pattern such as `shoot/*` also catches labels and earlier results. They are passed over,
    unless there is nothing else: then each will fail with its reason.
    """
    files: dict[Path, Path] = {}
    for path in paths:
        is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on an overlong name)
        # An empty folder stays in the list, so that it fails while the other inputs go on.
        for file in (is_folder and takes_in(path, suffixes, remark)) or [path]:
            files.setdefault(real_path(file), file)
    spelled = {path_from(out, file): file for file in files.values()}
    made = {
        name
        for record in records_in(out).values()
        if record.source in spelled or not record.source  # the report has none
        for name in record.files
    }
    fresh = [file for name, file in spelled.items() if name not in made]
    others = dict.fromkeys(filter(_is_no_take, fresh))
    takes = [file for file in fresh if file not in others]
    if takes and others:
        remark(f"Passed over what is not a take: {_listed(list(others))}")
    return takes or list(files.values())


def takes_in(
    folder: Path, suffixes: Sequence[str], remark: Remark = lambda line: None
) -> list[Path]:
    """Return the takes in a folder and below it."""
    files = sorted(file for file in _files_in(folder) if not formats.holds_labels(file))
    kinds = [[file for file in files if file.suffix.lower() in kind] for kind in _KINDS]
    readable = ([file for file in kind if file.suffix.lower() in suffixes] for kind in kinds)
    takes = next(filter(None, readable), [])
    if others := sorted(set().union(*kinds) - set(takes)):
        remark(f"Passed over other kinds of file, which count only if named: {_listed(others)}")
    return takes


def _files_in(folder: Path) -> Iterator[Path]:
    """Leave out what is hidden and what Takecut made."""
    made: set[Path] = set()
    for place, folders, names in os.walk(folder):
        if FOLDER in folders:
            records = records_in(Path(place)).values()
            made.update(Path(place, name) for record in records for name in record.files)
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(place, name) for name in names if not name.startswith("."))
        yield from (path for path in paths if path not in made)


def _is_no_take(path: Path) -> bool:
    """Labels, a file with no suffix such as LICENSE, or a folder of results."""
    plain = not path.suffix and os.path.isfile(path)  # noqa: PTH113
    return plain or formats.holds_labels(path) or os.path.isdir(path / FOLDER)  # noqa: PTH112


def _listed(paths: Sequence[Path]) -> str:
    names, more = ", ".join(map(str, paths[:_MOST_LISTED])), len(paths) - _MOST_LISTED
    return f"{names} and {more:,} more" if more > 0 else names
