"""Changes to the user's data that last only while a rig is evaluated or exported."""

from contextlib import ExitStack, suppress
from typing import TypeVar

import bpy
from bpy.types import ID, Scene, bpy_struct

Data = TypeVar("Data", bound=ID)


class Temporary(ExitStack):
    """A block at whose end every change is undone, last first."""

    def set(self, owner: bpy_struct, name: str, value: object) -> None:
        """Change a property."""
        before, data = getattr(owner, name), owner.id_data

        def restore() -> None:
            with suppress(
                ReferenceError
            ):  # Only an ID knows that it was deleted; its parts do not.
                if data.name:
                    setattr(owner, name, before)

        if before != value:
            setattr(owner, name, value)
            self.callback(restore)

    def own(self, data: Data) -> Data:
        """Have a new data-block removed at the end."""
        self.callback(bpy.data.batch_remove, [data])
        return data

    def scene(self) -> Scene:
        """Return an empty scene with the rate and the units of the user's."""
        users, scene = bpy.context.scene, self.own(bpy.data.scenes.new("Takecut"))
        scene.render.fps, scene.render.fps_base = users.render.fps, users.render.fps_base
        scene.unit_settings.system = users.unit_settings.system
        scene.unit_settings.scale_length = users.unit_settings.scale_length
        return scene
