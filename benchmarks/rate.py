"""How often the check of a stated capture rate doubts a right one, and a wrong one.

TAKECUT_DATA=... python benchmarks/rate.py
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from labelled import DATA, show

from takecut.formats import read_take
from takecut.motion.features import Motion
from takecut.motion.rate import rate_for
from takecut.motion.repair import repaired

FOLDERS = (
    *("actions", "actions-other-rig", "corpus", "hard-cases", "joined", "locomotion", "moves"),
    *("moves-kinect", "named", "rigs", "unlabelled", "whole"),
)
FACTORS = (0.2, 0.25, 0.5, 2, 4, 5)
LONG_SECONDS = 4


def doubts(folders: Iterable[str] = FOLDERS) -> Iterator[tuple[str, *tuple[float, ...]]]:
    """Yield titles and their figures."""
    counts: Counter[object] = Counter()
    for path in (path for folder in folders for path in sorted((DATA / folder).rglob("*.bvh"))):
        take = read_take(path)
        assert take.fps
        if take.frames < max(8, take.fps / 2):
            continue
        take = repaired(take)
        motion = Motion.of(replace(take, fps_certainty="sure"))
        assert take.fps and motion.body
        long = take.frames >= LONG_SECONDS * take.fps
        counts.update(["all", *["long"] * long])
        for factor in (1, *FACTORS * long):
            stated = replace(take, fps=take.fps * factor)
            counts[factor] += rate_for(
                stated, motion.path, motion.stride, motion.body.upright
            ).guessed
    yield ("right rates: doubted, of", counts[1], counts["all"])
    yield (f"share doubted at {FACTORS} times", *(counts[f] / counts["long"] for f in FACTORS))


if __name__ == "__main__":
    for row in doubts():
        show(*row)
