"""Giving a rig the root bone that game engines expect."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
from bpy.types import ArmatureEditBones, Object

from ...core.values import TakecutError
from ..views import solo


@contextmanager
def added_root(armature: Object, name: str, y_up: bool, keep: bool) -> Iterator[str]:
    """Put a bone at the origin above all others, and take it out again if the block fails.

    Without `keep` it is taken out in any case.
    It lies along the ground. If it pointed at the hips, FBX importers would connect the two.
    """
    is_visible = armature.visible_get() or (armature.takecut_hidden and not armature.hide_get())
    if armature.data.library or armature.data.override_library or not is_visible:
        raise TakecutError(f"'{armature.name}' must be local and visible to be given a root bone")
    with _editing(armature) as bones:
        tops = [bone for bone in bones if bone.parent is None]
        length = max((bone.tail - tops[0].head).length for bone in bones) / 3
        root = bones.new(name)
        root.tail = (0, 0, -length) if y_up else (0, length, 0)
        root.use_deform, name = False, root.name
        for bone in tops:
            bone.use_connect, bone.parent = False, root
    stays = False
    try:
        yield name
        stays = keep
    finally:
        if not stays:
            with _editing(armature) as bones:
                bones.remove(bones[name])


@contextmanager
def _editing(armature: Object) -> Iterator[ArmatureEditBones]:
    objects = bpy.context.view_layer.objects
    active = objects.active
    mode = active.mode if active else "OBJECT"
    if mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    hidden = [armature] if armature.takecut_hidden else []
    solo.reveal(hidden)
    objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    try:
        yield armature.data.edit_bones
    finally:
        bpy.ops.object.mode_set(mode="OBJECT")
        objects.active = active
        solo.hide(hidden)
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode=mode)
