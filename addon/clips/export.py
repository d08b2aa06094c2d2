"""Writing clips as glTF, FBX or BVH files. This loads numpy, so import it late."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Action, Object

from ...core.clips.bvh import bvh_of
from ...core.errors import TakecutError
from ...core.formats.bvh import bvh_text
from ...core.formats.files import name_key, replacing, safe_name
from ..bundled import bundled
from ..reading.joints import find_joints
from ..source import Source
from .library import clips_of
from .stage import staged

_Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


def export_clips(
    source: Source, folder: Path, kind: str = "glb", one_file: bool = True, overwrite: bool = False
) -> list[Path]:
    """Write a take's clips, and return the files. If one cannot be written, none is.

    Args:
        source: A take of which clips have been made.
        folder: Where the files go. It is made if need be.
        kind: "glb", "fbx" or "bvh".
        one_file: Put all clips in a file named after the take; a BVH file holds only one.
        overwrite: Replace files that exist.
    """
    clips = clips_of(source)
    if not clips:
        raise TakecutError(f"'{source.action.name}' has no clips: make them first")
    if one_file and kind != "bvh":
        if len({action.takecut_clip.rate for action in clips}) > 1:
            raise TakecutError("the clips' rates differ: make them again, or write a file per clip")
        groups = [(source.action.name, clips)]
    else:
        groups = [(action.name, [action]) for action in clips]
    paths = [folder / f"{safe_name(name)}.{kind}" for name, _ in groups]
    if len({name_key(path.name) for path in paths}) < len(paths):
        raise TakecutError("two clips have names that would make the same file: rename one")
    if not overwrite and (present := [path for path in paths if path.exists()]):
        raise TakecutError(f"{present[0]} exists: choose another folder, or allow overwriting")
    with ExitStack() as files:
        for path, (_, actions) in zip(paths, groups, strict=True):
            partial = files.enter_context(replacing(path))
            partial.touch()  # An exporter would answer a closed folder with a traceback.
            with staged(source.armature, actions, meshes=kind != "bvh") as armature:
                _WRITERS[kind](partial, armature, actions)
    return paths


def _write_glb(path: Path, armature: Object, clips: Sequence[Action]) -> None:
    for track in armature.animation_data.nla_tracks:
        track.mute = True
    bundled("export_scene.gltf")(
        filepath=str(path),
        export_format="GLB",
        use_active_scene=True,
        export_animation_mode="ACTIONS",
        export_anim_single_armature=False,  # Else it adds every action in the file.
        export_reset_pose_bones=False,
        export_morph_animation=False,
    )


def _write_fbx(path: Path, armature: Object, clips: Sequence[Action]) -> None:
    bundled("export_scene.fbx")(
        filepath=str(path),
        object_types={"ARMATURE", "MESH"},
        add_leaf_bones=False,
        bake_anim_use_nla_strips=True,
        bake_anim_use_all_actions=False,  # Else each clip is written twice, and the take too.
        bake_anim_simplify_factor=0,
    )


def _write_bvh(path: Path, armature: Object, clips: Sequence[Action]) -> None:
    """Blender's exporter ignores the object's transform and writes Z up, so it is not used."""
    (clip,), scene = clips, bpy.context.scene
    joints, bones = find_joints(armature), armature.pose.bones
    owners = [bones.find(name) for name in joints.owners]
    along = np.tile(np.eye(4), (len(owners), 1, 1))
    along[:, 1, 3] = joints.lengths
    first, last = map(round, clip.frame_range)
    objects, poses = [], np.empty((last - first + 1, len(bones), 4, 4), np.float32)
    for frame, matrices in enumerate(poses, first):
        scene.frame_set(frame)
        posed = armature.evaluated_get(scene.view_layers[0].depsgraph)
        posed.pose.bones.foreach_get("matrix", matrices.reshape(-1))
        objects.append(_Y_UP @ np.array(posed.matrix_world))
    worlds = np.array(objects)[:, None] @ np.swapaxes(poses[:, owners], -1, -2) @ along
    rest = objects[0] @ np.array([bones[owner].bone.matrix_local for owner in owners]) @ along
    bvh = bvh_of(joints.names, joints.parents, rest, worlds, round(clip.takecut_clip.rate, 3))
    path.write_text(bvh_text(bvh), encoding="utf-8")


_WRITERS = {"glb": _write_glb, "fbx": _write_fbx, "bvh": _write_bvh}
