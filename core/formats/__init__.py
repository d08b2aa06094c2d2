"""Takes and results as files. A reader loads when it is first used, so this needs no numpy."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import TakecutError
from ..progress import Progress, ignore
from .files import reading

if TYPE_CHECKING:
    from ..take import Take

TABLE_SUFFIXES = (".txt", ".csv", ".tsv", ".npy")
VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm")
BLENDER_SUFFIXES = (".fbx", ".glb", ".gltf", ".blend")
SUFFIXES = (".bvh", *TABLE_SUFFIXES, *VIDEO_SUFFIXES)


def read_take(
    path: str | PathLike[str], progress: Progress = ignore, fps: float | None = None
) -> "Take":
    """Read a BVH file, a table or a video. `fps` replaces the rate that the file gives, if any."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix == ".bvh":
        from .bvh import read_bvh

        bvh = read_bvh(path, progress, fps)
        with reading(path):
            return bvh.take()
    if suffix in TABLE_SUFFIXES:
        from .table import read_table

        return read_table(path, fps)
    if suffix in VIDEO_SUFFIXES:
        from dataclasses import replace

        from .video import read_video

        take = read_video(path, progress)
        return replace(take, fps=fps or take.fps)
    if suffix in BLENDER_SUFFIXES:
        raise TakecutError(
            f"{path.name}: only Blender reads this; use `blender -c takecut segment`"
        )
    raise TakecutError(f"{path.name}: not a kind of take that Takecut reads ({' '.join(SUFFIXES)})")
