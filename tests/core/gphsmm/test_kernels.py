from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp
from scipy.stats import chisquare

from takecut.gphsmm.kernels import SMOOTHING, Processes, count, regress, sample_path
from takecut.gphsmm.lengths import Lengths
from takecut.gphsmm.process import blank
from takecut.gphsmm.sampler import NO_UNIFORMS, path_of

from . import naive

quick = settings(max_examples=30, deadline=None, derandomize=True)
seeds = st.integers(0, 2**31)


def tallied(random, classes, longest, dimensions, segments):
    labels, offsets = path_of(
        random.integers(classes, size=segments), random.integers(1, longest + 1, segments)
    ).astype(np.int32)
    # Without its start, a segment leaves some offsets with no samples.
    skipped = random.integers(len(labels))
    labels, offsets = labels[skipped:], offsets[skipped:]
    samples = random.normal(size=(len(labels), dimensions)).astype(np.float32)
    tally, processes = blank(classes, longest, dimensions)
    count(tally, samples, labels, offsets, 1.0)
    return tally, processes, samples, labels, offsets


@quick
@given(seeds, st.integers(1, 40), st.integers(1, 18), st.sampled_from([np.inf, 7.0]))
def test_the_posterior_is_the_textbook_one(seed, longest, dimensions, prior_strength):
    random = np.random.default_rng(seed)
    tally, processes, samples, labels, offsets = tallied(random, 3, longest, dimensions, 8)
    theta = np.array([1, 1, 0, 16, 0.1]) if seed % 3 == 0 else 10 ** random.uniform(-2, 0.5, 5)

    evidence, _ = regress(theta, prior_strength, tally, processes)

    expected = 0.0
    for c in range(3):
        at, own = offsets[labels == c].astype(float), samples[labels == c].astype(float)
        mean, variance = naive.textbook_posterior(theta, at, own, longest)
        np.testing.assert_allclose(processes.means[c].T, mean, atol=1e-6)
        np.testing.assert_allclose(processes.variances[c], variance, rtol=1e-3)
        expected += naive.textbook_evidence(theta, prior_strength, at, own) if len(at) else 0
    assert evidence == pytest.approx(expected, rel=1e-6)


def test_transitions_are_smoothed_counts():
    tally, processes = blank(2, 2, 1)
    labels, offsets = path_of(np.array([0, 1, 1, 0, 1]), np.array([2, 1, 2, 1, 1])).astype(np.int32)
    count(tally, np.ones((7, 1), np.float32), labels, offsets, 1.0)
    regress(np.ones(5), np.inf, tally, processes)
    smoothed = np.array([[0, 2], [1, 1]]) + SMOOTHING
    np.testing.assert_allclose(processes.transitions, smoothed / smoothed.sum(1, keepdims=True))


def test_taking_samples_out_undoes_adding_them():
    tally, _, *stretch = tallied(np.random.default_rng(0), 3, 6, 2, 20)
    assert tally.counts.sum() == len(stretch[0])
    count(tally, *stretch, -1.0)
    for table in tally:
        np.testing.assert_allclose(table, 0, atol=1e-12)


def tiny(seed, total, classes, dimensions, shortest, longest, open_ends, spread=0.5):
    random = np.random.default_rng(seed)
    model = Processes(
        random.normal(0, spread, (classes, dimensions, longest)),
        random.uniform(0.5, 2, (classes, longest)),
        random.uniform(0.5, 2, (classes, dimensions)),
        random.dirichlet(np.ones(classes), classes),
    )
    lengths = Lengths.poisson(shortest, (shortest + longest) / 2, longest, open_ends)
    samples = random.normal(size=(total, dimensions)).astype(np.float32)
    cut_scores = random.normal(size=total).astype(np.float32)
    return samples, cut_scores, model, lengths.log_prior, lengths.state_edges(classes)


def sampled(problem, uniforms):
    path = np.zeros((2, len(problem[0])), np.int32)
    score = sample_path(*problem, uniforms, path[0], path[1])
    return score, tuple(map(tuple, path.T.tolist()))


def assert_matches_enumeration(problem):
    paths = naive.every_path(*problem)
    score, path = sampled(problem, np.full((len(problem[0]), 2), 0.5))
    assert score == pytest.approx(logsumexp(list(paths.values())), rel=1e-5, abs=1e-4)
    assert path in paths
    score, path = sampled(problem, NO_UNIFORMS)
    assert score == pytest.approx(max(paths.values()), rel=1e-5, abs=1e-4)
    assert path == max(paths, key=paths.get)


@quick
@given(seeds, st.integers(2, 7), st.integers(1, 9), st.integers(1, 2), st.booleans())
def test_the_forward_pass_equals_enumeration(seed, total, dimensions, shortest, open_ends):
    spread = 20 if seed % 2 else 0.5  # hundreds of nats between paths, or hardly any
    assert_matches_enumeration(tiny(seed, total, 2, dimensions, shortest, 3, open_ends, spread))


@pytest.mark.parametrize(("total", "classes"), [(1, 2), (6, 1), (3, 18)])
def test_the_forward_pass_with_one_sample_one_class_or_more_classes_than_lanes(total, classes):
    assert_matches_enumeration(tiny(0, total, classes, 2, 1, 2, True))


@pytest.mark.parametrize("open_ends", [False, True])
def test_backward_samples_follow_the_enumerated_posterior(open_ends):
    problem = tiny(1, 5, 2, 2, 1, 3, open_ends)
    paths = naive.every_path(*problem)
    draws = 30_000
    uniforms = np.random.default_rng(0).random((draws, 5, 2))
    seen = Counter(sampled(problem, some)[1] for some in uniforms)

    assert set(seen) <= set(paths)
    scores = np.array(list(paths.values()))
    expected, observed = (
        draws * np.exp(scores - logsumexp(scores)),
        np.array([*map(seen.__getitem__, paths)]),
    )
    rare = expected < 10
    pooled = ([*side[~rare], side[rare].sum()] for side in (observed, expected))
    assert (~rare).sum() > 50
    assert chisquare(*pooled).pvalue > 0.001


def test_a_wild_sample_does_not_break_the_path():
    samples, *rest = tiny(0, 7, 2, 2, 2, 3, False)
    samples[3] = 1e9
    score, path = sampled((samples, *rest), NO_UNIFORMS)
    assert np.isfinite(score)
    assert path in naive.every_path(samples, *rest)
