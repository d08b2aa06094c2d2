"""Removing earlier clips that a run has replaced with clips in another folder, such as a set's."""

from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from .. import clips
from ..formats.files import read_with
from ..values.errors import TakecutError
from .ledger import Identity, Ledger, records_in
from .split import clips_folder


def remove_replaced(out: Path, written: Mapping[str, Sequence[str]], inputs: Set[Identity]) -> None:
    """Remove the unedited clip files whose takes all have new ones of the same type.

    Args:
        out: The output folder.
        written: The takes of each ledger that this run has written, or found finished.
        inputs: As for `Ledger.publish`.
    """
    records = records_in(out)
    current = {name: records[name].outputs for name in written if name in records}
    renewed = {
        (take, PurePosixPath(file).suffix)
        for name, files in current.items()
        for file in files
        for take in written[name]
    }
    done = {take for takes in written.values() for take in takes}
    for name, record in records.items():
        listing = clips_folder(Path(), name.removeprefix(".")) / clips.LIST_NAME
        earlier = (Path(file) for file in record.files.keys() - current.get(name, ()))
        old = {file for file in earlier if file.parent == listing.parent}
        if not old:
            continue
        takes = _takes_in(out / listing) if name.startswith(".") else {name}
        stale = [
            file.as_posix()
            for file in old - {listing}
            if takes and all((take, file.suffix) in renewed for take in takes)
        ]
        ledger = Ledger(out, name)
        ledger.withdraw(stale, inputs)
        if listing in old and takes and takes <= done:
            _unlist_missing(ledger, listing, inputs)


def _unlist_missing(ledger: Ledger, listing: Path, inputs: Set[Identity]) -> None:
    """Have a list name only files that exist. An earlier, killed run may have removed some."""
    entries = _entries(ledger.out / listing)
    present = [one for one in entries if (ledger.out / listing.parent / one["file"]).exists()]
    if len(present) == len(entries):
        return
    if present:
        ledger.revise(listing.as_posix(), clips.list_text(present), inputs)
    else:
        ledger.withdraw([listing.as_posix()], inputs)


def _entries(listing: Path) -> list[dict[str, Any]]:
    with suppress(TakecutError):
        return read_with(clips.list_entries, listing)
    return []


def _takes_in(listing: Path) -> set[str]:
    return {str(entry.get("take")) for entry in _entries(listing)}
