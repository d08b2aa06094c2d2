"""A scene that holds only a clean copy of a character, at rest, so that exporters see no more.

The armature's scale, such as the 0.01 of an imported FBX, is applied to bones and meshes.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import ID, Object, bpy_prop_collection
from mathutils import Matrix

from ...core.numeric import Floats, Poses, Rig
from ..blender.temporary import Temporary
from .character import Character, Part
from .meshes import finished_mesh
from .performance import Performance

ARMATURE = "Armature"
"""Godot binds clips by this node's name, and Unreal makes it a bone unless it has this one."""


@dataclass(frozen=True, eq=False)
class Stage:
    """The copies: an armature without constraints, and each mesh by its name."""

    character: Character
    armature: Object
    meshes: dict[str, Object]
    rig: Rig

    def poses(self, clips: Sequence[Performance]) -> Poses:
        """Return the object's and the bones' poses in these clips, end to end.

        A bone that a clip lacks, as one from a take without that prop does, stays at rest.
        """
        rig, joints = self.rig, self.character.joints
        worlds = np.empty((sum(map(len, clips)), len(rig.names), 4, 4))
        unscale = np.diag([*[1 / self.character.scale] * 3, 1])
        starts = np.cumsum([0, *map(len, clips)])
        for clip, own in zip(clips, np.split(worlds, starts[1:-1]), strict=True):
            for joint, name in enumerate(rig.names):
                if name not in clip.worlds:
                    own[:, joint] = own[:, rig.parents[joint]] @ rig.rests[joint]
                elif name and (offset := joints[name].offset) is not None:
                    own[:, joint] = clip.worlds[name] @ offset @ unscale
                else:
                    own[:, joint] = clip.worlds[name] @ unscale
        return rig.posed(worlds)


@contextmanager
def staged(character: Character) -> Iterator[Stage]:
    """Make the context a scene with a copy of the character."""
    with Temporary() as temporary:
        scene = temporary.scene()
        scene.frame_start = scene.frame_current = 0
        if window := bpy.context.window:  # The glTF exporter leaves the window on its scene.
            temporary.callback(setattr, window, "view_layer", window.view_layer)
            temporary.callback(setattr, window, "scene", window.scene)
        names = [part.mesh.name for part in character.parts]
        with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
            armature = _armature(character, temporary)
            meshes = [_mesh(part, armature, character.scale, temporary) for part in character.parts]
            _rename(armature, ARMATURE, bpy.data.objects, temporary)
            for name, mesh in zip(names, meshes, strict=True):
                free = f"{name} mesh" if name == ARMATURE else name
                _rename(mesh, free, bpy.data.objects, temporary)
                _rename(mesh.data, free, bpy.data.meshes, temporary)
            scene.view_layers[0].update()
            rests = {bone.name: np.array(bone.matrix_local) for bone in armature.data.bones}
            copies = dict(zip(names, meshes, strict=True))
            yield Stage(character, armature, copies, character.rig(rests))


def _armature(character: Character, temporary: Temporary) -> Object:
    data = temporary.own(bpy.data.armatures.new(ARMATURE))
    armature = temporary.own(bpy.data.objects.new(ARMATURE, data))
    bpy.context.scene.collection.objects.link(armature)
    armature.rotation_mode, scale = "QUATERNION", character.scale
    armature.matrix_basis = Matrix(character.home.tolist()) @ Matrix.Scale(1 / scale, 4)
    bpy.context.view_layer.objects.active = armature
    with bpy.context.temp_override(active_object=armature, object=armature):
        bpy.ops.object.mode_set(mode="EDIT")
        for name, joint in character.joints.items():
            bone = data.edit_bones.new(name)
            bone.tail.y = joint.length * scale
            bone.matrix, bone.parent = (
                _scaled(joint.rest, scale),
                data.edit_bones.get(joint.parent),
            )
        bpy.ops.object.mode_set(mode="OBJECT")
    return armature


def _mesh(part: Part, armature: Object, scale: float, temporary: Temporary) -> Object:
    mesh = finished_mesh(part.mesh, temporary)
    mesh.data.transform(Matrix.Scale(scale, 4), shape_keys=True)
    mesh.parent, rest = armature, _scaled(part.rest, scale)
    if part.carrier:
        bone = armature.data.bones[part.carrier]
        mesh.parent_type, mesh.parent_bone = "BONE", bone.name
        rest = (bone.matrix_local @ Matrix.Translation((0, bone.length, 0))).inverted() @ rest
    mesh.matrix_basis = rest
    if part.skin is not None:
        for group in list(mesh.vertex_groups):
            if group.name in part.skin:
                group.name = part.skin[group.name]
            else:
                mesh.vertex_groups.remove(group)
        mesh.modifiers.new(ARMATURE, "ARMATURE").object = armature
    return mesh


def _scaled(rest: Floats, scale: float) -> Matrix:
    matrix = Matrix(rest.tolist())
    matrix.translation *= scale
    return matrix


def _rename(copy: ID, name: str, among: bpy_prop_collection, temporary: Temporary) -> None:
    """Engines bind clips by name, so a copy borrows the name that it needs."""
    holder = among.get((name, None))
    if holder and holder != copy:
        temporary.set(holder, "name", os.urandom(16).hex())
        temporary.callback(setattr, copy, "name", os.urandom(16).hex())
    copy.name = name
