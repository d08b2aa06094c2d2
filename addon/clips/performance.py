"""A take's clips as they are to be written: up to date, and free of the rig that made them.

A clip that is as Takecut made it is cut again from what the scene plays now. One that the user has
edited is played from its action, if what it was cut from is still the same.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import bpy
import numpy as np
from bpy.types import Action, Object

from ...core.clips import Clip, ClipSettings, shape
from ...core.numeric import Floats, inverted
from ...core.values import TakecutError
from ..blender import versions
from ..blender.nla import remove_all_tracks
from ..blender.temporary import Temporary
from ..reading.evaluated import evaluated_weights, world_reader
from ..state.store import Segmented
from ..views.framing import set_rate
from . import library
from .character import Character
from .recipe import Planned, Recipe, digest
from .take import ClipTake


@dataclass(frozen=True, eq=False)
class Performance:
    """One clip, in terms that any take on the same skeleton shares.

    Attributes:
        rate: Its frames a second.
        worlds: (frames, 4, 4) by the name of a bone or prop, and as "" the armature object's.
        weights: (frames,) by the name of a mesh, then by that of its shape key.
    """

    name: str
    rate: float
    worlds: Mapping[str, Floats]
    weights: Mapping[str, Mapping[str, Floats]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.worlds[""])


def performances(segmented: Segmented, character: Character) -> tuple[list[Performance], list[str]]:
    """Return a take's clips in its order, and the names of the edited ones that are out of date."""
    actions = library.clips_of(segmented.source)
    if not actions:
        raise TakecutError(f"'{segmented.source.action.name}' has no clips: make them first")
    take, scene = ClipTake(segmented, character.props), bpy.context.scene
    untouched = [a for a in actions if a.takecut_clip.recipe and library.is_as_made(a)]
    edited = [action for action in actions if action not in untouched]
    taken = {action.name for action in bpy.data.actions} - {action.name for action in untouched}
    recipes = {text: Recipe.parse(text) for a in actions if (text := a.takecut_clip.recipe)}
    plans = {text: recipe.plan(take, scene, taken) for text, recipe in recipes.items()}

    found: list[tuple[int, Performance]] = []
    current = [action for action in edited if _is_current(action, plans, segmented)]
    for action in current:
        found.append((action.takecut_clip.span[0], _as_edited(action, take, character)))
    claimed = {tuple(action.takecut_clip.span) for action in current}
    # Clips of chosen segments were made in place of those segments' earlier ones.
    for text in sorted(recipes, key=lambda text: recipes[text].settings.which != "chosen"):
        own = [action for action in untouched if action.takecut_clip.recipe == text]
        wanted = _wanted(plans[text], own, claimed)
        claimed |= {planned.span for planned in wanted}
        made = _as_cut([one.clip for one in wanted], recipes[text].settings, take, character)
        found += zip((planned.span[0] for planned in wanted), made, strict=True)
    if not found:
        raise TakecutError("no clip is up to date with the segments: make clips again")
    found.sort(key=lambda pair: pair[0])
    return [one for _, one in found], [action.name for action in edited if action not in current]


def _wanted(
    plan: Sequence[Planned], actions: Sequence[Action], claimed: set[tuple[int, ...]]
) -> list[Planned]:
    """Return the part of a plan that a recipe's untouched `actions` stand for."""
    names = {action.takecut_clip.origin: action.name for action in actions}
    if all(action.takecut_clip.plan == digest(plan) for action in actions):
        made = (one for one in plan if one.origin in names)  # The user may have deleted some.
        return [replace(one, clip=replace(one.clip, name=names[one.origin])) for one in made]
    return [one for one in plan if one.span not in claimed]


