import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import takecut
from takecut import Cancelled, Take, TakecutError
from takecut.naming import distinct, kind_of
from tests.core.samples import sample, segmented


def test_importing_the_package_loads_no_numpy():
    code = "import sys, takecut; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_same_take_gives_the_same_result():
    assert takecut.segment(sample()[0]) == segmented()


def test_a_frame_range_is_tiled_in_source_frames():
    take, truth = sample()
    start, end = truth.actions[1].start, truth.actions[3].end
    found = takecut.segment(take, start_frame=start, end_frame=end)
    assert (found.start, found.end) == (start, end)
    assert found.cuts == pytest.approx(truth.cuts[1:3], abs=0.6 * take.fps)
    assert found.trace.start == pytest.approx(start, abs=found.trace.step)


def test_chosen_bones_hide_the_rest_of_the_body():
    take = sample(0, (("idle", 6.0), ("wave", 6.0), ("idle", 6.0)))[0]
    legs, arms = ([name for name in take.names if part in name] for part in ("Leg", "Arm"))
    assert len(takecut.segment(take, bones=arms).actions) == 3
    with pytest.raises(TakecutError, match="nothing moves"):
        takecut.segment(take, bones=legs)


def test_one_small_bone_is_enough_to_cut_by_and_the_body_still_names_it():
    take = sample(0, (("walk", 8.0), ("jump", 6.0)))[0]
    assert takecut.segment(take, bones=["LeftFoot"]).classes == ("walk", "jump")


def test_progress_rises_and_can_cancel():
    seen = []
    takecut.segment(sample()[0], progress=seen.append)
    assert seen == sorted(seen)
    assert seen[-1] == pytest.approx(1)

    def stop(done):
        raise Cancelled

    with pytest.raises(Cancelled):
        takecut.segment(sample()[0], progress=stop)


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        (lambda t: replace(t, values=t.values[:5]), {}, "too short"),
        (lambda t: replace(t, values=t.values[[0] * 99]), {}, "nothing moves"),
        (lambda t: Take(t.values[:, 0]), {}, "give the capture rate"),
        (lambda t: Take(np.ones((99, 3)), 30), {}, "nothing moves"),
        (lambda t: t, {"bones": ["Tail"]}, "no bone named 'Tail'"),
        (lambda t: t, {"start_frame": 10**6}, "frame range"),
        (lambda t: t, {"classes": 200}, "too short for 200"),
        (lambda t: t.values, {}, "a path or a Take"),
        (lambda t: t, {"method": "best"}, "method must be one of"),
        (lambda t: t, {"classes": 2.5}, "whole number"),
        (lambda t: t, {"min_seconds": 3, "max_seconds": 2}, "in order"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, settings, message):
    with pytest.raises(TakecutError, match=message):
        takecut.segment(change(sample()[0]), **settings)


def test_classes_of_one_kind_are_told_apart_by_letters():
    assert distinct(["walk", "run", "walk"], taken=["Run"]) == ["walk", "run B", "walk B"]
    many = distinct(["walk"] * 60)
    assert len(set(many)) == 60
    assert {kind_of(name) for name in many} == {"walk"}
