"""A mesh as it looks, with its modifiers applied and its shape keys kept.

Blender's exporters do one or the other.
"""

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...core.numeric import Floats
from ...core.values import TakecutError
from ..blender.temporary import Temporary

_AMOUNTS = (1.0, 0.01)
"""If a whole shape key changes what a modifier merges or splits, a little of it is scaled up."""


def finished_mesh(original: Object, temporary: Temporary) -> Object:
    """Return a new object in the context's scene: the mesh at rest, with nothing to move it."""
    with Temporary() as working:
        data = working.own(original.data.copy())
        copy = working.own(original.copy())
        copy.data, copy.hide_viewport, copy.show_only_shape_key = data, False, False
        bpy.context.scene.collection.objects.link(copy)
        for modifier in [modifier for modifier in copy.modifiers if modifier.type == "ARMATURE"]:
            copy.modifiers.remove(modifier)
        if copy.parent_type == "ARMATURE":
            copy.parent_type = "OBJECT"
        keys = data.shape_keys
        blocks = keys.key_blocks[1:] if keys and keys.use_relative else []
        if keys:
            keys.animation_data_clear()
        for block in blocks:
            block.slider_min, block.slider_max, block.value = 0, 1, 0
        graph = bpy.context.evaluated_depsgraph_get()
        mesh = bpy.data.meshes.new_from_object(
            copy.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph
        )
        basis = _vertices(mesh)
        temporary.own(mesh)
        shapes = {block.name: _shape(copy, block, basis, original.name) for block in blocks}
    finished = temporary.own(bpy.data.objects.new(original.name, mesh))
    bpy.context.scene.collection.objects.link(finished)
    finished.shape_key_clear()
    if shapes:
        finished.shape_key_add(name=original.data.shape_keys.key_blocks[0].name)
    for name, vertices in shapes.items():
        block = finished.shape_key_add(name=name, from_mix=False)
        block.data.foreach_set("co", vertices)
        block.slider_min, block.slider_max = -10, 10
        block.value = original.data.shape_keys.key_blocks[name].value
    return finished


def _shape(copy: Object, block: bpy.types.ShapeKey, basis: Floats, name: str) -> Floats:
    """Return where the finished mesh's vertices are with one shape key full on."""
    for amount in _AMOUNTS:
        block.value = amount
        vertices = _vertices(copy.evaluated_get(bpy.context.evaluated_depsgraph_get()).data)
        block.value = 0
        if len(vertices) == len(basis):
            return basis + (vertices - basis) / amount
    raise TakecutError(
        f"the modifiers of '{name}' give it other vertices under its shape key '{block.name}': "
        "apply or hide them"
    )


def _vertices(mesh: Mesh) -> Floats:
    vertices = np.empty(3 * len(mesh.vertices), np.float32)
    mesh.vertices.foreach_get("co", vertices)
    return vertices
