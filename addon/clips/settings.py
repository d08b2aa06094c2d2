"""The Clips panel's settings, on each scene as `takecut_clips`, and what they ask for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bpy.props import BoolProperty, StringProperty
from bpy.types import PropertyGroup, Scene

from ...core.clips import CLIP_OPTIONS, ClipSettings
from ...core.values import Option
from ..blender.properties import property_of, setting_of
from ..state.timing import scene_fps


@dataclass(frozen=True)
class ClipRequest:
    """What Make Clips is asked for.

    Attributes:
        settings: Without a rate, clips have the scene's.
        chosen: A source frame of each segment that is meant by `which="chosen"`.
        use_root_bone: Where `settings` names no root bone, take the rig's, or add one.
    """

    settings: ClipSettings = field(default_factory=ClipSettings)
    chosen: tuple[int, ...] = ()
    use_root_bone: bool = False
    foot_plants: bool = False
    mark_assets: bool = False

    @property
    def has_root_bone(self) -> bool:
        return self.use_root_bone or bool(self.settings.root_bone)

    def timed_by(self, scene: Scene) -> "ClipRequest":
        rate = self.settings.rate or round(scene_fps(scene), 3)
        return replace(self, settings=replace(self.settings, rate=rate))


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
ALL_TAKES = {
    "name": "All Takes",
    "description": "Make and export the clips of every take in the library, as one set",
}


def properties(**more: Any) -> dict[str, Any]:
    """Declare every setting, for the panel or for the operator."""
    options = {**CLIP_OPTIONS, **_SWITCHES}
    return {name: property_of(options[name], "the scene's rate", **more) for name in NAMES}


def request_of(values: Mapping[str, Any], chosen: tuple[int, ...]) -> ClipRequest:
    """Turn the properties' values into a request."""
    for_core = {name: setting_of(option, values[name]) for name, option in CLIP_OPTIONS.items()}
    for_core["root_bone"] = values["root_bone"] if values["use_root_bone"] else ""
    return ClipRequest(
        ClipSettings(**for_core), chosen, **{name: values[name] for name in _SWITCHES}
    )


class TakecutClipSettings(PropertyGroup):
    """How segments become clips."""

    __annotations__ = {
        **properties(),
        "all_takes": BoolProperty(**ALL_TAKES, default=True, options=set()),
        "when_made": StringProperty(
            description="These settings at each Make Clips, a recipe a line", options={"HIDDEN"}
        ),
    }
