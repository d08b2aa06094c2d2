"""An action's keys as arrays: where the take's poses lie, and each channel's values there."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import ceil

import numpy as np
from bpy.types import FCurve

from ...core.numeric import Bools, Floats
from ...core.values import TakecutError
from ..blender import versions
from ..blender.jobs import Status, Steps, finish
from ..blender.keying import LINEAR, Channel, all_keys_have, checksum_of, points_of
from ..state.source import FEWEST_CAPTURED_KEYS, TakeSource, followed
from ..state.timing import Grid

READING = "Reading keys"
FLIP = 0.9
"""A rotation channel that jumps this far in a frame has wrapped round; the pose has not jumped."""
_EVALUATIONS_PER_STEP = 10_000
_MAX_CAPTURED_STEP = 5.01  # 24 fps in a 120 fps scene. Keys further apart were set by hand.


@dataclass(frozen=True, eq=False)
class Keys:
    """The (keys, 2) action frames and values of each curve that plays, and where the poses lie."""

    curves: Mapping[Channel, Floats]
    fingerprint: str
    grid: Grid

    @classmethod
    def of(cls, curves: Mapping[Channel, Floats]) -> "Keys":
        """Return what `read_keys` would, for a take whose keys have just been set to these."""
        checksum = sum(checksum_of(points.data) for points in curves.values())
        return cls(curves, str(checksum), _grid(curves.values()))


def _grid(curves: Iterable[Floats]) -> Grid:
    """Return a source frame for each key of a capture, or else for each action frame."""
    curves = [points for points in curves if len(points)]
    first = min(float(points[0, 0]) for points in curves)
    span = max(float(points[-1, 0]) for points in curves) - first
    step = capture_step(max(curves, key=len)[:, 0])
    if abs(step - 1) < 1e-4:
        return Grid(first, 1.0, round(span) + 1)
    return Grid(first, span / round(span / step), round(span / step) + 1)


def capture_step(frames: Floats) -> float:
    """Return the gap between keys at these frames if they are a capture's, or else 1."""
    if len(frames) < FEWEST_CAPTURED_KEYS:
        return 1.0
    gaps = np.diff(frames.astype(np.float64))
    median = np.sort(gaps)[len(gaps) // 2]
    usual = np.abs(gaps - median) <= 0.1 * median
    regular = usual.mean() > (0.5 if median < 1 else 0.99)
    return float(gaps[usual].mean()) if regular and 0 < median < _MAX_CAPTURED_STEP else 1.0


def read_keys(source: TakeSource) -> Steps[Keys]:
    """Read the take's keys. A rig that follows another has a pose wherever that one has."""
    curves, checksum = yield from _read_curves(source)
    if leader := source.leader:
        leading, more = yield from _read_curves(leader)
        grid = _grid(leading.values())
        ends = (leader.placement.scene_frame(end) for end in (grid.first, grid.last))
        first, last = sorted(map(source.placement.action_frame, ends))
        grid = Grid(first, (last - first) / max(grid.frames - 1, 1), grid.frames)
        return Keys(curves, str(checksum + more), grid)
    if not any(len(points) for points in curves.values()):
        name, armature = source.action.name, source.armature.name
        if source.slot is None and versions.slot_names(source.action):
            raise TakecutError(
                f"'{armature}' has no slot of '{name}': assign one in the Action editor"
            )
        raise TakecutError(f"'{name}' has no keys for '{armature}'")
    return Keys(curves, str(checksum), _grid(curves.values()))


def _read_curves(source: TakeSource) -> Steps[tuple[dict[Channel, Floats], int]]:
    fcurves = source.fcurves
    curves, checksum = {}, 0
    for number, fcurve in enumerate(fcurves):
        points = points_of(fcurve)
        curves[fcurve.data_path, fcurve.array_index] = np.asarray(points).reshape(-1, 2)
        checksum += checksum_of(points)
        yield Status(READING, number / len(fcurves))
    return curves, checksum


def span_checksums(source: TakeSource, keys: Keys, spans: Floats) -> list[int]:
    """Return a checksum of the keys that affect each of (spans, 2) ranges of action frames.

    They are the take's own, those of its layers, and those of the objects that it follows.
    """
    others = (*source.layers, *followed(source.armature))
    played = [(source, keys.curves), *((o, finish(_read_curves(o))[0]) for o in others)]
    sums = np.zeros(len(spans), np.uint32)
    for player, curves in played:
        at, by = player.placement, source.placement
        ends = np.sort((by.offset + by.scale * spans - at.offset) / at.scale).astype(np.float32)
        for points in curves.values():
            running = np.cumsum(points.view(np.uint32)[:, 1], dtype=np.uint32)
            # From the key before a span to the key after it.
            edges = np.searchsorted(points[:, 0], ends) + np.array([-2, 0])
            first, last = np.where(edges < 0, 0, running.take(edges, mode="clip")).T
            sums += last - first
    return list(sums.tolist())


def wrapping_frames(source: TakeSource, grid: Grid) -> Bools:
    """Tell for each source frame whether rotation keys wrap, as from 179 to -179, before the next.

    The poses alone cannot tell that from a quick wobble, such as a Noise modifier's.
    """
    wraps = np.zeros(grid.frames, bool)
    for player in (source, *source.layers, *followed(source.armature)):
        at, by = player.placement, source.placement
        is_retimed = player.is_changed_by_host or (player.host and player.host.repeat > 1)
        for fcurve in (one for one in player.fcurves if "rotation_" in one.data_path):
            times, values = np.reshape(points_of(fcurve), (-1, 2)).T
            steps = np.abs(np.diff(times) * at.scale / by.scale / grid.step).clip(1)
            for key in np.flatnonzero(np.abs(np.diff(values)) > FLIP * steps):
                ends = (by.action_frame(at.scene_frame(time)) for time in times[key : key + 2])
                first, last = sorted(max(round(grid.source_frame(end), 2), 0) for end in ends)
                wraps[slice(None) if is_retimed else slice(int(first), ceil(last))] = True
    return wraps


def sample(fcurve: FCurve, points: Floats, action_frames: Floats) -> Steps[Floats]:
    """Return what a curve with these keys plays at each of some rising frames."""
    if len(points) and not fcurve.modifiers:
        frames, values = points[:, 0], points[:, 1]
        if len(frames) == len(action_frames) and _coincide(frames, action_frames):
            return values
        if _is_polyline(fcurve, values):
            return np.asarray(np.interp(action_frames, frames, values), np.float32)
    sampled = np.empty(len(action_frames), np.float32)
    for start in range(0, len(sampled), _EVALUATIONS_PER_STEP):
        some = slice(start, start + _EVALUATIONS_PER_STEP)
        sampled[some] = list(map(fcurve.evaluate, action_frames[some].tolist()))
        yield Status(READING, 1.0)
    return sampled


def _coincide(frames: Floats, wanted: Floats) -> bool:
    """Keys hold their frames in single precision."""
    return bool(np.abs(frames - wanted).max() < 1e-3 + 2e-7 * abs(wanted[-1]))


def _is_polyline(fcurve: FCurve, values: Floats) -> bool:
    if fcurve.extrapolation != "CONSTANT":
        return False
    return len(values) == 1 or all_keys_have(fcurve, {"interpolation": LINEAR})
