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
_MOST_DIFFERENCE_FROM_CYCLES = 0.75
"""Less, since there the kinds are not compared."""
_MOST_CLASSES_A_KIND = 26
_TOLD_BY_KIND = ("walk", "run", "step", "sidestep", "turn", "climb", "sit down", "stand up")
"""Odd steps differ in which foot leads and little else, so their paths are not compared."""


def grouped(
    motion: Motion, running: Floats, actions: Tiling, moves: Tiling, guesses: Guesses
) -> Tiling:
    """Give the one-off moves classes, numbered after the actions'. `running` is `running_cues`."""
    poses = _key_poses(motion, moves)
    moves = _with_cycles(motion, actions, moves, poses)
    loose = np.flatnonzero(moves.classes == ONE_OFF_CLASS)
    starts, ends, describe = moves.bounds[loose], moves.bounds[loose + 1], describer([motion])
    totals = segment_totals(running, motion.samples_at(starts), motion.samples_at(ends))
    learned = [guess.kind if (guess := guesses[index]) else None for index in loose]
    gaits = map(motion.locomotion.kind_of, starts.tolist(), ends.tolist())
    measured = (gait or describe(cues_of(row)) for gait, row in zip(gaits, totals, strict=True))
    kinds = list(map(chosen, learned, measured))
    classes = moves.classes.copy()
    by_kind = defaultdict(list)
    for index, kind in enumerate(kinds):
        by_kind[kind].append(index)
    for kind in sorted(by_kind, key=str):
        members = loose[by_kind[kind]]
        groups = 0 if kind.name in _TOLD_BY_KIND or len(members) == 1 else _by_path(poses[members])
        classes[members] = max(classes.max(), actions.classes.max()) + 1 + groups
    return replace(moves, classes=classes)


def _key_poses(motion: Motion, moves: Tiling) -> Floats:
    """Return (moves, poses, components), evenly spaced in each move."""
    shares = (np.arange(_KEY_POSES) + 0.5) / _KEY_POSES
    frames = moves.bounds[:-1, None] + np.diff(moves.bounds)[:, None] * shares
    return np.asarray(motion.pose[(frames / motion.step).astype(int).clip(max=motion.samples - 1)])


def _with_cycles(motion: Motion, actions: Tiling, moves: Tiling, poses: Floats) -> Tiling:
    """Give its action's class to a move that repeats that action's cycles, though out of step."""
    owners = actions.classes[np.searchsorted(actions.bounds, moves.bounds[:-1], side="right") - 1]
    classes = moves.classes.copy()
    for label in np.intersect1d(owners, classes[classes >= 0]):
        loose = np.flatnonzero((owners == label) & (classes == ONE_OFF_CLASS))
        usual = poses[classes == label].mean(axis=0)
        groups = _by_path(np.concatenate([[usual], poses[loose]]), _MOST_DIFFERENCE_FROM_CYCLES)
        for index in loose[groups[1:] == groups[0]]:
            if not motion.locomotion.kind_of(*moves.bounds[index : index + 2].tolist()):
                classes[index] = label
    return replace(moves, classes=classes)


def _by_path(poses: Floats, most: float = _MOST_DIFFERENCE) -> Ints:
    """Group moves by their key poses (moves, poses, components)."""
    spreads = poses.var(axis=1).sum(axis=1) + _LEAST_SPREAD**2
    paths = poses.reshape(len(poses), -1) / np.sqrt(_KEY_POSES)
    return greedy_groups(paths, spreads, most, _MOST_CLASSES_A_KIND)
