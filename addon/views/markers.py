"""Takecut's markers. Markers take no custom properties, so each scene lists their owners."""

import json
from collections.abc import Sequence
from itertools import compress

import bpy
from bpy.props import StringProperty
from bpy.types import Action, Object, PropertyGroup, Scene, TimelineMarker

from ..state.store import new_id
from .names import fit, unique

Mark = tuple[str, int]
"""A marker's name and frame."""

_ARMATURE = "armature "


class TakecutMarkers(PropertyGroup):
    """In a scene's or an action's `takecut_markers`: the markers that were written for one take."""

    owner: StringProperty(description="The name of the armature or video when they were written")
    prefix: StringProperty(description="Sets the names apart from those of other takes")
    marks: StringProperty(default="[]", description="Each marker's name and frame, as JSON")
    # Kept beside the markers, because undo may restore the armature and leave the scene as it is.
    placement: StringProperty(description="When the take played as they were written")


def write(holder: Scene | Action, key: str, owner: str, marks: Sequence[Mark]) -> None:
    """Replace the markers listed under `key`, and no others."""
    markers, ledgers = _markers(holder), holder.takecut_markers
    ledger = ledgers.get(key)
    if ledger is None:
        crowded = any(marker for other in ledgers for marker in owned(holder, other.name))
        ledger = ledgers.add()
        ledger.name, ledger.prefix = key, f"{fit(owner, 24)}: " if crowded else ""
    spare = [marker for marker in owned(holder, key) if marker]
    own = set(spare)
    taken = {marker.name for marker in markers if marker not in own}
    prefix = ledger.prefix
    named = [(unique(prefix + name, taken), frame) for name, frame in marks]
    by_frame = {marker.frame: marker for marker in spare}
    for name, frame in named:
        marker = by_frame.pop(frame, None)
        if marker is None:
            marker = markers.new(name)
            marker.frame, marker.select = frame, False
            continue
        own.remove(marker)
        if marker.name != name:
            marker.name = name
    for marker in own:
        markers.remove(marker)
    ledger.owner, ledger.marks = owner, json.dumps(named)


def remove(holder: Scene | Action, key: str) -> None:
    if key and key in holder.takecut_markers:
        for marker in filter(None, owned(holder, key)):
            _markers(holder).remove(marker)
        holder.takecut_markers.remove(holder.takecut_markers.find(key))


def owned(holder: Scene | Action, key: str) -> list[TimelineMarker | None]:
    """Return the markers written under `key`, in order, wherever they have been dragged.

    One that the user has deleted, renamed or bound to a camera is no longer Takecut's, and is None.
    """
    by_name: dict[str, list[TimelineMarker]] = {}
    for marker in _markers(holder):
        if marker.camera is None:
            by_name.setdefault(marker.name, []).append(marker)
    found = []
    for name, frame in written(holder, key):
        namesakes = by_name.get(name, [])
        if len(namesakes) > 1:  # The user has made copies.
            namesakes = [marker for marker in namesakes if marker.frame == frame]
        found.append(namesakes[0] if namesakes else None)
    return found


def disown_missing(scene: Scene) -> None:
    """Forget the markers that are gone, so that a user's marker of that name is left alone."""
    for ledger in () if scene.library else scene.takecut_markers:
        if None in (found := owned(scene, ledger.name)):
            ledger.marks = json.dumps(list(compress(written(scene, ledger.name), found)))


def written(holder: Scene | Action, key: str) -> list[Mark]:
    ledger = holder.takecut_markers.get(key)
    return json.loads(ledger.marks) if ledger else []


def dragged(scene: Scene, key: str) -> dict[int, int]:
    """Return where each marker that has moved was written, and where it is now."""
    pairs = zip(written(scene, key), owned(scene, key), strict=True)
    return {frame: now.frame for (_, frame), now in pairs if now and now.frame != frame}


def users_markers(scene: Scene) -> list[TimelineMarker]:
    """Return the markers that Takecut did not write."""
    ours = {marker for ledger in scene.takecut_markers for marker in owned(scene, ledger.name)}
    return [marker for marker in scene.timeline_markers if marker not in ours]


def key_in(scene: Scene, armature: Object) -> str:
    """Return the key of an armature's markers in a scene, or "" if it has none there.

    A duplicate inherits the key of its original, but not the markers.
    """
    key: str = armature.takecut.markers
    ledger = scene.takecut_markers.get(key) if key and not scene.library else None
    if ledger is None:
        return ""
    claimants = (o for o in scene.objects if o.type == "ARMATURE" and o.takecut.markers == key)
    owner = min(claimants, key=lambda o: (o.name != ledger.owner, o.session_uid), default=None)
    return key if owner == armature else ""


def ensure_key(scene: Scene, armature: Object) -> str:
    key: str = armature.takecut.markers
    if not key or (key in scene.takecut_markers and not key_in(scene, armature)):
        key = armature.takecut.markers = _ARMATURE + new_id()
    return key


def remove_orphans(scene: Scene) -> None:
    """Remove the markers of armatures that have left the scene."""
    claimed = {o.takecut.markers for o in scene.objects if o.type == "ARMATURE"}
    for key in set(scene.takecut_markers.keys()) - claimed:
        if key.startswith(_ARMATURE):
            remove(scene, key)


def _markers(holder: Scene | Action) -> bpy.types.bpy_prop_collection:
    return holder.timeline_markers if isinstance(holder, Scene) else holder.pose_markers
