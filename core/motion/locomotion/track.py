"""Where a legged body goes, frame by frame: the few signals that a gait is read from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...numeric.arrays import Floats
from ...numeric.smoothing import smoothed
from ...numeric.vectors import lengths
from ...values.take import Take
from ..body import Body

Points = NDArray[np.complexfloating]
"""Places or directions on the ground. Multiplying by 1j turns to the left."""

_JITTER_SECONDS, _SWAY_SECONDS = 0.03, 0.12
_IN_PLACE = 0.5
"""In leg lengths. Hips that stay within this range may be walking on a moving floor."""
_TREADMILL_SPEED, _STANCE, _STRIDE_SECONDS = 0.3, 0.4, 1.2
"""They are, where the feet move at over this speed for the lowest share of this time."""
_CALM_HANDS = 0.4
"""In leg lengths above the hips. Hands that rise higher are doing something."""


@dataclass(frozen=True, eq=False)
class Track:
    """One continuous piece of a take, in leg lengths, seconds and radians.

    Attributes:
        place: (frames,) of the hips, relative to the floor, which moves under an in-place clip.
        heading: (frames,) where hips and shoulders face, unwrapped. It rises in a left turn.
        height: (frames,) of the hips.
        foot_speeds: (frames, 2) of the left and the right ankle, relative to the floor.
        standing: (frames,) 1 when standing tall: how upright a person's trunk is, or how high an
            animal's hips are above its feet.
        hands: (frames, 2) their heights above the hips.
    """

    place: Points
    heading: Floats
    height: Floats
    foot_speeds: Floats
    standing: Floats
    hands: Floats
    fps: float
    on_all_fours: bool

    @classmethod
    def of(cls, take: Take, body: Body, frames: slice, on_all_fours: bool) -> "Track":
        """Measure two or more frames of a take whose body has legs."""
        assert take.fps
        along = np.roll(body.up, 1)
        axes = np.array([along, np.cross(body.up, along), body.up])
        shoulders = [arm.base if arm else body.root for arm in body.arms]
        wrists = [arm.end if arm else body.root for arm in body.arms]
        joints = take.values[frames].take([body.root, *body.feet, *shoulders, *wrists], axis=1)
        # (joints, 3, frames): with frames last, numpy's loops are long.
        positions = axes / body.size @ joints.transpose(1, 2, 0).astype(float, order="C")
        hips, feet, (left, right), hands = positions[0], *np.split(positions[1:], 3)
        velocities = smoothed(np.gradient(feet, axis=2).T, _JITTER_SECONDS * take.fps).T * take.fps
        facing, height = _on_ground(axes @ body.forward[frames].T), hips[2].copy()
        if on_all_fours:
            standing = height - feet[:, 2].min(axis=0)
        else:
            standing = _uprightness(take, body, frames)
            if all(body.arms):
                # The shoulders swing against the hips, so together they sway less than either.
                across = _on_ground(left - right)
                facing = facing + across * (-0.8j / np.maximum(np.abs(across), 1e-9))
        heading, level = np.unwrap(np.angle(facing)), _on_ground(velocities)
        floor = _floor_velocity(_on_ground(hips), level.T, feet[:, 2].T, take.fps)
        place = _on_ground(hips) - np.cumsum(floor) / take.fps
        speeds = np.sqrt(np.abs(level - floor) ** 2 + velocities[:, 2] ** 2).T
        hands = (hands[:, 2] - height).T
        return cls(place, heading, height, speeds, standing, hands, take.fps, on_all_fours)

    def __len__(self) -> int:
        return len(self.place)

    def has_calm_hands(self, start: int, end: int) -> bool:
        """Tell whether the hands do no more in these frames than swing."""
        return bool(self.hands[start:end].max() < _CALM_HANDS)

    @cached_property
    def speed(self) -> Floats:
        """(frames,) of the hips over the floor."""
        steps = np.gradient(self.place) * self.fps
        sides = smoothed(np.column_stack([steps.real, steps.imag]), _SWAY_SECONDS * self.fps)
        return np.asarray(np.hypot(*sides.T))

    @cached_property
    def slower_foot(self) -> Floats:
        """(frames,) its speed."""
        return np.asarray(np.minimum(*self.foot_speeds.T))

    @cached_property
    def advance(self) -> Points:
        """(frames + 1,) the running sum of the hips' travel, as forward + 1j * left."""
        return np.append(0, np.cumsum(np.gradient(self.place) * np.exp(-1j * self.heading)))


def goes_on_all_fours(take: Take, body: Body) -> bool:
    """Tell whether the trunk is nearer level than upright for most of the take."""
    some = slice(None, None, max(1, take.frames // 500))
    return bool(np.quantile(_uprightness(take, body, some), 0.7) < 0.6)


def _on_ground(vectors: Floats) -> Points:
    """Return (..., frames) for (..., 3, frames), whose third coordinate is up."""
    return np.asarray(vectors[..., 0, :] + 1j * vectors[..., 1, :])


def _uprightness(take: Take, body: Body, frames: slice) -> Floats:
    hips = take.values[frames, body.root]
    if not body.chest:
        return np.ones(len(hips))
    trunk = sum(take.values[frames, joint] for joint in body.chest) / len(body.chest) - hips
    return np.asarray(trunk @ body.up / np.maximum(lengths(trunk), 1e-20))


def _floor_velocity(hips: Points, velocities: Points, heights: Floats, fps: float) -> Points:
    """Return (frames,): how the feet (frames, 2) move while low, if the hips go nowhere; else 0."""
    if max(np.ptp(hips.real), np.ptp(hips.imag)) > _IN_PLACE:
        return np.zeros_like(hips)
    frames, reach = np.arange(len(hips)), max(round(_STRIDE_SECONDS / 2 * fps), 1)
    middles, offsets = frames[:: max(reach // 3, 1)], np.linspace(-reach, reach, 20).astype(int)
    around = (middles.clip(reach, len(hips) - 1 - reach)[:, None] + offsets) % len(hips)
    lowest = np.argsort(heights[around], axis=1)[:, : round(_STANCE * len(offsets))]
    planted = np.take_along_axis(velocities[around], lowest, axis=1)
    floor = np.median(planted.real, axis=(1, 2)) + 1j * np.median(planted.imag, axis=(1, 2))
    return np.asarray(np.interp(frames, middles, floor * (np.abs(floor) > _TREADMILL_SPEED)))
