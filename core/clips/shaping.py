"""Clips' poses: their loops closed and their root motion as asked."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..numeric.arrays import Floats
from ..numeric.rig import Poses
from .batch import ClipBatch
from .blend import close_loops
from .feet import plants
from .plan import Clip
from .root_motion import carry, move_to_root_bone, travel_of
from .settings import ClipSettings
from .source import ClipSource

_ROWS_AT_ONCE = 1024


def is_plain(clip: Clip, settings: ClipSettings) -> bool:
    """Tell whether a clip is just the source at `clip.frames`, so its values can be copied."""
    return settings.root_motion == "keep" and not (settings.root_bone or clip.blends(settings))


def shape(
    source: ClipSource, clips: Sequence[Clip], settings: ClipSettings
) -> Iterator[tuple[Clip, Poses]]:
    """Yield each clip with the pose at each of its frames, the blended loops last."""
    for blended in (False, True):
        alike = [clip for clip in clips if clip.blends(settings) == blended]
        numbers = np.cumsum([len(clip.frames) for clip in alike]) // _ROWS_AT_ONCE
        for number in np.unique(numbers):
            batch = ClipBatch([alike[index] for index in np.flatnonzero(numbers == number)])
            poses = _shaped(source, batch, settings, blended)
            yield from zip(batch.clips, map(poses.at, batch.spans), strict=True)


def _shaped(source: ClipSource, batch: ClipBatch, settings: ClipSettings, blended: bool) -> Poses:
    poses = source.poses(batch.frames).copy()
    if is_plain(batch.clips[0], settings):
        return poses
    travel = np.concatenate([source.ground.matrices(travel_of(source, c)) for c in batch.clips])
    pairs = zip(batch.clips, batch.spans, strict=True)
    wanted = np.concatenate([_wanted(clip, travel[span], settings) for clip, span in pairs])
    undo = np.linalg.inv(travel)
    if blended:
        carry(source, poses, undo)
        poses = close_loops(source, batch, poses, travel)
        carry(source, poses, wanted)
    else:
        carry(source, poses, wanted @ undo)
    if settings.root_bone:
        move_to_root_bone(source, poses, settings.root_bone, wanted)
    return poses


def _wanted(clip: Clip, travel: Floats, settings: ClipSettings) -> Floats:
    """Return the travel (frames, 4, 4) that a clip is to have, given what it was captured with."""
    if settings.root_motion == "in-place":
        return np.broadcast_to(np.eye(4), travel.shape)
    if clip.phase:
        # The frames that were turned to the end are a lap further on.
        second_lap = travel[-1] @ np.linalg.inv(travel[0]) @ travel[1:]
        travel = np.concatenate([travel, second_lap])[clip.phase :][: len(travel)]
    return np.linalg.inv(travel[0]) @ travel if settings.root_motion == "re-origin" else travel


def speed_of(source: ClipSource, clip: Clip) -> float:
    """Return a clip's mean speed over the ground before any is removed, in the take's unit."""
    return travel_of(source, clip).length / clip.seconds


def foot_plants(source: ClipSource, clip: Clip) -> tuple[list[int], list[int]]:
    """Return the clip frames at which the left and the right foot land."""
    planted = source.planted[clip.frames[clip.order].round().astype(int)]
    if clip.loop:
        planted[-1] = planted[0]
    left, right = (plants(foot) % (len(foot) - bool(clip.loop)) for foot in planted.T)
    return sorted(left.tolist()), sorted(right.tolist())
