"""Classes for one-off moves: those of one kind that take the same path, at any speed."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ..motion.features import Motion
from ..numeric.arrays import Floats, Ints
from ..numeric.clustering import greedy_groups
from ..values.draft import ONE_OFF_CLASS, Tiling
from .cues import cues_of, segment_totals
from .recognition import Guesses, chosen
from .rules import describer

_KEY_POSES = 6
_LEAST_SPREAD = 0.07
"""In leg lengths: smaller gestures count as this large, so that fidgets are not all told apart."""
_MOST_DIFFERENCE = 1.5
"""The squared distance to a class's first path, as a share of the two paths' own variance."""
_MOST_CLASSES_A_KIND = 26
_TOLD_BY_KIND = ("walk", "run", "step", "sidestep", "turn", "climb", "sit down", "stand up")
"""Odd steps differ in which foot leads and little else, so their paths are not compared."""


def grouped(
    motion: Motion, running: Floats, actions: Tiling, moves: Tiling, guesses: Guesses
) -> Tiling:
    """Give the one-off moves classes, numbered after the actions'. `running` is `running_cues`."""
    loose = np.flatnonzero(moves.classes == ONE_OFF_CLASS)
    starts, ends, describe = moves.bounds[loose], moves.bounds[loose + 1], describer([motion])
    totals = segment_totals(running, motion.samples_at(starts), motion.samples_at(ends))
    learned = [guess.kind if (guess := guesses[index]) else None for index in loose]
    gaits = map(motion.locomotion.kind_of, starts.tolist(), ends.tolist())
    measured = (gait or describe(cues_of(row)) for gait, row in zip(gaits, totals, strict=True))
    kinds = list(map(chosen, learned, measured))
    frames = starts[:, None] + (ends - starts)[:, None] * (np.arange(_KEY_POSES) + 0.5) / _KEY_POSES
    poses = motion.pose[(frames / motion.step).astype(int).clip(max=motion.samples - 1)]
    classes = moves.classes.copy()
    by_kind = defaultdict(list)
    for index, kind in enumerate(kinds):
        by_kind[kind].append(index)
    for kind in sorted(by_kind, key=str):
        members = by_kind[kind]
        groups = 0 if kind.name in _TOLD_BY_KIND or len(members) == 1 else _by_path(poses[members])
        classes[loose[members]] = max(classes.max(), actions.classes.max()) + 1 + groups
    return replace(moves, classes=classes)


def _by_path(poses: Floats) -> Ints:
    """Group moves by their key poses (moves, poses, components)."""
    spreads = poses.var(axis=1).sum(axis=1) + _LEAST_SPREAD**2
    paths = poses.reshape(len(poses), -1) / np.sqrt(_KEY_POSES)
    return greedy_groups(paths, spreads, _MOST_DIFFERENCE, _MOST_CLASSES_A_KIND)
