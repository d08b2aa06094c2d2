"""The outputs of a batch that need Blender: a .blend with markers and strips, and clips.

A session holds one take. So where the takes on a skeleton share a file, each stores its clips as a
part, and the parts are joined on one take's character at the end.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import bpy

from ...core.cli import Export, SplitBvh, clips_folder, part_file, shares_of
from ...core.clips import Selection, packed
from ...core.values import Segmentation, TakecutError
from ..blender.jobs import finish
from ..clips import library
from ..clips.character import Character
from ..clips.export import ClipSet, Destination, set_name, write_sets
from ..clips.gathering import gather
from ..clips.making import make_clips
from ..clips.planning import NOTHING, Planner
from ..clips.settings import ClipRequest
from ..state import rate
from ..state.store import Segmented
from ..tasks import importing
from ..views import framing
from ..views.names import unique
from .opening import open_take, quietly
from .parts import read_part, write_part


@dataclass(frozen=True)
class BlenderOutputs:
    """The export that writes all that is asked of Blender. It is a `SetExport` and a `Joint`.

    Attributes:
        blend_clips: The .blend holds the clips too.
        export: The kind of file to export the clips to, if any.
        file_per: "skeleton", "take" or "clip".
        scale: For a BVH input. Without one, a person in another unit is brought to life size.
        selection, digest: As in `SplitBvh`.
        joint_name: Of the file that the take shares with others, if it does.
    """

    action: str
    clips: ClipRequest
    blend: bool = False
    blend_clips: bool = False
    export: str = ""
    file_per: str = "skeleton"
    scale: float | None = None
    selection: Selection | None = field(default=None, repr=False)
    digest: str = ""
    joint_name: str = ""

    def __call__(self, path: Path, segmentation: Segmentation, out: Path) -> str | None:
        (take, scaled), scene = self._open(path, segmentation), bpy.context.scene
        if self.blend and not self.blend_clips:
            _save(out / f"{segmentation.take}.blend")
        if self.blend_clips or (self.export and library.has_had_clips(take.source)):
            # An export's share was planned with any props, which a clip's action does not hold.
            has_props = self.export in ("glb", "fbx") and Character(take).props
            finish(make_clips([take], scene, self.clips, None if has_props else self.selection))
        if self.blend_clips:
            _save(out / f"{segmentation.take}.blend")
        if self.export:
            with quietly("export its clips"):
                self._export(take, out)
        return f"The skeleton was {scaled}; --scale sets the factor." if scaled else None

    @property
    def spans_takes(self) -> bool:
        if self.export and self.file_per == "skeleton":
            return True
        return bool(self.export or self.blend_clips) and SplitBvh(self.clips.settings).spans_takes

    def survey(self, path: Path, segmentation: Segmentation) -> str:
        (take, _), scene = self._open(path, segmentation), bpy.context.scene
        with Planner(scene, self.export) as planner:
            survey = planner.survey(take, self.clips.timed_by(scene), in_set=True)
        if survey is None:
            raise TakecutError(NOTHING)
        return packed(survey)

    def shares(self, surveys: Sequence[str]) -> list[Export]:
        shares = shares_of(surveys, self.clips.settings)
        files = defaultdict(list)
        for take, one, _ in shares:  # An FBX has one rate.
            files[one.skeleton, self.export == "fbx" and one.timing.rate].append(take)
        names, taken = dict[str, str](), {take for take, *_ in shares}
        for takes in files.values():
            if self.export and self.file_per == "skeleton" and len(takes) > 1:
                names |= dict.fromkeys(takes, unique(set_name(takes), taken))
        return [
            replace(self, selection=selection, digest=digest, joint_name=names.get(take, ""))
            for take, selection, digest in shares
        ]

    def join(self, takes: Sequence[tuple[Path, Segmentation]], out: Path, staged: Path) -> None:
        parts = [read_part(part_file(out, found)) for _, found in takes]
        dressed = max(range(len(takes)), key=lambda index: parts[index][1])
        (take, _), scene = self._open(*takes[dressed]), bpy.context.scene
        with quietly("export the set"), Planner(scene, self.export) as planner:
            if self.clips.has_root_bone:
                planner.rooted(take, self.clips)
            clips = [clip for own, _ in parts for clip in own]
            to = Destination(clips_folder(staged, self.joint_name), self.export)
            write_sets([ClipSet(self.joint_name, planner.character(take), clips)], to)

    def _open(self, path: Path, segmentation: Segmentation) -> tuple[Segmented, str]:
        fps, performer = segmentation.fps, segmentation.performer
        source, scaled = open_take(path, fps, self.action, performer, self.scale)
        source.check_editable()
        take = importing.attach(source, segmentation, bpy.context.scene)
        if path.suffix.lower() != ".blend":
            framing.set_range(bpy.context.scene, *framing.extent([take]))
        if self.export:
            rate.check(take, bpy.context.scene)
        return take, scaled

    def _export(self, take: Segmented, out: Path) -> None:
        name = take.segmentation.take  # The action's may be "Take 001".
        with Planner(bpy.context.scene, self.export, self.selection) as planner:
            (own,), character = finish(gather([take], self.clips, planner)), planner.character(take)
            if self.joint_name:
                write_part(part_file(out, take.segmentation), own.clips, len(character.parts))
            elif own.clips or self.selection:
                to = Destination(clips_folder(out, name), self.export, self.file_per != "clip")
                write_sets([ClipSet(name, character, own.clips)], to)
            else:
                raise TakecutError(NOTHING)


@dataclass(frozen=True)
class SplitAnything(SplitBvh):
    """`--split` for any input. A BVH file is cut by core, which keeps its channels as they are."""

    action: str = ""

    def __call__(self, path: Path, segmentation: Segmentation, out: Path) -> None:
        self._cutter(path)(path, segmentation, out)

    def survey(self, path: Path, segmentation: Segmentation) -> str:
        return self._cutter(path).survey(path, segmentation)

    def _cutter(self, path: Path) -> SplitBvh | BlenderOutputs:
        if path.suffix.lower() == ".bvh":
            return SplitBvh(self.settings, self.selection)
        request = ClipRequest(self.settings)
        return BlenderOutputs(
            self.action, request, export="bvh", file_per="clip", selection=self.selection
        )


def _save(path: Path) -> None:
    with quietly("save it"):
        if bpy.data.filepath:  # the copy will move, and must still find its textures and libraries
            bpy.ops.file.make_paths_absolute()
        bpy.ops.wm.save_as_mainfile(filepath=str(path.absolute()), copy=True, relative_remap=False)
