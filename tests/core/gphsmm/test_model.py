import threading
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import poisson

from takecut import metrics
from takecut.gphsmm import GPHSMM, Hyperparameters, Span, posterior
from takecut.gphsmm.lengths import Lengths
from takecut.values.errors import Cancelled, TakecutError

from . import naive

MODEL = GPHSMM(classes=3, min_length=12, mean_length=20, max_length=28, sweeps=20)
SEQUENCES, TRUTHS = zip(*(naive.gestures(seed, 9) for seed in range(3)), strict=True)


def assert_recovers(truths, found):
    truths = [[Span(*segment) for segment in truth] for truth in truths]
    assert metrics.hamming(metrics.confusion(zip(truths, found, strict=True))) < 0.06
    for truth, spans in zip(truths, found, strict=True):
        assert metrics.cuts_within(metrics.cuts_of(truth), metrics.cuts_of(spans), 2).f > 0.85


def test_it_recovers_gestures_that_several_sequences_share():
    fit = MODEL.fit(SEQUENCES)
    assert_recovers(TRUTHS, fit.segments)
    assert fit.means.shape == fit.variances.shape == (3, 28, 3)
    start, end, label = fit.segments[0][2]
    np.testing.assert_allclose(fit.means[label, : end - start], SEQUENCES[0][start:end], atol=0.8)


def test_one_sequence_alone_that_starts_and_ends_mid_gesture():
    sequence, truth = naive.gestures(5, 24)
    size = len(sequence) - 26
    clipped = [(max(start - 13, 0), min(end - 13, size), label) for start, end, label in truth]
    fit = MODEL.fit([sequence[13:-13]])
    assert_recovers([clipped], fit.segments)
    assert fit.segments[0][0].end < MODEL.min_length


@pytest.mark.parametrize("classes", [1, 2, 4])
@pytest.mark.parametrize("segments_a_class", [250, 3])
def test_the_class_count_is_inferred_from_below_or_above(classes, segments_a_class, monkeypatch):
    monkeypatch.setattr("takecut.gphsmm.model._SEGMENTS_A_CLASS", segments_a_class)
    sequences = [naive.gestures(seed, 12, classes)[0] for seed in range(3)]
    assert replace(MODEL, classes=None).fit(sequences).classes == classes


@pytest.mark.parametrize("noise", [0.1, 0.4])
def test_the_noise_is_learned(noise):
    fit = MODEL.fit([naive.gestures(seed, 9, noise=noise)[0] for seed in range(3)])
    assert np.sqrt(np.median(fit.variances)) == pytest.approx(noise, rel=0.3)


def test_fixed_hyperparameters_stay_fixed():
    fixed = Hyperparameters(1, 0.05, 1, 0, beta=20)
    fit = replace(MODEL, hyperparameters=fixed).fit(SEQUENCES)
    assert vars(fit.hyperparameters) == pytest.approx(vars(fixed))
    assert_recovers(TRUTHS, fit.segments)


def test_a_fit_decodes_new_sequences_with_its_own_classes():
    fit = MODEL.fit(SEQUENCES)
    sequence, truth = naive.gestures(9, 12)
    assert fit.decode(SEQUENCES) == fit.segments
    assert_recovers([*TRUTHS, truth], fit.segments + fit.decode([sequence]))
    with pytest.raises(TakecutError, match="3 dimensions"):
        fit.decode([sequence[:, :2]])


def test_the_result_depends_on_the_seed_and_not_on_the_threads():
    one, three = (replace(MODEL, threads=threads).fit(SEQUENCES) for threads in (1, 3))
    assert (one.segments, one.log_likelihood) == (three.segments, three.log_likelihood)
    assert replace(MODEL, seed=1).fit(SEQUENCES).log_likelihood != one.log_likelihood


def test_more_restarts_never_fit_worse():
    noise = [np.random.default_rng(0).normal(size=(200, 2))]
    scores = [replace(MODEL, sweeps=2, restarts=n).fit(noise).log_likelihood for n in (1, 4, 99)]
    assert scores[0] <= scores[1] <= scores[2] > scores[0]


def test_units_do_not_matter():
    fit, scaled = MODEL.fit(SEQUENCES), MODEL.fit([2.0**70 * sequence for sequence in SEQUENCES])
    assert scaled.segments == fit.segments
    np.testing.assert_allclose(scaled.means, 2.0**70 * fit.means)


