"""Export Clips: which clips go in which files, and the list of them."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

import bpy

from ...core.clips import LIST_NAME, list_entries, list_text
from ...core.formats import name_key, read_text, replacing, safe_name
from ...core.values import TakecutError
from ..blender.jobs import Status, Steps
from ..state import rate
from ..state.store import Segmented
from ..views.names import unique
from . import library
from .character import Character
from .gathering import Gathered, gather
from .performance import Performance
from .planning import Planner
from .settings import ClipRequest
from .writers import WRITERS


@dataclass(frozen=True)
class Destination:
    """Where and how clips are written.

    Attributes:
        folder: It is made if need be.
        kind: "glb", "fbx" or "bvh".
        one_file: Put all the clips of a skeleton in one file; a BVH file holds only one.
        overwrite: Replace files that exist.
    """

    folder: Path
    kind: str = "glb"
    one_file: bool = True
    overwrite: bool = False


@dataclass(frozen=True, eq=False)
class ClipSet:
    """Clips of any takes, the character that they go on, and the name of their one file."""

    name: str
    character: Character
    clips: Sequence[Performance]


@dataclass(frozen=True)
class Exported:
    """The files written, and how many clips they hold.

    Attributes:
        left_out, old_settings: As in `Gathered`, for all the takes.
        emptied: The takes that gave nothing because their clips were deleted.
    """

    paths: list[Path]
    count: int
    left_out: list[str]
    old_settings: list[str]
    emptied: list[str]


def export_clips(
    takes: Sequence[Segmented],
    request: ClipRequest,
    to: Destination,
    outdated: bool = False,
) -> Steps[Exported]:
    """Write the takes' clips as the scene plays them now. If one file cannot be written, none is.

    Args:
        takes: Those on one skeleton go on one character: the one with the most meshes.
        request: For the takes of which no clips have been made. Nothing is added to the .blend.
        to: The files.
        outdated: Write edited clips even if the take has changed since they were made.
    """
    for take in takes:
        rate.check(take, bpy.context.scene)
    with Planner(bpy.context.scene, to.kind) as planner:
        gathered = yield from gather(takes, request, planner, outdated)
        sets = [one for one in _by_skeleton(gathered, planner, to.kind) if one.clips]
        left_out = [name for own in gathered for name in own.left_out]
        if left_out and not sets:
            raise TakecutError("no clip is up to date with the segments: make clips again")
        bare = (own.take.source for own in gathered if not own.clips)
        emptied = [source.name for source in bare if library.deleted(source)]
        if emptied and not sets:
            raise TakecutError("all the clips were deleted: press Make Clips to have them again")
        if not sets:
            raise TakecutError(
                "there are no clips to export: the segments are excluded, or other takes' clips "
                "stand in for them"
            )
        yield Status("Writing", 1)
        count = sum(len(one.clips) for one in sets)
        old_settings = [name for own in gathered for name in own.old_settings]
        return Exported(write_sets(sets, to), count, left_out, old_settings, emptied)


def set_name(takes: Sequence[str]) -> str:
    """Name a file after its one take, or after the words with which all its takes' names start."""
    if len(takes) == 1:
        return takes[0]
    columns = zip(*(re.findall(r"[\W_]*[^\W_]+", take) for take in takes), strict=False)
    shared = "".join(words[0] for words in takewhile(lambda words: len({*words}) == 1, columns))
    return f"{shared or takes[0]}_set"


def _by_skeleton(gathered: Sequence[Gathered], planner: Planner, kind: str) -> list[ClipSet]:
    def belongs(own: Gathered, first: Gathered) -> bool:
        ours, theirs = (planner.surveys.get(one.take.source) for one in (own, first))
        if kind == "bvh" or not (ours and theirs and ours.shares_skeleton(theirs)):
            return False
        return kind == "glb" or ours.timing.rate == theirs.timing.rate  # An FBX has one rate.

    groups: list[list[Gathered]] = []
    for own in gathered:
        if group := next((group for group in groups if belongs(own, group[0])), None):
            group.append(own)
        else:
            groups.append([own])
    taken: set[str] = set()
    return [
        ClipSet(
            unique(set_name([own.take.source.name for own in group]), taken),
            max((planner.character(own.take) for own in group), key=lambda one: len(one.parts)),
            [clip for own in group for clip in own.clips],
        )
        for group in groups
    ]


def write_sets(sets: Sequence[ClipSet], to: Destination) -> list[Path]:
    """Write the files and their list, or none of them. Return the files' paths."""
    files = [
        (one, to.folder / f"{safe_name(stem)}.{to.kind}", [c.on(one.character) for c in clips])
        for one in sets
        for stem, clips in _files(one, to)
    ]
    paths = [path for _, path, _ in files]
    if len({name_key(path.name) for path in paths}) < len(paths):
        raise TakecutError("two clips have names that would make the same file: rename one")
    if not to.overwrite and (present := [path for path in paths if path.exists()]):
        raise _exists(present[0])
    entries = _listed_before(to, paths)
    entries += [{"file": path.name, **clip.facts} for _, path, clips in files for clip in clips]
    with ExitStack() as stack:
        listing = stack.enter_context(replacing(to.folder / LIST_NAME))
        listing.write_bytes(list_text(entries).encode())
        for one in sets:
            own = {stack.enter_context(replacing(p)): clips for of, p, clips in files if of is one}
            if own:
                WRITERS[to.kind](own, one.character)
    return paths


def _files(one: ClipSet, to: Destination) -> list[tuple[str, Sequence[Performance]]]:
    if len({clip.name for clip in one.clips}) < len(one.clips):
        raise TakecutError("two clips would have the same name: make them again")
    if not to.one_file or to.kind == "bvh" or not one.clips:
        return [(clip.name, [clip]) for clip in one.clips]
    if to.kind == "fbx" and len({round(clip.rate, 3) for clip in one.clips}) > 1:
        raise TakecutError("the clips' rates differ: make them again, or write a file per clip")
    return [(one.name, one.clips)]


def _listed_before(to: Destination, replaced: Sequence[Path]) -> list[dict[str, Any]]:
    """Return what the folder's list says of the files from earlier exports that are still there."""
    path = to.folder / LIST_NAME
    try:
        entries = list_entries(read_text(path))
    except TakecutError:
        if path.exists() and not to.overwrite:
            raise _exists(path) from None
        return []
    gone = {name_key(one.name) for one in replaced}
    kept = (entry for entry in entries if name_key(entry["file"]) not in gone)
    return [entry for entry in kept if (to.folder / entry["file"]).exists()]


def _exists(path: Path) -> TakecutError:
    return TakecutError(f"{path} exists: choose another folder, or allow overwriting")
