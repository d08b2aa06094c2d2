"""`--split`: a BVH file for each clip, and the list of them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from .. import batch, clips, formats
from ..clips import ClipSettings
from ..formats.files import read_with, write_atomically
from ..values.errors import GIVE_RATE, TakecutError
from ..values.segmentation import Segmentation
from .plan import Export

if TYPE_CHECKING:
    from ..formats.bvh import Bvh

_FOLDER = "clips"


def clips_folder(out: Path, name: str) -> Path:
    """Return where the clips of a take, or of a set of takes, go."""
    return out / _FOLDER / name


def part_file(out: Path, segmentation: Segmentation) -> Path:
    """Return where a take keeps its part of a `Joint` file."""
    return batch.Ledger(out, segmentation.take).folder / "part.npz"


def shares_of(
    surveys: Sequence[str], settings: ClipSettings
) -> "list[tuple[str, clips.Selection, str]]":
    """Return for each packed survey its take's name, its share of the set, and a digest of it."""
    unpacked = list(map(clips.unpacked_survey, surveys))
    pairs = zip(unpacked, clips.select_clips(unpacked, settings), strict=True)
    return [(survey.take, one, batch.recipe_of(clips.packed(one.named))) for survey, one in pairs]


@dataclass(frozen=True)
class SplitBvh:
    """The export that cuts a BVH input into clips. It is a `SetExport` too.

    Attributes:
        selection: The take's share of a set, and `digest` its hash for the ledger.
    """

    settings: ClipSettings
    selection: "clips.Selection | None" = field(default=None, repr=False)
    digest: str = ""

    def __call__(self, path: Path, segmentation: Segmentation, out: Path) -> None:
        bvh, folder = source_bvh(path, segmentation), clips_folder(out, segmentation.take)
        source = clips.source_of(bvh).without_spikes(segmentation.repairs)
        if self.selection:
            planned = self.selection.clips(source)
        else:
            planned = clips.plan_clips(source, segmentation, self.settings)
        clips.write_bvh_clips(bvh, source, planned, self.settings, folder)

    @property
    def spans_takes(self) -> bool:
        return self.settings.is_automatic or self.settings.which == "best-overall"

    def survey(self, path: Path, segmentation: Segmentation) -> str:
        source = clips.source_of(source_bvh(path, segmentation)).without_spikes(
            segmentation.repairs
        )
        return clips.packed(clips.survey_take(source, segmentation, self.settings))

    def shares(self, surveys: Sequence[str]) -> list[Export]:
        shares = shares_of(surveys, self.settings)
        return [replace(self, selection=one, digest=digest) for _, one, digest in shares]


def source_bvh(path: Path, segmentation: Segmentation) -> "Bvh":
    """Read the file that a result was made from, to cut clips at its true speed."""
    if path.suffix.lower() != ".bvh":
        raise TakecutError("--split cuts BVH files only")
    if segmentation.fps_guessed:
        raise TakecutError(
            f"no clips were written: the motion looks like {segmentation.fps:g} fps, which is "
            f"not the rate in the file; {GIVE_RATE}"
        )
    performers = formats.split_performers(formats.read_bvh(path, fps=segmentation.fps))
    return clips.bridged(performers[segmentation.performer - 1])


def write_whole_list(out: Path, *, overwrite: bool) -> None:
    """Put the lists of all the takes in the output folder into one, if there are several."""
    lists, entries = sorted((out / _FOLDER).glob(f"*/{clips.LIST_NAME}")), []
    ledger = batch.Ledger(out, ".clips")  # no take's name starts with a dot
    if len(lists) < 2 and not ledger.folder.exists():  # An earlier list must not go stale.
        return
    for path in lists:
        with suppress(TakecutError):  # somebody else's
            own = read_with(clips.list_entries, path)
            entries += [{**one, "file": f"{path.parent.name}/{one['file']}"} for one in own]
    with ledger.staging() as staged:
        write_atomically(staged / _FOLDER / clips.LIST_NAME, clips.list_text(entries))
        ledger.publish(staged, batch.Record(), frozenset(), overwrite=overwrite)
