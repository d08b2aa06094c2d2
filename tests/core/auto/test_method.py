from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import takecut
from takecut import Take, metrics
from takecut.values.segment import HOLD
from tests.core.samples import labels, sample, segmented, starts
from tests.real_data import DATA, needs_real_data

NAMES = {"wave": "wave right"}


@pytest.mark.parametrize("seed", range(3))
def test_the_sample_is_cut_into_its_actions_and_named(seed):
    truth, found = sample(seed)[1], segmented(seed)
    assert labels(found.actions) == [NAMES.get(name, name) for name in labels(truth.actions)]
    assert starts(found.actions) == pytest.approx(starts(truth.actions), abs=0.6 * truth.fps)


@pytest.mark.parametrize("action", ["walk", "run", "jump", "squat", "wave"])
def test_a_take_of_one_activity_is_one_action_cut_into_its_repeats(action):
    script = ((action, 20.0),)
    truth, found = sample(0, script)[1], segmented(0, script)
    assert len(found.actions) == 1
    moves = [move for move in found.moves if move.label != HOLD]
    assert len(moves) == pytest.approx(sum(move.label != HOLD for move in truth.moves), abs=2)


def test_every_stride_starts_with_the_left_foot_forward():
    take, _ = sample(0, (("walk", 20.0),))
    found = segmented(0, (("walk", 20.0),))
    limbs = found.curves["limbs"]
    strides = [move for move in found.moves[1:] if move.label == "walk"]
    assert len(strides) > 12
    for move in strides:
        pose = limbs.between(move.start, move.start + 1)[0]
        assert pose[7] - pose[10] > 0.3, f"at frame {move.start} of {take.frames}"


@pytest.mark.parametrize(("seconds", "actions"), [(1.5, 1), (5, 3)])
def test_a_pause_is_a_hold_and_only_a_long_one_an_action(seconds, actions):
    take, truth = sample(0, (("squat", 16.0),))
    at = truth.moves[len(truth.moves) // 2].start
    frames = np.insert(np.arange(take.frames), at, np.full(round(seconds * take.fps), at))
    found = takecut.segment(replace(take, values=take.values[frames]))
    middle = at + seconds * take.fps / 2
    assert [move.label for move in found.moves if move.start <= middle < move.end] == [HOLD]
    assert len(found.actions) == actions


@needs_real_data
def test_the_t_poses_round_a_take_are_actions():
    found = takecut.segment(DATA / "unlabelled" / "HDM_dg_01-03_01.bvh")
    assert found.actions[0].label == found.actions[-1].label == "t-pose"


def test_detail_runs_from_coarse_to_fine_and_needs_no_refit():
    found = segmented()
    moves = [len(found.details[detail].moves) for detail in (-3, 0, 3)]
    assert moves[0] < moves[1] < moves[2]
    assert len(found.details[-3].actions) < len(found.details[3].actions)
    assert takecut.segment(sample()[0], detail=2).moves == found.details[2].moves


@pytest.mark.parametrize("classes", [1, 3, 9])
def test_a_given_class_count_is_met(classes):
    assert len(takecut.segment(sample()[0], classes=classes).classes) == classes


@pytest.mark.parametrize(("level", "seconds"), [("actions", 8), ("moves", 2)])
def test_min_seconds_lengthens_the_chosen_level(level, seconds):
    found = takecut.segment(sample()[0], level=level, min_seconds=seconds)
    assert min(s.end - s.start for s in found.segments[1:-1]) > 0.75 * seconds * found.fps


def test_a_long_take_keeps_few_classes():
    take, truth = sample(1, fps=30, seconds=400)
    found = takecut.segment(take)
    assert metrics.hamming(metrics.confusion([(truth.actions, found.actions)])) < 0.1


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(8, 300), st.integers(1, 5), st.sampled_from([0.5, 4, 16]))
def test_any_series_is_tiled_at_every_detail(seed, frames, channels, fps):
    values = np.random.default_rng(seed).normal(size=(frames, channels)).cumsum(axis=0)
    found = takecut.segment(Take(values, fps))
    for levels in found.details.values():
        # A segmentation checks its own tiling.
        assert replace(found, actions=levels.actions, moves=levels.moves).end == frames
        assert all(0 <= move.confidence <= 1 for move in levels.moves)


def test_a_quick_wave_is_no_hold():
    found = segmented()
    wave = found.actions[2]
    assert HOLD not in [move.label for move in found.moves if wave.start <= move.start < wave.end]
