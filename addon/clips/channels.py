"""A take's channels as one table, and the way between its columns and core's poses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from bpy.types import Object, PoseBone

from ...core import kinematics
from ...core.arrays import Floats, Ints
from ...core.clips.poses import Poses
from ..jobs import finish
from ..reading.channels import Transform, rotation_property
from ..reading.keys import Channel, Keys, sample
from ..source import Source
from ..timing import Grid

_FLIP = 0.9
"""A rotation channel that jumps this far in a frame has changed its spelling, not the pose."""


@dataclass(frozen=True, eq=False)
class Columns:
    """Where the table keeps one bone's or object's transform."""

    location: Ints
    rotation: Ints
    scale: Ints
    mode: str

    def turns(self, values: Floats) -> Floats:
        location, rotation, scale = (
            values[:, c] for c in (self.location, self.rotation, self.scale)
        )
        return Transform(location, rotation, scale, self.mode).turns

    def spell(self, turns: Floats) -> Floats:
        """Invert `turns`, with no jump from one frame to the next."""
        if self.mode in kinematics.EULER_ORDERS:
            angles = kinematics.matrix_to_euler(turns, self.mode)
            return kinematics.continuous_euler(angles, self.mode)
        quaternions = kinematics.matrix_to_quaternion(turns)
        flips = np.sum(quaternions[1:] * quaternions[:-1], axis=1) < 0
        quaternions[1:][np.logical_xor.accumulate(flips)] *= -1
        if self.mode == "QUATERNION":
            return quaternions
        sines = np.linalg.norm(quaternions[:, 1:], axis=1, keepdims=True)
        axes = np.where(sines > 0, quaternions[:, 1:] / sines.clip(1e-30), (0, 1, 0))
        return np.hstack([2 * np.arctan2(sines, quaternions[:, :1]), axes])


class Table:
    """Every curve of a take at every source frame, then the unkeyed channels of its joints.

    Attributes:
        channels: Each column's data path and index.
        groups: Each column's channel group.
        keyed: How many columns have a curve.
        joints: Each joint's columns, or None for a joint that has no channels.
    """

    def __init__(
        self, source: Source, keys: Keys, grid: Grid, owners: Sequence[Object | PoseBone | None]
    ) -> None:
        self.fcurves, self._grid = source.fcurves, grid
        self.channels: list[Channel] = [(f.data_path, f.array_index) for f in self.fcurves]
        self.groups = [fcurve.group.name if fcurve.group else "" for fcurve in self.fcurves]
        self.keyed = len(self.fcurves)
        frames = grid.first + grid.step * np.arange(grid.frames, dtype=np.float64)
        curves = zip(self.fcurves, self.channels, strict=True)
        self._values = np.array([finish(sample(f, keys.curves[c], frames)) for f, c in curves])
        self._columns = {channel: column for column, channel in enumerate(self.channels)}
        self._present: list[float] = []
        self.joints = [owner and self._columns_of(owner) for owner in owners]

    def _columns_of(self, owner: Object | PoseBone) -> Columns:
        found = []
        for name in ("location", rotation_property(owner.rotation_mode), "scale"):
            path, present = owner.path_from_id(name), getattr(owner, name)
            for index, value in enumerate(present):
                if self._columns.setdefault((path, index), len(self.channels)) == len(
                    self.channels
                ):
                    self.channels.append((path, index))
                    self.groups.append(owner.name)
                    self._present.append(value)
            found.append(np.array([self._columns[path, index] for index in range(len(present))]))
        return Columns(found[0], found[1], found[2], owner.rotation_mode)

    def at(self, frames: Floats) -> Floats:
        """Return (frames, columns) at any source frames."""
        whole = frames.round().astype(int)
        values = self._rows(whole)
        between = np.flatnonzero(np.abs(frames - whole) > 1e-4)
        if len(between):
            times = (self._grid.first + self._grid.step * frames[between]).tolist()
            for column in self._changing:
                values[between, column] = list(map(self.fcurves[column].evaluate, times))
            self._mend_flips(values, frames, between)
        return values

    def poses(self, values: Floats) -> Poses:
        """Return the poses that rows of the table stand for."""
        shape = (len(values), len(self.joints), 3)
        rotations = np.tile(np.eye(3, dtype=np.float32), (*shape[:2], 1, 1))
        poses = Poses(rotations, np.zeros(shape, np.float32), np.ones(shape, np.float32))
        for joint, columns in enumerate(self.joints):
            if columns:
                poses.rotations[:, joint] = columns.turns(values)
                poses.translations[:, joint] = values[:, columns.location]
                poses.scales[:, joint] = values[:, columns.scale]
        return poses

    def write(self, values: Floats, poses: Poses) -> set[int]:
        """Change `values` where they differ from `poses`, and return the columns changed."""
        changed: set[int] = set()
        for joint, columns in enumerate(self.joints):
            if columns is None:
                continue
            if np.abs(poses.rotations[:, joint] - columns.turns(values)).max() > 1e-5:
                values[:, columns.rotation] = columns.spell(poses.rotations[:, joint])
                changed.update(columns.rotation)
            for some, new in (
                (columns.location, poses.translations),
                (columns.scale, poses.scales),
            ):
                if np.abs(new[:, joint] - values[:, some]).max() > 1e-6:
                    values[:, some] = new[:, joint]
                    changed.update(some)
        return changed

    def _rows(self, frames: Ints) -> Floats:
        values = np.empty((len(frames), len(self.channels)), np.float32)
        values[:, : self.keyed], values[:, self.keyed :] = self._values[:, frames].T, self._present
        return values

    @cached_property
    def _changing(self) -> Ints:
        return np.flatnonzero(np.ptp(self._values, axis=1))

    @cached_property
    def _flipping(self) -> list[Columns]:
        jumps = set(np.flatnonzero((np.abs(np.diff(self._values)) > _FLIP).any(axis=1)))
        return [columns for columns in self.joints if columns and jumps & set(columns.rotation)]

    def _mend_flips(self, values: Floats, frames: Floats, between: Ints) -> None:
        """Between 179 and -179 degrees a curve swings the long way round; a clip must not."""
        if not self._flipping:
            return
        before, after = (self._rows(frames[between].astype(int) + step) for step in (0, 1))
        for columns in self._flipping:
            flips = np.abs(after - before)[:, columns.rotation].max(axis=1) > _FLIP
            if flips.any():
                start, end = columns.turns(before[flips]), columns.turns(after[flips])
                turns = kinematics.slerp(start, end, frames[between[flips]] % 1)
                values[np.ix_(between[flips], columns.rotation)] = columns.spell(turns)
