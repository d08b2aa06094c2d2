"""A folder of results as one search index, kept in the folder so that later searches are quick."""

import os
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from ..formats.files import replacing
from ..formats.results import read_result
from ..searching import Index
from ..values.errors import TakecutError
from ..values.progress import Progress
from ..values.segmentation import Segmentation
from .edited import followed, origin_of
from .ledger import FOLDER, Ledger, code_digest

_FILE = "search.npz"


@dataclass(frozen=True)
class Catalogue:
    """The `index` of the results in a folder; its takes count `names`."""

    names: list[str]
    index: Index


def corrected_result(folder: Path, name: str) -> Segmentation:
    """Return a take's result, with any corrections in its CSV."""
    result, ledger = read_result(folder / f"{name}.json"), Ledger(folder, name)
    return followed(ledger, result, origin_of(ledger, result) or result)


def catalogue_of(folder: Path, progress: Progress) -> Catalogue:
    """Index the results in a folder. Only those that changed since the last search are read."""
    stamps = _stamps(folder)
    if not stamps:
        raise TakecutError(f"{folder} holds no results: `takecut segment --out` writes them")
    takes = {stamp: take for take, stamp in enumerate(stamps.values())}
    stored, parts = _stored(folder)
    if stored == list(takes):
        return Catalogue(list(stamps), parts[0])
    renumbered = np.array([takes.get(stamp, -1) for stamp in stored])
    for at, part in enumerate(parts):
        spans = np.column_stack([renumbered[part.spans[:, 0]], part.spans[:, 1:]])
        parts[at] = Index(
            *(rows[spans[:, 0] >= 0] for rows in vars(replace(part, spans=spans)).values())
        )
    known = set(stored)
    for take, (name, stamp) in enumerate(stamps.items()):
        progress(take / len(stamps))
        if stamp not in known:
            parts.append(Index.of(corrected_result(folder, name), take))
    index = Index.joined(parts)
    # A folder that cannot be written to is indexed again each time.
    with suppress(TakecutError), replacing(folder / FOLDER / _FILE) as path:
        np.savez(path, allow_pickle=False, code=code_digest(), stamps=list(takes), **vars(index))
    return Catalogue(list(stamps), index)


def _stamps(folder: Path) -> dict[str, str]:
    """Return, for each take with a JSON and a CSV file, text that changes whenever either does."""
    entries = os.scandir(folder) if folder.is_dir() else ()
    files = {e.name: f"{e.stat().st_mtime_ns} {e.stat().st_size}" for e in entries if e.is_file()}
    names = sorted(name.removesuffix(".json") for name in files if name.endswith(".json"))
    return {
        name: f"{name} {files[f'{name}.json']} {table}"
        for name in names
        if (table := files.get(f"{name}.csv"))
    }


def _stored(folder: Path) -> tuple[list[str], list[Index]]:
    """Return the stamps and the index that the last search left, if this release can use them."""
    with (
        suppress(OSError, ValueError, KeyError, EOFError, BadZipFile),
        np.load(folder / FOLDER / _FILE) as file,
    ):
        if file["code"] == code_digest():
            return file["stamps"].tolist(), [Index(*(file[f.name] for f in fields(Index)))]
    return [], []
