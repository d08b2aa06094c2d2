"""One clip's poses: its loop closed and its root motion as asked."""

import numpy as np

from .blend import close_loop
from .feet import plants
from .plan import Clip
from .poses import Poses
from .root_motion import carry, move_to_root_bone, travel_of
from .settings import ClipSettings
from .source import Source


def is_plain(clip: Clip, settings: ClipSettings) -> bool:
    """Tell whether a clip is just the source at `clip.frames`, so its values can be copied."""
    blended = clip.loop and settings.blend
    return settings.root_motion == "keep" and not settings.root_bone and not blended


def shape(source: Source, clip: Clip, settings: ClipSettings) -> Poses:
    """Return the pose at each of a clip's frames."""
    poses = source.poses(clip.frames).copy()
    if is_plain(clip, settings):
        return poses
    travel = source.ground.matrices(travel_of(source, clip))
    undo = np.linalg.inv(travel)
    if clip.phase:
        # The frames that were turned to the end are a lap further on.
        second_lap = travel[-1] @ undo[0] @ travel[1:]
        wanted = np.concatenate([travel, second_lap])[clip.phase :][: len(travel)]
    else:
        wanted = travel
    if settings.root_motion == "re-origin":
        wanted = np.linalg.inv(wanted[0]) @ wanted
    elif settings.root_motion == "in-place":
        wanted = np.broadcast_to(np.eye(4), travel.shape)
    if clip.loop and settings.blend:
        carry(source, poses, undo)
        poses = close_loop(source, clip, poses, travel)
        carry(source, poses, wanted)
    else:
        carry(source, poses, wanted @ undo)
    if settings.root_bone:
        move_to_root_bone(source, poses, settings.root_bone, wanted)
    return poses


def speed_of(source: Source, clip: Clip) -> float:
    """Return a clip's mean speed over the ground before any is removed, in the take's unit."""
    return travel_of(source, clip).length / clip.seconds


def foot_plants(source: Source, clip: Clip) -> tuple[list[int], list[int]]:
    """Return the clip frames at which the left and the right foot land."""
    planted = source.planted[clip.frames[clip.order].round().astype(int)]
    if clip.loop:
        planted[-1] = planted[0]
    left, right = (plants(foot) % (len(foot) - bool(clip.loop)) for foot in planted.T)
    return sorted(left.tolist()), sorted(right.tolist())
