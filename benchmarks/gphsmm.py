"""GP-HSMM's speed, and its accuracy on the paper's experiment.

python benchmarks/gphsmm.py [speed] [accuracy]
"""

from dataclasses import replace

import numba
import numpy as np
from labelled import truth
from measure import DATA, best_seconds, chosen

import takecut
from takecut import metrics
from takecut.gphsmm import GPHSMM
from takecut.gphsmm.kernels import sample_path
from takecut.gphsmm.lengths import Lengths
from takecut.gphsmm.process import blank
from takecut.numeric.cores import cores
from takecut.numeric.simd import LANES, fill, highest, load

PATHS = sorted((DATA / "gp-hsmm-paper").glob("*.txt"))
WORKLOAD = GPHSMM(classes=11, min_length=15, mean_length=20, max_length=30, sweeps=10, restarts=1)
# The authors' fastest code (RFF-GP-HSMM, approximate), timed once on a machine of this kind. Its
# licence keeps it out of this project, so it is a stated baseline and is not run here.
BASELINE_SECONDS = {1: 0.97, 10: 10.1}


def speed():
    sequences = [np.loadtxt(path) for path in PATHS]
    for copies, baseline in BASELINE_SECONDS.items():
        seconds = best_seconds(lambda n=copies: WORKLOAD.fit(sequences * n), 500 // copies)
        size = copies * sum(map(len, sequences))
        print(f"{size:,} samples: {seconds * 1e3:.2f} ms, {baseline / seconds:.0f} x the baseline")
    for copies in (11, 110):
        whole = [np.concatenate(sequences * copies)]
        seconds = best_seconds(lambda whole=whole: WORKLOAD.fit(whole), 3)
        print(f"one sequence of {len(whole[0]):,} samples: {seconds * 1e3:.0f} ms")
    for threads in sorted({1, cores()}):
        model = replace(WORKLOAD, restarts=32, threads=threads)
        seconds = best_seconds(lambda model=model: model.fit(sequences), 10)
        print(f"32 chains on {threads} threads: {seconds * 1e3:.0f} ms")
    emission_loop()


def emission_loop():
    """The emission loop is all that grows with the dimensions, so its cost is that slope."""
    total, classes, longest = 2000, 11, 30
    few, many = (forward_seconds(total, classes, longest, dimensions) for dimensions in (4, 12))
    term = (many - few) / (total * longest * 8)
    size = longest * 8 * LANES
    memory = np.zeros(size + LANES, np.float32)
    table = memory[-memory.ctypes.data % 64 // 4 :][:size].reshape(-1, LANES)
    bare = best_seconds(lambda: bare_loop(table, total), 200) / (total * len(table))
    print(
        f"emission loop: {term * 1e9:.2f} ns for each offset and dimension of {LANES} classes; "
        f"its load, subtraction and multiply-add alone take {bare * 1e9:.2f} ns"
    )


def forward_seconds(total, classes, longest, dimensions):
    random = np.random.default_rng(0)
    _, model = blank(classes, longest, dimensions)
    for table in model:
        table[:] = random.uniform(0.5, 1, table.shape)
    lengths = Lengths.poisson(15, 20, longest, True)
    samples = random.normal(size=(total, dimensions)).astype(np.float32)
    problem = samples, np.zeros(total, np.float32), model, lengths.log_prior
    rest = lengths.state_edges(classes), random.random((total, 2)), *np.zeros((2, total), np.int32)
    return best_seconds(lambda: sample_path(*problem, *rest), 200)


@numba.njit(fastmath={"contract"})
def bare_loop(table, times):
    s0 = s1 = s2 = s3 = fill(np.float32(0))
    for time in range(times):
        x = fill(np.float32(time))
        for i in range(0, len(table), 4):
            e0, e1 = x - load(table, (i, 0)), x - load(table, (i + 1, 0))
            e2, e3 = x - load(table, (i + 2, 0)), x - load(table, (i + 3, 0))
            s0, s1, s2, s3 = s0 + e0 * e0, s1 + e1 * e1, s2 + e2 * e2, s3 + e3 * e3
    return highest(s0 + s1 + s2 + s3)


def accuracy():
    truths = [truth(path) for path in PATHS]
    settings = {"fps": 4, "min_seconds": 2.5, "mean_seconds": 5, "max_seconds": 10, "restarts": 100}
    for classes in (11, 8, None):
        scores = []
        for seed in range(10):
            found = takecut.segment_together(
                PATHS, method="gp-hsmm", classes=classes, seed=seed, **settings
            )
            pairs = [(true, one.actions) for true, one in zip(truths, found, strict=True)]
            cuts = (metrics.cuts_within(*map(metrics.cuts_of, pair), 4) for pair in pairs)
            hamming, f = metrics.hamming(metrics.confusion(pairs)), sum(cuts, metrics.CutScore()).f
            scores.append((hamming, f, len({label for one in found for label in one.classes})))
        (low, _, _), (hamming, f, used), (high, _, _) = np.quantile(scores, (0, 0.5, 1), axis=0)
        print(
            f"classes {classes or 'inferred'} ({used:g} used), median of ten seeds: "
            f"Hamming {hamming:.3f} ({low:.2f} to {high:.2f}), F {f:.3f}"
        )


if __name__ == "__main__":
    for part in chosen(speed, accuracy):
        part()
