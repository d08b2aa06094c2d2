"""Gait events and joins on real takes.

    TAKECUT_DATA=... python benchmarks/gait.py [--tuning]

`--tuning` varies each main constant of the gait alone, and scores each subject's takes with the
variant that does best on the other subjects.
"""

import csv
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
from accuracy import Figures, results
from labelled import show, takes, truth
from measure import DATA

import takecut
from takecut import Take
from takecut.formats import read_take
from takecut.motion.body import Body, find_body
from takecut.motion.joins import find_joins
from takecut.motion.locomotion import Locomotion, bout, events, steps, turns
from takecut.motion.repair import repaired

Expected = dict[Path, tuple[str, str]]
"""By take: patterns that its moves' names must match in order, and one that none may match."""

SIDEWAYS = "strafe|sidestep"
ASTRAY = f"{SIDEWAYS}|backward"
DESCRIPTIONS = (
    (r"(walk|run)\S*, 90-degree (left|right) turn", r"^\1 turn \2 90", ASTRAY),
    (r"(walk|run)\S*, veer (left|right)", r"^\1 turn \2 45", ASTRAY),
    (r"walk forward 90 degree (?:smooth )?(left|right) turn", r"^walk turn \1 90", ASTRAY),
    (r"walk forward turn 90 degrees (left|right) walk forward", r"^walk turn \1 90", ASTRAY),
    (r"slow walk, stop", "^walk stop", f"{ASTRAY}|turn"),
    (r"run/jog, sudden stop|(?:jog|run) ?(?:to )?stop", "^run stop", f"{ASTRAY}|turn"),
    (r"start ?(?:to )?(?:jog|run)", "^run start", f"{ASTRAY}|turn"),
    (r"(?:normal )?walk backwards", "^walk backward", SIDEWAYS),
    (r"walk sideways?(?:,.*)?", SIDEWAYS, "^run"),
    (r"(?:medium|large) sidestep to (left|right)", rf"({SIDEWAYS}) \1", "turn"),
    (r"(?:slow |brisk )?(walk|run)(?:/jog)?", r"^\1( [A-Z])?$", ASTRAY),
)
"""CMU's descriptions of whole takes that name one piece of locomotion, and what each asks for."""

CONSTANTS = {
    (turns, "_DRIFT_RATE"): (5, 12),
    (turns, "_TURNING_RATE"): (15, 28),
    (turns, "LEAST_TURN_DEGREES"): (23, 35),
    (turns, "_LONGEST_TURN_SECONDS"): (2.5, 4),
    (events, "_UP_TO_SPEED"): (0.75, 0.92),
    (events, "_LONGEST_EVENT_SECONDS"): (1.8, 3),
    (events, "SLOW"): (0.35, 0.65),
    (bout, "_FLIGHT"): (0.24, 0.36),
    (bout, "FASTEST_WALK"): (2.2, 3.2),
    (steps, "_SHORTEST_BOUT"): (1.2, 2.2),
    (steps, "_PAUSE_SECONDS"): (0.4, 0.8),
}


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def by_file_name() -> Expected:
    rows = table(DATA / "locomotion" / "expected.csv")
    return {DATA / "locomotion" / f"{r['take']}.bvh": (r["must"], r["never"]) for r in rows}


def by_description() -> Expected:
    return {
        DATA / "corpus" / f"{row['take']}.bvh": (match.expand(must), never)
        for row in table(DATA / "corpus" / "index.csv")
        for pattern, must, never in DESCRIPTIONS
        if (match := re.fullmatch(pattern, row["description"].strip().lower()))
    }


def holds(names: list[str], must: str, never: str) -> bool:
    rest = iter(names)
    in_order = all(any(re.search(event, name) for name in rest) for event in must.split(";"))
    return in_order and not any(re.search(never, name) for name in names)


def right(expected: Expected, names_of: Callable[[Path], list[str]]) -> dict[Path, bool]:
    return {path: holds(names_of(path), *patterns) for path, patterns in expected.items()}


