"""The sequence local warp descriptor: equations 4 to 6, and Theorem 1."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..values.errors import TakecutError
from ..values.progress import Progress, ignore

# Neighbourhoods are worked on in batches of about this many numbers, to bound the memory.
_BATCH_VALUES = 1 << 19
# Radii below this share of the mean radius count as that share, or a still body's c would diverge.
_LEAST_RADIUS = 0.05
_ROUNDING = 1e-10


@dataclass(frozen=True, eq=False)
class Shapes:
    """The shape of the neighbourhood around each sample.

    Attributes:
        shares: (samples, most dimensions) the mean squared cosine between its points and each of
            its tangent directions, the largest first. They are the eigenvalues of equation 6 over
            the number of points, so they add up to 1, or to 0 where nothing moves.
        radii: (samples,) the mean distance of its points from their centre.
    """

    shares: Floats
    radii: Floats

    @classmethod
    def of(cls, series: Floats, reach: int, progress: Progress = ignore) -> "Shapes":
        """Look at `reach` samples to either side of each one."""
        if np.ndim(series) != 2 or len(series) < 2 or reach < 1:
            raise TakecutError("give a series (samples, dimensions) and a reach of at least 1")
        shares, radii = [], []
        for centres, _, points in neighbourhoods(series, np.arange(len(series)), reach):
            progress(centres[0] / len(series))
            directions, lengths = _directions(points)
            shares.append(np.linalg.eigvalsh(_smaller_gram(directions))[:, ::-1] / points.shape[1])
            radii.append(lengths.mean(axis=1))
        return cls(np.concatenate(shares).clip(0), np.concatenate(radii))

    def warp(self, dimension: int) -> Floats:
        """Equation 4, with equation 6 for its numerator."""
        flatness = np.where(self.radii > 0, self.shares[:, :dimension].sum(axis=1), 1.0)
        least = _LEAST_RADIUS * self.radii.mean() or 1.0
        return np.asarray(flatness / np.maximum(self.radii, least))


def local_warp(series: Floats, reach: int, dimension: int) -> Floats:
    """Return the descriptor c (samples,), in units of 1 / length.

    It is high where the `reach` samples to either side lie close together, and in a flat of this
    `dimension`. It is low where the series travels far, or bends out of every such flat.
    """
    return Shapes.of(series, reach).warp(dimension)


def tangent_bases(points: Floats, dimension: int) -> Floats:
    """Solve equation 5 for centred neighbourhoods (count, points, D): Q (count, D, dimension).

    Where a neighbourhood spans fewer dimensions, the columns left over are zero.
    """
    directions, _ = _directions(points)
    values, vectors = np.linalg.eigh(_smaller_gram(directions))
    values, vectors = values[:, None, : -dimension - 1 : -1], vectors[:, :, : -dimension - 1 : -1]
    if directions.shape[1] < directions.shape[2]:
        # Theorem 1: if F'F v = lambda v, then F v / sqrt(lambda) is a unit eigenvector of F F'.
        vectors = directions.transpose(0, 2, 1) @ vectors / np.sqrt(values.clip(_ROUNDING))
    return np.where(values > _ROUNDING, vectors, 0.0)


def neighbourhoods(
    series: Floats, centres: Ints, reach: int
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Yield batches of centres, where their neighbourhoods start, and those points less their mean.

    Near an end of the series, a neighbourhood slides inwards and keeps its size.
    """
    size = min(2 * reach + 1, len(series))
    batch = max(1, _BATCH_VALUES // (size * max(size, series.shape[1])))
    for at in range(0, len(centres), batch):
        some = centres[at : at + batch]
        starts = (some - reach).clip(0, len(series) - size)
        # From its first point, so that a still neighbourhood is exactly zero.
        points = series[starts[:, None] + np.arange(size)].astype(np.float64, copy=False)
        points -= series[starts, None]
        points -= points.mean(axis=1, keepdims=True)
        yield some, starts, points


def _directions(points: Floats) -> tuple[Floats, Floats]:
    """Split points into unit vectors and lengths. A point at the centre has no direction."""
    lengths = np.sqrt(np.einsum("npd,npd->np", points, points))
    off_centre = lengths > _ROUNDING * lengths.max(axis=1, keepdims=True)
    return points / np.where(off_centre, lengths, np.inf)[:, :, None], lengths


def _smaller_gram(directions: Floats) -> Floats:
    """Return F'F or F F', whichever is smaller. They have the same eigenvalues."""
    turned = directions.transpose(0, 2, 1)
    return directions @ turned if directions.shape[1] < directions.shape[2] else turned @ directions
