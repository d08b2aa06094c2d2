"""A BVH file that core has read, as an armature and its action. This loads numpy: import it late.

Blender's importer fails on files that core mends, and sets keys one at a time. So it is handed a
clean copy of the first frame alone, from which it makes the armature, and the keys are set here.
"""

import tempfile
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Object, Scene
from bpy_extras.io_utils import axis_conversion

from ...core.clips import bridged
from ...core.formats import Bvh, bvh_text, safe_name, write_atomically
from ...core.numeric import Floats, in_order, kinematics
from ...core.values import Progress, ignore
from ..blender.bundled import bundled
from ..blender.jobs import Status, Steps, finish
from ..blender.keying import set_keys
from ..reading.keys import Keys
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


def write_keys(source: TakeSource, bvh: Bvh, scene: Scene, options: ImportOptions) -> Steps[Keys]:
    """Key every frame on what `make_armature` made, a curve at a time."""
    step = 1 if framing.same_rate(scene_fps(scene), bvh.fps) else scene_fps(scene) / bvh.fps
    frames, curves = (1 + np.arange(bvh.frames) * step).astype(np.float32), {}
    work = partial(_channels, bvh, options.global_scale)
    with closing(in_order(work, _bones(bvh, source.armature, options), ignore)) as bones:
        for fcurve, (data_path, values) in zip(
            source.fcurves, chain.from_iterable(bones), strict=True
        ):
            fcurve.data_path = data_path  # Blender 4.2 does not escape a quote in a bone's name.
            points = np.stack([frames, values], axis=1, dtype=np.float32)
            set_keys(fcurve, points)
            curves[data_path, fcurve.array_index] = points
            yield Status("Importing", 0.0)
    source.action.update_tag()
    source.action.takecut_stated_fps = bvh.fps
    return Keys.of(curves)


class _Bone(NamedTuple):
    """What other threads must know of a bone. `axes` are its own, in the file's."""

    joint: int
    axes: Floats
    rotation_mode: str
    path: str


def _bones(bvh: Bvh, armature: Object, options: ImportOptions) -> list[_Bone]:
    conversion = axis_conversion(from_forward=options.axis_forward, from_up=options.axis_up)
    to_file, bones = np.array(conversion, np.float32).T, []
    named = (index for index, joint in enumerate(bvh.joints) if joint.name)
    for index, bone in zip(named, armature.data.bones, strict=True):
        posed = armature.pose.bones[bone.name]
        axes = to_file @ np.array(bone.matrix_local, np.float32)[:3, :3]
        bones.append(_Bone(index, axes, posed.rotation_mode, posed.path_from_id()))
    return bones


def _channels(bvh: Bvh, scale: float, bone: _Bone, progress: Progress) -> list[tuple[str, Floats]]:
    """Return each of a bone's curves as its data path and values, in the importer's order.

    A joint moves and turns along the file's axes, and its bone along its own.
    """
    progress(0)
    joint, axes, mode, channels = bvh.joints[bone.joint], bone.axes, bone.rotation_mode, []
    turns, places = (part[:, 0] for part in bvh.of_joint(bone.joint).pose())
    if joint.slides:
        shifts = scale * (places - joint.offset) @ axes
        channels += [(f"{bone.path}.location", values) for values in shifts.T]
    if joint.turns:
        # axes.T @ turns @ axes, as one product over all frames, which come last in memory.
        own = (np.kron(axes, axes).T @ turns.reshape(-1, 9).T).T.reshape(-1, 3, 3)
        angles = kinematics.continuous_euler(kinematics.matrix_to_euler(own, mode), mode)
        channels += [(f"{bone.path}.rotation_euler", values) for values in angles.T]
    return channels
