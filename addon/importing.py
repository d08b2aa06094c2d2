"""Imports BVH files that core has read, through Blender's importer, without losing their rate.

Blender's importer fails on files that core mends, so it is handed a clean copy.
"""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bpy.types import Scene

from ..core.errors import TakecutError
from ..core.progress import Progress, part
from . import framing, store, views
from .jobs import Steps, finish, in_background
from .segmenting import Request, load_core, run_core
from .source import Source, find_source
from .store import Segmented

if TYPE_CHECKING:
    from ..core.formats.bvh import Bvh
    from ..core.segmentation import Segmentation


def import_and_segment(
    paths: Sequence[Path], request: Request, **options: object
) -> Steps[list[Segmented]]:
    """Read and segment every file first, so that a failure or a cancel has changed nothing."""
    _check_importer()
    yield from load_core()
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


def import_bvh(bvh: "Bvh", scene: Scene, **options: object) -> Source:
    """Make an armature that plays at true speed. `options` are those of Blender's importer.

    In a file with no other animation to disturb, the scene takes the capture rate.
    """
    from ..core.clips.bvh import bridged
    from ..core.formats.bvh import bvh_text
    from ..core.formats.files import safe_name, write_atomically

    _check_importer()
    if not bpy.data.actions:
        framing.set_rate(scene, bvh.fps)
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    # The importer leaves the scene's `fps_base` out of its sums.
    clean = replace(bridged(bvh), fps=bvh.fps * scene.render.fps_base)
    spread = abs(clean.fps / scene.render.fps - 1) > 2e-4
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{safe_name(bvh.name)}.bvh")
        write_atomically(path, bvh_text(clean))
        bpy.ops.import_anim.bvh(filepath=str(path), use_fps_scale=spread, **options)
    source = find_source(bpy.context.view_layer.objects.active)
    store.set_capture_rate(source, bvh.fps)
    return source


def attach(source: Source, segmentation: "Segmentation", scene: Scene) -> Segmented:
    """Store and show a segmentation that was made from something other than the action."""
    from .reading.keys import read_keys

    keys = finish(read_keys(source))
    if segmentation.end > keys.grid.frames:
        raise TakecutError(
            f"the segments run to frame {segmentation.end:,}, "
            f"but '{source.action.name}' has {keys.grid.frames:,}"
        )
    segmented = store.save(source, segmentation, keys.grid, keys.fingerprint)
    views.show(segmented, scene)
    return segmented


def _check_importer() -> None:
    if "bvh" not in dir(bpy.ops.import_anim):
        raise TakecutError("enable Blender's BVH add-on in the preferences first")


def _read(paths: Sequence[Path], fps: float | None, progress: Progress) -> "list[Bvh]":
    from ..core.formats.bvh import read_bvh

    count = len(paths)
    return [
        read_bvh(p, part(progress, i / count, (i + 1) / count), fps) for i, p in enumerate(paths)
    ]


def _segment(bvhs: "Sequence[Bvh]", request: Request, progress: Progress) -> "list[Segmentation]":
    return run_core([bvh.take() for bvh in bvhs], [None] * len(bvhs), request, progress)
