"""How well `auto` agrees with published labels, with its defaults and nothing given.

TAKECUT_DATA=... python benchmarks/accuracy.py
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from labelled import (
    Results,
    cycle_scores,
    frame_labels,
    mean_action_scores,
    move_ious,
    name_scores,
    show,
    takes,
    truth,
)
from scipy.spatial.transform import Rotation

import takecut
from takecut import Segmentation, Take, Vocabulary, metrics
from takecut.matching.linking import link
from takecut.values.segment import Segments
from takecut.values.segmentation import DOUBTFUL

Figures = Iterator[tuple[str, *tuple[float, ...]]]
"""Titles and their figures. tests/core/test_accuracy.py holds each to a limit."""

RATES = (24, 30, 60, 100, 120)


@cache
def results(folder: str) -> Results:
    return {path: takecut.segment(take) for path, take in takes(folder).items()}


def labels() -> Figures:
    for folder in ("actions", "actions-other-rig", "four-channel"):
        yield (f"{folder}: Hamming, ARI, F 1 s, F 0.5 s", *mean_action_scores(results(folder)))
    twins = {path.stem for path in takes("actions-other-rig")}
    same = {path: found for path, found in results("actions").items() if path.stem in twins}
    yield ("actions, only those also on the other rig", *mean_action_scores(same))
    yield ("names: precision, recall", *name_scores(results("actions")))
    yield ("cycles: share right, phase spread", *cycle_scores(results("actions")))
    for folder in ("moves", "moves-kinect"):
        ious = [move_ious(path, found.moves) for path, found in results(folder).items()]
        yield (f"{folder}: IoU", np.concatenate(ious).mean())


def single_activities() -> Figures:
    counts = [
        len(takecut.segment(take, start_frame=action.start, end_frame=action.end).actions)
        for path, take in takes("actions").items()
        for action in truth(path)
    ]
    yield ("labelled actions that, segmented alone, stay one action", np.mean(np.equal(counts, 1)))


def confidence() -> Figures:
    cuts = [
        (cut.confidence, min(abs(cut.start - true.start) for true in truth(path)[1:]) <= found.fps)
        for folder in ("actions", "actions-other-rig", "four-channel")
        for path, found in results(folder).items()
        for cut in found.actions[1:]
    ]
    right, wrong = (np.array([sure for sure, ok in cuts if ok == side]) for side in (True, False))
    yield ("confidence of wrong action cuts: AUC", np.mean(wrong[:, None] < right))
    yield (
        "flagged as doubtful: of wrong, of right",
        *(np.mean(c < DOUBTFUL) for c in (wrong, right)),
    )


def invariance() -> Figures:
    matrix = 37.0 * Rotation.from_euler("yx", [71, 90], degrees=True).as_matrix()
    score = metrics.CutScore()
    for folder in ("actions", "unlabelled", "moves"):
        for path, take in takes(folder).items():
            changed = takecut.segment(replace(take, values=take.values @ matrix.T + 500, names=()))
            cuts = (metrics.cuts_of(found.moves) for found in (results(folder)[path], changed))
            score += metrics.cuts_within(*cuts, 0.1 * changed.fps)
    yield ("scaled, turned, moved, Z up, unnamed: cuts within 0.1 s", score.recall)


def faulty(take: Take) -> Iterator[tuple[str, Take, np.ndarray]]:
    """Yield each fault, a take with it, and the clean take's frame for each of that one's."""
    frames, chance = np.arange(take.frames), np.random.default_rng(0)
    at, few = (
        chance.integers(take.frames // 10, take.frames * 9 // 10),
        1 + int(take.fps or 0) // 60,
    )
    jolt = np.ptp(take.values[0], axis=0).max()
    for fault, kept, where, added in (
        ("a stray pose put first", np.append(0, frames), 0, jolt),
        ("a few frames of NaN", frames, slice(at, at + few), np.nan),
        ("a spike", frames, at, jolt),
        ("the last row cut off", frames[:-1], 0, 0),
        ("a few rows deleted", np.delete(frames, slice(at, at + few)), 0, 0),
    ):
        values = take.values[kept]
        values[where] += added
        yield fault, replace(take, values=values), kept


def faults() -> Figures:
    scores = defaultdict(lambda: [metrics.CutScore(), metrics.CutScore()])
    for folder in ("actions", "actions-other-rig", "unlabelled", "moves", "moves-kinect"):
        for path, take in takes(folder).items():
            clean = results(folder)[path]
            for fault, spoilt, frames in faulty(take):
                found = takecut.segment(spoilt)
                for index, level in enumerate(("actions", "moves")):
                    before, after = (metrics.cuts_of(getattr(s, level)) for s in (clean, found))
                    scores[fault][index] += metrics.cuts_within(
                        before, frames[after], clean.fps / 4
                    )
    for fault, both in scores.items():
        yield (f"{fault}: F within 0.25 s of the clean actions, moves", *(s.f for s in both))


def resampled(take: Take, fps: float) -> Take:
    at = np.arange(0, take.frames - 1, (take.fps or fps) / fps)
    before, share = at.astype(int), (at % 1)[:, None, None]
    values = take.values[before] * (1 - share) + take.values[before + 1] * share
    return replace(take, values=values, fps=None)


def unknown_rate() -> Figures:
    close, scores = [], []
    for folder in ("actions", "moves", "moves-kinect", "unlabelled", "rigs"):
        for path, take in takes(folder).items():
            known = take.fps or 0
            for fps in RATES if take.frames > 10 * known else ():
                found = takecut.segment(resampled(take, fps))
                close.append(0.5 <= found.fps / fps <= 2)
                if folder == "actions":
                    true = np.array(metrics.cuts_of(truth(path))) / known
                    scores.append(metrics.cuts_within(true, np.array(found.cuts) / fps, 1).f)
    yield ("rate unknown: guess within a factor of 2, F 1 s", np.mean(close), np.mean(scores))


def toe_touches_as_one(path: Path) -> Segments:
    return tuple(replace(s, label="ToeTouch") if "Toe" in s.label else s for s in truth(path))


def vocabulary_scores(sources: Results, targets: Results) -> list[float]:
    """Name each target by the labels of the sources of other names."""

    def labelled(path: Path, found: Segmentation) -> Segmentation:
        return replace(found, actions=toe_touches_as_one(path), moves=toe_touches_as_one(path))

    seconds = np.zeros(4)
    for path, found in targets.items():
        others = [labelled(*pair) for pair in sources.items() if pair[0].stem != path.stem]
        vocabulary = Vocabulary.learn(others)
        true = frame_labels(toe_touches_as_one(path))
        named = frame_labels(vocabulary.apply(found).actions)[: len(true)]
        known = np.isin(true, vocabulary.names)
        counts = [known & (named == true), known, ~known & np.isin(named, vocabulary.names), ~known]
        seconds += np.sum(counts, axis=1) / found.fps
    return list(seconds[::2] / seconds[1::2])


def across_takes() -> Figures:
    exercises, other_rig = (
        {path: found for path, found in results(folder).items() if path.stem[:2] in ("13", "14")}
        for folder in ("actions", "actions-other-rig")
    )
    rest = {path: found for path, found in results("actions").items() if path not in exercises}
    for title, some in (("exercise takes", exercises), ("subject 86", rest)):
        linked = link(list(some.values()))
        pairs = [(truth(path), found.actions) for path, found in zip(some, linked, strict=True)]
        table = metrics.confusion(pairs, [found.fps for found in linked])
        yield (f"together, {title}: pooled Hamming", metrics.hamming(table))
    for title, targets in (("the fifth", exercises), ("the other rig", other_rig)):
        scores = vocabulary_scores(exercises, targets)
        yield (f"vocabulary of four, on {title}: known right, unknown named", *scores)


if __name__ == "__main__":
    for part in (
        labels,
        single_activities,
        confidence,
        invariance,
        faults,
        unknown_rate,
        across_takes,
    ):
        for row in part():
            show(*row)
