from dataclasses import replace

import numpy as np
import pytest

import takecut
from takecut import Take, TakecutError
from takecut.motion.repair import repaired
from takecut.sample import sample_bvh
from tests.core.samples import sample, segmented, starts


@pytest.mark.parametrize(
    ("where", "value", "note"),
    [
        (np.s_[700:704], np.nan, "Bridged missing values in 4 frames from 700 to 703."),
        (np.s_[900, 5], 3.0, "Ignored spikes in frame 900."),
        (np.s_[900:903], 9.0, "Ignored spikes in 3 frames from 900 to 902."),
        (np.s_[1450:1460], 0.0, "Bridged missing values in 10 frames from 1450 to 1459."),
    ],
)
def test_a_fault_is_mended_and_moves_no_cut(where, value, note):
    values = sample()[0].values.copy()
    values[where] = value
    found = takecut.segment(replace(sample()[0], values=values))
    assert found.repairs == (note,)
    assert starts(found.moves) == pytest.approx(starts(segmented().moves), abs=1)


@pytest.mark.parametrize("fps", [24, 120])
def test_a_leading_t_pose_is_ignored(fps):
    bvh = sample_bvh(0, [("walk", 5)], fps=fps)[0]
    bvh.values[0, 3:] = 0
    take = repaired(bvh.take())
    assert take.repairs == ("Ignored a leading reference pose in frame 0.",)
    assert (take.values[0] == take.values[1]).all()


@pytest.mark.parametrize("method", ["auto", "ts-wmcs"])
def test_a_t_pose_put_first_only_shifts_the_cuts(method):
    bvh = sample_bvh(3, fps=30)[0]
    posed = replace(bvh, values=np.vstack([np.zeros_like(bvh.values[:1]), bvh.values]))
    clean, found = (takecut.segment(one.take(), method=method).moves for one in (bvh, posed))
    assert found[0].start == 0
    assert [(m.end - 1, m.label) for m in found] == [(m.end, m.label) for m in clean]


def test_a_joint_that_was_never_seen_sits_on_its_parent():
    take = sample(bones=41)[0]
    values = take.values.copy()
    values[:, -1] = np.nan
    mended = repaired(replace(take, values=values)).values
    assert (mended[:, -1] == mended[:, take.parents[-1]]).all()


@pytest.mark.parametrize(("period", "lowest"), [(360, -180), (360, 0), (2 * np.pi, -np.pi)])
def test_a_tables_angles_may_wrap(period, lowest):
    swing = np.sin(np.arange(300)[:, None] / [9, 13]) * period / 8 + [period / 4, period + lowest]
    wrapped = (swing - lowest) % period + lowest
    mended = repaired(Take(wrapped, 30, names=("knee", "hips")))
    assert mended.repairs == ("Unwrapped the angles in hips.",)
    assert mended.values - mended.values[0] == pytest.approx(swing - swing[0], abs=1e-3)


@pytest.mark.parametrize("pattern", [[0] * 9 + [6] * 9, [0] * 9 + [330], range(1, 8)])
def test_a_switch_or_a_counter_is_no_angle(pattern):
    assert "Unwrapped" not in str(repaired(Take(np.tile(pattern, 20)[:, None], 30)).repairs)


def test_sound_motion_is_left_alone():
    assert repaired(sample(fps=24)[0]) is sample(fps=24)[0]
    jab = Take(np.concatenate([np.zeros(20), [0.4, 1, 1, 0.4], np.zeros(20)])[:, None], 24)
    assert repaired(jab) is jab
    full_circle = Take(179 * np.sin(np.arange(300)[:, None] / 9), 30)
    assert repaired(full_circle) is full_circle


def test_a_take_with_no_values_is_refused():
    with pytest.raises(TakecutError, match="every value"):
        repaired(Take(np.full((20, 2), np.nan), 30))
