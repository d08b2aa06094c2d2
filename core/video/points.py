"""Spatio-temporal interest points: corners in space and time, and the gradients around them."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from ..numeric.arrays import Floats, Ints
from ..numeric.cores import cores

Image = NDArray[Any]
Described = tuple[Ints, NDArray[np.uint8]]

_CHUNK = 64
_MOST_THREADS = 4  # decoding is too slow to feed more
# Frames that a point depends on, to either side: smoothing 1, derivative 1, window 2, peak 1.
_MARGIN = 5
_BLUR_PIXELS, _WINDOW_PIXELS = 1.0, 2.5
_HARRIS_K = 0.0005
_NOISE_MARGIN = 6
# In grey levels a pixel or a frame. The flicker of compression stays below it.
_LEAST_GRADIENT = 2.0
_POINTS_A_FRAME = 16

_DIRECTIONS = 8
# In pixels a frame: an edge is nearly still, slow or fast.
_SPEEDS = (0.3, 1.2)
_BINS = _DIRECTIONS * (len(_SPEEDS) + 1)
_CUBOID = np.mgrid[-2:3, -7:8:2, -7:8:2].reshape(3, -1)
_CELL = 2 * (_CUBOID[1] > 0) + (_CUBOID[2] > 0)
DESCRIPTOR_SIZE = 4 * _BINS
_TURNED = (_DIRECTIONS // 2 - np.arange(_DIRECTIONS)) % _DIRECTIONS
_MIRROR = np.arange(DESCRIPTOR_SIZE).reshape(2, 2, -1, _DIRECTIONS)[:, ::-1, :, _TURNED].ravel()


def described_points(frames: Iterable[Image]) -> Described:
    """Return the frame of each interest point, in order, and its descriptor."""
    found: list[Described] = [(np.zeros(0, np.int64), np.zeros((0, DESCRIPTOR_SIZE), np.uint8))]
    workers = min(cores(), _MOST_THREADS)
    with ThreadPoolExecutor(workers) as pool:
        pending: deque[Future[Described]] = deque()  # a short queue bounds the memory
        for chunk in _chunks(iter(frames)):
            if len(pending) == workers:
                found.append(pending.popleft().result())
            pending.append(pool.submit(_described, *chunk))
        found += (future.result() for future in pending)
    times, descriptors = zip(*found, strict=True)
    return np.concatenate(times), np.concatenate(descriptors)


def _described(first: int, volume: Floats) -> Described:
    slopes = gradients(volume)
    frame, row, column = interest_points(cornerness(slopes))
    return first + frame + _MARGIN, describe(slopes, np.array([frame + 3, 2 * row, 2 * column]))


def _chunks(frames: Iterator[Image]) -> Iterator[tuple[int, Floats]]:
    """Yield where each chunk starts, and its frames. Neighbours share two margins."""
    held, first = list(islice(frames, 2 * _MARGIN)), 0
    while fresh := list(islice(frames, _CHUNK)):
        held += fresh
        yield first, np.array(held, dtype=np.float32)
        held, first = held[len(fresh) :], first + len(fresh)


def gradients(volume: Floats) -> Floats:
    """Return (3, frames - 4, height, width): the smoothed slope along time, down and across."""
    smooth = (volume[:-2] + volume[2:] + 2 * volume[1:-1]) / 4
    smooth = gaussian_filter(smooth, _BLUR_PIXELS, radius=2, axes=(1, 2))
    slopes = np.zeros((3, *smooth[2:].shape), np.float32)
    np.subtract(smooth[2:], smooth[:-2], out=slopes[0])
    np.subtract(smooth[1:-1, 2:], smooth[1:-1, :-2], out=slopes[1, :, 1:-1])
    np.subtract(smooth[1:-1, :, 2:], smooth[1:-1, :, :-2], out=slopes[2, :, :, 1:-1])
    slopes /= 2
    return slopes


def cornerness(slopes: Floats) -> Floats:
    """Return Harris's measure in three dimensions, at half the size and for four frames fewer.

    It is high only where the picture varies in every direction of space and time: where a corner
    starts, stops or turns. A still scene scores nothing, and a steady pan little.
    """

    def moment(first: int, second: int) -> Floats:
        m = slopes[first] * slopes[second]
        m = m[:, :-1:2] + m[:, 1::2]
        m = m[:, :, :-1:2] + m[:, :, 1::2]
        m = (m[:-4] + m[4:] + 2 * (m[1:-3] + m[2:-2] + m[3:-1])) / (2 * 2 * 8)
        return gaussian_filter(m, _WINDOW_PIXELS / 2, radius=3, axes=(1, 2))

    tt, yy, xx, ty, tx, yx = (
        moment(*pair) for pair in ((0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2))
    )
    spatial = yy * xx - yx * yx
    determinant = tt * spatial - ty * (ty * xx - yx * tx) + tx * (ty * yx - yy * tx)
    # Their ratio is the change that no shift explains. In most of the picture, that is noise.
    unexplained = determinant[:, ::4, ::4] / (spatial[:, ::4, ::4] + 1e-6)
    noise = np.median(unexplained, axis=(1, 2), keepdims=True)
    trace = tt + yy + xx
    return np.asarray(determinant - _NOISE_MARGIN * noise * spatial - _HARRIS_K * trace**2 * trace)


def interest_points(corners: Floats) -> Ints:
    """Return (3, points): the strongest local maxima of each frame but the first and last.

    Frames are counted from the second.
    """
    inner = corners[1:-1]
    around = np.maximum(np.maximum(corners[:-2], inner), corners[2:])
    for axis in (1, 2):
        view = around.swapaxes(0, axis)
        view[1:] = np.maximum(view[1:], view[:-1])
        view[:-1] = np.maximum(view[:-1], view[1:])
    points = np.array(np.nonzero((inner >= around) & (inner > _LEAST_GRADIENT**6)))
    points = points[:, np.lexsort((-inner[tuple(points)], points[0]))]
    rank = np.arange(points.shape[1]) - np.searchsorted(points[0], points[0])
    return np.asarray(points[:, rank < _POINTS_A_FRAME])


def describe(slopes: Floats, points: Ints) -> NDArray[np.uint8]:
    """Return, like SIFT, a histogram of gradient directions in each quarter of a point's cuboid.

    A gradient in space and time says which way an edge moves and how fast, and those are the bins.
    Each is pooled with its mirror image, so that running left is the same as running right.
    """
    places = points[:, :, None] + _CUBOID[:, None, :]
    t, y, x = slopes.reshape(3, -1)[
        :, np.ravel_multi_index(tuple(places), slopes.shape[1:], mode="clip")
    ]
    against = np.where(t > 0, -1, 1)
    turns = np.arctan2(against * y, against * x) / (2 * np.pi)
    direction = np.rint(turns * _DIRECTIONS).astype(np.int64) % _DIRECTIONS
    edge = np.sqrt(y * y + x * x)
    speed = sum(np.abs(t) > limit * edge for limit in _SPEEDS)
    bins = _CELL * _BINS + speed * _DIRECTIONS + direction
    bins += DESCRIPTOR_SIZE * np.arange(len(bins))[:, None]
    sums = np.bincount(bins.ravel(), np.abs(t).ravel(), len(bins) * DESCRIPTOR_SIZE)
    sums = sums.reshape(-1, DESCRIPTOR_SIZE)
    sums = sums + sums[:, _MIRROR]
    shares = sums / (sums.sum(axis=1, keepdims=True) + 1e-9)
    return np.asarray(np.rint(255 * np.sqrt(shares)), dtype=np.uint8)
