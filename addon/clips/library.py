"""Clips as actions: writing them, stashing them, and telling which may be replaced."""

import json
import os
import zlib
from array import array
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty, IntVectorProperty, StringProperty
from bpy.types import Action, FCurve, NlaTrack, Object, PropertyGroup

from ...core.values import TakecutError
from ..blender import versions
from ..blender.keying import CONSTANT, LINEAR, all_keys_have, points_of, set_keys
from ..blender.nla import remove_track
from ..state.source import TakeSource

if TYPE_CHECKING:
    from .take import ClipCurve

VERSION = 1
_NEW_KEY = {"type": 0, "easing": 0, "handle_left_type": 4, "handle_right_type": 4}
"""A keyframe with automatic easing and clamped handles, as `foreach_get` spells it."""
_NEW_KEYS = {mode: {"interpolation": mode, **_NEW_KEY} for mode in (LINEAR, CONSTANT)}
_STRIP_EXTRAS = (
    "blend_in",
    "blend_out",
    "use_reverse",
    "use_animated_influence",
    "use_animated_time",
)


class TakecutClip(PropertyGroup):
    """On an action, as `takecut_clip`: where the clip came from, and how Takecut left it."""

    version: IntProperty(description="0 on an action that is no clip")
    # No pointer: appending a clip from an asset library would bring the whole take along.
    take: StringProperty(description="The key of the action that it was cut from")
    key: StringProperty(description="What clips that are cut from this action know it by")
    owner: StringProperty(description="The name of the action that was given the key")
    given: StringProperty(description="On a take: by slot, the clips that it was given, as JSON")
    slot: IntProperty(description="The handle of the take's slot")
    span: IntVectorProperty(size=2, description="The source frames that it was chosen from")
    choice: IntVectorProperty(size=2, description="The source frames that its choices go by")
    facts: StringProperty(description="Its entry in the list of clips, as JSON")
    rate: FloatProperty(description="Its frames a second")
    speed: FloatProperty(default=-1, description="Over the ground in units a second, or -1")
    score: FloatProperty(default=-1, description="How well its ends matched as a loop, or -1")
    checksum: StringProperty(description="Of the clip as it was made")
    form: StringProperty(description="A checksum of its channels' names and settings, as made")
    made_name: StringProperty(description="The name that it was given")
    recipe: StringProperty(description="What was asked for, as JSON")
    origin: StringProperty(description="Changes with its segment's cuts, name and keys")
    share: StringProperty(description="A checksum of its take's share of the set")
    is_mirrored: BoolProperty(description="It is cut from the take's mirror image")
    is_ticked: BoolProperty(
        name="Tick", description="Tick several clips to set them all at once", options=set()
    )
    is_baked: BoolProperty(description="It holds the evaluated pose, not the take's own keys")
    is_placeholder: BoolProperty(description="It is no clip, but stands for a rig's missing action")
    is_rest: BoolProperty(description="It is no clip, but names the channels that the take lacks")


def clips_of(source: TakeSource) -> list[Action]:
    """Return the take's clips that are on the armature's tracks, in the take's order."""
    tracks = source.armature.animation_data.nla_tracks
    actions = dict.fromkeys(track.strips[0].action for track in tracks if len(track.strips) == 1)
    clips = (action for action in actions if action and _is_clip_of(action, source))
    return sorted(clips, key=lambda action: action.takecut_clip.span[0])


def take_key(source: TakeSource) -> str:
    """Return what recipes know a take by."""
    return f"{_key(source.action)} {_slot_key(source)}"


def cut_from(action: Action) -> str:
    """Return the `take_key` of a clip's take."""
    return f"{action.takecut_clip.take} {versions.handle_key(action.takecut_clip.slot)}"


def source_of(clip: Action, armature: Object) -> TakeSource | None:
    """Return the take that one of an armature's clips was cut from, if it is still in the file."""
    record = clip.takecut_clip
    take = next((action for action in bpy.data.actions if _key(action) == record.take), None)
    return take and TakeSource(armature, take, versions.slot_with(take, record.slot))


def claim(source: TakeSource) -> str:
    """Give a take a key of its own if it has none, and return its `take_key`."""
    record = source.action.takecut_clip
    record.key, record.owner = _key(source.action) or os.urandom(16).hex(), source.action.name
    return take_key(source)


