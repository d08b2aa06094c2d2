"""`auto` beside the segmenters on PyPI, in accuracy and time.

    pip install ruptures tsseg torch
    TAKECUT_DATA=... python benchmarks/peers.py

The peers are handed Takecut's body-frame pose and velocity, at no charge; Takecut's time runs from
the file to both levels. A peer that is not installed is skipped.
"""

import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np
from labelled import action_scores, show, takes, truth
from scipy.cluster.hierarchy import fcluster, linkage

import takecut
from takecut import Segment
from takecut.motion.features import Motion
from takecut.numeric.components import principal_axes
from takecut.values.segment import Segments

Peer = Callable[[np.ndarray, Segments], np.ndarray]
"""From features and the true segments, of which it may use the counts, to a class per sample."""


def kernel_and_ward(values: np.ndarray, true: Segments) -> np.ndarray:
    import ruptures

    search = ruptures.KernelCPD("rbf", min_size=15).fit(values)
    bounds = [0, *search.predict(n_bkps=len(true) - 1)]
    outlines = [np.append(values[a:b].mean(0), values[a:b].std(0)) for a, b in pairwise(bounds)]
    classes = fcluster(linkage(outlines, "ward"), len({s.label for s in true}), "maxclust")
    return np.repeat(classes, np.diff(bounds))


def greedy_gaussian(values: np.ndarray, true: Segments) -> np.ndarray:
    from tsseg.algorithms import GreedyGaussianDetector

    found = GreedyGaussianDetector(k_max=len(true) - 1, random_state=0).fit_predict(values)
    if len(found) == len(values):
        return np.asarray(found)
    return np.searchsorted(np.sort(found), np.arange(len(values)), "right")


def e2usd(values: np.ndarray, true: Segments) -> np.ndarray:
    from tsseg.algorithms import E2USDDetector

    return np.asarray(E2USDDetector(random_state=0).fit_predict(values))


PEERS: dict[str, tuple[Peer, float]] = {
    "ruptures KernelCPD + Ward, given the cut and class counts": (kernel_and_ward, 15),
    "tsseg greedy Gaussian, given the cut count": (greedy_gaussian, 15),
    "tsseg E2USD": (e2usd, 120),
}
"""With the samples a second that each is given; E2USD's window is made for 120."""


def by_peer(peer: Peer, rate: float, path: Path) -> tuple[Segments, float]:
    motion = Motion.of(takes(path.parent.name)[path]).at_rate(rate)
    values = np.hstack([motion.pose, motion.velocity])
    values = values @ principal_axes(values - values.mean(axis=0), 12)
    started = time.perf_counter()
    classes = peer(values / values.std(), truth(path))
    seconds = time.perf_counter() - started
    starts = np.flatnonzero(np.diff(classes, prepend=np.inf))
    bounds = [*motion.frames_at(starts).tolist(), motion.frames]
    return tuple(map(Segment, bounds[:-1], bounds[1:], map(str, classes[starts]))), seconds


def by_takecut(path: Path) -> tuple[Segments, float]:
    started = time.perf_counter()
    found = takecut.segment(path, fps=takes(path.parent.name)[path].fps)
    return found.actions, time.perf_counter() - started


def compare(folder: str, name: str, run: Callable[[Path], tuple[Segments, float]]) -> None:
    paths = list(takes(folder))
    try:
        run(paths[0])
    except ImportError as error:
        print(f"{name}: skipped ({error})")
        return
    found, seconds = zip(*map(run, paths), strict=True)
    minutes = sum(take.frames / (take.fps or 0) for take in takes(folder).values()) / 60
    show(name, *np.mean(list(map(action_scores, paths, found)), axis=0), sum(seconds) / minutes)


if __name__ == "__main__":
    for folder in ("actions", "four-channel"):
        print(f"{folder}: Hamming, ARI, F 1 s, F 0.5 s, seconds per minute of motion")
        compare(folder, "takecut", by_takecut)
        for name, (peer, rate) in PEERS.items():
            compare(folder, name, lambda path, peer=peer, rate=rate: by_peer(peer, rate, path))
