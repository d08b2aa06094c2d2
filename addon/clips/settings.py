"""The Clips panel's settings, on each scene as `takecut_clips`, and what they ask for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from bpy.types import PropertyGroup

from ...core.clips import CLIP_OPTIONS, ClipSettings
from ...core.values import Option
from ..blender.properties import property_of, setting_of


@dataclass(frozen=True)
class ClipRequest:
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
        False,
        "Root Bone",
        "Move ground travel and yaw to a root bone, as game engines expect. "
        "A rig with no bone above its hips is given one",
        bool,
    ),
    "foot_plants": Option(False, "Foot Plants", "Mark in each clip where each foot lands", bool),
    "mark_assets": Option(
        False, "Mark as Assets", "Mark the clips as assets, tagged by class", bool
    ),
}
NAMES = (*CLIP_OPTIONS, *_SWITCHES)


def properties(**more: Any) -> dict[str, Any]:
    """Declare every setting, for the panel or for the operator."""
    options = {**CLIP_OPTIONS, **_SWITCHES}
    return {name: property_of(options[name], "the scene's rate", **more) for name in NAMES}


def request_of(values: Mapping[str, Any], chosen: Collection[int]) -> ClipRequest:
    """Turn the properties' values into a request."""
    for_core = {name: setting_of(option, values[name]) for name, option in CLIP_OPTIONS.items()}
    for_core["root_bone"] = values["root_bone"] if values["use_root_bone"] else ""
    return ClipRequest(
        ClipSettings(**for_core), chosen, **{name: values[name] for name in _SWITCHES}
    )


class TakecutClipSettings(PropertyGroup):
    """How segments become clips."""

    __annotations__ = properties()