def identity(action: Action) -> tuple[int, ...]:
    """Return what tells a clip from the take's others, however it is trimmed or named."""
    return (*action.takecut_clip.choice, action.takecut_clip.is_mirrored)


def deleted(source: TakeSource) -> set[tuple[int, ...]]:
    """Return the `identity` of each clip that the user has taken off the armature."""
    given = _given(source).get(_slot_key(source), ())
    return set(map(tuple, given)) - set(map(identity, clips_of(source)))


def has_had_clips(source: TakeSource) -> bool:
    """Whether a take has clips, or had some until the user deleted them."""
    return bool(clips_of(source) or deleted(source))


def note_clips(source: TakeSource, gone: Iterable[tuple[int, ...]]) -> None:
    """Record the clips that a take has now and those that stay `gone`, for `deleted`."""
    own = {_slot_key(source): sorted({*gone, *map(identity, clips_of(source))})}
    source.action.takecut_clip.given = json.dumps(_given(source) | own)


def facts(action: Action) -> dict[str, Any]:
    """Return a clip's entry for the list, with its name and length as they are now."""
    record, (first, last) = action.takecut_clip, action.frame_range
    known = {"rate": record.rate, "speed": record.speed, "match": record.score}  # all 0.1.0 stored
    made = json.loads(record.facts or "{}") or {k: v for k, v in known.items() if v >= 0}
    length = {"frames": round(last - first) + 1, "seconds": round((last - first) / record.rate, 6)}
    return {**made, **length, "name": action.name, "loop": action.use_cyclic}


def replaceable(source: TakeSource) -> list[Action]:
    """Return the take's clips that the user has neither edited nor put to use."""
    stashed = {track.strips[0].action for track in _stashes(source.armature)}
    return [
        action
        for action in bpy.data.actions
        if _is_clip_of(action, source)
        and not action.library
        and action.users == (action in stashed) + action.use_fake_user
        and is_as_made(action)
    ]


def is_as_made(action: Action) -> bool:
    """Whether the user has changed nothing in a clip."""
    return not is_renamed(action) and is_unedited(action)


def is_renamed(action: Action) -> bool:
    return action.takecut_clip.made_name not in ("", action.name)


def is_unedited(action: Action) -> bool:
    """Whether nothing but its name has changed. 0.1.0 recorded neither a name nor a form."""
    record = action.takecut_clip
    fcurves = (f for slot in versions.slots(action) for f in versions.fcurves(action, slot))
    checksums = list(map(_curve_checksum, fcurves))
    return bool(
        None not in checksums
        and record.checksum == str(_outline(action) + sum(filter(None, checksums)))
        and record.form in ("", *_forms(action))
        and not any(group.mute or group.lock for group in versions.groups(action))
    )


def remove(armature: Object, actions: Iterable[Action]) -> None:
    """Remove clips and the tracks on which they are stashed."""
    doomed = set(actions)
    for track in _stashes(armature):
        if track.strips[0].action in doomed:
            remove_track(armature, track)
    bpy.data.batch_remove(doomed)


def write_keys(action: Action, slot: versions.Slot, curves: "Iterable[ClipCurve]") -> int:
    """Give an action these curves, and return their checksum for `seal`."""
    checksum, add_curve = 0, versions.curve_adder(action, slot)
    for curve in curves:
        fcurve = add_curve(curve.path, curve.index, curve.group)
        interpolation = CONSTANT if curve.steps else LINEAR
        set_keys(fcurve, curve.points, interpolation)
        checksum += _keys_checksum(curve.points.tobytes(), interpolation)
    return checksum


def add_markers(action: Action, frames_by_name: Mapping[str, Iterable[int]]) -> None:
    for name, frames in frames_by_name.items():
        for frame in frames:
            marker = action.pose_markers.new(name)
            marker.frame, marker.select = frame, False


def seal(action: Action, source: TakeSource, keys_checksum: int) -> None:
    """Record that an action, as it is now, is a clip that Takecut made of a claimed take."""
    record, take = action.takecut_clip, source.action.takecut_clip
    record.version, record.take, record.slot = VERSION, take.key, versions.handle(source.slot)
    record.made_name = action.name
    record.checksum, record.form = str(_outline(action) + keys_checksum), _forms(action)[0]


