"""How often the check of a stated capture rate doubts a right one, and a wrong one.

TAKECUT_DATA=... python benchmarks/rate.py
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from labelled import show
from measure import DATA

from takecut.formats import read_take
from takecut.motion.features import Motion
from takecut.motion.rate import rate_for
from takecut.motion.repair import repaired

FOLDERS = (
    *("actions", "actions-other-rig", "corpus", "hard-cases", "joined", "locomotion", "moves"),
    *("moves-kinect", "named", "rigs", "unlabelled", "whole"),
)
MISTAKES = {(120, 24), (120, 30), (24, 120), (30, 120)}
"""True rates, and wrong ones to state for them."""
LONG_SECONDS = 4


def doubts(folders: Iterable[str] = FOLDERS) -> Iterator[tuple[str, *tuple[float, ...]]]:
    """Yield titles and their figures."""
    doubted = defaultdict(list)
    for path in (path for folder in folders for path in sorted((DATA / folder).rglob("*.bvh"))):
        take = read_take(path)
        fps = take.fps or 0
        if take.frames < max(10, fps / 2):
            continue
        take = repaired(take)
        motion = Motion.of(replace(take, fps_certainty="sure"))
        person, long = bool(motion.body and motion.body.upright), take.frames >= LONG_SECONDS * fps
        for stated in (fps, *(wrong for true, wrong in MISTAKES if true == fps and long)):
            rate = rate_for(replace(take, fps=stated), motion.path, motion.stride, person)
            title = "the right rate" if stated == fps else f"{fps:g} fps stated as {stated}"
            doubted[title].append(rate.guessed)
    for title, each in sorted(doubted.items()):
        yield (f"{title}: doubted, of", sum(each), len(each))


if __name__ == "__main__":
    for row in doubts():
        show(*row)
