"""Make Clips: each segment as an action of its own. This loads numpy, so import it late."""

from collections.abc import Iterable
from dataclasses import replace

import bpy
from bpy.types import Action, Scene

from ...core.clips.plan import Clip, plan_clips
from ...core.clips.shape import foot_plants, is_plain, speed_of
from .. import versions
from ..store import Segmented
from ..timing import scene_fps
from . import library, rest
from .motion import Curve, Motion
from .root_bone import added_root
from .settings import Request

FOOT_MARKERS = ("plant.L", "plant.R")
_ROOT = "root"


def make_clips(segmented: Segmented, scene: Scene, request: Request | None = None) -> list[Action]:
    """Make and stash a take's clips, in place of those from before that are as they were made."""
    request = request or Request()
    settings, armature = request.settings, segmented.source.armature
    motion = Motion(segmented)
    rooted = request.use_root_bone or settings.root_bone
    if rooted or request.foot_plants or settings.loops != "none" or settings.root_motion != "keep":
        motion.check_keys_lead()
    if not rooted:
        return _make(segmented, scene, request, motion)

    def under(root: str) -> Request:
        return replace(request, settings=replace(settings, root_bone=root))

    rig = motion.source.rig
    above = [rig.names[joint] for joint in rig.chain(motion.source.body.root)[1:-1]]
    if above or settings.root_bone in armature.data.bones:
        return _make(segmented, scene, under(settings.root_bone or above[0]), motion)
    with added_root(armature, settings.root_bone or _ROOT, motion.y_up) as root:
        return _make(segmented, scene, under(root), Motion(segmented))


def _make(segmented: Segmented, scene: Scene, request: Request, motion: Motion) -> list[Action]:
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
    clips = plan_clips(motion.source, segmentation, settings, request.chosen, taken, step)

    made: list[Action] = []
    try:
        for clip, curves in zip(clips, motion.curves(clips, settings), strict=True):
            action, slot = versions.new_action(f"{clip.name[:8]} (new)", source.armature)
            made.append(action)
            _fill(action, slot, clip, curves)
            action.takecut_clip.span = spans[clip.index]
            if clip.loop or not is_plain(clip, settings):
                action.takecut_clip.speed = speed_of(motion.source, clip) * motion.unit
            if request.foot_plants:
                plants = foot_plants(motion.source, clip)
                library.add_markers(action, dict(zip(FOOT_MARKERS, plants, strict=True)))
    except BaseException:
        bpy.data.batch_remove(made)
        raise
    library.remove(source.armature, old)
    rest.hold(source.armature, motion.resting(made[0]))
    for clip, action in zip(clips, made, strict=True):
        action.name = clip.name
        if request.mark_assets:
            action.asset_mark()
            for tag in (clip.label, "loop")[: 1 + bool(clip.loop)]:
                action.asset_data.tags.new(tag, skip_if_exists=True)
        library.seal(action, source)
        library.stash(source.armature, action)
    return made


def _fill(action: Action, slot: versions.Slot, clip: Clip, curves: Iterable[Curve]) -> None:
    library.write_keys(action, slot, curves)
    action.use_frame_range, action.frame_range = True, (0, len(clip.frames) - 1)
    action.takecut_clip.rate = clip.rate
    if clip.loop:
        action.use_cyclic, action.takecut_clip.score = True, clip.loop.score
