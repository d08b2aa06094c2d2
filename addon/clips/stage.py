"""A scene that holds only a character, so that exporters see nothing else."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from uuid import uuid4

import bpy
from bpy.types import Object, Scene
from mathutils import Matrix

from ..reading.joints import parent_space
from ..reading.stand_in import stand_ins


@contextmanager
def staged(armature: Object, meshes: bool) -> Iterator[Object]:
    """Make the context a scene with a copy of the armature that plays nothing."""
    bpy.context.view_layer.update()
    worn = [o for o in bpy.context.scene.objects if meshes and _is_worn(o, armature)]
    with ExitStack() as undo:
        for original in (armature, *worn):  # Engines bind clips by name, so the copies borrow it.
            if not original.library:
                undo.callback(setattr, original, "name", original.name)
        scene, copies = undo.enter_context(stand_ins(armature, worn))
        if window := bpy.context.window:  # The glTF exporter leaves the window on its scene.
            undo.callback(setattr, window, "view_layer", window.view_layer)
            undo.callback(setattr, window, "scene", window.scene)
        for original, copy in copies.items():
            _take_place_of(original, copy, copies)
        for original, copy in copies.items():
            if original.parent and original.parent not in copies:
                _hang_from_empty(copy, original, scene, undo)
        scene.frame_start = scene.frame_current = 0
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


def _take_place_of(original: Object, copy: Object, copies: dict[Object, Object]) -> None:
    name = original.name
    if not original.library:
        original.name = uuid4().hex
    copy.name = name
    if original.parent in copies:
        inverse = original.matrix_parent_inverse.copy()
        copy.parent = copies[original.parent]
        copy.parent_type, copy.matrix_parent_inverse = original.parent_type, inverse
    for modifier in copy.modifiers:
        if modifier.type == "ARMATURE":
            modifier.object = copies.get(modifier.object, modifier.object)
