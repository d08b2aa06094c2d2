from dataclasses import replace

import numpy as np
import pytest

import takecut
from takecut import metrics
from takecut.formats.labels import read_labels
from takecut.sample import sample_bvh
from takecut.values.errors import TakecutError
from takecut.values.take import Take

from ...real_data import DATA, needs_real_data
from . import naive

LENGTHS = {"min_seconds": 1.2, "mean_seconds": 2, "max_seconds": 2.8}
SCRIPT = [("squat", 8.0), ("walk", 8.0), ("wave", 6.0), ("squat", 8.0)]


def test_tables_share_classes_and_keep_their_own_samples():
    series, truths = zip(*(naive.gestures(seed, 12) for seed in range(2)), strict=True)
    takes = [Take(values, fps=10) for values in series]
    found = takecut.segment_together(takes, method="gp-hsmm", classes=3, level="moves", **LENGTHS)
    pairs = [
        ([takecut.Segment(*row) for row in truth], one.moves)
        for truth, one in zip(truths, found, strict=True)
    ]
    assert metrics.hamming(metrics.confusion(pairs)) < 0.06
    for one in found:
        labels = [action.label for action in one.actions]
        assert all(map(str.__ne__, labels, labels[1:]))
        assert np.mean([move.confidence for move in one.moves]) > 0.9


def test_a_body_needs_no_settings_and_gets_other_details():
    bvh, truth = sample_bvh(script=SCRIPT, fps=30)
    found = takecut.segment(bvh.take(), method="gp-hsmm", restarts=4)
    table = metrics.confusion([(truth.actions, found.actions)])
    assert table.max(axis=0).sum() / table.sum() > 0.85
    assert len({move.label for move in found.details[-3].moves}) < len(found.classes)


def test_bodies_at_different_rates_are_fitted_together():
    takes = [sample_bvh(seed, SCRIPT, fps)[0].take() for seed, fps in enumerate((24, 60))]
    first, second = takecut.segment_together(takes, method="gp-hsmm", classes=3, restarts=4)
    assert first.actions[0].label == second.actions[0].label
    with pytest.raises(TakecutError, match="all are tables"):
        table = Take(naive.gestures(0, 9)[0], fps=10)
        takecut.segment_together([takes[0], table], method="gp-hsmm")


@pytest.mark.parametrize("lengths", [{}, {"min_seconds": 600}, {"max_seconds": 0.05}])
def test_any_lengths_tile_a_short_table(lengths):
    take = Take(naive.gestures(0, 3)[0], fps=10)
    for frames in (12, take.frames):
        short = replace(take, values=take.values[:frames])
        assert takecut.segment(short, method="gp-hsmm", restarts=1, **lengths).end == frames


@needs_real_data
def test_the_papers_experiment():
    paths = sorted((DATA / "gp-hsmm-paper").glob("*.txt"))
    lengths = {"min_seconds": 2.5, "mean_seconds": 5, "max_seconds": 10}
    found = takecut.segment_together(
        paths, fps=4, method="gp-hsmm", classes=11, restarts=100, **lengths
    )
    truths = [read_labels(path.with_suffix(".actions.csv")) for path in paths]
    pairs = zip(truths, (one.actions for one in found), strict=True)
    assert metrics.hamming(metrics.confusion(pairs)) < 0.28
