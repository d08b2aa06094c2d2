"""Watching a clip. The clip that plays is the one whose track is soloed."""

from collections.abc import Iterator

from bpy.types import Action, NlaTrack, Object, Scene

from ...core.values import TakecutError
from ..views import framing, playhead


def clip_tracks(armature: Object) -> Iterator[tuple[NlaTrack, Action]]:
    """Yield the clips that are on an armature's tracks, of whichever take. It parses nothing."""
    for track in armature.animation_data.nla_tracks if armature.animation_data else ():
        action = strips[0].action if len(strips := track.strips) == 1 else None
        if action and action.takecut_clip.version:
            yield track, action


def watched(armature: Object) -> Action | None:
    return next((action for track, action in clip_tracks(armature) if track.is_solo), None)


def watch(armature: Object, clip: Action, scene: Scene) -> None:
    """Have the armature play only this clip, over and over."""
    if not armature.animation_data.use_nla:
        raise TakecutError(f"the NLA of '{armature.name}' is switched off")
    stop(scene)
    track = next(track for track, action in clip_tracks(armature) if action == clip)
    track.is_solo = True
    first, last = round(track.strips[0].frame_start), round(track.strips[0].frame_end)
    playhead.loop(scene, first, last - clip.use_cyclic)  # A loop's last frame repeats its first.
    scene.frame_current = first
    framing.reveal_in_editors(scene, first)


def stop(scene: Scene) -> None:
    """Have every armature that shows a clip play its take again."""
    for armature in (one for one in scene.objects if one.type == "ARMATURE"):
        for track, _ in clip_tracks(armature):
            if track.is_solo:
                track.is_solo = scene.use_preview_range = False
