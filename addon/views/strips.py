"""Takecut's NLA strips: which they are, whether the user has rearranged them, and updating them.

Strips and tracks take no custom properties. The armature lists the names of those that Takecut
wrote, with a checksum of how it left them.
"""

import json
import zlib
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil

import bpy
from bpy.types import Action, NlaStrip, NlaTrack, Object

from ..blender import versions
from ..blender.nla import remove_track
from ..state.source import TakeSource, shown_source
from .layout import Plan
from .names import unique

_STUB_FRAMES = 1 / 64
_SETTINGS = ("action_frame_start", "action_frame_end", "repeat", "blend_in", "blend_out")
_SWITCHES = ("mute", "use_reverse", "use_animated_time", "use_animated_influence")
_MODES = ("blend_type", "extrapolation")


@dataclass(frozen=True)
class Written:
    """What Takecut last wrote on an armature. `start` is the first strip's scene frame."""

    tracks: Sequence[str] = ()
    strips: Sequence[str] = ()
    start: float = 0.0
    checksum: int = 0

    @classmethod
    def on(cls, armature: Object) -> "Written":
        return cls(**json.loads(armature.takecut.strips or "{}"))


def tracks_of(armature: Object) -> list[NlaTrack]:
    """Return the tracks that hold any of Takecut's strips, bottom first."""
    names, action = set(Written.on(armature).strips), armature.takecut.action
    tracks = armature.animation_data.nla_tracks if armature.animation_data else ()
    return [t for t in tracks if any(s.name in names and s.action == action for s in t.strips)]


def are_rearranged(armature: Object) -> bool:
    """Whether the user has changed the strips, other than by sliding the whole take along."""
    tracks, source = tracks_of(armature), shown_source(armature)
    if not (tracks and source):
        return False
    host_stayed = source.host and source.placement.text == armature.takecut.timing
    return (
        bool(host_stayed and slide(armature)) or _checksum(tracks) != Written.on(armature).checksum
    )


def slide(armature: Object) -> float:
    """Return how far the user has slid strips that are not rearranged."""
    tracks = tracks_of(armature)
    return _start(tracks) - Written.on(armature).start if tracks else 0.0


def write(source: TakeSource, plans: Mapping[str, Sequence[Plan]]) -> None:
    """Make Takecut's tracks hold these strips, touching only those that differ."""
    armature = source.armature
    tracks, track_names = _ensure_tracks(source, list(plans))
    placed: list[tuple[NlaStrip, str]] = []
    for track, wanted in zip(tracks, plans.values(), strict=True):
        strips = _update_track(track, wanted, source)
        placed += zip(strips, (plan.name for plan in wanted), strict=True)
    _rename(placed)
    names = [strip.name for strip, _ in placed]
    written = Written(track_names, names, _start(tracks), _checksum(tracks))
    armature.takecut.strips = json.dumps(vars(written))


def remove(armature: Object) -> None:
    """Remove Takecut's strips, and its tracks unless the user has put strips on them."""
    written, action = Written.on(armature), armature.takecut.action
    names, tracks = set(written.strips), armature.animation_data.nla_tracks
    intact = [] if are_rearranged(armature) else tracks_of(armature)
    for track in list(tracks):
        ours = [s for s in track.strips if s.name in names and s.action == action]
        if track in intact or (track.name in written.tracks and len(ours) == len(track.strips)):
            remove_track(armature, track)
        else:
            for strip in ours:
                track.strips.remove(strip)
    armature.takecut.strips = ""


def _start(tracks: Sequence[NlaTrack]) -> float:
    return float(min(track.strips[0].frame_start for track in tracks))


def _checksum(tracks: Sequence[NlaTrack]) -> int:
    start, checksum = _start(tracks), 0
    for track in tracks:
        state: list[object] = [(strip.name, len(strip.modifiers)) for strip in track.strips]
        for name in ("frame_start", "frame_end"):
            state.append([round(frame - start, 1) for frame in _column(track, name)])
        state += [_column(track, name).tobytes() for name in _SETTINGS]
        for name in (*_SWITCHES, *_MODES):
            switches = [False] * len(track.strips)
            track.strips.foreach_get(name, switches)
            state.append(switches)
        checksum += zlib.crc32(repr(state).encode())
    return checksum