def move_names(path: Path) -> list[str]:
    return [move.label for move in takecut.segment(path).moves]


def gait_events() -> Figures:
    yield ("locomotion: takes right", np.mean([*right(by_file_name(), move_names).values()]))


def described_gaits() -> Figures:
    marks = right(by_description(), move_names)
    yield ("corpus, described locomotion: takes right", np.mean([*marks.values()]))


def cut_scores(pairs: list[tuple[set[int], set[int]]]) -> list[float]:
    """From (true, found) cuts: precision and recall within a frame, and the share found exactly."""
    true, found = np.sum([list(map(len, pair)) for pair in pairs], axis=0)
    near = sum(bool(got & {cut - 1, cut, cut + 1}) for cuts, got in pairs for cut in cuts)
    return [near / found, near / true, sum(len(cuts & got) for cuts, got in pairs) / true]


def joins_in(take: Take) -> tuple[int, ...]:
    mended = repaired(take)
    return find_joins(mended, find_body(mended)).cuts


def shuffled(path: Path, take: Take, seed: int) -> tuple[set[int], set[int]]:
    clips = [take.values[clip.start : clip.end] for clip in truth(path)]
    clips = [clips[index] for index in np.random.default_rng(seed).permutation(len(clips))]
    found = joins_in(Take(np.concatenate(clips), take.fps, take.parents))
    return set(np.cumsum([len(clip) for clip in clips[:-1]]).tolist()), set(found)


def joined_clips() -> Figures:
    pairs = [
        ({clip.start for clip in truth(path)[1:]}, set(found.cuts))
        for path, found in results("joined").items()
    ]
    yield ("joined: precision, recall, exact", *cut_scores(pairs))
    pairs = [shuffled(*pair, seed) for pair in takes("joined").items() for seed in range(100, 120)]
    yield ("joined, in 20 other orders: precision, recall, exact", *cut_scores(pairs))


def continuous_takes(every: int = 1) -> Figures:
    paths = sorted((DATA / "corpus").glob("*.bvh"))[::every]
    broken = [max(joins_in(read_take(path)), default=0) > 3 for path in paths]
    yield ("corpus: takes with a join or frozen frames after frame 3", np.mean(broken))


@cache
def measured(path: Path) -> tuple[Take, Body]:
    take = repaired(read_take(path))
    return take, find_body(take)


def foot_names(path: Path) -> list[str]:
    """The names that the feet alone give, which is much quicker than a whole fit."""
    take, body = measured(path)
    found = Locomotion.of(take, body, [(0, take.frames)])
    edges = sorted({0, take.frames}.union(*((move.start, move.end) for move in found.moves)))
    return [str(found.kind_of(*span) or "") for span in pairwise(edges)]


def variants() -> Iterator[str]:
    yield "defaults"
    for (module, name), values in CONSTANTS.items():
        for value in values:
            with patch.object(module, name, value):
                yield f"{name} = {value}"


def tuning() -> None:
    expected, subjects = by_file_name() | by_description(), defaultdict(list)
    for index, path in enumerate(expected):
        subjects[path.stem.split("_")[0]].append(index)
    accad, marks = np.array([path.parent.name == "locomotion" for path in expected]), []
    for name in variants():
        marks.append(row := np.array([*right(expected, foot_names).values()]))
        show(f"{name}: locomotion, corpus", row[accad].mean(), row[~accad].mean())
    scores, held_out = np.array(marks), np.zeros(len(expected))
    for own in subjects.values():
        held_out[own] = scores[np.delete(scores, own, axis=1).sum(axis=1).argmax(), own]
    title = f"LEAVE ONE OF {len(subjects)} SUBJECTS OUT ({len(expected)} takes): locomotion, corpus"
    show(title, held_out[accad].mean(), held_out[~accad].mean())


if __name__ == "__main__":
    if "--tuning" in sys.argv:
        tuning()
    else:
        for part in (gait_events, described_gaits, joined_clips, continuous_takes):
            for figures in part():
                show(*figures)
