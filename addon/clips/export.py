"""Export Clips: which clips go in which files."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import bpy

from ...core.formats import name_key, replacing, safe_name
from ...core.values import TakecutError
from ..state import rate
from ..state.store import Segmented
from .character import Character
from .performance import Performance, performances
from .writers import WRITERS


@dataclass(frozen=True)
class Exported:
    """The files written, and the names of the edited clips that were left out as out of date."""

    paths: list[Path]
    left_out: list[str]


def export_clips(
    segmented: Segmented,
    folder: Path,
    kind: str = "glb",
    one_file: bool = True,
    overwrite: bool = False,
) -> Exported:
    """Write a take's clips as the scene plays them now. If one file cannot be written, none is.

    Args:
        segmented: A take of which clips have been made.
        folder: Where the files go. It is made if need be.
        kind: "glb", "fbx" or "bvh".
        one_file: Put all clips in a file named after the take; a BVH file holds only one.
        overwrite: Replace files that exist.
    """
    rate.check(segmented, bpy.context.scene)
    character = Character(segmented, dressed=kind != "bvh")
    clips, left_out = performances(segmented, character)
    name = segmented.source.name if one_file else None
    return Exported(write_clips(clips, character, folder, kind, name, overwrite), left_out)


def write_clips(
    clips: Sequence[Performance],
    character: Character,
    folder: Path,
    kind: str,
    name: str | None,
    overwrite: bool,
) -> list[Path]:
    """Write clips of any takes on one character: in a file of this `name`, or else one each."""
    if len({clip.name for clip in clips}) < len(clips):
        raise TakecutError("two clips would have the same name: make them again")
    if name and kind != "bvh":
        if len({round(clip.rate, 3) for clip in clips}) > 1:
            raise TakecutError("the clips' rates differ: make them again, or write a file per clip")
        groups = [(name, clips)]
    else:
        groups = [(clip.name, [clip]) for clip in clips]
    paths = [folder / f"{safe_name(stem)}.{kind}" for stem, _ in groups]
    if len({name_key(path.name) for path in paths}) < len(paths):
        raise TakecutError("two clips have names that would make the same file: rename one")
    if not overwrite and (present := [path for path in paths if path.exists()]):
        raise TakecutError(f"{present[0]} exists: choose another folder, or allow overwriting")
    with ExitStack() as stack:
        partials = [stack.enter_context(replacing(path)) for path in paths]
        for partial in partials:
            partial.touch()  # An exporter would answer a closed folder with a traceback.
        WRITERS[kind](dict(zip(partials, (some for _, some in groups), strict=True)), character)
    return paths