def test_cut_scores_place_cuts_that_the_samples_leave_open():
    scores = np.full(100, -np.inf)
    scores[[15, 40, 55, 80]] = 0
    (spans,) = replace(MODEL, classes=1).fit([np.zeros((100, 2))], cut_scores=[scores]).segments
    assert metrics.cuts_of(spans) == [15, 40, 55, 80]


def test_chains_start_from_given_segments():
    model = replace(MODEL, classes=None, sweeps=0, restarts=1)
    assert_recovers(TRUTHS, model.fit(SEQUENCES, initial=TRUTHS).segments)
    with pytest.raises(TakecutError, match="must tile"):
        model.fit(SEQUENCES, initial=[truth[1:] for truth in TRUTHS])


def test_cuts_in_noise_are_less_certain_than_cuts_between_gestures():
    clear = np.concatenate(MODEL.fit(SEQUENCES).confidence())
    (vague,) = MODEL.fit([np.random.default_rng(0).normal(size=(600, 3))]).confidence()
    assert clear.mean() > 0.9
    assert vague[0] == 1
    assert vague.mean() < 0.6


@pytest.mark.parametrize("threads", [1, 3])
def test_progress_rises_and_can_cancel(threads):
    seen = []

    def progress(done):
        seen.append(done)
        if done > 0.3:
            raise Cancelled

    before = threading.active_count()
    with pytest.raises(Cancelled):
        replace(MODEL, threads=threads).fit(SEQUENCES, progress=progress)
    assert seen == sorted(seen)
    assert seen[-1] < 0.4
    assert threading.active_count() == before


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(1, 60), min_size=1, max_size=3),
    st.integers(1, 20),
    st.integers(1, 6),
    st.integers(0, 6),
    st.booleans(),
    st.sampled_from([0.0, 1.0]),
)
def test_segments_tile_each_sequence_within_the_limits(
    sizes, classes, low, more, open_ends, spread
):
    high = low + more
    model = GPHSMM(classes, low, low + more / 2, high, sweeps=4, restarts=1, open_ends=open_ends)
    sequences = [np.random.default_rng(size).normal(3, spread, (size, 2)) for size in sizes]
    if not open_ends and any(not any(n * low <= s <= n * high for n in range(61)) for s in sizes):
        with pytest.raises(TakecutError, match="cannot tile"):
            model.fit(sequences)
        return
    fit = model.fit(sequences)
    assert np.isfinite(fit.log_likelihood)
    for size, spans in zip(sizes, fit.segments, strict=True):
        assert [0, *(span.end for span in spans)] == [*(span.start for span in spans), size]
        assert all(0 < end - start <= high for start, end, _ in spans)
        assert all(end - start >= low for start, end, _ in (spans[1:-1] if open_ends else spans))


@pytest.mark.parametrize(
    ("options", "sequences", "cause"),
    [
        ({}, [], "list of arrays"),
        ({}, np.zeros((50, 2)), "list of arrays"),
        ({}, [np.zeros((50, 2)), np.zeros((50, 3))], "same number of dimensions"),
        ({}, [np.full((50, 2), np.nan)], "NaN"),
        ({"classes": 0}, SEQUENCES, "classes must be"),
        ({"min_length": 30, "max_length": 10}, SEQUENCES, "in order"),
        ({"max_length": 5000}, SEQUENCES, "1000 samples"),
    ],
)
def test_bad_input_is_refused(options, sequences, cause):
    with pytest.raises(TakecutError, match=cause):
        GPHSMM(**options).fit(sequences)


def test_lengths_are_poisson_within_the_limits():
    chances = np.where(np.arange(1, 31) >= 15, poisson.pmf(np.arange(1, 31), 20), 0)
    prior = Lengths.poisson(15, 20, 30, False).log_prior
    np.testing.assert_allclose(np.exp(prior), chances / chances.sum())


def test_the_posterior_of_plain_segments_is_the_textbook_one():
    segments = [SEQUENCES[0][start:end] for start, end, label in TRUTHS[0] if label == 0]
    samples = np.concatenate(segments)
    offsets = np.concatenate([np.arange(len(segment)) for segment in segments])
    fixed = Hyperparameters(1, 0.05, 0.5, 0.01, beta=50)
    centre = samples.mean(axis=0)
    expected = naive.textbook_posterior(fixed.theta(), offsets, samples - centre, offsets.max() + 1)

    mean, variance = posterior(segments, fixed)

    np.testing.assert_allclose(mean, expected[0] + centre, atol=1e-8)
    np.testing.assert_allclose(variance[:, 1], expected[1])
    assert np.sqrt(np.median(posterior(segments)[1])) == pytest.approx(0.1, rel=0.3)
