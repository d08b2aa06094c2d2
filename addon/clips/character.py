"""What goes to an engine with a take: one skeleton, and the meshes that it moves.

A prop that moves on its own, and each bone of a prop's armature, becomes a bone of that skeleton.
So one animation holds all of a clip, in every format and engine.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import Object

from ...core.numeric import Floats, Poses, Rig
from ..blender.links import Target, constraint_targets, moves_itself, upstream
from ..reading.evaluated import evaluated_worlds
from ..reading.hierarchy import exported_parents
from ..reading.keyed import stands_still
from ..state.store import Segmented
from ..views.names import unique

_HELD = 0.25
"""An armature that is tied to nothing is a prop if it is usually this many body heights away."""
_SOME_FRAMES = 12


@dataclass(frozen=True, eq=False)
class Joint:
    """A bone of the exported skeleton.

    Attributes:
        parent: Its parent's name, or "".
        rest: (4, 4) in the armature's space.
        offset: (4, 4) from what it stands for to the bone, which cannot be scaled at rest.
    """

    parent: str
    rest: Floats
    length: float
    offset: Floats | None = None


@dataclass(frozen=True, eq=False)
class Part:
    """A mesh of the character.

    Attributes:
        rest: (4, 4) in the armature's space.
        carrier: The bone that it is fixed to, or "".
        skin: For a skinned mesh, the exported name of each bone of its armature.
    """

    mesh: Object
    rest: Floats
    carrier: str
    skin: Mapping[str, str] | None


class Character:
    """A take's armature with all that it wears and holds, or if not `dressed` without.

    Attributes:
        home: The armature's (4, 4) world matrix at the take's first frame.
        moves: Whether anything could move the armature's object.
        joints: By name, parents first.
        props: What each joint stands for that is not among the armature's exported bones.
    """

    def __init__(self, segmented: Segmented, dressed: bool = True) -> None:
        self.armature = armature = segmented.source.armature
        self.joints = _own_joints(armature)
        self.props: dict[str, Target] = {}
        self._names = {(armature, name): name for name in self.joints}
        worn = _belongings(segmented) if dressed else []
        rigs, meshes = ([o for o in worn if o.type == kind] for kind in ("ARMATURE", "MESH"))
        skins = {mesh: _deformer(mesh, [armature, *rigs]) for mesh in meshes}
        carriers = {mesh: _carrier(mesh) for mesh in meshes if not skins[mesh]}
        self.moves = _moves(segmented)
        if not self.moves:
            self._names[armature, ""] = ""
        bones = [(rig, bone.name) for rig in rigs for bone in rig.data.bones]
        targets = list(dict.fromkeys([(armature, ""), *bones, *carriers.values()]))
        every = [*targets, *((mesh, "") for mesh in meshes)]
        first = np.array([segmented.grid.first])
        (worlds,) = evaluated_worlds(segmented.source, every, first, rest=True).astype(float)
        self.home: Floats = worlds[0]
        rests = dict(zip(every, np.linalg.inv(self.home) @ worlds, strict=True))
        for target in dict.fromkeys([*bones, *carriers.values()]):
            if target not in self._names:
                self._add_prop(target, rests[target])
        self.parts = [
            Part(mesh, rests[mesh, ""], "", self._names_in(rig))
            if (rig := skins[mesh])
            else Part(mesh, rests[mesh, ""], self._names[carriers[mesh]], None)
            for mesh in meshes
        ]

    @property
    def scale(self) -> float:
        """The length in the scene of one of the armature's units."""
        return float(np.linalg.norm(self.home[:3, :3], axis=0).mean())

    @property
    def morphing(self) -> list[Object]:
        """The meshes whose shape keys are keyed or driven."""
        keys = ((part.mesh, part.mesh.data.shape_keys) for part in self.parts)
        return [mesh for mesh, key in keys if key and key.animation_data]

    def rig(self, rests: Mapping[str, Floats]) -> Rig:
        """Return the object, then the joints, given the rests with which they were built."""
        names = ("", *self.joints)
        parents = (-1, *(names.index(joint.parent) for joint in self.joints.values()))
        matrices = np.array([np.eye(4), *(rests[name] for name in self.joints)])
        within = np.linalg.inv(matrices[[0, *parents[1:]]]) @ matrices
        return Rig(parents, names, within, np.ones(len(names), bool))

    def _names_in(self, rig: Object) -> dict[str, str]:
        return {bone: name for (owner, bone), name in self._names.items() if owner == rig and bone}

    def _add_prop(self, target: Target, rest: Floats) -> None:
        owner, bone = target
        name = unique(
            bone or f"{owner.name}_prop", {*self.joints, *self.armature.data.bones.keys()}
        )
        own = owner.data.bones[bone] if bone else None
        holders = [(owner, own.parent.name)] if own and own.parent else list(_holders(owner))
        top = next(iter(self.joints))
        parent = next(filter(None, map(self._names.get, holders)), top)
        parts = Poses.of(rest)
        unscaled = Poses(parts.rotations, parts.translations, np.ones(3)).matrices
        length = own.length * abs(parts.scales[1]) if own else self.joints[parent].length
        self.joints[name] = Joint(parent, unscaled, length, np.linalg.inv(rest) @ unscaled)
        self.props[name], self._names[target] = target, name


