"""Writing clips in each format. They may come from any takes on the character's skeleton."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import bpy
import numpy as np
from bpy.types import ID

from ...core.clips import bvh_of
from ...core.formats import Animation, bvh_text, with_animations
from ...core.numeric import Floats, kinematics
from ..blender import versions
from ..blender.bundled import bundled
from ..blender.keying import Channel
from ..blender.temporary import Temporary
from ..reading.joints import find_joints
from ..views.framing import set_rate
from . import library
from .character import Character
from .performance import Performance
from .stage import ARMATURE, Stage, staged
from .take import ClipCurve, keys_of

Files = Mapping[Path, Sequence[Performance]]
"""The clips that go in each file. Those of an FBX file have one rate."""

_Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], np.float32)


def write_glb(files: Files, character: Character) -> None:
    """Blender's exporter writes the character only: it would take far longer over clips."""
    first = next(iter(files))
    with staged(character) as stage:
        bundled("export_scene.gltf")(
            filepath=str(first), export_format="GLB", use_active_scene=True, export_animations=False
        )
        glb, names = first.read_bytes(), [ARMATURE, *stage.rig.names[1:]]
        for path, clips in files.items():
            animations = _animations(stage, clips)
            path.write_bytes(with_animations(glb, names, stage.rig.parents, animations))


def _animations(stage: Stage, clips: Sequence[Performance]) -> Iterator[Animation]:
    """The exporter turns an object's axes to Y up, and leaves each bone its own."""
    nodes = stage.rig.rests @ stage.poses(clips).matrices
    tops = [0, *stage.rig.children(0)]
    nodes[:, tops] = _Y_UP @ nodes[:, tops]
    nodes[:, 0] = nodes[:, 0] @ _Y_UP.T
    for clip, own in zip(clips, np.split(nodes, np.cumsum(list(map(len, clips)))), strict=False):
        weights = {mesh.name: _weights(stage, clip, name) for name, mesh in _morphing(stage, clips)}
        yield Animation(clip.name, clip.rate, own, weights, clip.facts)


def _morphing(stage: Stage, clips: Sequence[Performance]) -> list[tuple[str, bpy.types.Object]]:
    shaped = ((name, mesh) for name, mesh in stage.meshes.items() if mesh.data.shape_keys)
    return [(n, mesh) for n, mesh in shaped if any(_given(stage, clip, n) for clip in clips)]


def _given(stage: Stage, clip: Performance, mesh: str) -> Mapping[str, Floats]:
    """Another take's copy of a mesh has another name, but the same shape keys."""
    names = stage.meshes[mesh].data.shape_keys.key_blocks.keys()
    copies = (one for n, one in clip.weights.items() if n not in stage.meshes and [*one] == names)
    return clip.weights.get(mesh) or next(copies, {})


def _weights(stage: Stage, clip: Performance, mesh: str) -> dict[str, Floats]:
    """Return all of a mesh's shape keys, so that no clip inherits a face from the one before."""
    given, blocks = _given(stage, clip, mesh), stage.meshes[mesh].data.shape_keys.key_blocks[1:]
    return {block.name: given.get(block.name, np.full(len(clip), block.value)) for block in blocks}


def write_fbx(files: Files, character: Character) -> None:
    with staged(character) as stage, Temporary() as temporary:
        for image in bpy.data.images:  # The exporter tells packed images apart by their paths.
            if image.packed_file and not image.filepath:
                temporary.set(image, "filepath_raw", f"{image.name}.{image.file_format.lower()}")
        for path, clips in files.items():
            set_rate(bpy.context.scene, clips[0].rate)
            with Temporary() as animated:
                _lay_out(stage, clips, animated)
                bundled("export_scene.fbx")(
                    filepath=str(path),
                    object_types={"ARMATURE", "MESH"},
                    apply_scale_options="FBX_SCALE_ALL",
                    path_mode="COPY",
                    embed_textures=True,
                    use_mesh_modifiers=False,
                    add_leaf_bones=False,
                    bake_anim_use_nla_strips=True,
                    bake_anim_use_all_actions=False,
                    bake_anim_simplify_factor=0,
                )


def _lay_out(stage: Stage, clips: Sequence[Performance], temporary: Temporary) -> None:
    """Key the rest pose at frame 0 and then the clips, end to end, with a strip over each.

    The exporter writes a take for each strip, with the shape keys as they are at its frames.
    """
    armature = stage.armature
    poses = stage.poses([Performance("", 1, {"": stage.character.home[None]}), *clips])
    turns = kinematics.continuous_quaternions(kinematics.matrix_to_quaternion(poses.rotations))
    parts = {"location": poses.translations, "rotation_quaternion": turns, "scale": poses.scales}
    owners = [armature, *map(armature.pose.bones.get, stage.rig.names[1:])]
    curves = {
        (owner.path_from_id(name), index): column
        for joint, owner in enumerate(owners)
        for name, values in parts.items()
        for index, column in enumerate(values[:, joint].round(6).T)
    }
    _animate(armature, curves, temporary)
    for name, mesh in _morphing(stage, clips):
        weights = [_weights(stage, clip, name) for clip in clips]
        curves = {
            (b.path_from_id("value"), 0): np.concatenate([[b.value], *(w[b.name] for w in weights)])
            for b in mesh.data.shape_keys.key_blocks[1:]
        }
        _animate(mesh.data.shape_keys, curves, temporary)
    animation, start = armature.animation_data, 1
    track = animation.nla_tracks.new()
    for clip in clips:
        animation.action.frame_range = (start, start + len(clip) - 1)
        strip = track.strips.new(clip.name, start, animation.action)
        versions.assign(strip, animation.action, versions.slot_of(animation))
        strip.name, strip.use_sync_length, start = clip.name, False, start + len(clip)
    animation.action.use_frame_range = False


def _animate(owner: ID, curves: Mapping[Channel, Floats], temporary: Temporary) -> None:
    action, slot = versions.new_action("Takecut", owner)
    temporary.own(action)
    keys = keys_of([path for path, _ in curves], np.transpose(list(curves.values())))
    pairs = zip(curves, keys, strict=True)
    library.write_keys(action, slot, (ClipCurve(*channel, "clips", one) for channel, one in pairs))
    versions.assign(owner.animation_data_create(), action, slot)
    temporary.callback(owner.animation_data_clear)


def write_bvh(files: Files, character: Character) -> None:
    """Blender's exporter ignores the object's transform and writes Z up, so it is not used."""
    joints = find_joints(character.armature)
    along = np.tile(np.eye(4), (len(joints.names), 1, 1))
    along[:, 1, 3] = joints.lengths
    rests = np.array([character.joints[owner].rest for owner in joints.owners]) @ along
    for path, (clip,) in files.items():
        rest = _Y_UP @ clip.worlds[""][0] @ rests
        worlds = _Y_UP @ np.stack([clip.worlds[owner] for owner in joints.owners], axis=1) @ along
        bvh = bvh_of(joints.names, joints.parents, rest, worlds, round(clip.rate, 3))
        path.write_text(bvh_text(bvh), encoding="utf-8")


WRITERS = {"glb": write_glb, "fbx": write_fbx, "bvh": write_bvh}
