"""`--split`: a BVH file for each clip."""

from dataclasses import dataclass
from pathlib import Path

from .. import clips, formats
from ..clips import ClipSettings
from ..formats.files import write_atomically
from ..values.errors import GIVE_RATE, TakecutError
from ..values.segmentation import Segmentation


def clips_folder(out: Path, segmentation: Segmentation) -> Path:
    """Return where a take's clips go."""
    return out / "clips" / segmentation.take


@dataclass(frozen=True)
class SplitBvh:
    """The export that cuts a BVH input into clips."""

    settings: ClipSettings

    def __call__(self, source: Path, segmentation: Segmentation, out: Path) -> None:
        if source.suffix.lower() != ".bvh":
            raise TakecutError("--split cuts BVH files only")
        if segmentation.fps_guessed:
            raise TakecutError(
                f"no clips were written: the motion looks like {segmentation.fps:g} fps, which is "
                f"not the rate in the file; {GIVE_RATE}"
            )
        whole = formats.read_bvh(source, fps=segmentation.fps)
        for name, clip in clips.split_bvh(whole, segmentation, self.settings).items():
            write_atomically(
                clips_folder(out, segmentation) / f"{name}.bvh", formats.bvh_text(clip)
            )
