"""A take in Blender as core's clips see it, and their poses as curves again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import Action, FCurve

from ...core.clips import Clip, ClipSettings, ClipSource, is_plain, shape
from ...core.numeric import Floats
from ...core.values import TakecutError
from ..blender import versions
from ..blender.jobs import finish
from ..blender.keying import Channel
from ..reading.evaluated import evaluated_positions
from ..reading.joints import find_joints
from ..reading.keyed import KeyedRig, keys_suffice
from ..reading.keys import Keys, read_keys
from ..state.store import Segmented

_CONSTRAINED = 0.05
"""A joint that strays this many leg lengths from where its keys put it is not led by them."""


@dataclass(frozen=True, eq=False)
class ClipCurve:
    """One channel of a clip: (keys, 2) frames and values, held between keys if `steps`."""

    path: str
    index: int
    group: str
    points: Floats
    steps: bool


class KeyedTake:
    """An armature's take. Joint 0 is the object, then come the body's joints, then the controls.

    An object that stands still is left out of the poses, so the origin and forward are its own.
    """

    def __init__(self, segmented: Segmented) -> None:
        self._segmented, armature = segmented, segmented.source.armature
        bpy.context.view_layer.update()
        self._keys = finish(read_keys(segmented.source))
        if self._keys.fingerprint != segmented.fingerprint:
            raise TakecutError("the keys have changed since they were segmented: segment again")
        self._joints, moves = find_joints(armature), _object_moves(self._keys)
        self._space = np.eye(4) if moves else np.array(armature.matrix_world)
        keyed = finish(KeyedRig.read(segmented.source, self._keys, segmented.grid, moves))
        self._table = keyed.table
        skeleton = (-1, *(parent + (parent >= 0) for parent in self._joints.parents))
        frames, fps = segmented.grid.frames, segmented.segmentation.fps
        self.source = ClipSource(keyed.rig, frames, fps, keyed.poses, skeleton)

    @property
    def unit(self) -> float:
        """The length in the scene of one of the source's units."""
        return float(np.linalg.norm(self._space[:3, :3], axis=0).mean())

    @property
    def y_up(self) -> bool:
        """Whether the body stands along the armature's own Y axis, as after an FBX import."""
        axes = np.array(self._segmented.source.armature.matrix_world)[:3, :3]
        return bool(np.abs(self._space[:3, :3] @ self.source.body.up @ axes).argmax() == 1)

    def resting(self, action: Action) -> set[Channel]:
        """Return the channels that a clip keys and the take leaves in the rest pose."""
        fcurves = versions.fcurves(action, versions.slots(action)[0])
        return self._table.resting & {(f.data_path, f.array_index) for f in fcurves}

    def check_keys_lead(self) -> None:
        """Refuse a rig whose body follows constraints or drivers: changing keys would not do."""
        take, grid = self._segmented.source, self._segmented.grid
        if keys_suffice(take, self._keys, self._joints):
            return
        frames = np.linspace(0, grid.frames - 1, 12).round()
        seen = finish(evaluated_positions(take, self._joints, grid.action_frame(frames)))
        keyed = self.source.take.values[frames.astype(int), 1:] @ self._space[:3, :3].T
        errors = np.linalg.norm(keyed + self._space[:3, 3] - seen, axis=2)
        if errors.max() > _CONSTRAINED * self.source.body.size * self.unit:
            raise TakecutError(
                f"constraints or drivers move '{take.armature.name}', so loops, root motion and "
                "foot plants need its action baked first (Pose > Animation > Bake Action)"
            )

    def curves(self, clips: Sequence[Clip], settings: ClipSettings) -> list[Iterator[ClipCurve]]:
        """Return each clip's curves. All have the same channels, so none inherits a pose."""
        table, columns = self._table, self._table.played
        tables = {clip: table.at(clip.frames[clip.order]) for clip in clips}
        changed = [clip for clip in clips if not is_plain(clip, settings)]
        for clip, poses in shape(self.source, changed, settings):
            columns |= table.write(tables[clip], poses)
        stepped = {column for column, fcurve in enumerate(table.fcurves) if _steps(fcurve)}
        return [self._curves(values, sorted(columns), stepped) for values in tables.values()]

    def _curves(self, values: Floats, columns: list[int], stepped: set[int]) -> Iterator[ClipCurve]:
        points = np.empty((len(columns), len(values), 2), np.float32)
        points[..., 0], points[..., 1] = np.arange(len(values)), values[:, columns].T
        channels = self._table.channels
        # The glTF exporter warns of a property whose curves have different numbers of keys.
        changing = {channels[columns[row]][0] for row in np.flatnonzero(np.ptp(points[..., 1], 1))}
        for column, keys in zip(columns, points, strict=True):
            path, index = channels[column]
            needed = keys if path in changing else keys[[0, -1]]
            yield ClipCurve(path, index, self._table.groups[column], needed, column in stepped)


def _steps(fcurve: FCurve) -> bool:
    return bool(fcurve.keyframe_points and fcurve.keyframe_points[0].interpolation == "CONSTANT")


def _object_moves(keys: Keys) -> bool:
    own = (p for (path, _), p in keys.curves.items() if path.startswith(("location", "rotation_")))
    return any(np.ptp(points[:, 1]) > 1e-5 for points in own)
