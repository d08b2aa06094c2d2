"""Export Clips: which clips go in which files."""

from contextlib import ExitStack
from pathlib import Path

from ...core.formats import name_key, replacing, safe_name
from ...core.values import TakecutError
from ..state.source import TakeSource
from .library import clips_of
from .writers import WRITERS


def export_clips(
    source: TakeSource,
    folder: Path,
    kind: str = "glb",
    one_file: bool = True,
    overwrite: bool = False,
) -> list[Path]:
    """Write a take's clips, and return the files. If one cannot be written, none is.

    Args:
        source: A take of which clips have been made.
        folder: Where the files go. It is made if need be.
        kind: "glb", "fbx" or "bvh".
        one_file: Put all clips in a file named after the take; a BVH file holds only one.
        overwrite: Replace files that exist.
    """
    clips = clips_of(source)
    if not clips:
        raise TakecutError(f"'{source.action.name}' has no clips: make them first")
    if one_file and kind != "bvh":
        if len({action.takecut_clip.rate for action in clips}) > 1:
            raise TakecutError("the clips' rates differ: make them again, or write a file per clip")
        groups = [(source.action.name, clips)]
    else:
        groups = [(action.name, [action]) for action in clips]
    paths = [folder / f"{safe_name(name)}.{kind}" for name, _ in groups]
    if len({name_key(path.name) for path in paths}) < len(paths):
        raise TakecutError("two clips have names that would make the same file: rename one")
    if not overwrite and (present := [path for path in paths if path.exists()]):
        raise TakecutError(f"{present[0]} exists: choose another folder, or allow overwriting")
    with ExitStack() as stack:
        partials = [stack.enter_context(replacing(path)) for path in paths]
        for partial in partials:
            partial.touch()  # An exporter would answer a closed folder with a traceback.
        files = {partial: actions for partial, (_, actions) in zip(partials, groups, strict=True)}
        WRITERS[kind](files, source.armature)
    return paths
