"""A take in Blender as core's clips see it, and their poses as curves or as matrices again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from itertools import islice

import bpy
import numpy as np
from bpy.types import FCurve

from ...core.clips import Clip, ClipSettings, ClipSource, is_plain, shape
from ...core.numeric import Floats, Poses
from ...core.values import TakecutError
from ..blender.jobs import finish
from ..blender.keying import Channel
from ..blender.links import Target
from ..reading.baked import BakedRig
from ..reading.joints import find_joints, rest_axis, world_matrix
from ..reading.keyed import KeyedRig, keys_suffice
from ..reading.keys import read_keys, span_checksums
from ..reading.table import Table
from ..state import rest
from ..state.source import TakeSource
from ..state.store import Segmented

_CLIPS_AT_ONCE = 32


@dataclass(frozen=True, eq=False)
class ClipCurve:
    """One channel of a clip: (keys, 2) frames and values, held between keys if `steps`."""

    path: str
    index: int
    group: str
    points: Floats
    steps: bool = False


class ClipTake:
    """An armature's take: its keys where they tell the pose, or else the pose that Blender plays.

    Joint 0 is the object, then come the body's joints, the other bones, and any `props`. An object
    that stands still is left out of the poses, so the origin and forward are its own.

    Attributes:
        source: The take for core.
        baked: The evaluated rig, if the keys do not suffice.
    """

    def __init__(self, segmented: Segmented, props: Mapping[str, Target] | None = None) -> None:
        self.segmented, take, grid = segmented, segmented.source, segmented.grid
        armature, segmentation = take.armature, segmented.segmentation
        bpy.context.view_layer.update()
        self._keys = keys = finish(read_keys(take))
        same_frames = np.allclose(astuple(keys.grid), astuple(grid))
        if keys.fingerprint != segmented.fingerprint or not same_frames:
            raise TakecutError(f"the keys have changed since they were segmented: {_remedy(take)}")
        self.baked: BakedRig | None = None
        read: KeyedRig | BakedRig
        if not props and keys_suffice(take, keys, armature.data.bones.keys()):
            moves, home = take.moves_its_object, world_matrix(armature)
            read = finish(KeyedRig.read(take, keys, grid, moves))
            self._table = read.table
        else:
            read = self.baked = BakedRig(take, grid, props or {})
            moves, home = read.moves, read.home
            owners = [armature, *map(armature.pose.bones.get, read.own_rig.names[1:])]
            self._table = finish(Table.read(take, keys, grid, owners))
        self._space = np.eye(4) if moves else home
        skeleton = (-1, *(parent + (parent >= 0) for parent in find_joints(armature).parents))
        fps, axis = segmentation.fps, rest_axis(armature, in_world=moves)
        source = ClipSource(
            read.rig, grid.frames, fps, read.poses, skeleton, rest_axis=axis, props=len(props or ())
        )
        self.source = source.without_spikes(segmentation.repairs)

    @property
    def unit(self) -> float:
        """The length in the scene of one of the source's units."""
        return float(np.linalg.norm(self._space[:3, :3], axis=0).mean())

    @property
    def y_up(self) -> bool:
        """Whether the body stands along the armature's own Y axis, as after an FBX import."""
        axes = world_matrix(self.segmented.source.armature)[:3, :3]
        return bool(np.abs(self._space[:3, :3] @ self.source.body.up @ axes).argmax() == 1)

    def checksums(self, spans: Sequence[tuple[int, int]]) -> list[int]:
        """Return for each span of source frames a number that changes with any key behind it."""
        frames = self.segmented.grid.action_frame(np.array(spans, float))
        return span_checksums(self.segmented.source, self._keys, frames)

    def worlds(self, poses: Poses) -> dict[str, Floats]:
        """Return each bone's and prop's (frames, 4, 4) world matrices, and as "" the object's."""
        rig = self.source.rig
        worlds = self._space @ rig.worlds(poses)
        return {name: worlds[:, joint] for joint, name in enumerate(rig.names) if name or not joint}

    def curves(
        self, clips: Sequence[Clip], settings: ClipSettings
    ) -> tuple[list[Iterator[ClipCurve]], set[Channel]]:
        """Return each clip's curves, and the channels that the take must put back to rest.

        All clips have the same channels, so none inherits a pose.
        """
        table, source, columns = self._table, self.source, self._table.played
        tables = {clip: table.at(clip.frames[clip.order]) for clip in clips}
        copied = {c for c in clips if is_plain(c, settings) and not source.has_spike(c.frames)}
        changed = [clip for clip in clips if self.baked or clip not in copied]
        shaped = shape(source, changed, settings)
        if self.baked:
            while some := dict(islice(shaped, _CLIPS_AT_ONCE)):
                columns |= self._write_baked(self.baked, some, tables)
        else:
            columns = columns.union(*(table.write(tables[clip], poses) for clip, poses in shaped))
        mutes = self._mutes()
        resting = table.resting & {table.channels[column] for column in columns}
        if self.baked:  # A layer may have posed any bone.
            columns |= set(table.columns(of_object=False))
        switches = {f"{path[:-4]}{name}" for path in mutes for name in ("mute", "enabled")}
        kept = sorted(column for column in columns if table.channels[column][0] not in switches)
        stepped = {column for column, fcurve in enumerate(table.fcurves) if _steps(fcurve)}
        curves = [self._curves(values, kept, stepped, mutes) for values in tables.values()]
        return curves, resting | {(path, 0) for path in mutes}

    def _write_baked(
        self, baked: BakedRig, shaped: Mapping[Clip, Poses], tables: Mapping[Clip, Floats]
    ) -> set[int]:
        """Convert the clips end to end: numpy's calls cost more than a short clip's frames."""
        table, parts = self._table, (vars(poses).values() for poses in shaped.values())
        own = baked.own_poses(Poses(*map(np.concatenate, zip(*parts, strict=True))))
        opening, still = table.rows(slice(1)), table.columns(of_object=True)
        own.put((slice(None), 0), _first_joint(table.poses(opening)))
        columns, end = set[int](), 0
        for clip, poses in shaped.items():
            start, end = end, end + len(poses)
            tables[clip][:, still] = opening[:, still]
            columns |= table.write(tables[clip], own.at(slice(start, end)))
        return columns

    def _mutes(self) -> dict[str, str]:
        """Return the path and group of each constraint's switch that a baked clip turns off."""
        if not self.baked:
            return {}
        armature, baked = self.segmented.source.armature, self.baked.own_rig.names
        return {
            constraint.path_from_id("mute"): owner.name
            for owner in (*[armature] * self.baked.moves, *armature.pose.bones)
            for constraint in rest.active_constraints(owner)
            if owner == armature or owner.name in baked or constraint.type in ("IK", "SPLINE_IK")
        }

    def _curves(
        self, values: Floats, columns: list[int], stepped: set[int], mutes: Mapping[str, str]
    ) -> Iterator[ClipCurve]:
        channels = [self._table.channels[column] for column in columns]
        keyed = keys_of([path for path, _ in channels], values[:, columns])
        for column, channel, points in zip(columns, channels, keyed, strict=True):
            yield ClipCurve(*channel, self._table.groups[column], points, column in stepped)
        for path, group in mutes.items():
            yield ClipCurve(path, 0, group, np.array([[0, 1]], np.float32), steps=True)


def keys_of(paths: Sequence[str], values: Floats) -> Iterator[Floats]:
    """Yield the keys of each column of (frames, curves): all, or the ends if nothing changes."""
    points = np.empty((len(paths), len(values), 2), np.float32)
    points[..., 0], points[..., 1] = np.arange(len(values)), values.T
    # The glTF exporter warns of a property whose curves have different numbers of keys.
    changing = {paths[row] for row in np.flatnonzero(np.ptp(points[..., 1], 1))}
    ends = points[:, [0, -1]]
    return (points[row] if path in changing else ends[row] for row, path in enumerate(paths))


def _remedy(take: TakeSource) -> str:
    """Segment does not reach an earlier action, which is in a set only because of its clips."""
    if take.is_shown or take.is_assigned or take.host:
        return "segment again"
    return (
        f"assign this action to '{take.armature.name}' and segment it, "
        "or delete its clips' NLA tracks"
    )


def _first_joint(poses: Poses) -> Poses:
    return Poses(poses.rotations[:, 0], poses.translations[:, 0], poses.scales[:, 0])


def _steps(fcurve: FCurve) -> bool:
    return bool(fcurve.keyframe_points and fcurve.keyframe_points[0].interpolation == "CONSTANT")
