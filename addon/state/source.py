"""Which action an armature's take is in, whether it is assigned, in a strip or cut into strips."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

import bpy
from bpy.types import Action, FCurve, NlaStrip, Object, Scene

from ...core.values import TakecutError
from ..blender import versions
from .timing import Placement

FEWEST_CAPTURED_KEYS = 20
"""A curve with fewer was keyed by hand."""


@dataclass(frozen=True)
class TakeSource:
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
    def is_assigned(self) -> bool:
        """Whether it is the armature's active action, which hides any strips."""
        animation = self.armature.animation_data
        return bool(animation.action == self.action and not animation.use_tweak_mode)

    @property
    def placement(self) -> Placement:
        if self.host:
            return Placement.of(self.host)
        in_strips = self.is_shown and not self.is_assigned
        return Placement.parse(self.armature.takecut.timing if in_strips else "")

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
    def on(cls, source: TakeSource, scene: Scene) -> "Claim":
        armature = source.armature
        return cls(scene, armature, source.action, versions.handle(source.slot), armature.name)

    def check(self) -> None:
        try:
            present = self.action.name and self.scene in self.armature.users_scene
        except ReferenceError:
            present = False
        if not present:
            raise TakecutError(f"'{self.name}' or its action was deleted, so nothing was changed")

    def source(self) -> TakeSource:
        self.check()
        source = find_source(self.armature)
        if (source.action, versions.handle(source.slot)) != (self.action, self.slot):
            raise TakecutError(f"'{self.name}' has another action now, so nothing was changed")
        return source


def find_source(selected: Object | None) -> TakeSource:
    """Return the take of an armature, or of the armature that deforms a mesh."""
    armature = armature_of(selected)
    animation = armature.animation_data
    if animation is None:
        raise TakecutError(f"'{armature.name}' has no action")
    beneath = _in_strips(armature)
    if animation.action and not animation.use_tweak_mode:
        assigned = TakeSource(armature, animation.action, versions.slot_of(animation))
        return beneath[0] if len(beneath) == 1 and _is_layer(assigned, beneath[0]) else assigned
    if len(beneath) > 1:
        beneath = [source for source in beneath if source.host and source.host.active]
        if not beneath:
            raise TakecutError(f"'{armature.name}' has several NLA strips: click one of them")
    if not beneath:
        raise TakecutError(f"'{armature.name}' has no action")
    return beneath[0]


def _in_strips(armature: Object) -> list[TakeSource]:
    """Return the take that Takecut shows, or else those in the user's strips."""
    if source := shown_source(armature):
        return [source]
    strips = playing_strips(armature)
    return [TakeSource(armature, strip.action, versions.slot_of(strip), strip) for strip in strips]


def _is_layer(assigned: TakeSource, take: TakeSource) -> bool:
    """Whether the active action is no take, but some keys set by hand on top of one.

    Blender makes such an action as soon as the user keys a bone of a take that plays in strips.
    """
    animation = assigned.armature.animation_data
    if assigned.action == take.action or not animation.use_nla:
        return False
    fcurves = assigned.fcurves
    for fcurve in fcurves:
        first, last = fcurve.range()
        if len(fcurve.keyframe_points) >= max(FEWEST_CAPTURED_KEYS, (last - first) / 2):
            return False
    return animation.action_blend_type != "REPLACE" or 2 * _owners(fcurves) < _owners(take.fcurves)


def _owners(fcurves: list[FCurve]) -> int:
    return len({fcurve.data_path.rpartition(".")[0] for fcurve in fcurves})


def armature_of(selected: Object | None) -> Object:
    if selected is None:
        raise TakecutError("select an armature")
    armature = selected if selected.type == "ARMATURE" else selected.find_armature()
    if armature is None:
        raise TakecutError(f"'{selected.name}' is not an armature")
    return armature


def shown_source(armature: Object) -> TakeSource | None:
    """Return the take that an armature's markers and strips show."""
    shown, animation = armature.takecut, armature.animation_data
    if shown.action is None or animation is None:
        return None
    hosts = (track.strips.get(shown.host) for track in animation.nla_tracks if shown.host)
    host = next((strip for strip in hosts if strip and strip.action == shown.action), None)
    if shown.host and host is None:  # It was renamed, or deleted. It lay beneath Takecut's strips.
        lowest = next((s for s in playing_strips(armature) if s.action == shown.action), None)
        host = lowest if lowest and json.dumps(lowest.name) not in shown.strips else None
    return TakeSource(armature, shown.action, versions.slot_with(shown.action, shown.slot), host)


def sources_in_file() -> Iterator[TakeSource]:
    """Yield the take of every armature that has one."""
    for candidate in bpy.data.objects:
        if candidate.type == "ARMATURE" and candidate.users_scene:
            try:
                yield find_source(candidate)
            except TakecutError:
                continue


def playing_strips(armature: Object) -> list[NlaStrip]:
    """Return the strips that are not muted, bottom track first."""
    tracks = (track for track in armature.animation_data.nla_tracks if not track.mute)
    return [strip for track in tracks for strip in track.strips if strip.action and not strip.mute]
