"""Takes and results as files. A reader loads when it is first used, so this needs no numpy."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..values.errors import TakecutError
from ..values.lazy import lazy_names
from ..values.progress import Progress, ignore
from .files import name_key, read_text, reading, replacing, safe_name, write_atomically

if TYPE_CHECKING:
    from ..values.take import Take
    from .bvh import Bvh, bvh_bytes, bvh_text, bvh_timing, read_bvh, split_performers
    from .glb import Animation, with_animations
    from .labels import follow_csv, from_csv, holds_labels, labels_of, read_labels
    from .results import from_json, read_result, to_csv, to_json
    from .table import read_table
    from .timing import rate_of
    from .video import frame_size, read_video, video_take
    from .vocabulary import read_vocabulary, vocabulary_to_json

__getattr__ = lazy_names(
    __name__,
    {
        ".bvh": "Bvh bvh_bytes bvh_text bvh_timing read_bvh split_performers",
        ".glb": "Animation with_animations",
        ".labels": "follow_csv from_csv holds_labels labels_of read_labels",
        ".results": "from_json read_result to_csv to_json",
        ".table": "read_table",
        ".timing": "rate_of",
        ".video": "frame_size read_video video_take",
        ".vocabulary": "read_vocabulary vocabulary_to_json",
    },
)
__all__ = [
    "BLENDER_SUFFIXES",
    "SUFFIXES",
    "VIDEO_SUFFIXES",
    "Animation",
    "Bvh",
    "bvh_bytes",
    "bvh_text",
    "bvh_timing",
    "follow_csv",
    "frame_size",
    "from_csv",
    "from_json",
    "holds_labels",
    "labels_of",
    "name_key",
    "rate_of",
    "read_bvh",
    "read_labels",
    "read_result",
    "read_table",
    "read_take",
    "read_text",
    "read_video",
    "read_vocabulary",
    "reading",
    "replacing",
    "safe_name",
    "split_performers",
    "to_csv",
    "to_json",
    "video_take",
    "vocabulary_to_json",
    "with_animations",
    "write_atomically",
]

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
        from . import read_bvh

        bvh = read_bvh(path, progress, fps)
        with reading(path):
            return bvh.take()
    if suffix in TABLE_SUFFIXES:
        from . import read_table

        return read_table(path, fps)
    if suffix in VIDEO_SUFFIXES:
        from . import read_video

        take = read_video(path, progress)
        return replace(take, fps=fps or take.fps)
    if suffix in BLENDER_SUFFIXES:
        raise TakecutError(
            f"{path.name}: only Blender reads this; use `blender -c takecut segment`"
        )
    raise TakecutError(f"{path.name}: not a kind of take that Takecut reads ({' '.join(SUFFIXES)})")
