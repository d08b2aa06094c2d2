"""A BVH file that core has read, as an armature and its action. This loads numpy: import it late.

Blender's importer fails on files that core mends, and sets keys one at a time. So it is handed a
clean copy of the first frame alone, from which it makes the armature, and the keys are set here.
"""

import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene
from bpy_extras.io_utils import axis_conversion

from ...core.clips import bridged
from ...core.formats import Bvh, bvh_text, safe_name, write_atomically
from ...core.numeric import Floats, kinematics
from ..blender.bundled import bundled
from ..blender.jobs import Status, Steps, finish
from ..blender.keying import set_keys
from ..state.source import TakeSource, find_source
from ..state.timing import scene_fps
from ..views import framing


def import_bvh(bvh: Bvh, scene: Scene, **options: Any) -> TakeSource:
    """Make an armature that plays at true speed. The options are the fields of `ImportOptions`."""
    bvh, chosen = bridged(bvh), ImportOptions(**options)
    source = make_armature(bvh, scene, chosen)
    finish(write_keys(source, bvh, scene, chosen))
    return source


@dataclass(frozen=True)
class ImportOptions:
    """Those of Blender's importer."""

    global_scale: float = 1
    axis_forward: str = "-Z"
    axis_up: str = "Y"


def make_armature(bvh: Bvh, scene: Scene, options: ImportOptions) -> TakeSource:
    """Make the active object an armature with the first pose of `bvh`, which is `bridged`.

    In a file with no other animation to disturb, the scene takes the capture rate.
    """
    importer = bundled("import_anim.bvh")
    if not bpy.data.actions:
        framing.set_rate(scene, bvh.fps)
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{safe_name(bvh.name)}.bvh")
        write_atomically(path, bvh_text(replace(bvh, values=bvh.values[:1])))
        importer(filepath=str(path), **asdict(options))
    return find_source(bpy.context.view_layer.objects.active)


def write_keys(source: TakeSource, bvh: Bvh, scene: Scene, options: ImportOptions) -> Steps[None]:
    """Key every frame on what `make_armature` made, a curve at a time."""
    step = scene_fps(scene) / bvh.fps
    points = np.empty((bvh.frames, 2), np.float32)
    points[:, 0] = 1 + np.arange(bvh.frames) * (
        1 if framing.same_rate(scene_fps(scene), bvh.fps) else step
    )
    axes = axis_conversion(from_forward=options.axis_forward, from_up=options.axis_up)
    channels = _channels(bvh, source.armature, np.array(axes, np.float32), options.global_scale)
    for fcurve, (data_path, values) in zip(source.fcurves, channels, strict=True):
        fcurve.data_path = data_path  # Blender 4.2 does not escape a quote in a bone's name.
        points[:, 1] = values
        set_keys(fcurve, points)
        yield Status("Importing", 0.0)
    source.action.update_tag()
    source.action.takecut_stated_fps = bvh.fps


def _channels(
    bvh: Bvh, armature: Object, to_blender: Floats, scale: float
) -> Iterator[tuple[str, Floats]]:
    """Yield each curve's data path and values, in the importer's order.

    A joint moves and turns along the file's axes, and its bone along its own.
    """
    named = (index for index, joint in enumerate(bvh.joints) if joint.name)
    for index, bone in zip(named, armature.data.bones, strict=True):
        joint, posed = bvh.joints[index], armature.pose.bones[bone.name]
        axes = to_blender.T @ np.array(bone.matrix_local, np.float32)[:3, :3]
        turns, places = (part[:, 0] for part in bvh.of_joint(index).pose())
        if joint.slides:
            for values in (scale * (places - joint.offset) @ axes).T:
                yield posed.path_from_id("location"), values
        if joint.turns:
            # axes.T @ turns @ axes, as one product over all frames.
            own = (turns.reshape(-1, 9) @ np.kron(axes, axes)).reshape(-1, 3, 3)
            mode = posed.rotation_mode
            for values in kinematics.continuous_euler(
                kinematics.matrix_to_euler(own, mode), mode
            ).T:
                yield posed.path_from_id("rotation_euler"), values
