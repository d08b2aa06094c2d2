"""The outputs of a batch that need Blender: a .blend with markers and strips, and clips."""

from dataclasses import dataclass
from pathlib import Path

import bpy

from ...core.cli import SplitBvh, clips_folder
from ...core.clips import ClipSettings
from ...core.values import Segmentation
from ..clips.export import export_clips
from ..clips.making import make_clips
from ..clips.settings import ClipRequest
from ..tasks import importing
from ..views import framing
from .opening import open_take, quietly


@dataclass(frozen=True)
class BlenderOutputs:
    """The export that opens a take once, and writes all that is asked of it.

    Attributes:
        blend_clips: The .blend holds the clips too.
        export: The kind of file to export the clips to, if any.
    """

    action: str
    clips: ClipRequest
    blend: bool = False
    blend_clips: bool = False
    export: str | None = None
    one_file: bool = True

    def __call__(self, path: Path, segmentation: Segmentation, out: Path) -> None:

        source = open_take(path, segmentation.fps, self.action, segmentation.performer)
        scene = bpy.context.scene
        source.check_editable()
        segmented = importing.attach(source, segmentation, scene)
        if path.suffix.lower() != ".blend":
            framing.set_range(scene, *framing.extent([segmented]))
        if self.blend and not self.blend_clips:
            _save(out / f"{segmentation.take}.blend")
        if self.blend_clips or self.export:
            make_clips(segmented, scene, self.clips)
        if self.blend_clips:
            _save(out / f"{segmentation.take}.blend")
        if self.export:
            with quietly("export its clips"):
                folder = clips_folder(out, segmentation)
                files = export_clips(segmented, folder, self.export, self.one_file).paths
            if self.one_file:  # named after the action, which may be called "Take 001"
                files[0].replace(folder / f"{segmentation.take}.{self.export}")


@dataclass(frozen=True)
class SplitAnything:
    """`--split` for any input. A BVH file is cut by core, which keeps its channels as they are."""

    clips: ClipSettings
    action: str

    def __call__(self, path: Path, segmentation: Segmentation, out: Path) -> None:
        if path.suffix.lower() == ".bvh":
            SplitBvh(self.clips)(path, segmentation, out)
        else:
            outputs = BlenderOutputs(
                self.action, ClipRequest(self.clips), export="bvh", one_file=False
            )
            outputs(path, segmentation, out)


def _save(path: Path) -> None:
    with quietly("save it"):
        if bpy.data.filepath:  # the copy will move, and must still find its textures and libraries
            bpy.ops.file.make_paths_absolute()
        bpy.ops.wm.save_as_mainfile(filepath=str(path.absolute()), copy=True, relative_remap=False)
