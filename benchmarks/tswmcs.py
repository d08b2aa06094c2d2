"""TS-WMCS on real takes: beside its comparators, under each reading of the paper, and for speed.

python benchmarks/tswmcs.py [accuracy] [readings] [speed] [video]
"""

import tracemalloc
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from comparators import lpp_error, pca_error, ppca_cuts
from labelled import move_ious, takes, truth
from measure import DATA, best_seconds, chosen

import takecut
from takecut import Input, Settings, metrics
from takecut.numeric.smoothing import at_bounds, smoothed
from takecut.preparing import prepare
from takecut.sample import sample_bvh
from takecut.tswmcs import bottom_up, local_warp, select_cuts
from takecut.tswmcs.method import ACTION_DELTA, Outline
from takecut.tswmcs.scores import cut_scores, envelope
from takecut.values.progress import ignore

EPSILON = Settings().epsilon


@dataclass(frozen=True)
class Case:
    """A take with its labels."""

    path: Path

    @property
    def take(self):
        return takes(self.path.parent.name)[self.path]

    @cached_property
    def motion(self):
        return prepare(Input(self.take), Settings(), ignore).motion

    @cached_property
    def outline(self):
        return Outline.of(self.motion, ignore)

    @property
    def delta(self):
        return ACTION_DELTA * self.motion.rate

    @property
    def reach(self):
        return round(self.delta / 3)

    def segment(self, **settings):
        return takecut.segment(self.take, method="ts-wmcs", **settings)

    def select(self, scores, candidates=None, epsilon=EPSILON, summits=None):
        """Return Algorithm 4's cuts, in frames, for any scores (samples + 1,)."""
        scores = (scores - scores.min()) / np.ptp(scores)
        candidates = np.arange(len(scores)) if candidates is None else candidates
        return self.motion.frames_at(select_cuts(scores, candidates, self.delta, epsilon, summits))


@cache
def cases(folder):
    return list(map(Case, takes(folder)))


def scored(find, folder="actions"):
    """Return pooled scores: of cuts within 1 s, and of cuts in the labelled transitions."""
    near = inside = metrics.CutScore()
    for case in cases(folder):
        cuts, true = list(find(case)), metrics.cuts_of(truth(case.path))
        near += metrics.cuts_within(true, cuts, round(case.motion.fps))
        if case.path.with_suffix(".transitions.csv").exists():
            ranges = [(row.start, row.end) for row in truth(case.path, "transitions")]
            inside += metrics.cuts_in_ranges(ranges, cuts)
    return near, inside


def show(name, scores):
    cells = (f"{s.precision:.2f} | {s.recall:.2f} | {s.f:.2f}" for s in scores if s.true)
    print(f"| {name} | {' | '.join(cells)} |")


def evenly(case, seconds):
    step = seconds * case.motion.fps
    return np.arange(step, case.motion.frames - 1, step).round().astype(int).tolist()


def accuracy():
    print("precision, recall and F within 1 s; then the same inside the transitions")
    for folder in ("actions", "actions-other-rig", "four-channel"):
        own = scored(lambda c: c.segment(level="moves", min_seconds=ACTION_DELTA).cuts, folder)
        show(f"{folder}: Algorithm 4's cuts", own)
        show(f"{folder}: actions", scored(lambda case: case.segment().cuts, folder))
        show(f"{folder}: as published", scored(lambda c: c.segment(reading="paper").cuts, folder))
    for seconds in (2, 5):
        show(f"evenly, every {seconds} s", scored(lambda case, s=seconds: evenly(case, s)))
    inputs = {"pose": lambda c: c.motion.pose, "envelope": lambda c: envelope(c.motion, c.reach)}
    for kind, series in inputs.items():
        for name, scores in comparators(series):
            show(f"{name} on the {kind}", max(scores, key=lambda both: both[0].f))
    for folder in ("moves", "moves-kinect"):
        ours = move_overlap(lambda case: case.segment(level="moves").cuts, folder)
        even = move_overlap(lambda case: evenly(case, 1.3), folder)
        print(f"{folder}: IoU {ours:.2f}; evenly, every 1.3 s, {even:.2f}")


