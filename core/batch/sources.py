"""Finding the takes among files and folders, and giving each a name of its own."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from ..errors import TakecutError
from ..formats import BLENDER_SUFFIXES, TABLE_SUFFIXES, VIDEO_SUFFIXES
from ..formats.files import name_key, open_text, safe_name
from .ledger import FOLDER, Record, digest_of, records_in
from .plan import Source

# Notes and reference videos often lie beside the takes, so a folder gives its first kind only.
_KINDS = ((".bvh", *BLENDER_SUFFIXES), TABLE_SUFFIXES, VIDEO_SUFFIXES)
_LABELS = re.compile(r"\W*start\W+end\W+label", re.IGNORECASE)


def find_sources(paths: Sequence[Path], suffixes: Sequence[str], out: Path) -> list[Source]:
    """Return each file once, in the order given; a folder gives its takes in sorted order."""
    files: dict[Path, Path] = {}
    for path in paths:
        for file in takes_in(path, suffixes) if os.path.isdir(path) else [path]:  # noqa: PTH112
            files.setdefault(_real(file), file)
    return _named(files, out)


def path_from(out: Path, path: Path) -> str:
    """Return how a record spells `path`: from `out`, so that the two can move together."""
    try:
        return Path(os.path.relpath(_real(path), _real(out))).as_posix()
    except ValueError:  # on another drive
        return _real(path).as_posix()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike Path.resolve, it survives a loop of links


def takes_in(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    """Return the takes in a folder and below it, or else the folder itself."""
    files = sorted(_files_in(folder))
    for kind in _KINDS:
        wanted = set(kind) & set(suffixes)
        if takes := [f for f in files if f.suffix.lower() in wanted and not _holds_labels(f)]:
            return takes
    return [folder]  # reported as a failure, while the other inputs go on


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


def _holds_labels(path: Path) -> bool:
    if path.suffix.lower() == ".csv" and path.is_file():
        with suppress(OSError), open_text(path) as file:
            return bool(_LABELS.match(file.read(100)))
    return False


def _named(files: dict[Path, Path], out: Path) -> list[Source]:
    """An input keeps the name that it had in `out`, and never takes one that another input had."""
    records = records_in(out)
    earlier = {record.source: name for name, record in records.items()}
    names = {real: earlier[key] for real in files if (key := path_from(out, real)) in earlier}
    taken = set(map(name_key, names.values()))
    held = {name_key(name): record for name, record in records.items()}
    stems = Counter(name_key(safe_name(path.stem)) for path in files.values())
    siblings = Counter((real.parent, name_key(path.stem)) for real, path in files.items())
    for real, path in sorted(files.items()):
        if real in names:
            continue
        if siblings[real.parent, name_key(path.stem)] > 1:
            longer = f"{path.stem}-{path.suffix[1:]}"
        else:
            longer = f"{real.parent.name}-{path.stem}"
        for name in _candidates(safe_name(path.stem), safe_name(longer), stems):
            key = name_key(name)
            if key not in taken and (key not in held or _moved(held[key], real, out)):
                names[real] = name
                taken.add(key)
                break
    return [Source(path, names[real]) for real, path in files.items()]


def _candidates(stem: str, longer: str, stems: Counter[str]) -> Iterator[str]:
    if stems[name_key(stem)] == 1:
        yield stem
    for number in count(1):
        name = longer if number == 1 else f"{longer}-{number}"
        if name_key(name) not in stems:
            yield name


def _moved(record: Record, path: Path, out: Path) -> bool:
    """Whether `path` is the record's input, in a new place."""
    try:
        return not (out / record.source).exists() and record.digest == digest_of(path)
    except TakecutError:
        return False
