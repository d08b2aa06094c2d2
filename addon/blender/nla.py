"""NLA helpers: which strips change their action's motion, and removing tracks safely."""

from bpy.types import NlaStrip, NlaTrack, Object


def remove_track(armature: Object, track: NlaTrack) -> None:
    """Remove a track. If it were still soloed, Blender would go on muting all the others."""
    if track.is_solo:
        track.is_solo = False
    armature.animation_data.nla_tracks.remove(track)


def remove_all_tracks(copy: Object) -> None:
    """Empty the NLA of one of Takecut's own copies of an armature."""
    for track in list(copy.animation_data.nla_tracks):
        remove_track(copy, track)


def changes_motion(strip: NlaStrip) -> bool:
    """Whether a strip fades, warps or modifies its action, beyond placing it in time."""
    animated = strip.use_animated_time or strip.use_animated_influence
    return bool(animated or strip.blend_in or strip.blend_out or strip.modifiers)
