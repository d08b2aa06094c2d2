"""Classes that are walking, running or footwork are named from the feet."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from ..motion.features import Motion
from ..values.draft import Tiling
from ..values.segment import Kind


def class_gaits(
    motions: Sequence[Motion], tilings: Sequence[Tiling], events: bool
) -> dict[int, Kind]:
    """Return the gait of each class that is mostly one. `events` is as for `Locomotion.kind_of`."""
    frames: defaultdict[int, Counter[Kind | None]] = defaultdict(Counter)
    for motion, tiling in zip(motions, tilings, strict=True):
        spans = pairwise(tiling.bounds.tolist())
        for label, (start, end) in zip(tiling.classes.tolist(), spans, strict=True):
            frames[label][motion.locomotion.kind_of(start, end, events)] += end - start
    usual = {label: counts.most_common(1)[0][0] for label, counts in frames.items()}
    return {label: kind for label, kind in usual.items() if kind}
