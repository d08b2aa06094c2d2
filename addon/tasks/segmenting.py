"""The main job: read the takes, run core in the background, then store and show the results."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bpy.types import Scene

from ... import core
from ...core import formats
from ...core.edits import from_cuts, retimed
from ...core.values import Progress, Segmentation, Settings, TakecutError
from .. import reading, views
from ..blender import versions
from ..blender.jobs import Steps, guarded, in_background
from ..state import store
from ..state.source import Claim, TakeSource
from ..state.store import Segmented
from ..state.timing import Grid
from ..views import markers, review

if TYPE_CHECKING:
    from ..reading.take import Reading


@dataclass(frozen=True)
class Request:
    """What to do with the takes.

    Attributes:
        scene_range: The first and last scene frames to look at, in place of the settings' own.
        only_selected_bones: In place of the settings' own bones.
        keep_corrections: Fit the new result around the corrections in the stored one.
        from_markers: Fit it around the user's own markers instead.
        replace_rearranged: Replace strips even if the user has rearranged them.
    """

    settings: Settings = field(default_factory=Settings)
    vocabulary: Path | None = None
    scene_range: tuple[int, int] | None = None
    only_selected_bones: bool = False
    keep_corrections: bool = True
    from_markers: bool = False
    replace_rearranged: bool = False


def segment(
    sources: Sequence[TakeSource], scene: Scene, request: Request
) -> Steps[list[Segmented]]:
    """Segment takes, with one set of classes. Nothing changes before the last step."""
    for source in sources:
        source.check_editable()
    claims = [Claim.on(source, scene) for source in sources]
    yield from load_core()

    readings = []
    for claim in claims:
        readings.append((yield from guarded(reading.read(claim.source()), claim.check)))
    sources = [claim.source() for claim in claims]
    limited = replace(request, settings=_limited(sources, readings, request))
    keeps = [_to_keep(*pair, scene, request) for pair in zip(sources, readings, strict=True)]
    inputs = list(map(core.Input, (one.take for one in readings), keeps))
    results = yield from in_background("Segmenting", partial(run_core, inputs, limited))

    sources = [claim.source() for claim in claims]
    for source in sources:
        source.check_editable()
    done = []
    for source, read, result in zip(sources, readings, results, strict=True):
        done.append(store.save(source, result, read.grid, read.fingerprint))
        if source.armature.takecut_hidden:  # Its markers come back when it is shown.
            views.refresh(done[-1], scene, add_views=False)
        else:
            views.show(done[-1], scene, request.replace_rearranged)
    return done


def load_core() -> Steps[None]:
    """Import numpy and numba off the main thread, where they would freeze the window."""

    def load(progress: Progress) -> None:
        try:
            import_module("numba")
            import_module("...core.pipeline", __package__)
        except ImportError as error:
            raise TakecutError(
                f"{error}: install the Takecut zip for this Blender's platform and Python"
            ) from error

    yield from in_background("Starting", load)


def run_core(
    inputs: "Sequence[core.Input]", request: Request, progress: Progress
) -> list[Segmentation]:
    """Segment plain values. This is all that the worker thread sees of the job."""
    vocabulary = formats.read_vocabulary(request.vocabulary) if request.vocabulary else None
    return core.segment_takes(core.InTurn(inputs), request.settings, vocabulary, progress)


def _limited(
    sources: Sequence[TakeSource], readings: "Sequence[Reading]", request: Request
) -> Settings:
    settings = request.settings
    if request.only_selected_bones:
        selected = {
            b.name for s in sources for b in s.armature.pose.bones if versions.is_selected(b)
        }
        shared = selected.intersection(*(one.take.names for one in readings))
        if not shared:
            raise TakecutError("Only Selected Bones is on, but no bone of the body is selected")
        settings = replace(settings, bones=tuple(sorted(shared)))
    if request.scene_range:
        clocks = (s.clock(r.grid) for s, r in zip(sources, readings, strict=True))
        ranges = {clock.source_range(*request.scene_range) for clock in clocks}
        if len(ranges) > 1:
            raise TakecutError("Limit Range needs takes with the same timing; segment each alone")
        start, end = ranges.pop()
        settings = replace(settings, start_frame=start, end_frame=end)
    return settings


def _to_keep(
    source: TakeSource, read: "Reading", scene: Scene, request: Request
) -> Segmentation | None:

    if request.from_markers:
        clock, take = source.clock(read.grid), read.take
        cuts = {clock.source_frame(m.frame): _given_name(m) for m in markers.users_markers(scene)}
        return from_cuts(take.name, take.fps or 1.0, take.frames, cuts)
    stored = store.load(source)
    if stored is None or not request.keep_corrections:
        return None
    return _regridded(review.with_drags(stored, scene), stored.grid, read.grid)


def _regridded(segmentation: Segmentation, old: Grid, new: Grid) -> Segmentation | None:
    """Keep each segment on its keys, though the user has deleted or added some since."""
    if old.frames == new.frames:  # The keys are the same ones, if perhaps moved or scaled.
        return segmentation

    def moved(frame: int) -> int:
        return min(max(round(new.source_frame(old.action_frame(frame))), 0), new.frames)

    return retimed(segmentation, moved)


def _given_name(marker: bpy.types.TimelineMarker) -> str:
    """Blender names a new marker after its frame, such as F_12, which is no name for a class."""
    name: str = marker.name
    return "" if name.startswith("F_") and name[2:].lstrip("-").isdigit() else name
