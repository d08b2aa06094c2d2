"""A made-up take with known labels: a humanoid that walks, runs, jumps, squats, waves and idles."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..formats.bvh import Bvh
from ..values.errors import TakecutError
from ..values.segment import HOLD, Segment
from ..values.segmentation import Segmentation
from ..values.take import check_size
from .actions import ACTIONS, Controls, Timing
from .puppet import BONES, perform

Script = Sequence[tuple[str, float]]
"""Actions in order, each with its length in seconds."""

DEFAULT_SCRIPT: Script = (
    ("walk", 7.0),
    ("jump", 5.8),
    ("wave", 4.6),
    ("run", 5.4),
    ("idle", 3.6),
    ("squat", 6.6),
    ("walk", 6.0),
    ("jump", 4.4),
)


def sample_bvh(
    seed: int = 0,
    script: Script | None = None,
    fps: float = 60,
    seconds: float | None = None,
    bones: int = BONES,
) -> tuple[Bvh, Segmentation]:
    """Return a take, in metres with Y up, and its true actions and moves.

    Args:
        seed: Varies the timing, the size of each move and the path. The rate changes none of these.
        script: What to perform; `DEFAULT_SCRIPT` unless `seconds` is given.
        seconds: Perform a random script of this length.
        bones: Those past the body's 21 are fingers.

    Example:
        >>> bvh, truth = sample_bvh(seed=1)
        >>> found = takecut.segment(bvh.take())
    """
    random = np.random.default_rng(seed)
    if not (0 < fps < np.inf and bones >= BONES and 0 <= (seconds or 0) < np.inf):
        raise TakecutError(f"a sample needs a rate and length above zero and {BONES} bones or more")
    if script is None:
        check_size(round((seconds or 0) * fps), bones)
        script = DEFAULT_SCRIPT if seconds is None else _random_script(random, seconds)
    if not script or any(name not in ACTIONS or length * fps < 1 for name, length in script):
        raise TakecutError(f"a script is made of {', '.join(ACTIONS)}, each a frame or longer")

    def frame_at(time: float) -> int:
        return int(np.ceil(time * fps - 1e-6))

    parts, actions, moves = [], [], []
    start = 0.0
    for name, length in script:
        act, move_seconds = ACTIONS[name]
        lengths = random.uniform(0.92, 1.08, max(round(length / move_seconds), 1))
        edges = np.append(0, np.cumsum(lengths)) * length / lengths.sum()
        cuts = sorted({frame_at(start + edge) for edge in edges})
        times = np.arange(cuts[0], cuts[-1]) / fps - start
        parts.append(act(Timing(times, edges, random.uniform(0.92, 1.08, len(edges)))))
        actions.append(Segment(cuts[0], cuts[-1], name))
        moves += [Segment(a, b, HOLD if name == "idle" else name) for a, b in pairwise(cuts)]
        start += length
    bvh = perform(Controls.joined(parts), fps, bones, random)
    return bvh, Segmentation(bvh.name, bvh.fps, tuple(actions), tuple(moves))


def _random_script(random: np.random.Generator, seconds: float) -> Script:
    lengths = random.uniform(4, 8, max(round(seconds / 6), 1))
    steps = random.integers(1, len(ACTIONS), len(lengths))  # never the same action twice running
    names = [list(ACTIONS)[index % len(ACTIONS)] for index in np.cumsum(steps) - steps[0]]
    return list(zip(names, lengths * seconds / lengths.sum(), strict=True))
