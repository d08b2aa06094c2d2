"""Sample takes and their results, made once for all the tests that read them."""

from functools import cache

import takecut
from takecut.sample import sample_bvh


@cache
def sample(seed=0, script=None, fps=60, **more):
    """Return a take and its true segmentation."""
    bvh, truth = sample_bvh(seed, script, fps, **more)
    return bvh.take(), truth


@cache
def segmented(seed=0, script=None):
    return takecut.segment(sample(seed, script)[0])


def labels(segments):
    return [segment.label for segment in segments]


def starts(segments):
    return [segment.start for segment in segments]
