"""Markers and strips: views of the stored segmentation, written again whenever it changes."""

from collections.abc import Iterator
from dataclasses import replace

import bpy
from bpy.types import Object, Scene

from ...core.values import Segmentation
from ..blender import versions
from ..state import store
from ..state.source import TakeSource, find_source, playing_strips, shown_source
from ..state.store import Segmented
from ..state.timing import Placement
from . import markers, strips
from .layout import plan_strips


def show(segmented: Segmented, scene: Scene, replace_rearranged: bool = False) -> None:
    """Write the markers and strips, and let the strips drive the rig in place of the action.

    Strips that the user has rearranged stay as they are, unless `replace_rearranged`.
    """
    source = segmented.source
    armature = source.armature
    if not source.is_shown:
        _switch_to(source)
    markers.remove_orphans(scene)
    if replace_rearranged and strips.are_rearranged(armature):
        strips.remove(armature)
    if source.is_assigned and not strips.are_rearranged(armature):
        _take_over(armature)
    refresh(segmented, scene)


def commit(
    source: TakeSource, segmentation: Segmentation, scene: Scene, add_views: bool = True
) -> Segmented:
    """Store a correction and bring every view into line with it. See `refresh` for `add_views`."""
    segmented = store.save_edit(source, segmentation)
    refresh(segmented, scene, add_views)
    return segmented


def refresh(segmented: Segmented, scene: Scene, add_views: bool = True) -> None:
    """Like `show`, but an action that the user has assigned again, to edit its keys, stays.

    Without `add_views`, a take that has no markers, such as a hidden one, gets none.
    """
    source = segmented.source
    if not source.is_shown:
        if add_views:
            show(segmented, scene)
        return
    _write_strips(segmented, scene)
    write_markers(segmented, scene if add_views else None)
    _write_pose_markers(segmented, scene)
    for twin in duplicates(source):
        if not twin.armature.animation_data.use_tweak_mode:
            _write_strips(store.require(twin), scene)
            write_markers(store.require(twin))


def take_down(armature: Object) -> None:
    """Remove an armature's markers and strips, and give it back its action."""
    source, shown = shown_source(armature), armature.takecut
    for scene in bpy.data.scenes:
        markers.remove(scene, markers.key_in(scene, armature))
    if source:
        animation = armature.animation_data
        strips.remove(armature)
        if source.host is None and not source.is_assigned and find_source(armature) == source:
            _give_back(source)
        if shown.nla_was_off and source.is_assigned:
            animation.use_nla = False
    _let_go(armature)


def duplicates(source: TakeSource) -> Iterator[TakeSource]:
    """Yield the other armatures that show this take, and so share its segmentation."""
    for other in bpy.data.objects:
        if other.type == "ARMATURE" and other != source.armature and not other.library:
            twin = shown_source(other) if other.takecut.action == source.action else None
            if twin and twin.slot == source.slot and other.users:
                yield twin


def have_slid(source: TakeSource) -> bool:
    """Whether the user has slid all the strips together since they were written."""
    armature = source.armature
    if source.host or source.is_assigned:
        return False
    return bool(strips.slide(armature)) and not strips.are_rearranged(armature)


def are_displaced(segmented: Segmented, scene: Scene) -> bool:
    """Whether the take plays at another time than when its markers were written."""
    source = segmented.source
    ledger = scene.takecut_markers.get(markers.key_in(scene, source.armature))
    return bool(ledger and ledger.placement != segmented.clock.text) or have_slid(source)


def remove_pose_markers(source: TakeSource) -> None:
    markers.remove(source.action, _pose_key(source))


def _switch_to(source: TakeSource) -> None:
    armature, shown = source.armature, source.armature.takecut
    if not strips.are_rearranged(armature):
        strips.remove(armature)
    _let_go(armature, but=("markers", "nla_was_off"))
    shown.action, shown.slot = source.action, versions.handle(source.slot)
    shown.host = source.host.name if source.host else ""


def _take_over(armature: Object) -> None:
    """Unassign the action in favour of the strips, unless that would change the motion."""
    animation, shown = armature.animation_data, armature.takecut
    ours = set(strips.Written.on(armature).strips)
    mixes = any(strip.name not in ours for strip in playing_strips(armature))
    if not animation.use_nla:
        if mixes:  # Turning it on would have the user's strips play too.
            return
        animation.use_nla = shown.nla_was_off = True
    shown.blend_type, shown.extrapolation, shown.influence = (
        (animation.action_blend_type, animation.action_extrapolation, animation.action_influence)
        if mixes
        else ("REPLACE", "HOLD", 1)  # Blender ignores them on an action that plays alone.
    )
    if shown.host:
        shown.host = shown.timing = ""
    animation.action = None


def _give_back(source: TakeSource) -> None:
    """Assign the action again. If the user has keyed on top of it, it stays beneath, in a strip."""
    animation, action = source.armature.animation_data, source.action
    if animation.action is None:
        versions.assign(animation, action, source.slot)
        return
    track = animation.nla_tracks.new()
    strip = track.strips.new(action.name, 0, action)
    versions.assign(strip, action, source.slot)
    track.name, strip.scale = action.name, source.placement.scale
    strip.frame_start_ui = source.placement.scene_frame(strip.action_frame_start)


def _let_go(armature: Object, but: tuple[str, ...] = ()) -> None:
    action, armature.takecut.action = armature.takecut.action, None
    if action and not action.users:
        action.use_fake_user = True  # Blender would not save it otherwise.
    armature.takecut.reset(but=but)


def _write_strips(segmented: Segmented, scene: Scene) -> None:
    source = segmented.source
    armature = source.armature
    if strips.are_rearranged(armature):
        return
    timing = Placement.parse(armature.takecut.timing)
    if source.is_assigned and (timing != Placement() or strips.slide(armature)):
        return  # The action hides the strips, and plays at another time than they do.
    if have_slid(source):
        slid = replace(timing, offset=timing.offset + strips.slide(armature))
        armature.takecut.timing = slid.text
    plans = plan_strips(segmented, scene, by_class=scene.takecut.layout == "CLASSES")
    if plans:
        strips.write(source, plans)
        armature.takecut.timing = source.placement.text  # It outlasts the user's own strip.
    else:
        strips.remove(armature)


def write_markers(segmented: Segmented, wanted_in: Scene | None = None) -> None:
    """Write into one scene, and into any other that has this armature's markers already."""
    armature, clock = segmented.source.armature, segmented.clock
    if wanted_in:
        markers.ensure_key(wanted_in, armature)
    segmentation = segmented.segmentation
    first, end = clock.played
    marks = [
        (name, clock.marker_frame(max(segment.start, first)))
        for name, segment in zip(segmentation.names, segmentation.segments, strict=True)
        if segment.start < end and segment.end > first
    ]
    for scene in bpy.data.scenes:
        if scene == wanted_in or markers.key_in(scene, armature):
            markers.write(scene, armature.takecut.markers, armature.name, marks)
            scene.takecut_markers[armature.takecut.markers].placement = clock.text


def _write_pose_markers(segmented: Segmented, scene: Scene) -> None:
    source, segmentation = segmented.source, segmented.segmentation
    if scene.takecut.use_pose_markers:
        frames = (round(segmented.grid.action_frame(s.start)) for s in segmentation.segments)
        marks = list(zip(segmentation.names, frames, strict=True))
        markers.write(source.action, _pose_key(source), source.armature.name, marks)
    else:
        remove_pose_markers(source)


def _pose_key(source: TakeSource) -> str:
    return str(versions.slots(source.action).index(source.slot))
