"""Real takes to learn from, with what is known of their moves.

`labels.csv` is model-labelled, from stick figures above speed curves, by correcting an earlier
network's cuts. Its frames are those of `corpus`. Gaps are waiting, and a take is used up to its
last row.
"""

import csv
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from takecut.auto.measures import RATE, Moments, blurred, velocity
from takecut.auto.period import find_period
from takecut.motion.features import VELOCITY_SECONDS
from takecut.preparing import Input, prepare
from takecut.values.progress import ignore
from takecut.values.settings import Settings

from ..examples import subject_of

MOVE, OTHER, BUSY, CYCLES = "move", "other", "busy", "cycles"
"""One whole move; anything; brisk motion in short moves; cycles of one period, at any phase."""

FOLDS = 3
_SHOOTS_FOLDS = (
    (1, 13, 69, 77, 79, 88, 111, 115, 118),
    (62, 74, 114, 141, 144),
    (2, 15, 18, 90, 113, 137),
)
"""The subjects of `shoots`, in groups with about as many moves each."""

_WALKS = r"(slow |normal )?walk$"
_CYCLIC = r"(run|jog|run/jog|marching|hop on \w+ foot)$|.*(jumping jacks \(|ward dribble)"
_RESTLESS = r".*(danc|salsa|charleston|free style drib)"
_POSES_EVERY = 8
"""Generated gestures take their poses from one take in this many."""


@dataclass(frozen=True)
class Mark:
    """What lies between two moments. `period` is for `CYCLES`, in moments."""

    start: float
    end: float
    kind: str = MOVE
    period: float = 0


@dataclass(frozen=True, eq=False)
class Example:
    """A motion that waits wherever it has no mark."""

    take: str
    moments: Moments
    marks: list[Mark]

    def cropped(self, first: int, last: int) -> "Example":
        """Keep the moments from `first` up to `last`. Marks that reach outside keep their ends."""
        m = self.moments
        limbs = None if m.limbs is None else m.limbs[first:last]
        marks = [
            replace(mark, start=mark.start - first, end=mark.end - first)
            for mark in self.marks
            if mark.end > first and mark.start < last - 1
        ]
        return Example(self.take, Moments(m.pose[first:last], m.travel[first:last], limbs), marks)


@dataclass(frozen=True)
class Material:
    """Labelled takes; unlabelled ones that repeat or never rest; walks; and takes for poses."""

    labelled: list[Example]
    restless: list[Example]
    walks: list[Example]
    poses: list[Example]

    def without(self, fold: int) -> "Material":
        groups = vars(self).values()
        return Material(*([one for one in group if fold_of(one.take) != fold] for group in groups))


def fold_of(take: str) -> int:
    """All of one performer's takes, under whichever subject number, share a fold."""
    subject = subject_of(take)
    return next((i for i, own in enumerate(_SHOOTS_FOLDS) if subject in own), subject % FOLDS)


def read_material(data: Path) -> Material:
    """Read the folders `corpus` and `shoots`."""
    rows = defaultdict(list)
    for row in _table(Path(__file__).with_name("labels.csv")):
        rows[row["take"]].append(row)
    labelled = [_labelled(data, take, own) for take, own in rows.items()]
    labelled = [one.cropped(0, int(one.marks[-1].end) + 1) for one in labelled]
    for path in sorted((data / "shoots").glob("*.clips.csv")):
        labelled.append(_labelled(data, path.name.split(".")[0], _table(path)))
    labelled = [replace(one, marks=[m for m in one.marks if m.kind != "hold"]) for one in labelled]
    index = [row for row in _table(data / "corpus" / "index.csv") if float(row["seconds"]) > 2]

    def described(pattern: str, kind: str, every: int = 1) -> list[Example]:
        takes = [row["take"] for row in index if re.match(pattern, row["description"].lower())]
        found = ((take, _read(data, take)[0]) for take in takes[::every])
        # The first two frames of the corpus often glitch.
        return [
            Example(take, moments, [_mark(moments, 0, len(moments) - 1, kind)]).cropped(2, 10**6)
            for take, moments in found
            if moments.limbs is not None
        ]

    walks = described(_WALKS, CYCLES, 2)
    restless = walks + described(_CYCLIC, CYCLES) + described(_RESTLESS, BUSY)
    return Material(labelled, restless, walks, described("", OTHER, _POSES_EVERY))


def _table(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@cache
def _read(data: Path, take: str) -> tuple[Moments, int]:
    """Return a take's moments, and the frame of the first."""
    prepared = prepare(Input(data / "corpus" / f"{take}.bvh"), Settings(), ignore)
    return Moments.of(prepared.motion), prepared.offset


def _labelled(data: Path, take: str, rows: list[dict[str, str]]) -> Example:
    moments, offset = _read(data, take)
    marks = []
    for row in rows:
        start, end = (max(int(row[key]) - offset, 0) / moments.step for key in ("start", "end"))
        kind = row["label"] if row["label"] in (OTHER, BUSY, CYCLES, "hold") else MOVE
        marks.append(_mark(moments, start, min(end, len(moments) - 1), kind))
    return Example(take, moments, marks)


def _mark(moments: Moments, start: float, end: float, kind: str) -> Mark:
    if kind != CYCLES:
        return Mark(start, end, kind)
    pose = moments.pose[int(start) : int(end)]
    period = find_period(
        np.hstack([pose - blurred(pose, 1.5), velocity(pose) * VELOCITY_SECONDS]), RATE
    )
    return Mark(start, end, CYCLES, period) if period else Mark(start, end, BUSY)
