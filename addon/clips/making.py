"""Make Clips: each clip of a set of takes as an action of its own."""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

import bpy
from bpy.types import Action, Scene

from ...core.clips import Clip, Selection, facts_of, foot_plants
from ...core.values import TakecutError, index_at
from ..blender import versions
from ..blender.jobs import Status, Steps
from ..blender.keying import Channel
from ..state import rest
from ..state.source import TakeSource
from ..state.store import Segmented
from ..views.review import is_editable
from . import library
from .planning import NOTHING, Planned, Planner, about, digest, plan_of
from .recipe import Recipe, note_panel, scene_takes
from .settings import ClipRequest
from .take import ClipTake

FOOT_MARKERS = ("plant.L", "plant.R")


@dataclass(eq=False)
class _Draft:
    """One take's new clips, each with its keys' checksum, before they replace the `old` ones.

    Those that the user has `deleted` are not made again.
    """

    source: TakeSource
    old: list[Action]
    deleted: Set[tuple[int, ...]] = frozenset()
    digest: str = ""
    new: dict[Action, tuple[Clip, int]] = field(default_factory=dict)
    resting: set[Channel] = field(default_factory=set)


def make_clips(
    takes: Sequence[Segmented], scene: Scene, request: ClipRequest, share: Selection | None = None
) -> Steps[list[Action]]:
    """Make and stash the takes' clips, in place of those from before that are as they were made.

    A failure or a cancel leaves all as it was. `share` is as for `Planner`.
    """
    request = request.timed_by(scene)
    old = {t.source: _within(library.replaceable(t.source), t, request.chosen) for t in takes}
    with Planner(scene, share=share) as planner:
        selections = yield from planner.select(takes, request, _names_but(old))
        if not selections:
            raise TakecutError(NOTHING)
        drafts = [_Draft(take.source, old[take.source]) for take in takes]
        yield from _fill(drafts, planner, takes, request, selections)
    if request.chosen:  # The other segments' clips stay as they are.
        drafts = [replace(draft, deleted=library.deleted(draft.source)) for draft in drafts]
    return _commit(drafts, Recipe(request, panel=note_panel(scene)))


def remake_clips(texts: Iterable[str], changed: Sequence[Segmented], scene: Scene) -> Steps[None]:
    """Follow new choices in the `changed` takes, in the sets that have these recipes.

    The other takes' clips are made again only where they differ, as when their loop is renamed.
    """
    every, touched = scene_takes(scene, changed), {take.source for take in changed}
    with Planner(scene) as planner:
        sets = {}
        for text in texts:
            sets[text] = yield from _redrafts(planner, text, every, touched)
    for text, drafts in sets.items():
        _commit(drafts, Recipe.parse(text))


def _redrafts(
    planner: Planner, text: str, every: Sequence[Segmented], touched: Set[TakeSource]
) -> Steps[list[_Draft]]:
    """Looking for edits in a clip is slow, so that is done only in the takes to be made again.

    An edited clip keeps its name, which may change the plan and so which takes those are.
    """
    recipe = Recipe.parse(text)
    members = recipe.members(every)
    old = {take.source: _made_with(text, library.clips_of(take.source)) for take in members}
    unchecked, checked = touched & old.keys(), set[TakeSource]()
    while True:
        old |= {source: _made_with(text, library.replaceable(source)) for source in unchecked}
        checked |= unchecked
        selections = yield from planner.select(members, recipe.request, _names_but(old), True)
        stale = {one for one in old if one in touched or _is_stale(one, text, selections)}
        if not (unchecked := stale - checked):
            break
    for source in stale & selections.keys():
        selections[source] = _but_others(selections[source], source, text)
    takes = [take for take in members if take.source in stale]
    drafts = [_Draft(t.source, old[t.source], library.deleted(t.source)) for t in takes]
    yield from _fill(drafts, planner, takes, recipe.request, selections)
    return drafts


def _within(actions: list[Action], take: Segmented, chosen: Sequence[int]) -> list[Action]:
    """Return the clips that lie in the segments at these frames; with no frames, all."""
    segments = take.segmentation.segments
    indices = {index_at(segments, frame) for frame in chosen}
    spans = [(segments[index].start, segments[index].end) for index in indices]

    def lies_in(first: int, last: int) -> bool:
        return any(start <= first and last <= end for start, end in spans)

    return [action for action in actions if not chosen or lies_in(*action.takecut_clip.span)]


def _made_with(text: str, actions: Iterable[Action]) -> list[Action]:
    return [action for action in actions if action.takecut_clip.recipe == text]


def _names_but(old: Mapping[TakeSource, list[Action]]) -> set[str]:
    return set(bpy.data.actions.keys()) - {action.name for some in old.values() for action in some}


