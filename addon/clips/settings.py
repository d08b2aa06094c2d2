"""The Clips panel's settings, on each scene as `takecut_clips`, and what they ask for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import PropertyGroup

from ...core.clips.settings import CLIP_OPTIONS, ClipSettings
from ...core.settings import Option


@dataclass(frozen=True)
class Request:
    """What Make Clips is asked for.

    Attributes:
        settings: Without a rate, clips have the scene's.
        chosen: The segments meant by `which="chosen"`.
        use_root_bone: Where `settings` names no root bone, take the rig's, or add one.
    """

    settings: ClipSettings = field(default_factory=ClipSettings)
    chosen: Collection[int] = ()
    use_root_bone: bool = False
    foot_plants: bool = False
    mark_assets: bool = False


_SWITCHES = {
    "use_root_bone": Option(
        "Root Bone",
        "Move ground travel and yaw to a root bone, as game engines expect. "
        "A rig with no bone above its hips is given one",
        bool,
    ),
    "foot_plants": Option("Foot Plants", "Mark in each clip where each foot lands", bool),
    "mark_assets": Option("Mark as Assets", "Mark the clips as assets, tagged by class", bool),
}
NAMES = (*CLIP_OPTIONS, *_SWITCHES)


def properties(**more: Any) -> dict[str, Any]:
    """Declare every setting, for the panel or for the operator."""
    defaults = {**vars(Request()), **vars(ClipSettings())}
    options = {**CLIP_OPTIONS, **_SWITCHES}
    return {name: _property(options[name], defaults[name], **more) for name in NAMES}


def request_of(values: Mapping[str, Any], chosen: Collection[int]) -> Request:
    """Turn the properties' values into a request."""
    for_core = {name: values[name] for name in CLIP_OPTIONS}
    for_core["rate"] = round(values["rate"], 3) or None
    for_core["root_bone"] = values["root_bone"] if values["use_root_bone"] else ""
    return Request(ClipSettings(**for_core), chosen, **{name: values[name] for name in _SWITCHES})


def _property(option: Option, default: Any, **more: Any) -> Any:
    common = {"name": option.label, "description": option.help, **more}
    if option.choices:
        items = [
            (key, key.replace("in-", "in ").title(), text) for key, text in option.choices.items()
        ]
        return EnumProperty(items=items, default=default, **common)
    if not option.limits:
        return (BoolProperty if option.kind is bool else StringProperty)(default=default, **common)
    if default is None:
        common["description"] += " (0: the scene's rate)"
        return FloatProperty(min=0, max=option.limits[1], step=100, **common)
    return IntProperty(default=default, min=option.limits[0], max=option.limits[1], **common)


class TakecutClipSettings(PropertyGroup):
    """How segments become clips."""

    __annotations__ = properties(options=set())
