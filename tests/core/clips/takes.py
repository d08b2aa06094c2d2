"""A sample take, on rigs of several kinds."""

from dataclasses import replace

import numpy as np

from takecut.clips.bvh import source_of
from takecut.formats.bvh import Bvh, Joint
from takecut.formats.bvh.value import POSITIONS, ROTATIONS
from takecut.numeric.kinematics import euler_to_matrix
from takecut.sample import sample_bvh

SCRIPT = (("walk", 6.0), ("squat", 6.0), ("run", 4.0), ("idle", 2.0))
BVH, TRUTH = sample_bvh(script=SCRIPT, fps=60)
SOURCE = source_of(BVH)
HEIGHT = SOURCE.body.height


def under_a_root(bvh=BVH, moving=False):
    """The same motion below a root joint, which stands at the origin or follows the hips."""
    rotations, translations = bvh.pose()
    path = translations[:, :1] * [1, 0, 1] * moving
    translations = np.concatenate([path, translations[:, :1] - path, translations[:, 1:]], axis=1)
    rotations = np.concatenate([np.tile(np.eye(3), (bvh.frames, 1, 1, 1)), rotations], axis=1)
    joints = [replace(joint, parent=joint.parent + 1) for joint in bvh.joints]
    root = Joint("root", -1, channels=POSITIONS + ROTATIONS)
    return Bvh((root, *joints), np.empty((0, 0)), bvh.fps).posed(rotations, translations)


def turned(angles, bvh=BVH):
    """The same motion in a world with another axis up."""
    turn = euler_to_matrix(np.radians(angles))
    rotations, translations = bvh.pose()
    rotations[:, 0], translations[:, 0] = turn @ rotations[:, 0], translations[:, 0] @ turn.T
    return bvh.posed(rotations, translations)
