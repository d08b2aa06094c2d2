"""Which clips Export writes: those of the takes as they are now.

A clip that is as Takecut made it is cut again from what the scene plays, under any name that the
user has given it. One that the user has edited is played from its action, if what it was cut from
is still the same. A take that has never had clips made is cut as if they were made now.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import bpy
from bpy.types import Action, Scene

from ...core.clips import Selection
from ..blender.jobs import Status, Steps
from ..state.source import TakeSource
from ..state.store import Segmented
from . import library
from .performance import Performance, as_cut, as_edited
from .planning import Planned, Planner, about, digest, plan_of
from .recipe import Recipe, scene_takes
from .retiming import at_true_speed
from .settings import ClipRequest

_SAME_CLIP = 0.5
"""A clip takes the place of one with which it has this share of their frames in common."""


@dataclass(eq=False)
class Gathered:
    """One take's clips in its order.

    Attributes:
        left_out: The names of the edited clips that are out of date.
        old_settings: Those of the edited clips, left out or not, whose settings have been changed
            in the panel since they were made.
    """

    take: Segmented
    clips: list[Performance] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    old_settings: list[str] = field(default_factory=list)


@dataclass(eq=False)
class _Set:
    """A recipe's takes, its clips that are as they were made, and what it gives now."""

    recipe: Recipe
    members: list[Segmented]
    untouched: set[Action] = field(default_factory=set)
    selections: Mapping[TakeSource, Selection] = field(default_factory=dict)


def gather(
    takes: Sequence[Segmented], request: ClipRequest, planner: Planner, outdated: bool = False
) -> Steps[list[Gathered]]:
    """Return these takes' clips. The arguments are as for `export_clips`."""
    every = scene_takes(planner.scene, takes)
    sets = _sets(takes, every, request.timed_by(planner.scene), planner.scene)
    for one in sets.values():
        taken = set(bpy.data.actions.keys()) - {action.name for action in one.untouched}
        one.selections = yield from planner.select(one.members, one.recipe.request, taken)
    found, renamed = [], dict[str, str]()
    for number, take in enumerate(takes):
        yield Status("Cutting clips", number / len(takes))
        with about(take):
            found.append(_of_take(take, sets, planner, renamed, outdated))
    for own in found:
        own.clips = [clip.following(renamed) for clip in own.clips]
    return found


def _sets(
    takes: Sequence[Segmented], every: Sequence[Segmented], request: ClipRequest, scene: Scene
) -> dict[str, _Set]:
    """Return by their recipes' texts the sets that hold any of the takes."""
    made: dict[str, list[Action]] = {}
    for action in (action for take in every for action in library.clips_of(take.source)):
        made.setdefault(action.takecut_clip.recipe, []).append(action)
    recipes = {text: Recipe.parse(text).following_panel(scene) for text in made if text}
    sets = {
        text: _Set(recipe, recipe.members(every), set(filter(library.is_as_made, made[text])))
        for text, recipe in recipes.items()
        if recipe.members(takes)
    }
    live = {take.source for one in sets.values() if one.untouched for take in one.members}
    if new := {take.source for take in takes if not library.has_had_clips(take.source)} - live:
        alike = (one for one in sets.values() if one.untouched and one.recipe.request == request)
        joined = next(alike, None) or sets.setdefault("new", _Set(Recipe(request), []))
        joined.members = [take for take in every if take.source in new or take in joined.members]
    return sets


