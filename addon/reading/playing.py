"""Playing a take as the user's scene does, but in a scene of its own.

The playhead stays where it is, and skinned meshes, which would take most of the time, are left out.
The objects are the user's own, so whatever follows them or leads them plays along.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from bpy.types import Depsgraph, NlaTrack, Object

from ..blender import versions
from ..blender.links import upstream
from ..blender.temporary import Temporary
from ..state.source import TakeSource, playing_strips

Seek = Callable[[float], Depsgraph]
"""Goes to one of the take's action frames."""


@contextmanager
def playing(
    source: TakeSource, others: Iterable[Object] = (), rest: bool = False
) -> Iterator[Seek]:
    """Play the whole take with its layers, whatever is being watched and wherever its strips are.

    Args:
        source: The take.
        others: Objects to evaluate too.
        rest: Leave every armature in its rest position.
    """
    placement, shown = source.placement, dict.fromkeys((source.armature, *others))
    with Temporary() as temporary:
        scene = temporary.scene()
        for one in shown:
            scene.collection.objects.link(one)
            temporary.set(one, "hide_viewport", False)
        for one in dict.fromkeys((*shown, *upstream(source.armature))):
            if one.type == "ARMATURE":
                temporary.set(one.data, "pose_position", "REST" if rest else "POSE")
                _stop_watching_clips(one, temporary)
        if source.armature.animation_data and not source.borrowed:
            _play_whole(source, temporary)

        def seek(action_frame: float) -> Depsgraph:
            frame, subframe = divmod(placement.scene_frame(action_frame), 1)
            scene.frame_set(int(frame), subframe=subframe)
            return scene.view_layers[0].depsgraph

        yield seek


def _stop_watching_clips(armature: Object, temporary: Temporary) -> None:
    animation = armature.animation_data
    for track in animation.nla_tracks if animation else ():
        if any(strip.action and strip.action.takecut_clip.version for strip in track.strips):
            temporary.set(track, "is_solo", False)


def _play_whole(source: TakeSource, temporary: Temporary) -> None:
    armature, animation = source.armature, source.armature.animation_data
    layers = {layer.action for layer in source.layers}
    own_strip = source.host if source.is_changed_by_host else None
    strips = [strip for strip in playing_strips(armature) if strip.action not in layers]
    for strip in strips:
        temporary.set(strip, "mute", strip != own_strip)
    for track in animation.nla_tracks:
        temporary.set(track, "is_solo", False)
    if source.is_assigned:
        if source.slot is not None:
            temporary.set(animation, "action_slot", source.slot)
        return
    if animation.action and animation.action not in layers:
        temporary.set(animation, "action", None)
    temporary.set(animation, "use_nla", True)
    if source.fcurves and not own_strip:
        own = [t for t in animation.nla_tracks if any(s.action == source.action for s in t.strips)]
        _add_strip(source, own[-1] if own else None, temporary)


def _add_strip(source: TakeSource, beneath: NlaTrack | None, temporary: Temporary) -> None:
    """Play the whole action, at the frames at which its layers and targets expect it."""
    armature, placement = source.armature, source.placement
    tracks, active = armature.animation_data.nla_tracks, armature.animation_data.nla_tracks.active
    track = tracks.new(prev=beneath)

    @temporary.callback
    def remove() -> None:
        with suppress(ReferenceError):
            armature.animation_data.nla_tracks.remove(track)
            if active:
                tracks.active = active

    strip = track.strips.new("Takecut take", 0, source.action)
    versions.assign(strip, source.action, source.slot)
    ends = [end for fcurve in source.fcurves for end in fcurve.range()]
    first, last = min(ends), max(*ends, min(ends) + 1)
    strip.use_sync_length = False
    strip.action_frame_end = last
    strip.action_frame_start = first
    strip.scale, strip.use_reverse = abs(placement.scale), placement.scale < 0
    strip.frame_start_raw, strip.frame_end_raw = sorted(map(placement.scene_frame, (first, last)))
    mixing = source.host or armature.takecut
    strip.blend_type = mixing.blend_type
    if mixing.influence < 1 and not source.host:
        strip.influence, strip.use_animated_influence = mixing.influence, True
