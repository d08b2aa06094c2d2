"""Classes for moves that are no cycles: those that take the same path, at any speed, are one."""

import numpy as np

from ..arrays import Ints
from ..features import VELOCITY_SECONDS, Motion

_KEY_POSES = 6
_LEAST_SPREAD = 0.07
"""In leg lengths: smaller gestures count as this large, so that fidgets are not all told apart."""
_MOST_DIFFERENCE = 1.0
"""The squared distance to a class's mean path, as a share of the two paths' own variance."""
_MOST_CLASSES = 200


def group_gestures(motion: Motion, starts: Ints, ends: Ints) -> Ints:
    """Return a class, from 0 up, for the move between each pair of frames."""
    phases = (np.arange(_KEY_POSES) + 0.5) / _KEY_POSES
    frames = starts[:, None] + (ends - starts)[:, None] * phases
    keys = (frames / motion.step).astype(int).clip(max=motion.samples - 1)
    poses = np.concatenate([motion.pose[keys], motion.travel[keys] * VELOCITY_SECONDS], axis=2)
    spreads = poses.var(axis=1).sum(axis=1) + _LEAST_SPREAD**2
    paths = poses.reshape(len(poses), _KEY_POSES * poses.shape[2]) / np.sqrt(_KEY_POSES)

    classes = np.zeros(len(paths), dtype=np.int64)
    means, sizes = np.zeros((_MOST_CLASSES, paths.shape[1])), np.zeros(_MOST_CLASSES)
    members = np.zeros(_MOST_CLASSES)
    count = 0
    for move in np.argsort(-spreads, kind="stable"):  # the clearest found the classes
        gaps = means[:count] - paths[move]
        differences = np.einsum("cd,cd->c", gaps, gaps) / (sizes[:count] + spreads[move])
        label = int(differences.argmin()) if count else 0
        if not count or (differences[label] > _MOST_DIFFERENCE and count < _MOST_CLASSES):
            label, count = count, count + 1
        members[label] += 1
        means[label] += (paths[move] - means[label]) / members[label]
        sizes[label] += (spreads[move] - sizes[label]) / members[label]
        classes[move] = label
    return classes
