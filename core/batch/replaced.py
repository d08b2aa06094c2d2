"""Removing earlier clips that a run has replaced with clips in another folder, such as a set's."""

from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from pathlib import Path, PurePosixPath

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
        if ledger.withdraw(stale, inputs) and listing in old:
            ledger.withdraw([listing.as_posix()], inputs)


def _takes_in(listing: Path) -> set[str]:
    with suppress(TakecutError):
        return {str(entry.get("take")) for entry in read_with(clips.list_entries, listing)}
    return set()
