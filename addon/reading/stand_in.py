"""Copies of an armature in a scene of their own, where they play without disturbing the user's."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import bpy
from bpy.types import Object, Scene

from ..blender.nla import remove_all_tracks


@contextmanager
def stand_ins(
    armature: Object, others: Sequence[Object] = ()
) -> Iterator[tuple[Scene, dict[Object, Object]]]:
    """Give a new scene, and in it the copy of each object, which is visible and plays nothing."""
    users, scene = bpy.context.scene, bpy.data.scenes.new("Takecut")
    copies = {original: original.copy() for original in (armature, *others)}
    position = armature.data.pose_position
    try:
        if position != "POSE":  # The copy shares Rest Position, and would stand still.
            armature.data.pose_position = "POSE"
        scene.render.fps, scene.render.fps_base = users.render.fps, users.render.fps_base
        scene.unit_settings.system = users.unit_settings.system
        scene.unit_settings.scale_length = users.unit_settings.scale_length
        for copy in copies.values():
            scene.collection.objects.link(copy)
            copy.hide_viewport = False
            if animation := copy.animation_data:
                animation.action, animation.use_nla = None, True
                animation.action_blend_type, animation.action_influence = "REPLACE", 1
                remove_all_tracks(copy)
        yield scene, copies
    finally:
        if position != "POSE":
            armature.data.pose_position = position
        bpy.data.batch_remove([scene, *copies.values()])
