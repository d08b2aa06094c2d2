"""Make Clips: each segment as an action of its own."""

from dataclasses import replace

import bpy
from bpy.types import Action, Scene

from ...core.clips import foot_plants, is_plain, speed_of
from ...core.values import TakecutError
from ..blender import versions
from ..state import rest
from ..state.store import Segmented
from ..state.timing import scene_fps
from . import library
from .recipe import Planned, Recipe, digest
from .root_bone import added_root
from .settings import ClipRequest
from .take import ClipTake

FOOT_MARKERS = ("plant.L", "plant.R")
_ROOT = "root"


def make_clips(
    segmented: Segmented, scene: Scene, request: ClipRequest | None = None
) -> list[Action]:
    """Make and stash a take's clips, in place of those from before that are as they were made."""
    request = request or ClipRequest()
    settings, armature = request.settings, segmented.source.armature
    take = ClipTake(segmented)
    if not (request.use_root_bone or settings.root_bone):
        return _make(segmented, scene, request, take)

    def under(root: str) -> ClipRequest:
        return replace(request, settings=replace(settings, root_bone=root))

    rig = take.source.rig
    above = [rig.names[joint] for joint in rig.chain(take.source.body.root)[1:-1]]
    if above or settings.root_bone in armature.data.bones:
        return _make(segmented, scene, under(settings.root_bone or above[0]), take)
    with added_root(armature, settings.root_bone or _ROOT, take.y_up) as root:
        return _make(segmented, scene, under(root), ClipTake(segmented))


def _make(segmented: Segmented, scene: Scene, request: ClipRequest, take: ClipTake) -> list[Action]:
    source, segmentation = segmented.source, segmented.segmentation
    rate = request.settings.rate or round(scene_fps(scene), 3)
    settings = replace(request.settings, rate=rate)
    spans = [(segment.start, segment.end) for segment in segmentation.segments]
    old = library.replaceable(source)
    chosen: set[tuple[int, int]] = set()
    if settings.which == "chosen":
        chosen = {spans[index] for index in request.chosen}
        old = [action for action in old if _lies_in(action, chosen)]
    taken = {action.name for action in bpy.data.actions} - {action.name for action in old}
    recipe = Recipe(settings, tuple(sorted((start + end) // 2 for start, end in chosen)))
    plan = recipe.plan(take, scene, taken)
    if not plan:
        raise TakecutError("there is nothing to make clips of: no segment is chosen and included")
    clips = [planned.clip for planned in plan]
    curves, resting = take.curves(clips, settings)

    made: dict[Action, int] = {}
    try:
        for planned, own in zip(plan, curves, strict=True):
            action, slot = versions.new_action(f"{planned.clip.name[:8]} (new)", source.armature)
            made[action] = 0
            made[action] = library.write_keys(action, slot, own)
            _describe(action, planned, request, take)
    except BaseException:
        bpy.data.batch_remove(list(made))
        raise
    library.remove(source.armature, old)
    rest.hold(source.armature, resting)
    texts = recipe.text, digest(plan)
    for clip, (action, checksum) in zip(clips, made.items(), strict=True):
        action.name = clip.name
        action.takecut_clip.recipe, action.takecut_clip.plan = texts
        if request.mark_assets:
            action.asset_mark()
            for tag in (clip.label, "loop")[: 1 + bool(clip.loop)]:
                action.asset_data.tags.new(tag, skip_if_exists=True)
        library.seal(action, source, checksum)
        library.stash(source.armature, action)
    return list(made)


def _lies_in(action: Action, spans: set[tuple[int, int]]) -> bool:
    first, last = action.takecut_clip.span
    return any(start <= first and last <= end for start, end in spans)


def _describe(action: Action, planned: Planned, request: ClipRequest, take: ClipTake) -> None:
    clip, record = planned.clip, action.takecut_clip
    action.use_frame_range, action.frame_range = True, (0, len(clip.frames) - 1)
    record.rate, record.span, record.origin = clip.rate, planned.span, planned.origin
    record.is_baked, record["frames"] = bool(take.baked), clip.frames[clip.order].tolist()
    if clip.loop:
        action.use_cyclic, record.score = True, clip.loop.score
    if clip.loop or not is_plain(clip, request.settings):
        record.speed = speed_of(take.source, clip) * take.unit
    if request.foot_plants:
        plants = foot_plants(take.source, clip)
        library.add_markers(action, dict(zip(FOOT_MARKERS, plants, strict=True)))
