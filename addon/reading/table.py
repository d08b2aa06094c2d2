"""A take's channels as one table, and conversion between its columns and core's poses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np
from bpy.types import Object, PoseBone

from ...core.numeric import Floats, Ints, Poses, kinematics
from ..blender.jobs import Status, Steps
from ..blender.keying import Channel, rotation_property
from ..state import rest
from ..state.source import TakeSource
from ..state.timing import Grid
from .keys import FLIP, READING, Keys, sample, wrapping_frames

Owners = Sequence[Object | PoseBone | None]
"""The object or bone of each joint, or None for one with no channels."""


@dataclass(frozen=True, eq=False)
class Columns:
    """Where the table keeps the transforms of the joints with one rotation mode, a row each."""

    mode: str
    joints: Ints
    location: Ints
    rotation: Ints
    scale: Ints

    def turns(self, rotations: Floats) -> Floats:
        """Turn channels (..., 3 or 4) into matrices (..., 3, 3)."""
        if self.mode == "QUATERNION":
            return kinematics.quaternion_to_matrix(rotations)
        if self.mode == "AXIS_ANGLE":
            return kinematics.axis_angle_to_matrix(rotations[..., 1:], rotations[..., 0])
        return kinematics.euler_to_matrix(rotations, self.mode)

    def channels_of(self, turns: Floats) -> Floats:
        """Invert `turns`, with no jump from one frame to the next."""
        if self.mode in kinematics.EULER_ORDERS:
            angles = kinematics.matrix_to_euler(turns, self.mode)
            return kinematics.continuous_euler(angles, self.mode)
        quaternions = kinematics.continuous_quaternions(kinematics.matrix_to_quaternion(turns))
        if self.mode == "QUATERNION":
            return quaternions
        sines = np.linalg.norm(quaternions[..., 1:], axis=-1, keepdims=True)
        axes = np.where(sines > 0, quaternions[..., 1:] / sines.clip(1e-30), (0, 1, 0))
        return np.concatenate([2 * np.arctan2(sines, quaternions[..., :1]), axes], axis=-1)


class Table:
    """Every curve of a take at every source frame, then the unkeyed channels of its joints.

    Attributes:
        fcurves: Those of the first columns.
        channels: Each column's data path and index.
        groups: Each column's channel group.
    """

    def __init__(self, source: TakeSource, keyed: Floats, grid: Grid, owners: Owners) -> None:
        self.fcurves, self._grid, self._joints = source.fcurves, grid, len(owners)
        self.channels: list[Channel] = [(f.data_path, f.array_index) for f in self.fcurves]
        self.groups = [fcurve.group.name if fcurve.group else "" for fcurve in self.fcurves]
        self._keyed, self._wraps = keyed, cache(partial(wrapping_frames, source, grid))
        self._unkeyed: list[float] = []
        self._held = rest.held(source.armature)
        self._places = {channel: column for column, channel in enumerate(self.channels)}
        self._modes = []
        modes = [owner and owner.rotation_mode for owner in owners]
        for mode in dict.fromkeys(filter(None, modes)):
            joints = np.flatnonzero([mode == other for other in modes])
            location, rotation, scale = (
                np.array([self._columns_of(owners[joint], name) for joint in joints])
                for name in ("location", rotation_property(mode), "scale")
            )
            self._modes.append(Columns(mode, joints, location, rotation, scale))

    @classmethod
    def read(cls, source: TakeSource, keys: Keys, grid: Grid, owners: Owners) -> Steps["Table"]:
        """Sample every curve at every source frame."""
        fcurves, frames = source.fcurves, grid.action_frame(np.arange(float(grid.frames)))
        keyed = np.empty((len(fcurves), grid.frames), np.float32)
        for column, fcurve in enumerate(fcurves):
            points = keys.curves[fcurve.data_path, fcurve.array_index]
            keyed[column] = yield from sample(fcurve, points, frames)
            yield Status(READING, column / len(fcurves))
        return cls(source, keyed, grid, owners)

    def _columns_of(self, owner: Object | PoseBone, name: str) -> list[int]:
        path, present = owner.path_from_id(name), getattr(owner, name)
        for index, value in enumerate(present):
            if (path, index) not in self._places:
                self._places[path, index] = len(self.channels)
                self.channels.append((path, index))
                self.groups.append(owner.name)
                # A held channel is at rest in the take, whatever clip is being watched now.
                held = (path, index) in self._held
                self._unkeyed.append(rest.default((path, index)) if held else value)
        return [self._places[path, index] for index in range(len(present))]

    @property
    def played(self) -> set[int]:
        """The columns that the take sets as it plays: the keyed ones, and those held at rest."""
        held = (self._places[channel] for channel in self._held & self._places.keys())
        return {*range(len(self.fcurves)), *held}

    @property
    def resting(self) -> set[Channel]:
        """The channels that the take leaves unkeyed and in the rest pose."""
        unkeyed = zip(self.channels[len(self.fcurves) :], self._unkeyed, strict=True)
        return {channel for channel, value in unkeyed if abs(value - rest.default(channel)) < 1e-5}

    def columns(self, of_object: bool) -> list[int]:
        """Return the columns that hold the transforms of the object, or else of the bones."""
        parts = (
            part for mode in self._modes for part in (mode.location, mode.rotation, mode.scale)
        )
        columns = np.concatenate([part.ravel() for part in parts]).tolist()
        return [c for c in columns if self.channels[c][0].startswith("pose.") != of_object]

    def at(self, frames: Floats) -> Floats:
        """Return (frames, columns) at any source frames."""
        whole = frames.round().astype(int)
        values = self.rows(whole)
        between = np.flatnonzero(np.abs(frames - whole) > 1e-4)
        if len(between):
            times = self._grid.action_frame(frames[between]).tolist()
            exact = [list(map(self.fcurves[column].evaluate, times)) for column in self._changing]
            values[np.ix_(between, self._changing)] = np.reshape(exact, (-1, len(times))).T
            values[between] = self._without_flips(values[between], frames[between])
        return values

    def poses(self, values: Floats) -> Poses:
        """Return the poses that rows of the table stand for."""
        # Frames come last in memory, where numpy is quickest.
        by_column, shape = values.T, (self._joints, 3, len(values))
        rotations = np.empty((self._joints, 3, *shape[1:]), np.float32)
        rotations[:] = np.eye(3)[..., None]
        translations, scales = np.zeros(shape, np.float32), np.ones(shape, np.float32)
        for columns in self._modes:
            turns = columns.turns(by_column[columns.rotation].swapaxes(1, 2))
            rotations[columns.joints] = np.moveaxis(turns, 1, -1)
            translations[columns.joints] = by_column[columns.location]
            scales[columns.joints] = by_column[columns.scale]
        return Poses(*(np.moveaxis(part, -1, 0) for part in (rotations, translations, scales)))

    def write(self, values: Floats, poses: Poses) -> set[int]:
        """Change `values` where they differ from `poses`, and return the columns changed."""
        changed: set[int] = set()

        def change(columns: Ints, new: Floats) -> None:
            values[:, columns] = new
            changed.update(columns.ravel().tolist())

        for columns in self._modes:
            turns = poses.rotations[:, columns.joints]
            differ = _differ(turns, columns.turns(values[:, columns.rotation]))
            change(columns.rotation[differ], columns.channels_of(turns[:, differ]))
            for some, new in (
                (columns.location, poses.translations),
                (columns.scale, poses.scales),
            ):
                differ = _differ(new[:, columns.joints], values[:, some])
                change(some[differ], new[:, columns.joints[differ]])
        return changed

    def rows(self, frames: Ints | slice) -> Floats:
        """Return (frames, columns) at whole source frames. This touches no Blender data."""
        keyed = self._keyed[:, frames]
        unkeyed = np.array(self._unkeyed, np.float32)[:, None].repeat(keyed.shape[1], axis=1)
        return np.asarray(np.concatenate([keyed, unkeyed]).T)

    @cached_property
    def _changing(self) -> Ints:
        return np.flatnonzero(np.ptp(self._keyed, axis=1))

    def _without_flips(self, values: Floats, frames: Floats) -> Floats:
        """Interpolate the short way where a rotation curve wraps, as from 179 to -179 degrees."""
        before, after = (self.rows(frames.astype(int) + step) for step in (0, 1))
        jumps = np.abs(after - before) > FLIP
        if jumps.any():
            jumps &= self._wraps()[frames.astype(int), None]
        for columns in self._modes:
            rows, joints = np.nonzero(jumps[:, columns.rotation].any(axis=2))
            if len(rows):
                cells = rows[:, None], columns.rotation[joints]
                start, end = columns.turns(before[cells]), columns.turns(after[cells])
                turns = kinematics.slerp(start, end, frames[rows] % 1)
                values[cells] = columns.channels_of(turns[None])[0]
        return values


def _differ(new: Floats, old: Floats) -> Ints:
    """Return the joints at which two arrays (frames, joints, ...) differ by more than rounding."""
    largest = np.abs(new - old).max(axis=0)
    return np.flatnonzero(largest.reshape(len(largest), -1).max(axis=1) > 1e-5)
