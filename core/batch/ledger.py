"""What Takecut has written in an output folder, to resume and to protect the user's files.

Each take has a folder in `.takecut`, with a record of its input and of its outputs' contents.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Collection, Iterator, Mapping, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PurePosixPath

from ..formats.documents import document_of
from ..formats.files import PARTIAL, encoded, read_text, reading, write_atomically, writing
from ..values.errors import TakecutError

FOLDER = ".takecut"
_FORMAT, _VERSION = "takecut-record", 1

Identity = tuple[int, int]


@dataclass(frozen=True)
class Record:
    """What is known about one take's outputs.

    Attributes:
        source: The input's path from the output folder, and `digest` its contents.
        recipe: A hash of all that `outputs` depend on. Empty while they are being replaced.
        files: Every file that Takecut has written, with the digests that it may have.
        performer: Which of the input's performers the take is.
    """

    source: str = ""
    digest: str = ""
    recipe: str = ""
    outputs: list[str] = field(default_factory=list)
    files: Mapping[str, list[str]] = field(default_factory=dict)
    performer: int = 1


def path_from(out: Path, path: Path) -> str:
    """Return `path` relative to `out`, so that records survive moving the two together."""
    try:
        return Path(os.path.relpath(real_path(path), real_path(out))).as_posix()
    except ValueError:  # on another drive
        return real_path(path).as_posix()


def real_path(path: Path) -> Path:
    """Like `Path.resolve`, but it survives a loop of links."""
    return Path(os.path.realpath(path))


def identity_of(path: Path) -> Identity | None:
    """Return an ID that is the same through any path to a file, or None if it is missing."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def digest_of(path: Path) -> str:
    """Return a fingerprint of the file's contents."""
    with reading(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def recipe_of(*ingredients: object) -> str:
    """Return a fingerprint of these values."""
    return hashlib.sha256(repr(ingredients).encode()).hexdigest()


@cache
def code_digest() -> str:
    """Return a fingerprint of Takecut itself, since another release may cut differently."""
    sources = sorted(f for kind in ("*.py", "*.npz") for f in Path(__file__).parents[1].rglob(kind))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def records_in(out: Path) -> dict[str, Record]:
    """Return the record of every take in an output folder."""
    names = sorted(path.parent.name for path in out.glob(f"{FOLDER}/*/record.json"))
    return {name: Ledger(out, name).record() for name in names}


@dataclass(frozen=True)
class Ledger:
    """The outputs written for one take in the output folder `out`."""

    out: Path
    name: str

    @property
    def folder(self) -> Path:
        return self.out / FOLDER / self.name

    @property
    def table(self) -> str:
        """The name of the take's CSV."""
        return f"{self.name}.csv"

    def record(self) -> Record:
        """Return the record. Without a readable one, every file counts as somebody else's."""
        try:
            with document_of(read_text(self.folder / "record.json"), _FORMAT, _VERSION) as stored:
                files = {
                    name: list(all_) for name, all_ in stored["files"].items() if _inside(name)
                }
                outputs = [name for name in stored["outputs"] if name in files]
                source, digest, recipe = (str(stored[k]) for k in ("source", "digest", "recipe"))
                return Record(
                    source, digest, recipe, outputs, files, int(stored.get("performer", 1))
                )
        except TakecutError:
            return Record()

    def finished(self, recipe: str, *, unedited: bool) -> bool:
        """Whether the outputs of this recipe are all there and, if so asked, as written."""
        record = self.record()
        return record.recipe == recipe and all(
            self._ours(record, name) if unedited else (self.out / name).is_file()
            for name in record.outputs
        )

    def is_edited(self, name: str) -> bool:
        """Whether Takecut wrote this output, and the user has edited it since."""
        if not (self.out / name).is_file():
            return False
        record = self.record()
        return name in record.files and not self._ours(record, name)

    def wrote(self, name: str, text: str) -> bool:
        """Whether an output was last written with this text."""
        return _text_digest(text) in self.record().files.get(name, ())

    def recall(self, kind: str, recipe: str) -> str | None:
        """Return the text that `keep` cached for this recipe, if it is still cached."""
        try:
            stored, _, text = read_text(self.folder / kind).partition("\n")
        except TakecutError:
            return None
        return text if stored == recipe and text else None

    def keep(self, kind: str, recipe: str, text: str) -> None:
        """Cache the result of a step, in place of an earlier one of its kind."""
        write_atomically(self.folder / kind, f"{recipe}\n{text}")

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """Give an empty folder in which to make the outputs, and clear away a killed run's."""
        # For Windows: not a temporary folder, whose files stay private, and with a short path.
        all_staging, own = self.out / FOLDER / ".staging", recipe_of(self.name)[:8]
        folder = all_staging / f"{own}{os.urandom(2).hex()}"
        with writing(self.out):
            for stale in all_staging.glob(f"{own}*"):
                shutil.rmtree(stale, ignore_errors=True)
            for stale in self.folder.glob(f"{PARTIAL}*"):
                stale.unlink(missing_ok=True)
            folder.mkdir(parents=True)
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)

    def publish(
        self,
        staged: Path,
        about: Record,
        inputs: Set[Identity],
        *,
        overwrite: bool,
        edited: Collection[str] = (),
    ) -> None:
        """Move the staged files into the output folder, or none if one would destroy work.

        `inputs` are the run's own inputs in that folder. The `edited` outputs stay as they are.
        """
        old = self.record()
        paths = sorted(path for path in staged.rglob("*") if path.is_file())
        new = {path.relative_to(staged).as_posix(): [digest_of(path)] for path in paths}
        both = {name: old.files.get(name, []) + new.get(name, []) for name in {**old.files, **new}}
        pending = replace(about, recipe="", files=both)
        # Keep a file that the user edited, as long as Takecut's own version is unchanged.
        moving = [name for name in new if overwrite or not self._edited_from(old, name, *new[name])]
        new |= {name: old.files[name] for name in edited}
        for name in moving:
            if identity_of(self.out / name) in inputs:
                raise TakecutError(f"{self.out / name} is an input; choose another --out")
            if not overwrite and (self.out / name).exists() and not self._ours(pending, name):
                why = "was edited" if name in old.files else "was not made by Takecut"
                others = " and ".join(other for other in new if other not in moving)
                also = f", which also discards your edits to {others}" if others else ""
                raise TakecutError(f"{self.out / name} {why}; move it, or pass --overwrite{also}")
        # Whenever the run is killed from here on, each file is either the old or the new one.
        # If all are new, a missing file shows that the take is unfinished, so one record does.
        done = replace(about, outputs=list(new), files=new)
        all_new = not old.files and not any((self.out / name).exists() for name in new)
        self._write(done if all_new else pending)
        for name in self._superseded(old, new):
            if identity_of(self.out / name) not in inputs:
                (self.out / name).unlink()
        for name in moving:
            with writing(self.out / name):
                (self.out / name).parent.mkdir(parents=True, exist_ok=True)
                (staged / name).replace(self.out / name)
        if not all_new:
            kept = {name: all_ for name, all_ in old.files.items() if (self.out / name).exists()}
            self._write(replace(done, files=kept | new))

    def withdraw(self, names: Collection[str], inputs: Set[Identity]) -> None:
        """Delete those of these outputs that are unedited and no input."""
        record = self.record()
        for path in [self.out / name for name in names if self._may_change(record, name, inputs)]:
            with writing(path):
                path.unlink()
            with suppress(OSError):  # It holds other files.
                path.parent.rmdir()

    def revise(self, name: str, text: str, inputs: Set[Identity]) -> None:
        """Give an output a new text, if it is unedited and no input."""
        record = self.record()
        if self._may_change(record, name, inputs):
            # Whenever the run is killed, the file has one of the digests in the record.
            digests = [*record.files[name], _text_digest(text)]
            self._write(replace(record, files={**record.files, name: digests}))
            write_atomically(self.out / name, text)

    def _superseded(self, old: Record, new: Mapping[str, object]) -> list[str]:
        """Return the unedited clips of an earlier result, which could be mistaken for new ones."""

        def kind(name: str) -> tuple[PurePosixPath, str]:
            return PurePosixPath(name).parent, PurePosixPath(name).suffix

        kinds = set(map(kind, new))
        if {suffix for folder, suffix in kinds if folder.name} == {".json"}:  # a list of no clips
            kinds |= {kind(name) for name in old.files if kind(name)[0].name}
        return [n for n in old.files if n not in new and kind(n) in kinds and self._ours(old, n)]

    def _ours(self, record: Record, name: str) -> bool:
        path = self.out / name
        return path.is_file() and digest_of(path) in record.files.get(name, ())

    def _may_change(self, record: Record, name: str, inputs: Set[Identity]) -> bool:
        return self._ours(record, name) and identity_of(self.out / name) not in inputs

    def _edited_from(self, record: Record, name: str, digest: str) -> bool:
        written = digest in record.files.get(name, ()) and (self.out / name).is_file()
        return written and not self._ours(record, name)

    def _write(self, record: Record) -> None:
        document = {"format": _FORMAT, "version": _VERSION, **vars(record)}
        write_atomically(self.folder / "record.json", json.dumps(document, sort_keys=True))


def _text_digest(text: str) -> str:
    """Return the `digest_of` a file that is written with this text."""
    return hashlib.sha256(encoded(text)).hexdigest()


def _inside(name: str) -> bool:
    return not (Path(name).anchor or ".." in Path(name).parts)