def _is_current(action: Action, plans: Mapping[str, list[Planned]], segmented: Segmented) -> bool:
    """A clip that the user has renamed is their own, and goes unless its frames are excluded."""
    record, segmentation = action.takecut_clip, segmented.segmentation
    start, end = record.span
    included = [s for s in segmentation.segments if not segmentation.corrected.excludes(s)]
    if not record.recipe:  # 0.1.0 stored no more than the span.
        return any((segment.start, segment.end) == (start, end) for segment in included)
    if action.name != record.made_name:
        return any(segment.start <= (start + end) // 2 < segment.end for segment in included)
    return any(planned.origin == record.origin for planned in plans[record.recipe])


def _as_cut(
    clips: Sequence[Clip], settings: ClipSettings, take: ClipTake, character: Character
) -> list[Performance]:
    if not clips:
        return []
    worlds = {clip: take.worlds(poses) for clip, poses in shape(take.source, clips, settings)}
    weights = _weights(clips, settings.blend, take, character.morphing)
    return [Performance(clip.name, clip.rate, worlds[clip], next(weights)) for clip in clips]


def _weights(
    clips: Sequence[Clip], blend: bool, take: ClipTake, meshes: Sequence[Object]
) -> Iterator[dict[str, dict[str, Floats]]]:
    """Yield each clip's shape keys. A blended loop closes them as it does the pose."""
    frames = take.segmented.grid.action_frame(np.concatenate([clip.frames for clip in clips]))
    tables = list(evaluated_weights(take.segmented.source, meshes, frames)) if meshes else []
    end = 0
    for clip in clips:
        start, end = end, end + len(clip.frames)
        weights = {}
        for mesh, table in zip(meshes, tables, strict=True):
            values = table[start:end]
            if clip.loop and blend:
                values = values + np.outer(
                    np.linspace(-0.5, 0.5, end - start), values[0] - values[-1]
                )
            names = mesh.data.shape_keys.key_blocks.keys()
            weights[mesh.name] = dict(zip(names, values[clip.order].T, strict=True))
        yield weights


def _as_edited(action: Action, take: ClipTake, character: Character) -> Performance:
    """Play a clip's action. Props and shape keys, which it does not hold, come from the take."""
    record = action.takecut_clip
    first, last = map(round, action.frame_range)
    frames = np.arange(first, last + 1)
    worlds = _played(action, character, frames)
    if not (character.props or character.morphing):
        return Performance(action.name, record.rate, worlds)
    start, end = record.span
    shown = np.array(record.get("frames") or np.linspace(start, end - 1, len(frames)))
    clip = Clip(action.name, 0, "", shown.take(frames, mode="clip"), record.rate)
    rig, cut = take.source.rig, take.worlds(take.source.poses(clip.frames))
    for name in character.props:
        joint = rig.names.index(name)
        holder = next(rig.names[j] for j in rig.chain(joint)[-2::-1] if rig.names[j] in worlds)
        worlds[name] = worlds[holder] @ inverted(cut[holder]) @ cut[name]
    (weights,) = _weights([clip], False, take, character.morphing)
    return Performance(action.name, record.rate, worlds, weights)


def _played(action: Action, character: Character, frames: Floats) -> dict[str, Floats]:
    """Return the world matrices of a copy of the armature that plays nothing but this action."""
    names = ["", *character.armature.pose.bones.keys()]
    with Temporary() as temporary:
        scene, copy = temporary.scene(), temporary.own(character.armature.copy())
        scene.collection.objects.link(copy)
        set_rate(scene, action.takecut_clip.rate)
        temporary.set(copy.data, "pose_position", "POSE")
        remove_all_tracks(copy)
        animation, copy.hide_viewport = copy.animation_data, False
        animation.action_blend_type, animation.action_influence = "REPLACE", 1
        versions.assign(animation, action, versions.slots(action)[0])
        for driver in list(animation.drivers) if action.takecut_clip.is_baked else ():
            animation.drivers.remove(driver)
        read, worlds = world_reader([(copy, name) for name in names]), []
        for frame in frames.tolist():
            scene.frame_set(frame)
            worlds.append(read(scene.view_layers[0].depsgraph))
    played = np.array(worlds, float)
    if action.takecut_clip.is_baked:  # Its bones hold whatever moved the object.
        played = character.home @ inverted(played[:, 0])[:, None] @ played
    return dict(zip(names, played.swapaxes(0, 1), strict=True))
