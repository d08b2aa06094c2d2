"""Make Clips: each segment as an action of its own."""

from collections.abc import Iterable
from dataclasses import replace

import bpy
from bpy.types import Action, Scene

from ...core.clips import Clip, foot_plants, is_plain, plan_clips, speed_of
from ..blender import versions
from ..state import rest
from ..state.store import Segmented
from ..state.timing import scene_fps
from . import library
from .keyed_take import ClipCurve, KeyedTake
from .root_bone import added_root
from .settings import ClipRequest

FOOT_MARKERS = ("plant.L", "plant.R")
_ROOT = "root"


def make_clips(
    segmented: Segmented, scene: Scene, request: ClipRequest | None = None
) -> list[Action]:
    """Make and stash a take's clips, in place of those from before that are as they were made."""
    request = request or ClipRequest()
    settings, armature = request.settings, segmented.source.armature
    take = KeyedTake(segmented)
    rooted = request.use_root_bone or settings.root_bone
    if rooted or request.foot_plants or settings.loops != "none" or settings.root_motion != "keep":
        take.check_keys_lead()
    if not rooted:
        return _make(segmented, scene, request, take)

    def under(root: str) -> ClipRequest:
        return replace(request, settings=replace(settings, root_bone=root))

    rig = take.source.rig
    above = [rig.names[joint] for joint in rig.chain(take.source.body.root)[1:-1]]
    if above or settings.root_bone in armature.data.bones:
        return _make(segmented, scene, under(settings.root_bone or above[0]), take)
    with added_root(armature, settings.root_bone or _ROOT, take.y_up) as root:
        return _make(segmented, scene, under(root), KeyedTake(segmented))


def _make(
    segmented: Segmented, scene: Scene, request: ClipRequest, take: KeyedTake
) -> list[Action]:
    source, segmentation = segmented.source, segmented.segmentation
    rate = request.settings.rate or round(scene_fps(scene), 3)
    settings = replace(request.settings, rate=rate)
    # Until a guessed capture rate is confirmed, clips play as fast as the take does now.
    playing = scene_fps(scene) / abs(segmented.clock.step)
    step = playing / rate if segmentation.fps_guessed else None
    spans = [(segment.start, segment.end) for segment in segmentation.segments]
    old = library.replaceable(source)
    if settings.which == "chosen":
        chosen = {spans[index] for index in request.chosen}
        old = [action for action in old if tuple(action.takecut_clip.span) in chosen]
    taken = {action.name for action in bpy.data.actions} - {action.name for action in old}
    clips = plan_clips(take.source, segmentation, settings, request.chosen, taken, step)

    made: list[Action] = []
    try:
        for clip, curves in zip(clips, take.curves(clips, settings), strict=True):
            action, slot = versions.new_action(f"{clip.name[:8]} (new)", source.armature)
            made.append(action)
            _fill(action, slot, clip, curves)
            action.takecut_clip.span = spans[clip.index]
            if clip.loop or not is_plain(clip, settings):
                action.takecut_clip.speed = speed_of(take.source, clip) * take.unit
            if request.foot_plants:
                plants = foot_plants(take.source, clip)
                library.add_markers(action, dict(zip(FOOT_MARKERS, plants, strict=True)))
    except BaseException:
        bpy.data.batch_remove(made)
        raise
    library.remove(source.armature, old)
    rest.hold(source.armature, take.resting(made[0]))
    for clip, action in zip(clips, made, strict=True):
        action.name = clip.name
        if request.mark_assets:
            action.asset_mark()
            for tag in (clip.label, "loop")[: 1 + bool(clip.loop)]:
                action.asset_data.tags.new(tag, skip_if_exists=True)
        library.seal(action, source)
        library.stash(source.armature, action)
    return made


def _fill(action: Action, slot: versions.Slot, clip: Clip, curves: Iterable[ClipCurve]) -> None:
    library.write_keys(action, slot, curves)
    action.use_frame_range, action.frame_range = True, (0, len(clip.frames) - 1)
    action.takecut_clip.rate = clip.rate
    if clip.loop:
        action.use_cyclic, action.takecut_clip.score = True, clip.loop.score
