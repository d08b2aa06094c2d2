"""A scene that holds only a character, so that exporters see nothing else."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from uuid import uuid4

import bpy
from bpy.types import Object, Scene
from mathutils import Matrix

from ..reading.evaluated import posing
from ..reading.joints import parent_space
from ..views.strips import remove_all_tracks


@contextmanager
def staged(armature: Object, meshes: bool) -> Iterator[Object]:
    """Make the context a scene with a copy of the armature that plays nothing."""
    bpy.context.view_layer.update()
    worn = [o for o in bpy.context.scene.objects if meshes and _is_worn(o, armature)]
    with ExitStack() as undo:
        scene = bpy.data.scenes.new("Clips")
        copies = {original: original.copy() for original in (armature, *worn)}
        for original in copies:  # Engines bind clips by name, so the copies borrow the real ones.
            if not original.library:
                undo.callback(setattr, original, "name", original.name)
        undo.callback(bpy.data.batch_remove, [scene, *copies.values()])
        if window := bpy.context.window:  # The glTF exporter leaves the window on its scene.
            undo.callback(setattr, window, "view_layer", window.view_layer)
            undo.callback(setattr, window, "scene", window.scene)
        undo.enter_context(posing(armature))
        for original, copy in copies.items():
            _stand_in(original, copy, copies)
            scene.collection.objects.link(copy)
        for original, copy in copies.items():
            if original.parent and original.parent not in copies:
                _hang_from_empty(copy, original, scene, undo)
        scene.frame_start = scene.frame_current = 0
        units = bpy.context.scene.unit_settings
        scene.unit_settings.system = units.system
        scene.unit_settings.scale_length = units.scale_length
        with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
            scene.view_layers[0].update()
            yield copies[armature]


def _hang_from_empty(copy: Object, original: Object, scene: Scene, undo: ExitStack) -> None:
    """The glTF exporter leaves out an object whose parent is not in the scene."""
    holder = bpy.data.objects.new(f"{copy.name} parent", None)
    undo.callback(bpy.data.objects.remove, holder)
    holder.matrix_basis = Matrix(parent_space(original).tolist())
    scene.collection.objects.link(holder)
    copy.parent, copy.parent_type = holder, "OBJECT"
    copy.matrix_parent_inverse = Matrix()


def _is_worn(candidate: Object, armature: Object) -> bool:
    """Whether it is a mesh that the armature deforms or carries, or that such a mesh carries."""
    if candidate.type != "MESH":
        return False
    carried = candidate.parent and _is_worn(candidate.parent, armature)
    return bool(carried or armature in (candidate.parent, candidate.find_armature()))


def _stand_in(original: Object, copy: Object, copies: dict[Object, Object]) -> None:
    name = original.name
    if not original.library:
        original.name = uuid4().hex
    copy.name, copy.hide_viewport = name, False
    if original.parent in copies:
        inverse = original.matrix_parent_inverse.copy()
        copy.parent = copies[original.parent]
        copy.parent_type, copy.matrix_parent_inverse = original.parent_type, inverse
    for modifier in copy.modifiers:
        if modifier.type == "ARMATURE":
            modifier.object = copies.get(modifier.object, modifier.object)
    if animation := copy.animation_data:
        animation.action, animation.use_nla = None, True
        animation.action_blend_type, animation.action_influence = "REPLACE", 1
        remove_all_tracks(copy)
