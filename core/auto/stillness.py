"""Which stillness is an action: a T-pose, or one of more than about 3 s. The rest are holds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..motion.features import Motion
from ..motion.limbs import in_t_pose
from ..numeric.arrays import Bools, Ints
from ..numeric.spans import run_starts, spans_where
from ..values.draft import Tiling
from .rests import STILL_SPEED, Rests

_IDLE_SECONDS = 3.0
_T_POSE_SECONDS = 0.3
_SLIVER_SECONDS = 1.0
_CONFIDENCE = 0.9
_SAME_POSE = 0.15
"""In leg lengths."""


@dataclass(frozen=True, eq=False)
class Stillness:
    """By frame: whether the body is still, and from 1 up its pose where that makes an action."""

    still: Bools
    poses: Ints
    fps: float

    @classmethod
    def of(cls, motion: Motion, rests: Rests) -> "Stillness":
        still = rests.speed < STILL_SPEED
        posing = np.zeros_like(still)
        if motion.whole_body:
            posing = in_t_pose(motion.limbs) & (rests.speed < 2 * STILL_SPEED)
        poses = np.zeros(motion.samples, dtype=np.int64)
        known = np.empty((0, motion.pose.shape[1]))
        spans = [
            *spans_where(still, _IDLE_SECONDS * motion.rate),
            *spans_where(posing, _T_POSE_SECONDS * motion.rate),
        ]
        for start, end in spans:
            pose = motion.pose[start:end].mean(axis=0)
            if not (np.linalg.norm(known - pose, axis=1) < _SAME_POSE).any():
                known = np.vstack([known, pose])
            poses[start:end] = 1 + np.linalg.norm(known - pose, axis=1).argmin()
        frames = np.diff(motion.frames_at(np.arange(motion.samples + 1)))
        return cls(np.repeat(still, frames), np.repeat(poses, frames), motion.fps)

    def applied(self, actions: Tiling) -> Tiling:
        """Give long stillness its own action, and dissolve those that are a pause or a run-up."""
        lengths = np.diff(actions.bounds)
        classes = np.repeat(actions.classes, lengths)
        still, lasting = (
            np.add.reduceat(flags, actions.bounds[:-1], dtype=np.int64) / lengths
            for flags in (self.still, self.poses > 0)
        )
        least = np.where(still > 0.75, _IDLE_SECONDS, _SLIVER_SECONDS) * self.fps
        for index in np.flatnonzero((lengths < least) & (lasting == 0)):
            start, end = actions.bounds[index : index + 2]
            classes[start:end] = classes[start - 1 if start else min(end, len(classes) - 1)]
        # An action that is mostly still stands for its stillness already.
        active = np.repeat((still < 0.5) & (lasting < 0.5), lengths)
        for start, end, pose in self._inside(actions.bounds, active):
            classes[start:end] = actions.classes.max() + pose

        starts = run_starts(classes)
        known = dict(zip(actions.bounds[:-1].tolist(), actions.confidence.tolist(), strict=True))
        confidence = np.array([known.get(start, _CONFIDENCE) for start in starts.tolist()])
        return Tiling(np.append(starts, len(classes)), classes[starts], confidence)

    def _inside(self, bounds: Ints, active: Bools) -> Iterator[tuple[int, int, int]]:
        """Yield the frames and pose of each stillness in the active frames, leaving no sliver."""
        sliver = _SLIVER_SECONDS * self.fps
        for first, last in spans_where((self.poses > 0) & active, _T_POSE_SECONDS * self.fps):
            before, after = bounds[bounds <= first][-1], bounds[bounds >= last][0]
            start = before if first - before < sliver else first
            end = after if after - last < sliver else last
            overhang = not active[max(start - 1, 0) : end + 1].all()  # of a still action beside it
            if end - start >= _IDLE_SECONDS * self.fps or not overhang:
                yield start, end, self.poses[first]
