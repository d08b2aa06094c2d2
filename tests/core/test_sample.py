import numpy as np
import pytest

from takecut import TakecutError
from takecut.sample import DEFAULT_SCRIPT, sample_bvh


def paths(bvh, *names):
    take = bvh.take()
    return [take.values[:, take.names.index(name)].astype(float) for name in names]


def test_the_labels_follow_the_script():
    bvh, truth = sample_bvh()
    assert [action.label for action in truth.actions] == [name for name, _ in DEFAULT_SCRIPT]
    assert (truth.start, truth.end) == (0, bvh.frames)
    strides = [move.end - move.start for move in truth.moves if move.label == "walk"]
    assert 60 <= min(strides) < max(strides) <= 80


@pytest.mark.parametrize("seed", range(3))
def test_a_foot_on_the_ground_stays_where_it_is(seed):
    for toe in paths(sample_bvh(seed)[0], "LeftToe", "RightToe"):
        assert toe[:, 1].min() > -1e-3
        down = toe[:, 1] < 1e-4
        assert down.mean() > 0.6
        assert np.linalg.norm(np.diff(toe, axis=0), axis=1)[down[1:] & down[:-1]].max() < 0.002


def test_a_jump_falls_at_gravity():
    hips, toe = paths(sample_bvh(script=[("jump", 1.5)], fps=120)[0], "Hips", "LeftToe")
    flight = np.flatnonzero(toe[:, 1] > 0.005)
    assert 2 * np.polyfit(flight / 120, hips[flight, 1], 2)[0] == pytest.approx(-9.81, abs=0.02)


def test_the_rate_does_not_change_the_performance_but_the_seed_does():
    slow, fast, other = (
        sample_bvh(s, fps=fps)[0].take().values for s, fps in [(0, 30), (0, 120), (1, 30)]
    )
    assert np.abs(slow - fast[::4]).max() < 0.01
    assert np.abs(slow - other).max() > 0.1


@pytest.mark.parametrize(("seconds", "fps", "bones"), [(1, 24, 21), (20, 29.97, 30), (5, 120, 300)])
def test_any_length_rate_and_number_of_bones(seconds, fps, bones):
    bvh, _ = sample_bvh(seconds=seconds, fps=fps, bones=bones)
    assert bvh.frames == np.ceil(seconds * fps)
    assert len({joint.name for joint in bvh.joints if joint.name}) == bones


def test_an_unknown_action_is_refused():
    with pytest.raises(TakecutError, match="walk, run"):
        sample_bvh(script=[("fly", 3)])