def _column(track: NlaTrack, name: str) -> "array[float]":
    values = array("f", bytes(4 * len(track.strips)))
    track.strips.foreach_get(name, values)
    return values


def _ensure_tracks(source: TakeSource, wanted: list[str]) -> tuple[list[NlaTrack], list[str]]:
    tracks, before = source.armature.animation_data.nla_tracks, Written.on(source.armature).tracks
    present = tracks_of(source.armature)
    present += [track for track in tracks if track.name in before and not track.strips]
    taken = {track.name for track in tracks if track not in present}
    names = [unique(name, taken) for name in wanted]
    if len(present) == len(names) and before == names:
        return present, names
    muted = {track.name for track in present if track.mute}
    all_muted = 0 < len(muted) == len(present)
    made, beneath = [], present[-1] if present else _track_with(source.host, tracks)
    for name in names:
        beneath = tracks.new(prev=beneath)
        beneath.name, beneath.select = name, False
        beneath.mute = all_muted or name in muted
        made.append(beneath)
    for track in present:
        remove_track(source.armature, track)
    return made, names


def _track_with(strip: NlaStrip | None, tracks: Sequence[NlaTrack]) -> NlaTrack | None:
    return next((track for track in tracks if strip and strip in track.strips.values()), None)


@contextmanager
def _stub_action() -> Iterator[Action]:
    """A new strip is as long as its action and must fit, so each starts out playing this one."""
    stub = bpy.data.actions.new("Takecut")
    stub.use_frame_range = True
    try:
        yield stub
    finally:
        bpy.data.actions.remove(stub)


def _update_track(track: NlaTrack, plans: Sequence[Plan], source: TakeSource) -> list[NlaStrip]:
    columns = ("frame_start", "frame_end", "action_frame_start", "action_frame_end")
    extents = zip(*(_column(track, name) for name in columns), strict=True)
    present = dict(zip(extents, track.strips, strict=True))
    kept = [present.pop(tuple(array("f", plan.extent)), None) for plan in plans]
    # Strips are created on whole frames, so add a sub-frame one before any later strip.
    for index, (plan, strip) in enumerate(zip(plans, kept, strict=True)):
        if strip is None and ceil(plan.start) + _STUB_FRAMES > plan.end:
            for later in filter(None, kept[index:]):
                track.strips.remove(later)
            kept[index:] = [None] * len(kept[index:])
            break
    for strip in present.values():
        track.strips.remove(strip)
    strips: list[NlaStrip] = kept
    if None in kept:  # Even an unused stub would have Blender rebuild its dependency graph.
        with _stub_action() as stub:
            strips = [
                s or _new_strip(track, plan, source, stub)
                for plan, s in zip(plans, kept, strict=True)
            ]
    for strip, plan in zip(strips, plans, strict=True):
        if strip.extrapolation != plan.extrapolation:
            strip.extrapolation = plan.extrapolation
    return strips


def _new_strip(track: NlaTrack, plan: Plan, source: TakeSource, stub: Action) -> NlaStrip:
    stub.frame_range = (plan.action_start, plan.action_start + _STUB_FRAMES)
    strip = track.strips.new("takecut", ceil(plan.start), stub)
    strip.use_sync_length = False  # Else leaving tweak mode resets the range.
    # Setting the range resizes the strip, and a rounding error would shove the next one along.
    strip.scale = 1 / 1024
    strip.frame_start_raw = plan.start
    strip.action_frame_end = plan.action_end
    strip.scale = plan.scale * (1 - 1e-6) if plan.scale != 1 else 1
    strip.frame_end_raw = plan.end
    versions.assign(strip, source.action, source.slot)
    strip.select = False
    shown = source.armature.takecut
    strip.blend_type = shown.blend_type
    if shown.influence < 1:
        strip.influence, strip.use_animated_influence = shown.influence, True
    return strip


def _rename(placed: Sequence[tuple[NlaStrip, str]]) -> None:
    """Blender adds ".001" to a name in use, so free each name before it is given again."""
    holders = {strip.name: (strip, name) for strip, name in placed if strip.name != name}
    while holders:
        chain = [holders.popitem()[1]]
        first_name = chain[0][0].name
        while chain[-1][1] in holders:
            chain.append(holders.pop(chain[-1][1]))
        if chain[-1][1] == first_name:
            chain[0][0].name = "takecut"
        for strip, name in reversed(chain):
            strip.name = name
