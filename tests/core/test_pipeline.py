import re
import subprocess
import sys
from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest

import takecut
from takecut import Cancelled, Kind, Take, TakecutError, edits
from takecut.formats import follow_csv, to_csv
from takecut.naming.classes import distinct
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
    assert found.motion_curve.start == pytest.approx(start, abs=found.motion_curve.step)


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
    assert distinct(map(Kind, ["walk", "run", "walk"]), taken=["Run"]) == [
        "walk",
        "run B",
        "walk B",
    ]
    many = distinct([Kind("walk")] * 60)
    assert len(set(many)) == 60
    assert all(re.fullmatch(r"walk( [A-Z]+)?", name) for name in many)


@pytest.mark.parametrize("package", ["", ".formats", ".clips", ".cli"])
def test_every_public_name_loads(package):
    module = import_module(f"takecut{package}")
    assert all(getattr(module, name) is not None for name in module.__all__)


def test_a_segment_keeps_its_kind_whatever_its_class_is_called():
    renamed = edits.rename_class(segmented(), "walk", "kick left B")
    assert (renamed.actions[0].label, renamed.actions[0].kind.name) == ("kick left B", "walk")


def test_segmenting_a_range_keeps_the_corrections_outside_it():
    take, found = sample()[0], segmented()
    corrected = edits.rename_class(edits.split(found, 200), "walk", "stroll")
    start, end = found.cuts[1], found.cuts[3]
    part = takecut.segment(take, keep=corrected, start_frame=start, end_frame=end)
    for result in (part, edits.with_detail(part, 1), takecut.segment(take, keep=part)):
        assert 200 in result.cuts
        assert [a.label for a in result.actions if a.middle < found.cuts[0]][:2] == ["stroll"] * 2


@pytest.mark.parametrize("method", ["auto", "gp-hsmm", "ts-wmcs"])
def test_the_method_itself_fits_round_a_corrected_cut(method):
    take = sample(0, (("walk", 6.0), ("jump", 5.0)))[0]
    level = "moves" if method == "gp-hsmm" else "actions"
    settings = {"method": method, "level": level, "restarts": 2}
    found = takecut.segment(take, **settings)
    before, after = found.segments[:2]
    frame = round(before.end + 0.4 * (after.end - after.start))
    again = takecut.segment(take, keep=edits.move_cut(found, 1, frame), **settings)
    assert again.cuts[0] == frame
    fitted = getattr(again.details[0], level)
    assert min(abs(s.start - frame) for s in fitted) <= again.motion_curve.step
    assert before.end not in [s.start for s in fitted]


def test_a_result_for_another_take_is_not_kept():
    take, corrected = sample()[0], edits.split(segmented(), 200)
    other = sample(1, (("squat", 9.0), ("run", 9.0)))[0]
    assert other.name == take.name
    with pytest.raises(TakecutError, match="another take"):
        takecut.segment(other, keep=corrected)
    renamed_and_trimmed = replace(take, name="new", values=take.values[:1500] * 100)
    assert 200 in takecut.segment(renamed_and_trimmed, keep=corrected).cuts


def test_two_ranges_apart_make_one_result_whose_gap_is_left_out():
    take, whole = sample()[0], segmented().motion_curve
    first = edits.rename_class(takecut.segment(take, end_frame=700), "walk", "limp")
    both = takecut.segment(take, start_frame=1600, keep=first)
    for start, end in ((100, 600), (1700, 2500)):
        assert both.motion_curve.between(start, end).mean(axis=0) == pytest.approx(
            whole.between(start, end).mean(axis=0), abs=0.02
        )
    assert "unlabelled" not in takecut.Vocabulary.learn([both]).names
    again = takecut.segment(take, keep=both)
    assert "limp" in again.classes and "unlabelled" not in again.classes
    assert again.included == (again.actions, again.moves)


def test_a_vocabulary_from_a_csv_of_moves_renames_only_what_was_renamed():
    moves = edits.with_level(segmented(), "moves")
    corrected = follow_csv(moves, to_csv(moves).replace("jump", "hop"))
    vocabulary = takecut.Vocabulary.learn([corrected])
    assert {example.name for example in vocabulary.examples if example.typed} == {"hop"}
    named = vocabulary.apply(segmented(1))
    assert named.classes == tuple(name.replace("jump", "hop") for name in segmented(1).classes)
