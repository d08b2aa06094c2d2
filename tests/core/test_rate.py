"""A stated capture rate is checked against the motion."""

from dataclasses import replace

import pytest

import takecut
from takecut.cli import main
from takecut.formats import bvh_text, read_take
from takecut.motion.features import Motion
from takecut.motion.repair import repaired
from takecut.sample import sample_bvh
from tests.core.samples import sample
from tests.real_data import DATA, needs

SCRIPT = (("walk", 6.0), ("jump", 4.0), ("wave", 3.0))


@pytest.mark.parametrize(("true", "stated"), [(120, 24), (120, 30), (30, 120), (24, 120)])
def test_a_grossly_wrong_rate_is_doubted_and_named(true, stated):
    take = replace(sample(0, SCRIPT, true)[0], fps=stated, fps_certainty="stated")
    found = takecut.segment(take)
    assert found.fps_guessed and found.fps == pytest.approx(true, rel=0.26)
    assert f"says {stated} fps" in found.repairs[-1]
    given = takecut.segment(take, fps=stated)
    assert (given.fps, given.fps_guessed, given.repairs) == (stated, False, ())


@pytest.mark.parametrize("fps", [12, 30, 240])
@pytest.mark.parametrize("action", ["walk", "run", "jump", "squat", "wave", "idle"])
def test_a_right_rate_is_not_doubted(action, fps):
    motion = Motion.of(sample(0, ((action, 8.0),), fps)[0])
    assert (motion.fps, motion.fps_guessed) == (fps, False)


@pytest.mark.parametrize(("likely", "expected"), [(100, 100), (300, 120), (24, 120)])
def test_a_likely_rate_stays_a_guess_and_gives_way_to_the_motion(likely, expected):
    motion = Motion.of(replace(sample(0, SCRIPT, 120)[0], fps=likely, fps_certainty="likely"))
    assert (motion.fps, motion.fps_guessed, motion.notes) == (expected, True, ())


def test_no_clips_are_split_at_a_doubted_rate(tmp_path, capsys):
    path, out = tmp_path / "a.bvh", tmp_path / "out"
    path.write_text(bvh_text(replace(sample_bvh(0, SCRIPT, 120)[0], fps=24)), encoding="utf-8")
    command = ["segment", str(path), "--out", str(out), "--split"]
    assert main(command) == 1
    assert "looks like 120 fps" in (message := capsys.readouterr().err) and "--fps" in message
    assert not list(out.rglob("*.bvh"))
    assert main([*command, "--fps", "120"]) == 0
    assert {read_take(clip).fps for clip in out.rglob("*.bvh")} == {120}


@needs("actions")
@pytest.mark.parametrize("name", ["86_01", "86_09", "13_30", "14_20"])
def test_real_takes_are_doubted_at_a_quarter_of_their_rate_only(name):
    take = repaired(read_take(DATA / "actions" / f"{name}.bvh"))
    assert not Motion.of(take).fps_guessed
    assert Motion.of(replace(take, fps=30)).fps_guessed


def test_a_rate_that_the_caller_gives_is_trusted(tmp_path):
    bvh, path = sample_bvh(0, SCRIPT, 120)[0], tmp_path / "a.bvh"
    path.write_text(bvh_text(bvh), encoding="utf-8")
    for take in (takecut.Take(bvh.take().values, 24, bvh.parents), read_take(path, fps=24)):
        found = takecut.segment(take)
        assert (found.fps, found.fps_guessed, found.repairs) == (24, False, ())
