"""Clips' poses: their loops closed, their ends fitted, and their root motion as asked."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from ..numeric.arrays import Floats
from ..numeric.cores import cores
from ..numeric.rig import Poses, inverted
from ..numeric.threads import in_order
from ..values.progress import Progress, ignore
from .batch import ClipBatch
from .blend import close_loops
from .clip import Clip
from .root_motion import carry, move_to_root_bone, snapped, travel_of
from .settings import ClipSettings
from .source import ClipSource
from .transitions import fit_transition

_ROWS_AT_ONCE = 2048
_BATCHES_PER_CORE = 4

Result = TypeVar("Result")


def is_plain(clip: Clip, settings: ClipSettings) -> bool:
    """Tell whether a clip is just the source at `clip.frames`, so its values can be copied."""
    return not (clip.mirrored or _is_changed(clip, settings))


def _is_changed(clip: Clip, settings: ClipSettings) -> bool:
    return clip.root_motion != "keep" or bool(settings.root_bone) or clip.blended or clip.is_fitted


def shape(
    source: ClipSource, clips: Sequence[Clip], settings: ClipSettings
) -> Iterator[tuple[Clip, Poses]]:
    """Yield each clip with the pose at each of its frames, in no particular order.

    Args:
        source: The take that the clips were planned on.
        clips: From `plan_clips`.
        settings: Only the root bone is read from them; all else is in the clips.

    Raises:
        TakecutError: The root bone cannot carry the body.

    Example:
        >>> poses = dict(shape(source, clips, settings))
    """
    return shape_into(lambda clip, poses: (clip, poses), source, clips, settings)


def shape_into(
    finish: Callable[[Clip, Poses], Result],
    source: ClipSource,
    clips: Sequence[Clip],
    settings: ClipSettings,
) -> Iterator[Result]:
    """Like `shape`, but yield what `finish` makes of each clip, on whichever thread shaped it."""

    def work(pair: tuple[ClipBatch, Poses], _: Progress) -> list[Result]:
        batch, poses = pair[0], _shaped(source, *pair, settings)
        return list(map(finish, batch.clips, map(poses.at, batch.spans)))

    batches, at_once = list(_batches(clips, settings)), _BATCHES_PER_CORE * cores()
    for side in {clip.mirrored for clip in clips if _is_changed(clip, settings)}:
        source.side(side).measure()
    for first in range(0, len(batches), at_once):
        # Only this thread may ask for poses: Blender's come from its own data.
        some = batches[first : first + at_once]
        inputs = [(b, source.side(b.clips[0].mirrored).poses(b.frames)) for b in some]
        for results in in_order(work, inputs, ignore):
            yield from results


def _batches(clips: Sequence[Clip], settings: ClipSettings) -> Iterator[ClipBatch]:
    """Put clips together that go through the same steps."""
    groups = defaultdict(list)
    for clip in clips:
        alone = clip if clip.is_fitted else None
        groups[clip.mirrored, _is_changed(clip, settings), clip.blended, alone].append(clip)
    for alike in groups.values():
        numbers = np.cumsum([len(clip.frames) for clip in alike]) // _ROWS_AT_ONCE
        for number in np.unique(numbers):
            yield ClipBatch([alike[index] for index in np.flatnonzero(numbers == number)])


def _shaped(source: ClipSource, batch: ClipBatch, poses: Poses, settings: ClipSettings) -> Poses:
    first, poses = batch.clips[0], poses.copy()
    if not _is_changed(first, settings):
        return poses
    source = source.side(first.mirrored)
    paths = [travel_of(source, clip) for clip in batch.clips]
    travel = np.concatenate([source.ground.matrices(path) for path in paths])
    course = source.ground.matrices(snapped(paths[0], first)) if first.is_fitted else travel
    pairs = zip(batch.clips, batch.spans, strict=True)
    wanted = np.concatenate([_wanted(clip, course[span]) for clip, span in pairs])
    undo = inverted(travel)
    if first.blended or first.is_fitted:
        carry(source, poses, undo)
        if first.blended:
            poses = close_loops(source, batch, poses, travel)
        else:
            poses = fit_transition(source, first, poses, travel, course)
        carry(source, poses, wanted)
    else:
        carry(source, poses, wanted @ undo)
    if settings.root_bone:
        move_to_root_bone(source, poses, settings.root_bone, wanted)
    return poses


def _wanted(clip: Clip, travel: Floats) -> Floats:
    """Return the travel (frames, 4, 4) that a clip is to have, given that where it was captured."""
    if clip.root_motion == "in-place":
        return np.broadcast_to(np.eye(4), travel.shape)
    if clip.phase:
        # The frames that were turned to the end are a lap further on.
        second_lap = travel[-1] @ np.linalg.inv(travel[0]) @ travel[1:]
        travel = np.concatenate([travel, second_lap])[clip.phase :][: len(travel)]
    return np.linalg.inv(travel[0]) @ travel if clip.root_motion == "re-origin" else travel
