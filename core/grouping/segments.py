"""Classes for cuts that another method found."""

import numpy as np

from ..motion.features import Motion
from ..numeric.arrays import Floats, Ints
from ..values.draft import Draft, Tiling
from ..values.progress import ignore
from ..values.settings import Settings
from .features import action_samples
from .merging import Runs, merge_by_detail


def group(motion: Motion, bounds: Ints, confidence: Floats, settings: Settings) -> Draft:
    """Keep the segments as moves, give them classes, and join neighbours of one class as actions.

    Args:
        bounds: (segments + 1,) rising frames, from 0 to the motion's length.
        confidence: (segments,) in the cut at each one's start.
    """
    edges = motion.samples_at(bounds)
    pieces = np.unique(edges)
    runs = Runs(pieces, np.arange(len(pieces) - 1))
    starts = np.minimum(edges[:-1], motion.samples - 1)
    details = {}
    found = merge_by_detail(action_samples(motion), runs, lambda same: same, settings, ignore)
    for detail, runs in found:
        classes = runs.classes[np.searchsorted(runs.bounds, starts, side="right") - 1]
        moves = Tiling(bounds, classes, confidence)
        details[detail] = moves.joined(), moves
    return Draft(details)
