"""Import and Segment, and attaching to an action a result that was made from something else."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import Context, Scene

from ... import core
from ...core import clips, formats
from ...core.values import Progress, Segmentation, TakecutError, parts
from .. import reading, views
from ..blender.bundled import bundled
from ..blender.jobs import Status, Steps, described, finish, in_background
from ..state import store
from ..state.source import TakeSource
from ..state.store import Segmented
from ..views import framing, markers, solo
from .segmenting import Request, load_core, run_core
from .sizing import size_for

if TYPE_CHECKING:
    from ...core.formats import Bvh
    from ..reading.keys import Keys


def import_and_segment(
    paths: Sequence[Path], request: Request, global_scale: float = 0, **options: Any
) -> Steps[tuple[list[Segmented], list[str]]]:
    """Import BVH files, segmented together. A failure or a cancel leaves all as it was.

    Of several takes, or in a scene that shows one take alone, the first is shown alone.
    Return the takes, and what to say of those that were scaled for want of a `global_scale`.
    """
    bundled("import_anim.bvh")  # Refuse before the work, not after it.
    yield from load_core()
    from .bvh_import import ImportOptions, make_armature, write_keys

    bvhs = yield from in_background("Reading files", partial(_read, paths, request.settings.fps))
    results = yield from in_background("Segmenting", partial(_segment, bvhs, request))
    context = bpy.context
    scene, was_empty, was_solo = context.scene, not bpy.data.actions, solo.is_on(context.scene)
    sizes = [size_for(bvh, scene, global_scale) for bvh in bvhs]
    done: list[Segmented] = []
    with _undone_on_failure(context) as made:
        for bvh, result, size in zip(bvhs, results, sizes, strict=True):
            status = Status(f"Importing {len(done) + 1} of {len(bvhs)}", len(done) / len(bvhs))
            bvh, chosen = clips.bridged(bvh), ImportOptions(size.bones, **options)
            made.append(source := make_armature(bvh, scene, chosen))
            source.armature.scale *= size.whole
            solo.hide([source.armature])  # Or each import would evaluate all the earlier ones.
            keys = yield from described(write_keys(source, bvh, scene, chosen), status)
            done.append(_attach(source, keys, result, scene))
            markers.remove(scene, source.armature.takecut.markers)
    if was_empty:
        framing.set_range(scene, *framing.extent(done))
    first = done[0].source.armature
    if len(done) > 1 or was_solo:
        solo.show_alone(context, first, fit_range=was_empty or solo.has_takes_range(scene))
    else:
        solo.reveal([first])
        solo.activate(context, first)
        views.write_markers(done[0], scene)
    return done, sorted({size.note for size in sizes if size.note})


@contextmanager
def _undone_on_failure(context: Context) -> Iterator[list[TakeSource]]:
    """Give a list for the new takes. If the block fails, remove them and restore the scene."""
    scene, objects = context.scene, context.view_layer.objects
    rate, frame = (scene.render.fps, scene.render.fps_base), scene.frame_current
    active, selected = objects.active, list(objects.selected)
    mode = active.mode if active else "OBJECT"
    made: list[TakeSource] = []
    try:
        yield made
    except BaseException:  # A cancel arrives as GeneratorExit.
        for source in made:
            markers.remove(scene, source.armature.takecut.markers)
            store.forget(source)
        bpy.data.batch_remove(
            [one for s in made for one in (s.armature, s.armature.data, s.action)]
        )
        (scene.render.fps, scene.render.fps_base), scene.frame_current = rate, frame
        objects.active = active
        for one in selected:
            one.select_set(True)
        if mode != "OBJECT" and bpy.ops.object.mode_set.poll():
            bpy.ops.object.mode_set(mode=mode)
        raise


def attach(source: TakeSource, segmentation: Segmentation, scene: Scene) -> Segmented:
    """Store and show a segmentation that was made from something other than the action."""
    return _attach(source, finish(reading.read_keys(source)), segmentation, scene)


def _attach(
    source: TakeSource, keys: "Keys", segmentation: Segmentation, scene: Scene
) -> Segmented:
    if segmentation.end > keys.grid.frames:
        raise TakecutError(
            f"the segments run to frame {segmentation.end:,}, "
            f"but '{source.action.name}' has {keys.grid.frames:,}"
        )
    segmented = store.save(source, segmentation, keys.grid, keys.fingerprint)
    views.show(segmented, scene)
    return segmented


def _read(paths: Sequence[Path], fps: float | None, progress: Progress) -> "list[Bvh]":
    steps = zip(paths, parts(progress, len(paths)), strict=True)
    files = (formats.read_bvh(path, step, fps) for path, step in steps)
    return [performer for bvh in files for performer in formats.split_performers(bvh)]


def _segment(bvhs: "Sequence[Bvh]", request: Request, progress: Progress) -> list[Segmentation]:
    return run_core([core.Input(bvh.take()) for bvh in bvhs], request, progress)
