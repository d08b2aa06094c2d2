from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter1d

import takecut
from takecut import Take
from takecut.motion.features import Motion
from takecut.numeric.components import principal_axes
from takecut.numeric.smoothing import between_samples, smoothed
from tests.core.samples import sample

quick = settings(max_examples=30, derandomize=True, deadline=None)


@quick
@given(st.integers(8, 200), st.sampled_from([4, 15, 24, 25, 100, 120]))
def test_a_sample_is_the_mean_of_its_frames(frames, fps):
    values = np.random.default_rng(frames).normal(size=(frames, 2))
    motion = Motion.of(Take(values, fps))
    fine = np.repeat(values, 30, axis=0)  # every step here is a whole number of these
    step = round(30 * motion.step)
    expected = [fine[i * step : (i + 1) * step].mean(axis=0) for i in range(motion.samples)]
    assert motion.limbs == pytest.approx(np.array(expected), abs=1e-5)
    assert motion.samples <= frames
    bounds = np.arange(motion.samples + 1)
    assert motion.samples_at(motion.frames_at(bounds)).tolist() == bounds.tolist()


@quick
@given(st.integers(1, 60), st.floats(0.2, 20))
def test_smoothing_is_a_gaussian_filter(samples, width):
    values = np.random.default_rng(samples).normal(size=(samples, 2))
    assert smoothed(values, width) == pytest.approx(gaussian_filter1d(values, width, 0, truncate=3))


@pytest.mark.parametrize("rows", [20, 500])
def test_the_principal_axes_of_wide_data_are_those_of_an_svd(rows):
    values = np.random.default_rng(0).normal(size=(rows, 400)) * 0.7 ** np.arange(400)
    exact = np.linalg.svd(values, full_matrices=False)[2][:6]
    assert np.abs(exact @ principal_axes(values, 6)) == pytest.approx(np.eye(6), abs=1e-3)


def test_a_peak_is_placed_between_samples():
    assert between_samples(-((np.arange(9) - 4.3) ** 2), np.array([4])) == pytest.approx([4.3])


@pytest.mark.parametrize("fps", [24, 60, 120])
def test_an_unknown_rate_is_guessed_and_marked_as_a_guess(fps):
    take = sample(fps=fps)[0]
    found = takecut.segment(replace(take, fps=None))
    assert found.fps_guessed
    assert found.fps == pytest.approx(fps, rel=0.3)
    assert not takecut.segment(replace(take, fps=None), fps=fps).fps_guessed
