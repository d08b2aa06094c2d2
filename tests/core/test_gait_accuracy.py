"""Gait events and joins on real takes: the figures of benchmarks/gait.py, and the hard cases."""

from collections import Counter

import gait
import pytest

import takecut
from takecut.clips import ClipSettings, plan_clips
from takecut.clips.bvh import source_of
from takecut.formats.bvh import read_bvh
from tests.core.test_accuracy import check, least, most
from tests.real_data import DATA, needs


@needs("locomotion")
def test_starts_stops_and_turns_are_named():
    check(gait.gait_events(), {"locomotion: takes right": least(0.96)})


@needs("joined")
def test_joins_are_found_at_the_very_frame():
    limits = {
        "joined: precision, recall, exact": least(0.98, 0.98, 0.98),
        "joined, in 20 other orders: precision, recall, exact": least(0.99, 0.99, 0.98),
    }
    check(gait.joined_clips(), limits)


@needs("corpus")
def test_continuous_capture_seldom_has_a_join():
    title = "corpus: takes with a join or frozen frames after frame 3"
    check(gait.continuous_takes(every=12), {title: most(0.01)})


def hard_case(name):
    return takecut.segment(DATA / "hard-cases" / f"{name}.bvh")


@needs("hard-cases")
@pytest.mark.parametrize(("name", "pace"), [("Idle2walk", "walk"), ("Idle2Run", "run")])
def test_each_bout_has_its_start_at_its_angle_and_its_stop(name, pace):
    found = hard_case(f"{name}_AllAngles")
    events = [move.kind for move in found.moves if move.kind.event in ("start", "stop")]
    assert [(kind.name, kind.event) for kind in events] == [(pace, "start"), (pace, "stop")] * 4
    assert [kind.degrees for kind in events[::2]] == [45, 90, 135, 180]
    assert {action.kind.name for action in found.actions} <= {pace, "idle", "hold"}
    assert len(found.actions) >= 4


@needs("hard-cases")
def test_a_strafe_has_its_side():
    actions = hard_case("RapidStrafe_90HipsRightFaceFwd").actions
    ways = [action.kind.manner for action in actions if action.kind.name == "run"]
    assert ways == ["strafe right", "strafe left", "strafe right"]


@needs("hard-cases")
def test_a_sprint_that_drops_out_gives_only_running_clips():
    path = DATA / "hard-cases" / "SprintForward_NtrlFaceFwd_1.bvh"
    found = takecut.segment(path)
    assert found.joins.frozen == ((71, 192), (227, 399))
    clips = plan_clips(source_of(read_bvh(path)), found, ClipSettings(loops="all"))
    assert Counter(found.actions[clip.index].kind.name for clip in clips) == {"run": 3}
    assert not any(found.joins.is_frozen(frame) for clip in clips for frame in clip.frames)


@needs("joined")
def test_a_library_s_loops_are_known_and_keep_their_frames():
    path = DATA / "joined" / "human-base.bvh"
    found = takecut.segment(path)
    clips = plan_clips(source_of(read_bvh(path)), found, ClipSettings(loops="cyclic"))
    for clip, true in zip(clips, gait.truth(path), strict=True):
        if true.label.endswith("_Loop"):
            assert clip.loop.ready
            assert clip.frames.tolist() == list(range(true.start, true.end))
        elif true.label.startswith(("Punch", "Death", "Roll", "Jump", "Pistol")):
            assert not clip.loop
