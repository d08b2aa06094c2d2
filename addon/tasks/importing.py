"""Import and Segment, and attaching to an action a result that was made from something else."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import Scene

from ... import core
from ...core import formats
from ...core.values import Progress, Segmentation, TakecutError, parts
from .. import reading, views
from ..blender.bundled import bundled
from ..blender.jobs import Steps, finish, in_background
from ..state import store
from ..state.source import TakeSource
from ..state.store import Segmented
from ..views import framing
from .segmenting import Request, load_core, run_core

if TYPE_CHECKING:
    from ...core.formats import Bvh


def import_and_segment(
    paths: Sequence[Path], request: Request, **options: Any
) -> Steps[list[Segmented]]:
    """Read and segment every file first, so that a failure or a cancel has changed nothing."""
    bundled("import_anim.bvh")  # Refuse before the work, not after it.
    yield from load_core()
    from .bvh_import import import_bvh

    bvhs = yield from in_background("Reading files", partial(_read, paths, request.settings.fps))
    results = yield from in_background("Segmenting", partial(_segment, bvhs, request))
    scene, alone = bpy.context.scene, not bpy.data.actions
    done = [
        attach(import_bvh(bvh, scene, **options), result, scene)
        for bvh, result in zip(bvhs, results, strict=True)
    ]
    for segmented in done:
        segmented.source.armature.select_set(True)
    if alone:
        framing.set_range(scene, *framing.extent(done))
    return done


def attach(source: TakeSource, segmentation: Segmentation, scene: Scene) -> Segmented:
    """Store and show a segmentation that was made from something other than the action."""

    keys = finish(reading.read_keys(source))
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
    return [formats.read_bvh(path, step, fps) for path, step in steps]


def _segment(bvhs: "Sequence[Bvh]", request: Request, progress: Progress) -> list[Segmentation]:
    return run_core([core.Input(bvh.take()) for bvh in bvhs], request, progress)
