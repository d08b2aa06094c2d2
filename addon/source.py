"""Which action an armature's take is in, whether it is assigned, in a strip or cut into strips."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

import bpy
from bpy.props import (
    BoolProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Action, FCurve, NlaStrip, NlaTrack, Object, PropertyGroup, Scene

from ..core.errors import TakecutError
from . import versions
from .timing import Placement


class TakecutShown(PropertyGroup):
    """On an armature, as `takecut`: the action that its markers and strips show."""

    action: PointerProperty(type=Action)
    slot: IntProperty(description="The handle of the action's slot")
    host: StringProperty(description="The user's strip in which the action plays, if any")
    offset: FloatProperty(description="How far the user has slid all the strips together")
    placement: StringProperty(description="When the action played as the markers were written")
    strips: StringProperty(description="Which strips are Takecut's, as JSON")
    markers: StringProperty(description="The key under which scenes list this armature's markers")
    nla_was_off: BoolProperty()


@dataclass(frozen=True)
class Source:
    """An armature's take. It holds Blender data, so it is void after an undo or a file load."""

    armature: Object
    action: Action
    slot: versions.Slot
    host: NlaStrip | None = None

    @property
    def fcurves(self) -> list[FCurve]:
        """The curves that play."""
        return [
            fcurve
            for fcurve in versions.fcurves(self.action, self.slot)
            if not (fcurve.is_empty or fcurve.mute or (fcurve.group and fcurve.group.mute))
        ]

    @property
    def is_shown(self) -> bool:
        """Whether the armature's markers and strips are this take's."""
        shown = self.armature.takecut
        return bool(
            shown.action == self.action and versions.slot_with(self.action, shown.slot) == self.slot
        )

    @property
    def placement(self) -> Placement:
        if self.host:
            return Placement.of(self.host)
        in_strips = self.is_shown and self.armature.animation_data.action is None
        return Placement(self.armature.takecut.offset if in_strips else 0.0)

    def check_editable(self) -> None:
        for data in (self.armature, self.action):
            if data.library:
                raise TakecutError(f"'{data.name}' is linked from a library: make it local first")
        if self.armature.animation_data.use_tweak_mode:
            raise TakecutError(f"'{self.armature.name}' is in NLA tweak mode: leave it first")
        if self.armature.mode == "EDIT":
            raise TakecutError(f"'{self.armature.name}' is in Edit Mode: leave it first")


@dataclass(frozen=True)
class Claim:
    """A job's hold on a take while the user, who may delete or reassign it, works on."""

    scene: Scene
    armature: Object
    action: Action
    slot: int
    name: str

    @classmethod
    def on(cls, source: Source, scene: Scene) -> "Claim":
        armature = source.armature
        return cls(scene, armature, source.action, versions.handle(source.slot), armature.name)

    def check(self) -> None:
        try:
            present = self.action.name and self.scene in self.armature.users_scene
        except ReferenceError:
            present = False
        if not present:
            raise TakecutError(f"'{self.name}' or its action was deleted, so nothing was changed")

    def source(self) -> Source:
        self.check()
        source = find_source(self.armature)
        if (source.action, versions.handle(source.slot)) != (self.action, self.slot):
            raise TakecutError(f"'{self.name}' has another action now, so nothing was changed")
        return source


def find_source(selected: Object | None) -> Source:
    """Return the take of an armature, or of the armature that deforms a mesh."""
    armature = armature_of(selected)
    animation = armature.animation_data
    if animation is None:
        raise TakecutError(f"'{armature.name}' has no action")
    if animation.action and not animation.use_tweak_mode:
        return Source(armature, animation.action, versions.slot_of(animation))
    if source := shown_source(armature):
        return source
    strips = [strip for track in animation.nla_tracks for strip in _playing(track)]
    if len(strips) > 1:
        strips = [strip for strip in strips if strip.active]
        if not strips:
            raise TakecutError(f"'{armature.name}' has several NLA strips: click one of them")
    if not strips:
        raise TakecutError(f"'{armature.name}' has no action")
    return Source(armature, strips[0].action, versions.slot_of(strips[0]), strips[0])


def armature_of(selected: Object | None) -> Object:
    if selected is None:
        raise TakecutError("select an armature")
    armature = selected if selected.type == "ARMATURE" else selected.find_armature()
    if armature is None:
        raise TakecutError(f"'{selected.name}' is not an armature")
    return armature


def shown_source(armature: Object) -> Source | None:
    """Return the take that an armature's markers and strips show."""
    shown, animation = armature.takecut, armature.animation_data
    if shown.action is None or animation is None:
        return None
    hosts = (track.strips.get(shown.host) for track in animation.nla_tracks if shown.host)
    host = next((strip for strip in hosts if strip and strip.action == shown.action), None)
    if shown.host and host is None:  # It was renamed, or deleted. It lay beneath Takecut's strips.
        strips = (s for track in animation.nla_tracks for s in _playing(track))
        lowest = next((strip for strip in strips if strip.action == shown.action), None)
        host = lowest if lowest and json.dumps(lowest.name) not in shown.strips else None
    return Source(armature, shown.action, versions.slot_with(shown.action, shown.slot), host)


def sources_in_file() -> Iterator[Source]:
    """Yield the take of every armature that has one."""
    for candidate in bpy.data.objects:
        if candidate.type == "ARMATURE" and candidate.users_scene:
            try:
                yield find_source(candidate)
            except TakecutError:
                continue


def _playing(track: NlaTrack) -> list[NlaStrip]:
    return [] if track.mute else [s for s in track.strips if s.action and not s.mute]
