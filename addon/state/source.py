"""Which action an armature's take is in, whether it is assigned, in a strip or cut into strips."""

import json
from contextlib import suppress
from dataclasses import dataclass

import bpy
from bpy.types import Action, AnimData, FCurve, NlaStrip, Object, Scene

from ...core.values import TakecutError
from ..blender import versions
from ..blender.keying import points_of
from ..blender.links import upstream
from ..blender.nla import changes_motion
from .timing import Clock, Grid, Placement, time_stretch

FEWEST_CAPTURED_KEYS = 20
"""A curve with fewer was keyed by hand."""


@dataclass(frozen=True)
class TakeSource:
    """An armature's take. It holds Blender data, so it is void after an undo or a file load.

    Attributes:
        host: The user's strip in which the action plays.
        borrowed: The rig has no action, and this is that of the object which it follows.
    """

    armature: Object
    action: Action
    slot: versions.Slot
    host: NlaStrip | None = None
    borrowed: bool = False

    @property
    def name(self) -> str:
        return f"{self.armature.name} " * self.borrowed + str(self.action.name)

    @property
    def fcurves(self) -> list[FCurve]:
        """The curves that play on the armature."""
        if self.borrowed:
            return []
        return [
            fcurve
            for fcurve in versions.fcurves(self.action, self.slot)
            if not (fcurve.is_empty or fcurve.mute or (fcurve.group and fcurve.group.mute))
        ]

    @property
    def is_captured(self) -> bool:
        """Whether it has more keys than are set by hand."""
        return any(len(f.keyframe_points) >= FEWEST_CAPTURED_KEYS for f in self.fcurves)

    @property
    def moves_its_object(self) -> bool:
        """Whether its curves move the object. An FBX import keys even one that stands still."""
        for fcurve in self.fcurves:
            if fcurve.data_path.startswith(("location", "rotation_", "scale", "delta_")):
                values = points_of(fcurve)[1::2]
                if fcurve.modifiers or max(values) - min(values) > 1e-5:
                    return True
        return False

    @property
    def length(self) -> float:
        """From its first key to its last, in the frames of the NLA."""
        ends = [end for fcurve in self.fcurves for end in fcurve.range()]
        return float(max(ends, default=0) - min(ends, default=0)) * abs(self.placement.scale)

    @property
    def leader(self) -> "TakeSource | None":
        """What gives the take its frames, if the rig follows that and has few keys of its own."""
        leader = None if self.is_captured else _leader(self.armature)
        return leader if leader and leader.length > self.length else None

    @property
    def fingerprinted(self) -> list[FCurve]:
        """The curves that must not change while a segmentation is to hold."""
        leader = self.leader
        return self.fcurves + (leader.fcurves if leader else [])

    @property
    def layers(self) -> "list[TakeSource]":
        """The armature's other actions that show in the take. One that replaces it is no layer."""
        players = _players(self.armature)
        own = [place for place, (other, _) in enumerate(players) if other.action == self.action]
        if len(own) == len(players) or not (own or self.is_shown):
            return []
        keyed, top = _owners(self.fcurves), max(own, default=-1)
        see_through = bool(own) and players[top][1]
        layers = []
        for place, (other, mixes) in enumerate(players):
            if place not in own and (owners := _owners(other.fcurves)):
                above = mixes or not keyed or 2 * len(owners) < len(keyed)
                if above if place > top else see_through or owners - keyed:
                    layers.append(other)
        return layers

    def clock(self, grid: Grid) -> Clock:
        return Clock(grid, self.placement, time_stretch(bpy.context.scene))

    def with_own_action(self) -> "TakeSource":
        """Give a rig whose action is borrowed an empty one, to store results with."""
        if not self.borrowed:
            return self
        action, slot = versions.new_action(self.name, self.armature)
        action.takecut_clip.is_placeholder = True
        versions.assign(self.armature.animation_data_create(), action, slot)
        return TakeSource(self.armature, action, slot)

    def drop_empty_action(self) -> None:
        """Undo `with_own_action`, unless the user has keyed that action or used it elsewhere."""
        unused = not versions.fcurves(self.action, self.slot) and self.action.users == 1
        if self.action.takecut_clip.is_placeholder and unused and self.is_assigned:
            bpy.data.actions.remove(self.action)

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
        return bool(animation and animation.action == self.action and not animation.use_tweak_mode)

    @property
    def is_changed_by_host(self) -> bool:
        """Whether the user's strip plays something other than the action's keys."""
        return self.host is not None and changes_motion(self.host)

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
        if self.armature.animation_data and self.armature.animation_data.use_tweak_mode:
            raise TakecutError(f"'{self.armature.name}' is in NLA tweak mode: leave it first")
        if self.armature.mode == "EDIT":
            raise TakecutError(f"'{self.armature.name}' is in Edit Mode: leave it first")


