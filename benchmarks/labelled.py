"""The real takes in $TAKECUT_DATA, their published labels, and the measures that compare them."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from measure import DATA

from takecut import Segmentation, Take, metrics
from takecut.formats import read_take
from takecut.formats.labels import read_labels
from takecut.values.segment import Segments

Results = dict[Path, Segmentation]

# A name, the true labels that must get it, and those that may.
_GAITS = (
    ("walk", ["walk"], ["walk_lead_ball", "lead_ball_both_hand"]),
    ("run", ["run", "Jog"], []),
    ("jump", ["jump"], ["JumpJack", "jump_jack"]),
)


@cache
def takes(folder: str) -> dict[Path, Take]:
    paths = sorted(path for path in (DATA / folder).iterdir() if path.suffix in (".bvh", ".txt"))
    found = {path: read_take(path) for path in paths}
    rate = DATA / folder / "fps"
    return {p: replace(t, fps=t.fps or float(rate.read_text())) for p, t in found.items()}


def truth(path: Path, kind: str = "actions") -> Segments:
    return read_labels(path.with_suffix(f".{kind}.csv"))


def frame_labels(segments: Segments) -> np.ndarray:
    return np.repeat([s.label for s in segments], [s.end - s.start for s in segments])


def action_scores(path: Path, found: Segments) -> list[float]:
    """Return Hamming, ARI, and the F of the cuts within 1 s and 0.5 s."""
    true, fps = truth(path), takes(path.parent.name)[path].fps or 0
    table = metrics.confusion([(true, found)])
    cuts = metrics.cuts_of(true), metrics.cuts_of(found)
    near = [metrics.cuts_within(*cuts, round(seconds * fps)).f for seconds in (1, 0.5)]
    return [metrics.hamming(table), metrics.adjusted_rand(table), *near]


def mean_action_scores(results: Results) -> list[float]:
    return list(np.mean([action_scores(path, s.actions) for path, s in results.items()], axis=0))


def move_ious(path: Path, found: Segments) -> np.ndarray:
    return metrics.segment_iou(truth(path, "moves"), found)


def name_scores(results: Results) -> list[float]:
    """Return precision and recall, by time, of the names walk, run and jump."""
    seconds = np.zeros(4)
    for path, result in results.items():
        true = frame_labels(truth(path))
        found = frame_labels(result.actions)[: len(true)]
        for name, must, may in _GAITS:
            said, due = np.char.startswith(found, name), np.isin(true, must)
            counts = [said & (due | np.isin(true, may)), said, said & due, due]
            seconds += np.sum(counts, axis=1) / result.fps
    return list(seconds[::2] / seconds[1::2])


def cycle_scores(results: Results) -> list[float]:
    """Return the share of cycles under a move of their length, and the cuts' spread in phase."""
    right, spreads = [], []
    for path, result in results.items():
        bounds = np.array([*(move.start for move in result.moves), result.end])
        cycles = truth(path, "cycles")
        starts, ends = np.array([(cycle.start, cycle.end) for cycle in cycles]).T
        lengths = np.diff(bounds)[np.searchsorted(bounds, (starts + ends) / 2, "right") - 1]
        right += list(np.abs(lengths / (ends - starts) - 1) <= 0.2)
        phases = (bounds[:-1] - starts[:, None]) / (ends - starts)[:, None]
        names = np.array([cycle.label for cycle in cycles])
        for own in (phases[names == name] for name in set(names)):
            if len(own) >= 3:
                inside = own[(own >= 0) & (own < 1)]
                resultant = abs(np.exp(2j * np.pi * inside).sum()) / max(len(inside), 1)
                spreads.append(np.sqrt(-2 * np.log(np.clip(resultant, 0.01, 1))) / (2 * np.pi))
    return [float(np.mean(right)), float(np.mean(spreads))]


def show(title: str, *figures: float) -> None:
    print(f"{title:<72}", *(f"{figure:6.3f}" for figure in figures), flush=True)
