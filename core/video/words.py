"""The bag of visual words: a k-means vocabulary of descriptors, and its histogram in each frame."""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..smoothing import smoothed

WORDS = 32

_BATCH = 20_000
_ROUNDS = 20
# Only about a frame: with more, the methods take the slow wander of smoothed noise for motion.
_BLUR_SECONDS = 0.05
# With fewer points a second than this, a histogram fades to zero.
_FEW_POINTS = 10.0


def histograms(times: Ints, descriptors: NDArray[np.uint8], frames: int, fps: float) -> Floats:
    """Return (frames, WORDS): the square root of each word's share of the points around a frame."""
    centres = vocabulary(descriptors[:: 1 + len(descriptors) // _BATCH].astype(np.float32))
    batches = np.array_split(descriptors, 1 + len(descriptors) // _BATCH)
    words = np.concatenate([nearest(batch.astype(np.float32), centres) for batch in batches])
    counts = np.bincount(times * WORDS + words, minlength=frames * WORDS).reshape(frames, WORDS)
    rates = smoothed(counts * float(fps), _BLUR_SECONDS * fps)
    return np.asarray(np.sqrt(rates / (rates.sum(axis=1, keepdims=True) + _FEW_POINTS)))


def vocabulary(descriptors: Floats) -> Floats:
    """Return `WORDS` centres by Lloyd's k-means, from a start that is the same every time."""
    centres = descriptors[np.random.default_rng(0).choice(len(descriptors), WORDS, replace=False)]
    for _ in range(_ROUNDS):
        members = np.eye(WORDS, dtype=np.float32)[nearest(descriptors, centres)].T
        sizes = members.sum(axis=1, keepdims=True)
        centres = np.where(sizes > 0, members @ descriptors / sizes.clip(1), centres)
    return centres


def nearest(descriptors: Floats, centres: Floats) -> Ints:
    """Return the index of each descriptor's nearest centre."""
    return np.asarray(
        np.argmin(np.square(centres).sum(axis=1) - 2 * descriptors @ centres.T, axis=1)
    )
