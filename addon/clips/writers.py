"""Writing clips in each format. The character is staged once, however many files there are."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Action, Object

from ...core.clips import bvh_of
from ...core.formats import Animation, bvh_text, with_animations
from ...core.numeric import Floats
from ..blender import versions
from ..blender.bundled import bundled
from ..blender.keying import rotation_property
from ..blender.nla import remove_all_tracks
from ..reading.joints import find_joints, parent_space
from ..views.framing import set_rate
from . import library
from .stage import staged

Files = Mapping[Path, Sequence[Action]]
"""The clips, all of one rate, that go in each file."""

_Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], np.float32)
_FLAT = 1e-6
"""A bone that is this thin for its size is scaled to nothing, and its matrix has no inverse."""


def write_glb(files: Files, armature: Object) -> None:
    """Blender's exporter writes the character only: it would take six times as long over clips."""
    bones, first = armature.data.bones, next(iter(files))
    with staged(armature, meshes=True) as copy:
        bundled("export_scene.gltf")(
            filepath=str(first), export_format="GLB", use_active_scene=True, export_animations=False
        )
        character, names = first.read_bytes(), [copy.name, *(bone.name for bone in bones)]
    parents = [-1, *(bones.find(bone.parent.name) + 1 if bone.parent else 0 for bone in bones)]
    with staged(armature, meshes=False) as copy:
        within = parent_space(copy)

        def animation(clip: Action) -> Animation:
            matrices = _nodes(*_played(copy, clip), within, parents)
            return Animation(clip.name, clip.takecut_clip.rate, matrices)

        for path, clips in files.items():
            path.write_bytes(with_animations(character, names, parents, map(animation, clips)))


def _nodes(objects: Floats, poses: Floats, within: Floats, parents: list[int]) -> Floats:
    """Return (frames, 1 + bones, 4, 4): the object, then each bone, in its parent's space.

    The exporter turns an object's axes to Y up, and leaves each bone its own.
    """
    top = _Y_UP @ np.linalg.pinv(within) @ objects @ _Y_UP.T
    spaces = np.insert(poses, 0, _Y_UP.T, axis=1)
    sizes = np.linalg.norm(spaces[..., :3, :3], axis=(-2, -1))
    flat = np.abs(np.linalg.det(spaces)) <= _FLAT * sizes**3
    inverses = np.linalg.inv(np.where(flat[..., None, None], _Y_UP, spaces))
    inverses[flat] = np.linalg.pinv(spaces[flat], _FLAT)
    return np.concatenate([top[:, None], inverses[:, parents[1:]] @ poses], axis=1)


def write_fbx(files: Files, armature: Object) -> None:
    with staged(armature, meshes=True) as copy:
        for path, clips in files.items():
            set_rate(bpy.context.scene, clips[0].takecut_clip.rate)
            with _pose_kept(copy):
                for clip in clips:
                    library.stash(copy, clip, mute=False)
                bundled("export_scene.fbx")(
                    filepath=str(path),
                    object_types={"ARMATURE", "MESH"},
                    add_leaf_bones=False,
                    bake_anim_use_nla_strips=True,
                    bake_anim_use_all_actions=False,  # Else it writes the take, and clips twice.
                    bake_anim_simplify_factor=0,
                )
                remove_all_tracks(copy)


def write_bvh(files: Files, armature: Object) -> None:
    """Blender's exporter ignores the object's transform and writes Z up, so it is not used."""
    joints, bones = find_joints(armature), armature.data.bones
    owners = [bones.find(name) for name in joints.owners]
    along = np.tile(np.eye(4), (len(owners), 1, 1))
    along[:, 1, 3] = joints.lengths
    rests = np.array([bones[owner].matrix_local for owner in owners]) @ along
    with staged(armature, meshes=False) as copy:
        for path, (clip,) in files.items():
            objects, poses = _played(copy, clip)
            rest = _Y_UP @ objects[0] @ rests
            worlds = _Y_UP @ objects[:, None] @ poses[:, owners] @ along
            fps = round(clip.takecut_clip.rate, 3)
            bvh = bvh_of(joints.names, joints.parents, rest, worlds, fps)
            path.write_text(bvh_text(bvh), encoding="utf-8")


def _played(copy: Object, clip: Action) -> tuple[Floats, Floats]:
    """Play a clip on the stage. Return the object's (frames, 4, 4) and its bones' within it."""
    scene, bones = bpy.context.scene, copy.pose.bones
    set_rate(scene, clip.takecut_clip.rate)
    versions.assign(copy.animation_data, clip, versions.slots(clip)[0])
    first, last = map(round, clip.frame_range)
    objects = np.empty((last - first + 1, 4, 4), np.float32)
    poses = np.empty((len(objects), len(bones), 4, 4), np.float32)
    with _pose_kept(copy):
        for index, matrices in enumerate(poses):
            scene.frame_set(first + index)
            posed = copy.evaluated_get(scene.view_layers[0].depsgraph)
            posed.pose.bones.foreach_get("matrix", matrices.reshape(-1))
            objects[index] = posed.matrix_world
    return objects, poses[:, [bones.find(bone.name) for bone in copy.data.bones]].swapaxes(-1, -2)


@contextmanager
def _pose_kept(copy: Object) -> Iterator[None]:
    """Put back what a clip has moved, since the next may not key the same channels."""
    before = [
        (owner, name, tuple(getattr(owner, name)))
        for owner in (copy, *copy.pose.bones)
        for name in ("location", rotation_property(owner.rotation_mode), "scale")
    ]
    yield
    for owner, name, values in before:
        setattr(owner, name, values)


WRITERS = {"glb": write_glb, "fbx": write_fbx, "bvh": write_bvh}
