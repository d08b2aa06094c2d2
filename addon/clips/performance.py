"""A clip as it is to be written, free of the rig that made it."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from bpy.types import Action, Object
from bpy.utils import flip_name

from ...core.clips import Clip, ClipSettings, facts_of, other_side, shape
from ...core.numeric import Floats, inverted
from ..blender import versions
from ..blender.nla import remove_all_tracks
from ..blender.temporary import Temporary
from ..reading.evaluated import evaluated_weights, world_reader
from ..views.framing import set_rate
from . import library
from .character import Character
from .take import ClipTake


@dataclass(frozen=True, eq=False)
class Performance:
    """One clip, in terms that any take on the same skeleton shares.

    Attributes:
        rate: Its frames a second.
        worlds: (frames, 4, 4) by the name of a bone or prop, and as "" the armature object's.
        weights: (frames,) by the name of a mesh, then by that of its shape key.
        facts: As in the JSON list.
        home: The (4, 4) world matrix of its armature, if that stands still.
    """

    name: str
    rate: float
    worlds: Mapping[str, Floats]
    weights: Mapping[str, Mapping[str, Floats]] = field(default_factory=dict)
    facts: Mapping[str, Any] = field(default_factory=dict)
    home: Floats | None = None

    def __len__(self) -> int:
        return len(self.worlds[""])

    def following(self, renamed: Mapping[str, str]) -> "Performance":
        """Have its facts name the loops that it meets as they are called in the end."""
        loops = {end: self.facts.get(end, "") for end in ("follows", "leads_to")}
        names = {end: renamed[loop] for end, loop in loops.items() if loop in renamed}
        return replace(self, facts={**self.facts, **names})

    def on(self, character: Character) -> "Performance":
        """Move it to where a character stands: takes are often set out side by side."""
        if self.home is None or character.moves or np.array_equal(self.home, character.home):
            return self
        shift, facts = character.home @ np.linalg.inv(self.home), dict(self.facts)
        if "speed" in facts:
            facts["speed"] = float(f"{facts['speed'] * np.cbrt(abs(np.linalg.det(shift))):.5g}")
        worlds = {name: shift @ own for name, own in self.worlds.items()}
        return replace(self, worlds=worlds, facts=facts, home=character.home)


def as_cut(
    clips: Sequence[Clip], settings: ClipSettings, take: ClipTake, character: Character
) -> list[Performance]:
    """Cut planned clips from what the scene plays now."""
    if not clips:
        return []
    worlds = {clip: take.worlds(poses) for clip, poses in shape(take.source, clips, settings)}
    weights = _weights(clips, settings.blend, take, character.morphing)
    facts = (facts_of(take.source, clip, take.unit).as_dict() for clip in clips)
    return [
        Performance(
            clip.name, clip.rate, worlds[clip], next(weights), next(facts), _home(character)
        )
        for clip in clips
    ]


def _home(character: Character) -> Floats | None:
    return None if character.moves else character.home


def _weights(
    clips: Sequence[Clip], blend: bool, take: ClipTake, meshes: Sequence[Object]
) -> Iterator[dict[str, dict[str, Floats]]]:
    """Yield each clip's shape keys. They are blended and mirrored as the pose is."""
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
        yield _mirrored(weights) if clip.mirrored else weights


def _mirrored(weights: Mapping[str, Mapping[str, Floats]]) -> dict[str, dict[str, Floats]]:
    """Give each shape key the values of the other side's, on its mesh or on the other side's."""
    mirrored = {}
    for mesh, own in weights.items():
        theirs = weights[_partner(mesh, weights)]
        mirrored[mesh] = {name: theirs.get(_partner(name, theirs), own[name]) for name in own}
    return mirrored


def _partner(name: str, names: Container[str]) -> str:
    return next(
        (one for one in (flip_name(name), other_side(name)) if one in names and one != name), name
    )


def as_edited(action: Action, take: ClipTake, character: Character) -> Performance:
    """Play a clip's action. Props and shape keys, which it does not hold, come from the take."""
    record = action.takecut_clip
    first, last = map(round, action.frame_range)
    frames = np.arange(first, last + 1)
    worlds = _played(action, character, frames)
    facts = library.facts(action) | ({} if library.is_unedited(action) else {"edited": True})
    if not (character.props or character.morphing):
        return Performance(action.name, record.rate, worlds, {}, facts, _home(character))
    start, end = record.span
    shown = np.array(record.get("frames") or np.linspace(start, end - 1, len(frames)))
    shown = shown.take(frames, mode="clip")
    clip = Clip(action.name, 0, "", shown, record.rate, mirrored=record.is_mirrored)
    rig, cut = take.source.rig, take.worlds(take.source.poses(clip.frames))
    for name in character.props:
        joint = rig.names.index(name)
        holder = next(rig.names[j] for j in rig.chain(joint)[-2::-1] if rig.names[j] in worlds)
        worlds[name] = worlds[holder] @ inverted(cut[holder]) @ cut[name]
    (weights,) = _weights([clip], False, take, character.morphing)
    return Performance(action.name, record.rate, worlds, weights, facts, _home(character))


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
