"""One file of clips in each format."""

from collections.abc import Sequence
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Action, Object

from ...core.arrays import Floats
from ...core.clips.bvh import bvh_of
from ...core.formats.bvh import bvh_text
from ...core.formats.glb import Animation, with_animations
from .. import versions
from ..bundled import bundled
from ..reading.channels import rotation_property
from ..reading.joints import find_joints, parent_space
from . import library
from .stage import staged

_Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], np.float32)
_FLAT = 1e-6
"""A bone that is this thin for its size is scaled to nothing, and its matrix has no inverse."""


def write_glb(path: Path, armature: Object, clips: Sequence[Action]) -> None:
    """Blender's exporter writes the character only: it would take ten times as long over clips."""
    rate, bones = clips[0].takecut_clip.rate, armature.data.bones
    with staged(armature, rate, meshes=True) as copy:
        bundled("export_scene.gltf")(
            filepath=str(path), export_format="GLB", use_active_scene=True, export_animations=False
        )
        names = [copy.name, *(bone.name for bone in bones)]
    parents = [-1, *(bones.find(bone.parent.name) + 1 if bone.parent else 0 for bone in bones)]
    with staged(armature, rate, meshes=False) as copy:
        animations = (Animation(clip.name, rate, _nodes(copy, clip, parents)) for clip in clips)
        path.write_bytes(with_animations(path.read_bytes(), names, parents, animations))


def _nodes(copy: Object, clip: Action, parents: list[int]) -> Floats:
    """Return (frames, 1 + bones, 4, 4): the object, then each bone, in its parent's space.

    The exporter turns an object's axes to Y up, and leaves each bone its own.
    """
    objects, poses = _played(copy, clip)
    top = _Y_UP @ np.linalg.pinv(parent_space(copy)) @ objects @ _Y_UP.T
    spaces = np.insert(poses, 0, _Y_UP.T, axis=1)
    sizes = np.linalg.norm(spaces[..., :3, :3], axis=(-2, -1))
    flat = np.abs(np.linalg.det(spaces)) <= _FLAT * sizes**3
    inverses = np.linalg.inv(np.where(flat[..., None, None], _Y_UP, spaces))
    inverses[flat] = np.linalg.pinv(spaces[flat], _FLAT)
    return np.concatenate([top[:, None], inverses[:, parents[1:]] @ poses], axis=1)


def write_fbx(path: Path, armature: Object, clips: Sequence[Action]) -> None:
    with staged(armature, clips[0].takecut_clip.rate, meshes=True) as copy:
        for action in clips:
            library.stash(copy, action, mute=False)
        bundled("export_scene.fbx")(
            filepath=str(path),
            object_types={"ARMATURE", "MESH"},
            add_leaf_bones=False,
            bake_anim_use_nla_strips=True,
            bake_anim_use_all_actions=False,  # Else each clip is written twice, and the take too.
            bake_anim_simplify_factor=0,
        )


def write_bvh(path: Path, armature: Object, clips: Sequence[Action]) -> None:
    """Blender's exporter ignores the object's transform and writes Z up, so it is not used."""
    (clip,), joints, bones = clips, find_joints(armature), armature.data.bones
    with staged(armature, clip.takecut_clip.rate, meshes=False) as copy:
        objects, poses = _played(copy, clip)
    owners = [bones.find(name) for name in joints.owners]
    along = np.tile(np.eye(4), (len(owners), 1, 1))
    along[:, 1, 3] = joints.lengths
    worlds = _Y_UP @ objects[:, None] @ poses[:, owners] @ along
    rest = _Y_UP @ objects[0] @ np.array([bones[owner].matrix_local for owner in owners]) @ along
    bvh = bvh_of(joints.names, joints.parents, rest, worlds, round(clip.takecut_clip.rate, 3))
    path.write_text(bvh_text(bvh), encoding="utf-8")


def _played(copy: Object, clip: Action) -> tuple[Floats, Floats]:
    """Play a clip on the stage. Return the object's (frames, 4, 4) and its bones' within it."""
    scene, bones = bpy.context.scene, copy.pose.bones
    versions.assign(copy.animation_data, clip, versions.slots(clip)[0])
    first, last = map(round, clip.frame_range)
    objects = np.empty((last - first + 1, 4, 4), np.float32)
    poses = np.empty((len(objects), len(bones), 4, 4), np.float32)
    before = [
        (owner, name, tuple(getattr(owner, name)))
        for owner in (copy, *bones)
        for name in ("location", rotation_property(owner.rotation_mode), "scale")
    ]
    for index, matrices in enumerate(poses):
        scene.frame_set(first + index)
        posed = copy.evaluated_get(scene.view_layers[0].depsgraph)
        posed.pose.bones.foreach_get("matrix", matrices.reshape(-1))
        objects[index] = posed.matrix_world
    for owner, name, values in before:  # The next clip may not key all that this one did.
        setattr(owner, name, values)
    return objects, poses[:, [bones.find(bone.name) for bone in copy.data.bones]].swapaxes(-1, -2)


WRITERS = {"glb": write_glb, "fbx": write_fbx, "bvh": write_bvh}
