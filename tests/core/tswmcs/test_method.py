from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import takecut
from takecut import metrics
from takecut.formats.labels import read_labels
from takecut.sample import sample_bvh
from takecut.values.errors import Cancelled
from takecut.values.take import Take

from ...real_data import DATA, needs_real_data

SCRIPT = [("walk", 7.0), ("squat", 8.0), ("wave", 6.0), ("run", 6.0), ("walk", 7.0)]
BVH, TRUTH = sample_bvh(script=SCRIPT, fps=60)
TAKE = BVH.take()


def segment(take=TAKE, **settings):
    return takecut.segment(take, method="ts-wmcs", **settings)


def test_it_finds_the_actions_and_groups_the_repeats():
    found = segment()
    assert metrics.cuts_within(TRUTH.cuts, found.cuts, 60).f == 1
    assert found.actions[0].label == found.actions[-1].label
    assert len(found.classes) == 4


def test_both_levels_are_found_whichever_is_asked_for():
    actions, moves = segment(), segment(level="moves")
    assert (actions.actions, actions.moves) == (moves.actions, moves.moves)
    assert len(moves.moves) > 4 * len(moves.actions)


def test_moves_are_cut_at_rests():
    random = np.random.default_rng(0)
    poses, lengths = np.eye(13), random.integers(25, 50, 12)
    eased = [(1 - np.cos(np.pi * np.arange(n) / n))[:, None] / 2 for n in lengths]
    series = np.concatenate(
        [a + (b - a) * e for (a, b), e in zip(pairwise(poses), eased, strict=True)]
    )
    found = segment(Take(series, fps=30), level="moves", min_seconds=1)
    assert metrics.cuts_within(np.cumsum(lengths)[:-1], found.cuts, 4).f == 1


@pytest.mark.parametrize("delta", [1.0, 2.5, 6.0])
def test_cuts_keep_half_of_delta_apart(delta):
    found = segment(level="moves", min_seconds=delta)
    assert len(found.moves) > 2
    assert min(move.end - move.start for move in found.moves) >= delta / 2 * found.fps - 1


def test_a_higher_epsilon_keeps_fewer_cuts():
    few, many = (segment(level="moves", min_seconds=1, epsilon=e).cuts for e in (0.3, -1))
    assert set(few) < set(many)


def test_the_curves_are_kept_and_the_score_is_high_at_cuts():
    found = segment(start_frame=120)
    warp, features = found.curves["warp"], found.curves["features"]
    assert len(warp.values) == len(features.values)
    assert 1 <= features.values.shape[1] <= 3
    assert min(np.interp(found.cuts, warp.source_frames, warp.values[:, 0])) > warp.values.mean()


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.integers(8, 200),
    st.integers(1, 4),
    st.sampled_from([0.5, 4, 15]),
    st.sampled_from([None, 0.05, 1, 2, 600]),
    st.sampled_from(["noise", "ramp", "rest"]),
)
def test_any_series_is_tiled(frames, columns, fps, delta, kind):
    ramp = np.arange(frames)[:, None] * np.ones(columns)
    noise = np.random.default_rng(frames).normal(size=ramp.shape)
    values = {"noise": noise, "ramp": ramp, "rest": ramp.clip(frames / 2)}[kind]
    found = segment(Take(values, fps), min_seconds=delta)
    assert (found.start, found.end) == (0, frames)
    assert all(np.isfinite(curve.values).all() for curve in found.curves.values())
    assert all(0 <= move.confidence <= 1 for move in found.moves)


def test_progress_rises_and_can_cancel():
    seen = []
    segment(progress=seen.append)
    assert seen == sorted(seen)

    def cancel(done):
        if done > 0.6:
            raise Cancelled

    with pytest.raises(Cancelled):
        segment(progress=cancel)


@needs_real_data
def test_real_takes_are_cut_as_well_as_the_paper_says():
    own = joined = metrics.CutScore()
    for path in sorted((DATA / "actions").glob("*.bvh")):
        found = segment(path, min_seconds=2.5)
        true = metrics.cuts_of(read_labels(path.with_suffix(".actions.csv")))
        own += metrics.cuts_within(true, metrics.cuts_of(found.moves), found.fps)
        joined += metrics.cuts_within(true, found.cuts, found.fps)
    assert own.precision >= 0.55
    assert own.recall >= 0.88
    assert min(joined.precision, joined.recall) >= 0.8


@needs_real_data
def test_the_published_reading_keeps_its_figures():
    score = metrics.CutScore()
    for path in sorted((DATA / "actions").glob("*.bvh")):
        found = segment(path, reading="paper")
        true = metrics.cuts_of(read_labels(path.with_suffix(".actions.csv")))
        score += metrics.cuts_within(true, found.cuts, found.fps)
    assert (score.precision, score.recall) == pytest.approx((0.35, 0.50), abs=0.05)


def test_the_published_reading_sees_world_coordinates_and_keeps_every_cut():
    take = sample_bvh(script=SCRIPT, fps=30)[0].take()
    drift = np.linspace(0, 30, take.frames)[:, None, None] ** 2 / 30 * [1, 0, 0]
    here, away = (
        segment(t, reading="paper") for t in (take, replace(take, values=take.values + drift))
    )
    assert here.cuts == tuple(metrics.cuts_of(here.moves))
    assert min(np.diff(here.cuts)) > 1.25 * take.fps
    assert np.abs(here.curves["warp"].values - away.curves["warp"].values).max() > 0.5


def test_a_long_take_is_cut_all_along():
    bvh, truth = sample_bvh(script=SCRIPT[:-1] * 25, fps=15)
    assert metrics.cuts_within(truth.cuts, segment(bvh.take()).cuts, 15).f > 0.95
