"""The ground plane, whichever axis is up.

A point on it is a complex number, forward + i left, so turning left by an angle multiplies by
exp(i angle).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..numeric.arrays import Floats
from ..numeric.kinematics import axis_angle_to_matrix

Points = NDArray[np.complexfloating[Any, Any]]


@dataclass(frozen=True, eq=False)
class Path:
    """Where a body stands, and its yaw in radians from forward, at each frame."""

    places: Points
    yaws: Floats

    def at(self, frames: Floats) -> "Path":
        """Return the path at these frames, which may be fractional."""
        first = np.clip(frames.astype(int), 0, len(self.yaws) - 1)
        second, share = np.minimum(first + 1, len(self.yaws) - 1), frames - first
        places = self.places[first] + share * (self.places[second] - self.places[first])
        return Path(places, self.yaws[first] + share * (self.yaws[second] - self.yaws[first]))

    @property
    def length(self) -> float:
        return float(np.abs(np.diff(self.places)).sum())


@dataclass(frozen=True, eq=False)
class Ground:
    """Left is +X, so forward is -Y where Z is up, as in Blender, and +Z where Y is, as in glTF."""

    up: Floats

    @cached_property
    def left(self) -> Floats:
        return np.array([0.0, 1.0, 0.0] if self.up[0] else [1.0, 0.0, 0.0])

    @cached_property
    def forward(self) -> Floats:
        return np.asarray(np.cross(self.left, self.up))

    def flatten(self, vectors: Floats) -> Points:
        """Drop vectors (..., 3) onto the ground."""
        return np.asarray(vectors @ self.forward + 1j * (vectors @ self.left))

    def matrices(self, path: Path) -> Floats:
        """Return (frames, 4, 4) that take a body at the origin, facing forward, along a path."""
        matrices = np.tile(np.eye(4), (len(path.yaws), 1, 1))
        matrices[:, :3, :3] = axis_angle_to_matrix(self.up, path.yaws)
        matrices[:, :3, 3] = np.outer(path.places.real, self.forward)
        matrices[:, :3, 3] += np.outer(path.places.imag, self.left)
        return matrices


def rigid_fit(
    before: Points, after: Points, weights: Floats, roughly: float
) -> tuple[complex, float]:
    """Return the shift and the turn for which shift + before * exp(i turn) is nearest `after`.

    Of the turns that differ by whole circles, it is the one nearest to `roughly`.
    """
    was, now = before @ weights, after @ weights
    fit = np.sum(weights * np.conj(before - was) * (after - now))
    turn = float(roughly + np.angle(fit * np.exp(-1j * roughly)))
    return complex(now - was * np.exp(1j * turn)), turn


def eased(shares: Floats) -> Floats:
    """Go from 0 to 1 as `shares` do, but start and end at rest."""
    shares = shares.clip(0, 1)
    return np.asarray(shares**2 * (3 - 2 * shares))