def _of_take(
    take: Segmented,
    sets: Mapping[str, _Set],
    planner: Planner,
    renamed: dict[str, str],
    outdated: bool,
) -> Gathered:
    """Cut one take, and note in `renamed` the clips that go by another name than planned."""
    actions, character = library.clips_of(take.source), planner.character(take)
    texts = {action.takecut_clip.recipe for action in actions}
    own = {
        text: one
        for text, one in sets.items()
        if (text in texts if actions else one.untouched or text == "new")
        and any(member.source == take.source for member in one.members)
    }
    read = planner.read(take)
    plans = {text: plan_of(read, one.selections.get(take.source)) for text, one in own.items()}
    changed = [a for a in actions if not any(a in one.untouched for one in own.values())]
    recut = {
        action: successor
        for action in changed
        if library.is_unedited(action) and (successor := _successor(action, plans))
    }
    edited = [action for action in changed if action not in recut]
    current = [action for action in edited if _is_current(action, plans, take, outdated)]
    played = {action: as_edited(action, read, character) for action in current}
    found = [(_place(a), clip) for a, clip in at_true_speed(played, read, planner.scene).items()]
    names = {action.takecut_clip.origin: action.name for action in current}
    claimed = {*map(_place, current), *(one.place for one in recut.values())}
    # Clips of chosen segments were made in place of those segments' earlier ones.
    for text in sorted(own, key=lambda text: not own[text].recipe.request.chosen):
        made = [action for action in actions if action in own[text].untouched]
        wanted = [one.named(a.name) for a, one in recut.items() if a.takecut_clip.recipe == text]
        # A set gives the rest of its plan if the take still follows it. An untouched clip shows
        # that, and a take with no clips has only such sets. If the user has changed every clip,
        # it is the take's only set, or one with a clip that was merely renamed.
        follows_by_changed_clips = changed == actions and (len(own) == 1 or bool(wanted))
        if made or not actions or follows_by_changed_clips:
            wanted += _wanted(plans[text], take, own[text], made, claimed)
        if wanted:
            settings = planner.rooted(take, own[text].recipe.request)[1]
            clips = as_cut([one.clip for one in wanted], settings, read, character)
            found += zip((one.place for one in wanted), clips, strict=True)
            names |= {one.origin: one.clip.name for one in wanted}
            claimed |= {one.place for one in wanted}
    for one in (one for plan in plans.values() for one in plan if one.origin in names):
        renamed[one.clip.name] = names[one.origin]
    clips_in_order = [clip for _, clip in sorted(found, key=lambda pair: pair[0])]
    left_out = [action.name for action in edited if action not in current]
    old_settings = [action.name for action in edited if _has_old_settings(action, own)]
    return Gathered(take, clips_in_order, left_out, old_settings)


def _has_old_settings(action: Action, sets: Mapping[str, _Set]) -> bool:
    text = action.takecut_clip.recipe
    return text in sets and sets[text].recipe.request != Recipe.parse(text).request


def _successor(action: Action, plans: Mapping[str, list[Planned]]) -> Planned | None:
    """Return the clip that is planned now in an earlier clip's place, if there is one."""
    record = action.takecut_clip
    start, end = record.span

    def shared(one: Planned) -> float:
        first, last = one.clip.span
        return (min(end, last) - max(start, first)) / (max(end, last) - min(start, first))

    plan = (one for one in plans.get(record.recipe, ()) if one.clip.mirrored == record.is_mirrored)
    best = max(plan, key=shared, default=None)
    return best if best and shared(best) >= _SAME_CLIP else None


def _place(action: Action) -> tuple[int, ...]:
    return (*action.takecut_clip.span, action.takecut_clip.is_mirrored)


def _wanted(
    plan: Sequence[Planned],
    take: Segmented,
    of: _Set,
    made: Sequence[Action],
    claimed: Collection[tuple[int, ...]],
) -> list[Planned]:
    """Return the part of a take's plan that its untouched actions, `made`, stand for."""
    if of.recipe.takes.get(library.take_key(take.source)) != digest(plan):
        deleted = library.deleted(take.source)
        return [one for one in plan if one.place not in claimed and one.identity not in deleted]
    names = {action.takecut_clip.origin: action.name for action in made}
    planned = {clip.name for selection in of.selections.values() for clip, *_ in selection.named}
    return [
        one if name in planned else one.named(name)
        for one in plan
        if (name := names.get(one.origin))  # The user may have deleted some.
    ]


def _is_current(
    action: Action, plans: Mapping[str, list[Planned]], take: Segmented, outdated: bool
) -> bool:
    """Whether an edited clip goes out. If the user has named it, its class's name may change."""
    record, segmentation = action.takecut_clip, take.segmentation
    start, end = record.span
    included = [s for s in segmentation.segments if not segmentation.corrected.excludes(s)]
    if outdated:
        return any(segment.start <= (start + end) // 2 < segment.end for segment in included)
    if not record.recipe:  # 0.1.0 stored no more than the span.
        return any((segment.start, segment.end) == (start, end) for segment in included)
    plan = plans.get(record.recipe, ())
    if library.is_renamed(action):
        return any(record.origin.endswith(p.origin.removeprefix(p.clip.label)) for p in plan)
    return any(planned.origin == record.origin for planned in plan)
