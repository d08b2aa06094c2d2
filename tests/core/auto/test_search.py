"""The scores of spans and the search over them, against their slow twins."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp

from takecut.auto import measures, scoring, search
from takecut.auto.measures import LONGEST, Moments
from takecut.auto.search import SHORTEST, Spans

from . import naive

quick = settings(max_examples=25, derandomize=True, deadline=None)
seeds = st.integers(0, 1000)


def random_scores(seed, moments, spread):
    random = np.random.default_rng(seed)
    moves = (spread * random.normal(size=(moments, 6))).astype(np.float32)
    moves[:, :2] = -np.inf
    return Spans(moves, spread * random.normal(size=(2, moments)))


def random_moments(seed, count, spread=0.05):
    walk = np.random.default_rng(seed).normal(size=(count, 29)).cumsum(axis=0) * spread
    return Moments(walk[:, :4], walk[:, 4:8], walk[:, 8:])


@quick
@given(seeds, st.integers(3, 15), st.sampled_from([0, 1, 30]))
def test_chances_are_those_among_all_tilings(seed, moments, spread):
    scores = random_scores(seed, moments, spread)
    every = list(naive.tilings(scores.moves, scores.holds, SHORTEST))
    total = logsumexp([score for score, _ in every])
    moves, held = np.zeros(scores.moves.shape), np.zeros(moments)
    for score, segments in every:
        for start, end, hold in segments:
            if hold:
                held[start + 1 : end + 1] += np.exp(score - total)
            else:
                moves[start, end - start] += np.exp(score - total)
    found, found_total = search.chances(scores)
    assert found_total == pytest.approx(total, abs=1e-4)
    assert found.moves == pytest.approx(moves, abs=1e-4)
    assert found.held() == pytest.approx(held, abs=1e-4)


@quick
@given(seeds, st.integers(3, 15), st.sampled_from([0, 1]))
def test_the_best_tiling_is_the_best_of_all(seed, moments, spread):
    scores = random_scores(seed, moments, spread)
    every = {tiling: score for score, tiling in naive.tilings(scores.moves, scores.holds, SHORTEST)}
    bounds, held = search.best_tiling(scores)
    found = tuple((*span, hold) for span, hold in zip(pairwise(bounds), held, strict=True))
    assert every[found] == pytest.approx(max(every.values()))


def test_a_stretch_shorter_than_any_move_stays_whole():
    bounds, held = search.best_tiling(random_scores(0, 2, 1))
    assert (bounds.tolist(), held.tolist()) == ([0, 1], [False])


@quick
@given(seeds)
def test_agreement_adds_the_chances_of_the_moves_that_overlap(seed):
    random, chances = np.random.default_rng(seed), np.zeros((40, 21), dtype=np.float32)
    chances[random.integers(20, size=6), random.integers(1, 21, 6)] = random.uniform(0.1, 1, 6)
    expected = [
        [naive.agreement(chances, start, start + steps, 0.55, 0.9) for steps in range(1, 21)]
        for start in range(20)
    ]
    assert search.agreement(chances)[:20, 1:] == pytest.approx(np.array(expected), abs=1e-5)


@quick
@given(seeds, st.integers(SHORTEST, 39), st.sampled_from([0, 0.05]))
def test_a_span_is_measured_and_scored_as_defined(seed, steps, spread):
    moments, network = random_moments(seed, 40, spread), scoring.read_networks()[0]
    start = seed % (40 - steps)
    distances = measures.pose_distances(moments.pose)
    spans = measures.span_measures(distances)
    expected = naive.span_measures(measures.blurred(moments.pose, 0.07), start, start + steps)
    assert spans[:, start, steps] == pytest.approx(expected, abs=1e-3)
    described = scoring.describe(network, measures.moment_measures(moments, distances))
    score = naive.move_score(network, described, np.array(expected), start, start + steps)
    found = scoring.move_scores(network, described, spans)[start, steps]
    assert found == pytest.approx(score, abs=0.01)


@quick
@given(seeds, st.floats(0.01, 2))
def test_steps_near_are_counted_as_defined(seed, radius):
    random = np.random.default_rng(seed)
    distances, room = random.random((9, 20), np.float32), random.integers(20, size=9)
    expected = list(map(naive.steps_near, distances, room, [radius] * 9))
    assert measures.steps_near(distances, room, radius) == pytest.approx(expected, abs=1e-4)


def test_scoring_in_blocks_changes_nothing(monkeypatch):
    moments, networks = random_moments(0, 5 * LONGEST), scoring.read_networks()[:1]
    at_once = scoring.span_scores(moments, networks).moves
    monkeypatch.setattr(scoring, "_BLOCK", LONGEST + 7)
    np.testing.assert_allclose(scoring.span_scores(moments, networks).moves, at_once, atol=0.02)


def test_a_mirrored_motion_has_the_same_measures():
    moments = random_moments(0, 60)
    limbs = moments.limbs.reshape(60, 7, 3)[:, [1, 0, 3, 2, 5, 4, 6]] * [-1, 1, 1]
    mirrored = replace(moments, travel=moments.travel * [-1, 1, 1, -1], limbs=limbs.reshape(60, -1))
    distances = measures.pose_distances(moments.pose)
    one, other = (measures.moment_measures(m, distances) for m in (moments, mirrored))
    assert one[:, -1].all()
    assert one == pytest.approx(other, abs=1e-5)


def test_training_scores_a_move_as_the_add_on_does():
    torch = pytest.importorskip("torch")
    from training.cutting import fitting

    moments, network = random_moments(0, 50), scoring.read_networks()[0]
    distances = measures.pose_distances(moments.pose)
    inputs, spans = measures.moment_measures(moments, distances), measures.span_measures(distances)
    tensors = {name: torch.from_numpy(array) for name, array in network.items()}
    described = fitting.describe(tensors, torch.from_numpy(inputs), 1)
    chosen = torch.tensor([3]), torch.tensor([20]), torch.from_numpy(spans[:, 3, 20][None])
    expected = scoring.span_scores(moments, [network]).moves[3, 20]
    assert float(fitting.move_scores(tensors, described, *chosen)) == pytest.approx(
        expected, abs=1e-3
    )
