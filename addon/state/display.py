"""What an armature remembers of the take that its markers and strips show."""

from typing import Any

from bpy.props import BoolProperty, FloatProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Action, Object

_FIELDS: dict[str, tuple[Any, dict[str, object]]] = {
    "action": (PointerProperty, {"type": Action}),
    "slot": (IntProperty, {}),
    "host": (StringProperty, {}),
    "timing": (StringProperty, {}),
    "strips": (StringProperty, {}),
    "markers": (StringProperty, {}),
    "nla_was_off": (BoolProperty, {}),
    "blend_type": (StringProperty, {"default": "REPLACE"}),
    "extrapolation": (StringProperty, {"default": "HOLD"}),
    "influence": (FloatProperty, {"default": 1}),
}


class DisplayState:
    """On an armature, as `takecut`.

    Each attribute is a property of the object itself, since a library override cannot save a
    property group that its linked character lacks.

    Attributes:
        action, slot: The take's action, and the handle of its slot.
        host: The name of the user's strip in which the action plays, if any.
        timing: When Takecut's strips play the action, as a `Placement`.
        strips: Which strips are Takecut's, as JSON.
        markers: The key under which scenes list this armature's markers.
        nla_was_off: Takecut switched the NLA on.
        blend_type, extrapolation, influence: How the action mixed with the tracks beneath it.
    """

    def __init__(self, armature: Object) -> None:
        vars(self)["_armature"] = armature

    def __getattr__(self, name: str) -> Any:
        return getattr(self._armature, f"takecut_{name}")

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._armature, f"takecut_{name}", value)

    def reset(self, *, but: tuple[str, ...] = ()) -> None:
        for name in _FIELDS.keys() - but:
            self._armature.property_unset(f"takecut_{name}")


PROPERTIES = (
    (Object, "takecut", property(DisplayState)),
    *(
        (Object, f"takecut_{name}", declare(override={"LIBRARY_OVERRIDABLE"}, **more))
        for name, (declare, more) in _FIELDS.items()
    ),
)