def _own_joints(armature: Object) -> dict[str, Joint]:
    parents, bones = exported_parents(armature), armature.data.bones

    def below(parent: str) -> Iterator[str]:
        for name in (name for name, above in parents.items() if above == parent):
            yield name
            yield from below(name)

    return {
        n: Joint(parents[n], np.array(bones[n].matrix_local), bones[n].length) for n in below("")
    }


def _moves(segmented: Segmented) -> bool:
    """Whether anything could move the armature's object in the take."""
    source, armature = segmented.source, segmented.source.armature
    drivers = armature.animation_data.drivers if armature.animation_data else ()
    return (
        any(one.moves_its_object for one in (source, *source.layers))
        or any(not fcurve.data_path.startswith("pose") for fcurve in drivers)
        or bool(armature.constraints)
        or not stands_still(armature.parent)
    )


def _belongings(segmented: Segmented) -> list[Object]:
    """Return the objects that the armature deforms, carries or leads, and those that they do."""
    armature = segmented.source.armature
    objects = list(bpy.context.scene.objects)
    rigs = [one for one in objects if one.type == "ARMATURE"]
    widgets = {bone.custom_shape for rig in rigs for bone in rig.pose.bones}
    # A rig of about its size that follows it is another character.
    small = {rig for rig in rigs if 0 < 2 * len(rig.data.bones) < len(armature.data.bones)}
    leaders = upstream(armature)
    ties = {
        one: {one.parent, *(m.object for m in one.modifiers if m.type == "ARMATURE")}
        | {target for target, _ in constraint_targets(one) if one in small or one not in rigs}
        for one in objects
        if one not in widgets and one not in leaders
    }
    loose = [rig for rig in rigs if rig in small and armature not in upstream(rig)]
    found = [armature, *_held(segmented, loose)]
    for holder in found:
        found += [one for one, tied in ties.items() if holder in tied and one not in found]
    return found[1:]


def _held(segmented: Segmented, rigs: list[Object]) -> Iterator[Object]:
    """Yield the animated armatures that go along with the character, as a gun from an FBX does."""
    source, grid = segmented.source, segmented.grid
    frames = np.linspace(grid.first, grid.last, _SOME_FRAMES)
    own = [(source.armature, name) for name in exported_parents(source.armature)]
    for rig in filter(moves_itself, rigs):
        worlds = evaluated_worlds(source, [*own, *((rig, b.name) for b in rig.data.bones)], frames)
        body, prop = np.split(worlds[..., :3, 3], [len(own)], axis=1)
        gaps = np.linalg.norm(body[:, :, None] - prop[:, None], axis=-1).min(axis=(1, 2))
        if np.median(gaps) < _HELD * np.median(np.ptp(body, axis=1).max(axis=1)):
            yield rig


def _deformer(mesh: Object, rigs: list[Object]) -> Object | None:
    skins = [m.object for m in mesh.modifiers if m.type == "ARMATURE"]
    by_parent = [mesh.parent] if mesh.parent_type == "ARMATURE" else []
    return next((rig for rig in (*skins, *by_parent) if rig in rigs), None)


def _carrier(one: Object) -> Target:
    """Return the object or bone that this object is fixed to, which may be itself."""
    if one.type == "ARMATURE" or one.parent is None or moves_itself(one):
        return one, ""
    if one.parent_type == "BONE" and one.parent_bone in one.parent.data.bones:
        return one.parent, one.parent_bone
    return _carrier(one.parent) if one.parent_type == "OBJECT" else (one, "")


def _holders(one: Object) -> Iterator[Target]:
    """Yield the bones that an object is parented or constrained to."""
    yield from constraint_targets(one)
    if one.parent:
        yield one.parent, one.parent_bone if one.parent_type == "BONE" else ""
        yield from _holders(one.parent)
