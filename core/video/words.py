"""The bag of visual words: a k-means vocabulary of descriptors, and its histogram in each frame."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans, vq

from ..numeric.arrays import Floats, Ints
from ..numeric.smoothing import smoothed

WORDS = 32

_BATCH = 20_000
# k-means stops when the mean distance, in descriptor levels, gains less than this.
_SETTLED = 0.02
# Only about a frame: with more, the methods take the slow wander of smoothed noise for motion.
_BLUR_SECONDS = 0.05
# With fewer points a second than this, a histogram fades to zero.
_FEW_POINTS = 10.0


def histograms(times: Ints, descriptors: NDArray[np.uint8], frames: int, fps: float) -> Floats:
    """Return (frames, WORDS): the square root of each word's share of the points around a frame."""
    some = descriptors[:: 1 + len(descriptors) // _BATCH].astype(np.float32)
    centres, _ = kmeans(
        some,
        some[np.random.default_rng(0).choice(len(some), WORDS, replace=False)],
        thresh=_SETTLED,
    )
    batches = np.array_split(descriptors, 1 + len(descriptors) // _BATCH)
    words = np.concatenate([vq(batch.astype(np.float32), centres)[0] for batch in batches])
    counts = np.bincount(times * WORDS + words, minlength=frames * WORDS).reshape(frames, WORDS)
    rates = smoothed(counts * float(fps), _BLUR_SECONDS * fps)
    return np.asarray(np.sqrt(rates / (rates.sum(axis=1, keepdims=True) + _FEW_POINTS)))
