"""The main job: read the takes, run core in the background, then store and show the results."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bpy.types import Scene

from .. import core
from ..core.errors import TakecutError
from ..core.progress import Progress
from ..core.settings import Settings
from . import review, store, versions, views
from .jobs import Steps, guarded, in_background
from .source import Claim, Source
from .store import Segmented
from .timing import Clock, Grid
from .views import markers

if TYPE_CHECKING:
    from ..core.segmentation import Segmentation
    from ..core.take import Take
    from .reading import Reading


@dataclass(frozen=True)
class Request:
    """What to do with the takes.

    Attributes:
        scene_range: The first and last scene frames to look at, in place of the settings' own.
        only_selected_bones: In place of the settings' own bones.
        keep_corrections: Fit the new result around what the user pinned in the stored one.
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


def segment(sources: Sequence[Source], scene: Scene, request: Request) -> Steps[list[Segmented]]:
    """Segment takes, with one set of classes. Nothing changes before the last step."""
    for source in sources:
        source.check_editable()
    claims = [Claim.on(source, scene) for source in sources]
    yield from load_core()
    from .reading import read

    readings = []
    for claim in claims:
        readings.append((yield from guarded(read(claim.source()), claim.check)))
    sources = [claim.source() for claim in claims]
    limited = replace(request, settings=_limited(sources, readings, request))
    keeps = [_to_keep(*pair, scene, request) for pair in zip(sources, readings, strict=True)]
    takes = [reading.take for reading in readings]
    results = yield from in_background("Segmenting", partial(run_core, takes, keeps, limited))

    sources = [claim.source() for claim in claims]
    for source in sources:
        source.check_editable()
    done = []
    for source, reading, result in zip(sources, readings, results, strict=True):
        done.append(store.save(source, result, reading.grid, reading.fingerprint))
        views.show(done[-1], scene, request.replace_rearranged)
    return done


def load_core() -> Steps[None]:
    """Import numpy and numba off the main thread, where they would freeze the window."""

    def load(progress: Progress) -> None:
        try:
            import_module("..core.pipeline", __package__)
        except ImportError as error:
            raise TakecutError(
                f"{error}: install the Takecut zip for this Blender's platform and Python"
            ) from error

    yield from in_background("Starting", load)


def run_core(
    takes: "Sequence[Take]",
    keeps: "Sequence[Segmentation | None]",
    request: Request,
    progress: Progress,
) -> "list[Segmentation]":
    """Segment plain values. This is all that the worker thread sees of the job."""
    from ..core.corrections import keep_corrections
    from ..core.formats.vocabulary import read_vocabulary

    options = asdict(request.settings)
    if request.vocabulary:
        options["vocabulary"] = read_vocabulary(request.vocabulary)
    if len(takes) == 1:
        return [core.segment(takes[0], keep=keeps[0], progress=progress, **options)]
    results = core.segment_together(takes, progress=progress, **options)
    return [
        keep_corrections(result, keep) if keep else result
        for result, keep in zip(results, keeps, strict=True)
    ]


def _limited(
    sources: Sequence[Source], readings: "Sequence[Reading]", request: Request
) -> Settings:
    settings = request.settings
    if request.only_selected_bones:
        selected = {
            b.name for s in sources for b in s.armature.pose.bones if versions.is_selected(b)
        }
        shared = selected.intersection(*(reading.take.names for reading in readings))
        if not shared:
            raise TakecutError("Only Selected Bones is on, but no bone of the body is selected")
        settings = replace(settings, bones=tuple(sorted(shared)))
    if request.scene_range:
        clocks = (Clock(r.grid, s.placement) for s, r in zip(sources, readings, strict=True))
        ranges = {clock.source_range(*request.scene_range) for clock in clocks}
        if len(ranges) > 1:
            raise TakecutError("Limit Range needs takes with the same timing; segment each alone")
        start, end = ranges.pop()
        settings = replace(settings, start_frame=start, end_frame=end)
    return settings


def _to_keep(
    source: Source, reading: "Reading", scene: Scene, request: Request
) -> "Segmentation | None":
    from ..core.edits import from_cuts

    if request.from_markers:
        clock, take = Clock(reading.grid, source.placement), reading.take
        cuts = {clock.source_frame(m.frame): _given_name(m) for m in markers.users_markers(scene)}
        return from_cuts(take.name, take.fps or 1.0, take.frames, cuts)
    stored = store.load(source)
    if stored is None or not request.keep_corrections:
        return None
    return _regridded(review.with_drags(stored, scene), stored.grid, reading.grid)


def _regridded(segmentation: "Segmentation", old: Grid, new: Grid) -> "Segmentation | None":
    """Keep each segment on its keys, though the user has deleted or added some since."""
    if old.frames == new.frames:  # The keys are the same ones, if perhaps moved or scaled.
        return segmentation

    def moved(frame: int) -> int:
        return min(max(round(new.source_frame(old.action_frame(frame))), 0), new.frames)

    actions, moves = (
        tuple(
            replace(s, start=moved(s.start), end=moved(s.end))
            for s in segments
            if moved(s.start) < moved(s.end)
        )
        for segments in (segmentation.actions, segmentation.moves)
    )
    return replace(segmentation, actions=actions, moves=moves) if actions else None


def _given_name(marker: bpy.types.TimelineMarker) -> str:
    """Blender names a new marker after its frame, such as F_12, which is no name for a class."""
    name: str = marker.name
    return "" if name.startswith("F_") and name[2:].lstrip("-").isdigit() else name
