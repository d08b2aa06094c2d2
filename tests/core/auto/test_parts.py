import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from takecut.auto.decode import decode
from takecut.auto.period import find_period, self_difference
from takecut.grouping.gaussians import FLOOR, Samples, description_length, joining_costs, whiteners

from . import naive

quick = settings(max_examples=40, derandomize=True, deadline=None)
seeds = st.integers(0, 1000)


@quick
@given(seeds, st.integers(1, 7), st.integers(1, 3), st.integers(1, 4), st.sampled_from([0, 1]))
def test_decode_finds_the_best_of_all_paths(seed, samples, classes, shortest, spread):
    scores = spread * np.random.default_rng(seed).normal(size=(samples, classes))
    found = naive.path_score(decode(scores, 0.3, shortest), scores, 0.3, shortest)
    assert found == pytest.approx(naive.best_path_score(scores, 0.3, shortest))


def test_class_scores_differ_as_gaussian_log_densities_do():
    values = np.random.default_rng(0).normal(size=(40, 3)) * np.repeat([[0.1], [0.3]], 20, axis=0)
    samples = Samples(values, rate=10)
    moments = samples.moments(np.array([0, 20, 40]), np.arange(2))
    expected = []
    for members in (values[:20], values[20:]):
        covariance = np.cov(members.T, bias=True) + FLOOR**2 * np.eye(3)
        noise = FLOOR**2 * np.trace(np.linalg.inv(covariance)) / 2
        expected.append(multivariate_normal(members.mean(0), covariance).logpdf(values) - noise)
    found = np.diff(samples.scores(whiteners(moments), 0, 40))[:, 0] * 10
    assert found == pytest.approx(expected[1] - expected[0], abs=1e-3)


@quick
@given(seeds, st.integers(1, 6), st.sampled_from([0, 1]))
def test_moments_and_description_lengths_are_their_definitions(seed, dimensions, spread):
    values = 0.5 + spread * np.random.default_rng(seed).normal(size=(60, dimensions))
    moments = Samples(values, rate=4).moments(np.array([0, 1, 20, 41, 60]), np.array([0, 1, 2, 1]))
    for label, members in enumerate((values[:1], values[np.r_[1:20, 41:60]], values[20:41])):
        rows = np.column_stack([np.ones(len(members)), members])
        assert moments[label] == pytest.approx(rows.T @ rows / 4)
        covariance = np.cov(members.T, bias=True) + FLOOR**2 * np.eye(dimensions)
        expected = len(members) / 4 * np.linalg.slogdet(covariance)[1] / 2
        assert description_length(moments)[label] == pytest.approx(expected)


def test_joining_costs_nothing_for_twins_and_stops_growing_with_length():
    values = np.random.default_rng(0).normal(size=(100, 2))
    samples = Samples(np.vstack([values, values, values + 3]), rate=5)
    moments = samples.moments(np.array([0, 100, 200, 300]), np.arange(3))
    twins, strangers = joining_costs(moments, np.array([[0, 1], [0, 2]]))
    assert twins == pytest.approx(0, abs=1e-9)
    assert strangers > 10
    assert joining_costs(100 * moments, np.array([[0, 2]])) == pytest.approx(strangers)


@quick
@given(seeds, st.integers(8, 40))
def test_self_difference_is_its_definition(seed, samples):
    values = np.random.default_rng(seed).normal(size=(samples, 3))
    expected = [naive.self_difference(values, lag) for lag in range(6)]
    assert self_difference(values, 5) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("period", [6.4, 17.3, 35.0])
def test_the_period_is_the_whole_cycle_not_its_half_or_its_double(period):
    phase = 2 * np.pi * np.arange(150) / period
    values = np.column_stack([np.sin(phase), np.cos(2 * phase)]) / 5
    assert find_period(values, 15) == pytest.approx(period, rel=0.03)


def test_noise_and_stillness_have_no_period():
    assert find_period(np.random.default_rng(0).normal(size=(150, 6)), 15) is None
    assert find_period(np.sin(np.arange(150) / 3)[:, None] / 1000, 15) is None
