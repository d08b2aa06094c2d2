"""Steps between two frames that continue neither the motion before them nor the motion after."""

from typing import NamedTuple

import numpy as np

from ...numeric.arrays import Floats, Ints
from ...numeric.vectors import lengths
from ...values.take import Take
from .poses import Poses

_REACH = 3
"""How many steps on each side a jump is compared with."""
_SMALLEST, _SURE_SIZE, _TELEPORT = 0.008, 0.15, 0.5
"""In leg lengths: the least that is a jump; that is one in any take; that is one on its own."""
_SUDDEN = 6.5
"""A jump is this many times the changes of step around it."""
_MOST_OF_A_STEP = 0.7
"""A faint jump is this share of its step. An impact mostly continues the motion before it."""
_SEVERAL = 3
_BEND_RADIANS = 0.005
_BENDING_SHARE = 0.4
"""At a join, this share of the body's joints change their angle at once. A glitch moves one limb,
or turns the whole body rigidly."""


class Jumps(NamedTuple):
    """Frames, by the strength of the evidence. Each list holds those before it.

    Attributes:
        sure: No capture glitch looks like these.
        likely: Joins, if the take is known to be made of clips.
        faint: Joins only with further evidence.
    """

    sure: list[int]
    likely: list[int]
    faint: list[int]


def find_jumps(poses: Poses) -> Jumps:
    """Return the frames that are reached by a jump."""
    take, changes = poses.take, poses.changes
    frames = np.arange(_REACH + 1, len(poses) - _REACH)
    entering = np.minimum(changes[frames - 2], changes[frames - 1])
    around = sum(changes[frames + offset] for offset in (-4, -3, 0, 1)) / 4
    frames = frames[entering > np.maximum(around, _SMALLEST)]
    if not len(frames):
        return Jumps([], [], [])
    window = frames[:, None] + np.arange(-_REACH - 1, _REACH + 1)
    size, roughness = _jump(poses[window])
    least = np.maximum(roughness, _MOST_OF_A_STEP * poses.steps[frames]).clip(2 * _SMALLEST)
    faint = frames[size > least]
    abrupt = size > _SUDDEN / 4 * roughness
    if not abrupt.any():
        return Jumps([], [], faint.tolist())
    frames, window = frames[abrupt], window[abrupt]
    size, roughness = size[abrupt], roughness[abrupt]
    hips, _ = _jump(take.values[window, poses.body.root] / poses.size)
    bend, bend_roughness = _jump(_angles(take, poses.joints, window)[..., None])
    bending = (bend > _SUDDEN / 2 * bend_roughness + _BEND_RADIANS) @ poses.weights > _BENDING_SHARE
    sudden = size > _SUDDEN * roughness
    sure = sudden & (size > _SURE_SIZE) & (bending | (hips > _TELEPORT))
    # A fish hardly bends. But no capture has several clean jumps of most of the body.
    each, _ = _jump(poses[window].reshape(*window.shape, -1, 3))
    most = (each > _SMALLEST * np.sqrt(poses.weights)) @ poses.weights > 1 - _BENDING_SHARE
    clean = most & (size > np.maximum(_SURE_SIZE / 2, _SUDDEN**2 / 2 * roughness))
    sure |= clean & (clean.sum() >= _SEVERAL)
    likely = (size > _SMALLEST) & (sudden | bending)
    if likely.sum() > 2.5 * sure.sum():  # the take has glitches, so it takes more to be sure
        sure &= size > 2 * _SURE_SIZE
    found = frames[sure], frames[likely], np.union1d(frames[likely], faint)
    return Jumps(*(some.tolist() for some in found))


def _jump(windows: Floats) -> tuple[Floats, Floats]:
    """Measure the middle step of each of (windows, 8, ..., coordinates).

    Returns:
        How far it lies outside the range of its two neighbours: 0 for an impact, where the step
        merely goes from one velocity to another. And the mean change between the other steps.
    """
    steps = np.diff(windows, axis=1)
    before, middle, after = (steps[:, _REACH + offset] for offset in (-1, 0, 1))
    outside = middle - middle.clip(np.minimum(before, after), np.maximum(before, after))
    changes = np.delete(lengths(np.diff(steps, axis=1)), [_REACH - 1, _REACH], axis=1)
    return lengths(outside), changes.mean(axis=1)


def _angles(take: Take, joints: Ints, frames: Ints) -> Floats:
    """Return (*frames.shape, joints): the chord between each bone's direction and its parent's."""
    parents = np.maximum(take.parents, 0)
    chain = take.values[frames].take([joints, parents[joints], parents[parents[joints]]], axis=-2)
    bones = np.diff(chain, axis=-3)
    bones /= np.maximum(lengths(bones), 1e-20)[..., None]
    return lengths(bones[..., 0, :, :] - bones[..., 1, :, :])
