"""Classes for cuts that another method found."""

import numpy as np

from ..arrays import Floats, Ints
from ..draft import Draft, Tiling
from ..features import Motion
from ..progress import ignore
from ..settings import Settings
from .actions import action_samples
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
