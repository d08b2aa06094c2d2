"""Classes for moves that are no cycles: those of one kind that take one path, at any speed."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..clustering import found_groups
from ..cues import cues_of, running_cues, segment_totals
from ..features import Motion
from ..kinds import describer

_KEY_POSES = 6
_LEAST_SPREAD = 0.07
"""In leg lengths: smaller gestures count as this large, so that fidgets are not all told apart."""
_MOST_DIFFERENCE = 1.5
"""The squared distance to a class's first path, as a share of the two paths' own variance."""
_MOST_CLASSES_A_KIND = 26
_TOLD_BY_KIND = ("walk", "run", "step", "turn", "climb", "sit down", "stand up")
"""Odd steps differ in which foot leads and little else, so their paths are not compared."""


@dataclass(frozen=True, eq=False)
class Gestures:
    """Groups any moves of one motion."""

    motion: Motion
    running: Floats

    @classmethod
    def of(cls, motion: Motion) -> "Gestures":
        return cls(motion, running_cues(motion))

    def classes(self, starts: Ints, ends: Ints) -> Ints:
        """Return a class, from 0 up, for the move between each pair of frames."""
        motion, describe = self.motion, describer([self.motion])
        totals = segment_totals(self.running, motion.samples_at(starts), motion.samples_at(ends))
        kinds = np.array([describe(cues_of(row)) for row in totals])
        frames = (
            starts[:, None] + (ends - starts)[:, None] * (np.arange(_KEY_POSES) + 0.5) / _KEY_POSES
        )
        poses = motion.pose[(frames / motion.step).astype(int).clip(max=motion.samples - 1)]
        classes = np.zeros(len(starts), dtype=np.int64)
        for kind in np.unique(kinds):
            members = kinds == kind
            groups = 0 if kind.startswith(_TOLD_BY_KIND) else _by_path(poses[members])
            classes[members] = classes.max() + 1 + groups
        return classes - 1


def _by_path(poses: Floats) -> Ints:
    """Group moves by their key poses (moves, poses, components)."""
    spreads = poses.var(axis=1).sum(axis=1) + _LEAST_SPREAD**2
    paths = poses.reshape(len(poses), -1) / np.sqrt(_KEY_POSES)
    return found_groups(paths, spreads, _MOST_DIFFERENCE, _MOST_CLASSES_A_KIND)