@dataclass(frozen=True)
class Claim:
    """A job's reference to a take, which notices if the user deletes or reassigns it meanwhile."""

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
    if source := _keyed_source(armature):
        return source
    if leader := _leader(armature):
        return TakeSource(armature, leader.action, leader.slot, borrowed=True)
    raise TakecutError(f"'{armature.name}' has no action, and follows nothing that has one")


def followed(armature: Object) -> list[TakeSource]:
    """Return what plays on the objects that move an armature."""
    sources = []
    for other in upstream(armature):
        with suppress(TakecutError):
            if source := _keyed_source(other):
                sources.append(source)
    return sources


def _leader(armature: Object) -> TakeSource | None:
    return max(followed(armature), key=lambda one: (one.is_captured, one.length), default=None)


def _keyed_source(armature: Object) -> TakeSource | None:
    animation = armature.animation_data
    if animation is None:
        return None
    beneath = _in_strips(armature)
    if len(beneath) > 1:
        takes = [one for one in beneath if not _is_layer(one, beneath[0])]
        beneath = takes if len(takes) == 1 else beneath
    if animation.action and not animation.use_tweak_mode:
        assigned = _played_by(armature, animation)
        return beneath[0] if len(beneath) == 1 and _is_layer(assigned, beneath[0]) else assigned
    if len(beneath) > 1:
        beneath = [source for source in beneath if source.host and source.host.active]
        if not beneath:
            raise TakecutError(f"'{armature.name}' has several NLA strips: click one of them")
    return beneath[0] if beneath else None


def _played_by(armature: Object, player: AnimData | NlaStrip) -> TakeSource:
    """Return what an object or a strip plays. With no slot assigned, use the likely one."""
    slot = versions.slot_of(player) or versions.likely_slot(player.action, armature)
    return TakeSource(
        armature, player.action, slot, player if isinstance(player, NlaStrip) else None
    )


def _in_strips(armature: Object) -> list[TakeSource]:
    """Return the take that Takecut shows, or else those in the user's strips."""
    if source := shown_source(armature):
        return [source]
    return [_played_by(armature, strip) for strip in playing_strips(armature)]


def _players(armature: Object) -> list[tuple[TakeSource, bool]]:
    """Return what plays, bottom first, and whether each mixes with what is beneath it."""
    animation = armature.animation_data
    if animation is None or not animation.use_nla:
        return []
    players = [
        (
            TakeSource(armature, strip.action, versions.slot_of(strip), strip),
            strip.blend_type != "REPLACE" or strip.use_animated_influence,
        )
        for strip in playing_strips(armature)
    ]
    if animation.action:
        mixes = animation.action_blend_type != "REPLACE" or animation.action_influence < 1
        players.append((TakeSource(armature, animation.action, versions.slot_of(animation)), mixes))
    return players


def _is_layer(upper: TakeSource, take: TakeSource) -> bool:
    """Whether an action is a layer over a take: a few keys set by hand, or an offset.

    Blender makes such an action as soon as the user keys a bone of a take that plays in strips.
    """
    animation = upper.armature.animation_data
    if upper.action == take.action or not animation.use_nla:
        return False
    blend_type = upper.host.blend_type if upper.host else animation.action_blend_type
    if blend_type != "REPLACE" and take.is_shown:
        return True
    fcurves = upper.fcurves
    for fcurve in fcurves:
        first, last = fcurve.range()
        if len(fcurve.keyframe_points) >= max(FEWEST_CAPTURED_KEYS, (last - first) / 2):
            return False
    keyed = _owners(take.fcurves)
    return blend_type != "REPLACE" or not keyed or 2 * len(_owners(fcurves)) < len(keyed)


def _owners(fcurves: list[FCurve]) -> set[str]:
    return {fcurve.data_path.rpartition(".")[0] for fcurve in fcurves}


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


def sources_in_file() -> list[TakeSource]:
    """Return the take of every armature that has one; those that only follow another come last."""
    sources = []
    for candidate in bpy.data.objects:
        if candidate.type == "ARMATURE" and candidate.users_scene:
            with suppress(TakecutError):
                sources.append(find_source(candidate))
    return sorted(sources, key=lambda source: source.borrowed)


def playing_strips(armature: Object) -> list[NlaStrip]:
    """Return the strips that are not muted, bottom track first."""
    tracks = (track for track in armature.animation_data.nla_tracks if not track.mute)
    return [strip for track in tracks for strip in track.strips if strip.action and not strip.mute]