def comparators(series):
    """Yield each one's scores over a range of its threshold, to be shown at its best."""
    epsilons, thresholds = (-0.1, -0.05, 0, 0.05, 0.1, 0.2), 2.0 ** np.arange(2, 15)
    for name, error in (("PCA", pca_error), ("LPP", lpp_error)):
        curves = {c: at_bounds(np.log(error(series(c), c.reach) + 1e-12)) for c in cases("actions")}
        yield name, [scored(lambda c, e=e, at=curves: c.select(at[c], epsilon=e)) for e in epsilons]

    def ppca(case, threshold):
        return case.motion.frames_at(ppca_cuts(series(case), case.reach, threshold))

    yield "PPCA", [scored(lambda case, r=r: ppca(case, r)) for r in thresholds]


def move_overlap(find, folder):
    overlaps = []
    for case in cases(folder):
        spans = pairwise([0, *find(case), case.motion.frames])
        found = [takecut.Segment(start, end, "") for start, end in spans]
        overlaps.extend(move_ious(case.path, found))
    return np.mean(overlaps)


def readings():
    def ours(case):
        return cut_scores(case.motion, ACTION_DELTA, ignore)

    def plain(case):
        return at_bounds(np.log(local_warp(case.motion.pose, case.reach, 3)))

    def cuts(case, scores, candidates=None, corrected=True):
        candidates = case.outline.candidates(scores) if candidates is None else candidates
        summits = case.outline.curves.argmax(axis=0) if corrected else None
        return case.select(scores, candidates, summits=summits)

    def own_pieces(case):
        return bottom_up(ours(case)[:-1, None], len(case.outline.knots) - 1)

    def summits_added(case):
        found = list(cuts(case, ours(case), corrected=False))
        for summit in case.motion.frames_at(case.outline.curves.argmax(axis=0)):
            others = np.array([0, *found, case.motion.frames])
            if np.abs(others - summit).min() > ACTION_DELTA / 2 * case.motion.fps:
                found.append(summit)
        return found

    for name, find in {
        "adopted: low c on the envelope": lambda c: cuts(c, ours(c)),
        "high c on the envelope": lambda c: cuts(c, -ours(c)),
        "low c on the pose": lambda c: cuts(c, -plain(c)),
        "high c on the pose": lambda c: cuts(c, plain(c)),
        "high d on the pose": lambda c: cuts(c, np.abs(np.gradient(smoothed(plain(c), 2)))),
        "Bottom-Up on the curves only": lambda c: cuts(c, ours(c), c.outline.knots),
        "Bottom-Up on the descriptor only": lambda c: cuts(c, ours(c), own_pieces(c)),
        "no Bottom-Up": lambda c: cuts(c, ours(c), np.arange(c.motion.samples + 1)),
        "no correction": lambda c: cuts(c, ours(c), corrected=False),
        "the correction adds cuts": summits_added,
    }.items():
        show(name, scored(find)[:1])


def speed():
    take = sample_bvh(fps=120, seconds=150)[0].take()
    for copies in (1, 10):
        long = replace(
            take, values=np.concatenate([take.values, take.values[::-1]] * 5)[: copies * 18_000]
        )
        seconds = best_seconds(lambda long=long: takecut.segment(long, method="ts-wmcs"), 3)
        tracemalloc.start()
        takecut.segment(long, method="ts-wmcs")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(
            f"{long.frames:,} frames at 120 fps: {seconds:.2f} s, {peak / 1e6:.0f} MB at the peak"
        )


def video():
    path = DATA / "video" / "kth_concat.mp4"
    true = metrics.cuts_of(truth(path))
    for method in ("auto", "ts-wmcs"):
        found = takecut.segment(path, method=method)
        seconds = best_seconds(lambda method=method: takecut.segment(path, method=method), 3)
        score = metrics.cuts_within(true, found.cuts, found.fps)
        print(
            f"{method}: {score.matched} of {score.true} splices, {score.found - score.matched} "
            f"other cuts {found.cuts}, {found.end / found.fps / seconds:.0f} x real time"
        )


if __name__ == "__main__":
    for part in chosen(accuracy, readings, speed, video):
        part()