def _signature(selection: Selection | None) -> str:
    """Return a text that changes with all that a choice in another take can change in a share."""
    clips = [
        (clip.name, clip.span, loop and (loop.name, zlib.crc32(loop.poses.rotations.tobytes())))
        for clip, _, loop in (selection.named if selection else ())
    ]
    return str(zlib.crc32(repr(clips).encode()))


def _is_stale(source: TakeSource, text: str, selections: Mapping[TakeSource, Selection]) -> bool:
    """Whether a take still follows a recipe, and its share of the set is no longer the same."""
    clips = library.clips_of(source)
    own = _made_with(text, clips)
    made = {action.takecut_clip.share for action in own} or {_signature(None)}
    follows = bool(own or not clips) and is_editable(source)
    return follows and _signature(selections.get(source)) not in made


def _but_others(selection: Selection, source: TakeSource, text: str) -> Selection:
    """Leave out the clips that were made since with other settings, for chosen segments."""
    others = (a for a in library.clips_of(source) if a.takecut_clip.recipe not in ("", text))
    spans = {tuple(a.takecut_clip.span) for a in others if library.is_as_made(a)}
    named = tuple(one for one in selection.named if one[0].span not in spans)
    return replace(selection, named=named)


def _fill(
    drafts: Sequence[_Draft],
    planner: Planner,
    takes: Sequence[Segmented],
    request: ClipRequest,
    selections: Mapping[TakeSource, Selection],
) -> Steps[None]:
    """Write the new actions. They are removed again if the planner's block fails."""

    def discard(failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            bpy.data.batch_remove([action for draft in drafts for action in draft.new])

    planner.push(discard)
    for number, (take, draft) in enumerate(zip(takes, drafts, strict=True)):
        yield Status("Making clips", number / len(takes))
        with about(take):
            _write(draft, planner, take, request, selections.get(take.source))


def _write(
    draft: _Draft,
    planner: Planner,
    take: Segmented,
    request: ClipRequest,
    selection: Selection | None,
) -> None:
    if not (selection and selection.named):
        draft.digest = digest([])
        return
    read, settings = planner.rooted(take, request)
    plan, share = plan_of(read, selection), _signature(selection)
    draft.digest = digest(plan)
    if not (plan := [planned for planned in plan if planned.identity not in draft.deleted]):
        return
    curves, draft.resting = read.curves([planned.clip for planned in plan], settings)
    for planned, own in zip(plan, curves, strict=True):
        action, slot = versions.new_action(f"{planned.clip.name[:8]} (new)", take.source.armature)
        draft.new[action] = planned.clip, 0
        draft.new[action] = planned.clip, library.write_keys(action, slot, own)
        action.takecut_clip.share = share
        _describe(action, planned, request, read)


def _describe(action: Action, planned: Planned, request: ClipRequest, take: ClipTake) -> None:
    clip, record = planned.clip, action.takecut_clip
    facts = facts_of(take.source, clip, take.unit)
    action.use_frame_range, action.frame_range = True, (0, len(clip.frames) - 1)
    record.rate, record.span, record.origin = clip.rate, clip.span, planned.origin
    record.choice, record.is_mirrored = clip.key, clip.mirrored
    record.speed, record.facts = facts.speed, json.dumps(facts.as_dict())
    record.is_baked, record["frames"] = bool(take.baked), clip.frames[clip.order].tolist()
    if clip.loop:
        action.use_cyclic, record.score = True, clip.loop.score
    if request.foot_plants:
        plants = foot_plants(take.source, clip)
        library.add_markers(action, dict(zip(FOOT_MARKERS, plants, strict=True)))


def _commit(drafts: Sequence[_Draft], recipe: Recipe) -> list[Action]:
    """Put the new clips in place of the old, and note their digests in the set's recipe."""
    for draft in drafts:  # All go first: a name may pass from one take to another.
        library.remove(draft.source.armature, draft.old)
    digests = {library.claim(draft.source): draft.digest for draft in drafts}
    made = [action for draft in drafts for action in draft.new]
    text = replace(recipe, takes={**recipe.takes, **digests}).text
    for action in (*_made_with(recipe.text, bpy.data.actions), *made):
        action.takecut_clip.recipe = text
    for draft in drafts:
        rest.hold(draft.source.armature, draft.resting)
        for action, (clip, checksum) in draft.new.items():
            action.name = clip.name
            if recipe.request.mark_assets:
                action.asset_mark()
                for tag in (clip.label, "loop")[: 1 + bool(clip.loop)]:
                    action.asset_data.tags.new(tag, skip_if_exists=True)
            library.seal(action, draft.source, checksum)
            library.stash(draft.source.armature, action)
        library.note_clips(draft.source, draft.deleted)
    return made
