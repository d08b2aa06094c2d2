"""The importers and exporters that come with Blender, as add-ons that the user may turn off."""

from collections.abc import Callable

import bpy

from ...core.values import TakecutError

_ADD_ONS = {"bvh": "BVH", "fbx": "FBX", "gltf": "glTF 2.0"}


def bundled(name: str) -> Callable[..., object]:
    """Return the operator with this name, such as "import_anim.bvh"."""
    group, _, kind = name.partition(".")
    operators = getattr(bpy.ops, group)
    if kind not in dir(operators):
        raise TakecutError(
            f"Blender's {_ADD_ONS[kind]} add-on is off: enable it in the Preferences"
        )
    operator: Callable[..., object] = getattr(operators, kind)
    return operator