def stash(armature: Object, action: Action) -> None:
    """Put a clip on a track of its own, which is how exporters find it."""
    track = armature.animation_data.nla_tracks.new()
    track.name, track.mute, track.select = action.name, True, False
    strip = track.strips.new(action.name, int(action.frame_range[0]), action)
    versions.assign(strip, action, versions.slots(action)[0])
    strip.name, strip.select = action.name, False


def _key(take: Action) -> str:
    """Return what a take's clips know it by. A copy of a take has no claim on the original's."""
    record = take.takecut_clip
    owner = bpy.data.actions.get(record.owner, take)
    return "" if owner != take and owner.takecut_clip.key == record.key else str(record.key)


def _slot_key(source: TakeSource) -> str:
    return versions.handle_key(versions.handle(source.slot))


def _given(source: TakeSource) -> dict[str, Any]:
    return dict(json.loads((_key(source.action) and source.action.takecut_clip.given) or "{}"))


def _is_clip_of(action: Action, source: TakeSource) -> bool:
    record = action.takecut_clip
    if not record.version or record.take != _key(source.action):
        return False
    if record.version > VERSION:
        raise TakecutError(f"'{action.name}' was made by a newer Takecut: update it")
    return bool(versions.slot_with(source.action, record.slot) == source.slot)


def _stashes(armature: Object) -> list[NlaTrack]:
    """Return the tracks that are as `stash` left them."""
    tracks = (track for track in armature.animation_data.nla_tracks if len(track.strips) == 1)
    return [track for track in tracks if track.mute and _is_untouched(track)]


def _is_untouched(track: NlaTrack) -> bool:
    strip = track.strips[0]
    if strip.action is None or strip.modifiers or strip.blend_type != "REPLACE":
        return False
    if any(getattr(strip, name) for name in _STRIP_EXTRAS):
        return False
    ends = (strip.frame_start, strip.frame_end, strip.action_frame_start, strip.action_frame_end)
    return bool(track.name == strip.action.name and ends == 2 * tuple(strip.action.frame_range))


def _outline(action: Action) -> int:
    """Return a checksum of a clip's first name, range, markers, properties and asset data."""
    asset, name = action.asset_data, action.takecut_clip.made_name or action.name
    state = [
        (name, action.use_fake_user, action.use_cyclic, *action.frame_range),
        sorted((marker.frame, marker.name) for marker in action.pose_markers),
        sorted(key for key in action.keys() if not key.startswith("takecut")),  # noqa: SIM118
        asset and (asset.catalog_id, asset.description, asset.author, asset.tags.keys()),
        *filter(None, (asset.copyright, asset.license) if asset else ()),
    ]
    return zlib.crc32(repr(state).encode())


def _forms(action: Action) -> list[str]:
    """Return a checksum of the names of its slots, groups and channels, and one without slots.

    The second is that of a clip that was made before Blender had slots.
    """
    groups = sorted((group.name, group.color_set) for group in versions.groups(action))
    fcurves = versions.fcurves(action, versions.slots(action)[0])
    channels = sorted((fcurve.data_path, fcurve.array_index) for fcurve in fcurves)
    forms = ((slots, groups, channels) for slots in (versions.slot_names(action), []))
    return [str(zlib.crc32(repr(form).encode())) for form in forms]


def _curve_checksum(fcurve: FCurve) -> int | None:
    """Return a checksum of the keys, or None if any setting is not that of a new curve or key."""
    if fcurve.mute or fcurve.lock or fcurve.modifiers or fcurve.extrapolation != "CONSTANT":
        return None
    for interpolation, settings in _NEW_KEYS.items():
        if all_keys_have(fcurve, settings):
            return _keys_checksum(points_of(fcurve).tobytes(), interpolation)
    return None


def _keys_checksum(points: bytes, interpolation: int) -> int:
    """Sum up the keys' float32 frames and values, and an int32 for each one's interpolation."""
    return zlib.crc32(array("i", [interpolation]) * (len(points) // 8), zlib.crc32(points))
