"""`--split`: a BVH file for each clip."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..clips.settings import ClipSettings
from ..errors import TakecutError
from ..formats.files import write_atomically

if TYPE_CHECKING:
    from ..segmentation import Segmentation


def clips_folder(out: Path, segmentation: "Segmentation") -> Path:
    """Return where a take's clips go."""
    return out / "clips" / segmentation.take


@dataclass(frozen=True)
class SplitBvh:
    """The export that cuts a BVH input into clips."""

    settings: ClipSettings

    def __call__(self, source: Path, segmentation: "Segmentation", out: Path) -> None:
        from ..clips.bvh import split_bvh
        from ..formats.bvh import bvh_text, read_bvh

        if source.suffix.lower() != ".bvh":
            raise TakecutError("--split cuts BVH files only")
        whole = read_bvh(source, fps=segmentation.fps)
        for name, clip in split_bvh(whole, segmentation, self.settings).items():
            write_atomically(clips_folder(out, segmentation) / f"{name}.bvh", bvh_text(clip))
