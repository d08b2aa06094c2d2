"""What a BVH file holds, and the poses that it stands for."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from ...numeric.arrays import Floats, Ints
from ...numeric.kinematics import (
    continuous_euler,
    euler_to_matrix,
    matrix_to_euler,
)
from ...numeric.rig import standing_axis
from ...numeric.threads import in_blocks
from ...values.take import Certainty, Take

POSITIONS = ("Xposition", "Yposition", "Zposition")
ROTATIONS = ("Xrotation", "Yrotation", "Zrotation")

LARGEST = 1e12
"""No length or angle is this large: exporters write such values for a marker that they lost."""

_POSES_IN_CACHE = 12_000  # frames x joints
_FEWEST_FRAMES_AT_ONCE = 128  # with fewer, numpy's calls cost more than their arithmetic
_STEPS_A_THREAD = 32


@dataclass(frozen=True)
class Joint:
    """A ROOT, a JOINT or, named "", an End Site. Position channels replace the offset.

    Attributes:
        written: The name's bytes in the file, if they are not UTF-8.
    """

    name: str
    parent: int
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)
    channels: tuple[str, ...] = ()
    written: bytes = b""

    @property
    def order(self) -> str:
        """The Euler order as Blender spells it: the last channel turns first."""
        return _order(self.channels)

    @property
    def slides(self) -> bool:
        return any(channel in POSITIONS for channel in self.channels)

    @property
    def turns(self) -> bool:
        return any(channel in ROTATIONS for channel in self.channels)


@cache
def _order(channels: tuple[str, ...]) -> str:
    axes = [channel[0] for channel in (*channels, *ROTATIONS) if channel in ROTATIONS]
    return "".join(dict.fromkeys(axes))[::-1]


@dataclass(frozen=True, eq=False)
class Bvh:
    """A skeleton and its motion. Cut it with `dataclasses.replace(bvh, values=bvh.values[a:b])`.

    Attributes:
        joints: In the file's order, which is depth first.
        values: (frames, channels) as in the file: angles are in degrees. NaN marks a lost value.
        fps: One over the Frame Time.
        repairs: What the reader mended, a sentence each.
        fps_certainty: As in `Take`.
    """

    joints: tuple[Joint, ...]
    values: Floats
    fps: float
    name: str = "take"
    repairs: tuple[str, ...] = ()
    fps_certainty: Certainty = "sure"

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", np.asarray(self.values, dtype=np.float32))

    @property
    def frames(self) -> int:
        return len(self.values)

    @property
    def parents(self) -> tuple[int, ...]:
        return tuple(joint.parent for joint in self.joints)

    @cached_property
    def columns(self) -> Ints:
        """(joints, 6): the column of `values` for each of POSITIONS and ROTATIONS, or -1."""
        kinds = POSITIONS + ROTATIONS
        slots = [6 * i + kinds.index(c) for i, j in enumerate(self.joints) for c in j.channels]
        columns = np.full((len(self.joints), 6), -1)
        columns.flat[slots] = np.arange(len(slots))
        return columns

    @cached_property
    def _joints_by_order(self) -> dict[str, list[int]]:
        groups = defaultdict(list)
        for index, joint in enumerate(self.joints):
            if joint.turns:
                groups[joint.order].append(index)
        return groups

    def of_joint(self, index: int) -> "Bvh":
        """Return one joint and its channels alone."""
        columns = np.sort(self.columns[index])
        joint = replace(self.joints[index], parent=-1)
        return replace(self, joints=(joint,), values=self.values[:, columns[columns >= 0]])

    def pose(self, frames: slice = slice(None)) -> tuple[Floats, Floats]:
        """Return local rotations (frames, joints, 3, 3) and translations (frames, joints, 3)."""
        rows = self.values[frames]
        by_column = np.zeros((rows.shape[1] + 1, len(rows)), np.float32)  # column -1 reads zero
        by_column[:-1] = rows.T
        rotations = np.empty((len(self.joints), 3, 3, len(rows)), np.float32)
        rotations[:] = np.eye(3)[..., None]
        for order, joints in self._joints_by_order.items():
            angles = by_column[self.columns[joints, 3:].T] * np.float32(np.pi / 180)
            rotations[joints] = np.moveaxis(
                euler_to_matrix(np.moveaxis(angles, 0, -1), order), 1, -1
            )
        translations = by_column[self.columns[:, :3]]
        fixed = (self.columns[:, :3] < 0).all(axis=1)
        translations[fixed] = np.array([joint.offset for joint in self.joints])[fixed, :, None]
        return np.moveaxis(rotations, -1, 0), np.moveaxis(translations, -1, 0)

    def posed(self, rotations: Floats, translations: Floats) -> "Bvh":
        """Invert `pose`, for any number of frames. What has no channel is left out."""
        channels = np.zeros((len(rotations), len(self.joints), 6), np.float32)
        channels[..., :3] = translations
        for order, joints in self._joints_by_order.items():
            angles = continuous_euler(matrix_to_euler(rotations[:, joints], order), order)
            channels[:, joints, 3:] = np.degrees(angles)
        present = self.columns >= 0
        return replace(self, values=channels[:, present][:, np.argsort(self.columns[present])])

    def take(self) -> Take:
        """Return the world position of every joint and End Site, in the file's units and axes."""
        names = tuple(joint.name for joint in self.joints)
        about = self.name, self.repairs, self.rest_axis, self.fps_certainty
        return Take(self.positions(self.frames), self.fps, self.parents, names, *about)

    def positions(self, frames: int) -> Floats:
        """Return (frames, joints, 3) world positions for the first frames."""
        from ...numeric.chains import euler_positions  # a header alone needs no numba

        positions, parents = np.empty((frames, len(self.joints), 3), np.float32), self.parents
        offsets = np.array([(0, 0, 0) if joint.slides else joint.offset for joint in self.joints])
        axes = np.array([list(map("XYZ".index, joint.order[::-1])) for joint in self.joints])
        turns = np.stack([axes, np.take_along_axis(self.columns[:, 3:], axes, axis=1)], axis=2)
        shifts = np.ascontiguousarray(self.columns[:, :3])
        step = max(_POSES_IN_CACHE // len(parents), _FEWEST_FRAMES_AT_ONCE)

        def fill(block: slice) -> None:
            for start in range(block.start, block.stop, step):
                rows = slice(start, min(start + step, block.stop))
                euler_positions(self.values[rows], parents, offsets, shifts, turns, positions[rows])

        in_blocks(fill, frames, _STEPS_A_THREAD * step)
        return positions

    @property
    def rest_axis(self) -> int | None:
        """As in `Take`."""
        return standing_axis(self.rest_pose)

    @property
    def rest_pose(self) -> Floats:
        """(joints, 3) positions from the offsets alone, with each root at the origin."""
        rest = np.zeros((len(self.joints), 3))
        for index, joint in enumerate(self.joints):
            if joint.parent >= 0:
                rest[index] = rest[joint.parent] + joint.offset
        return rest
