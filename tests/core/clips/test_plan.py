from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from takecut import edits
from takecut.clips.names import Namer
from takecut.clips.plan import plan_clips
from takecut.clips.settings import ClipSettings
from takecut.formats.files import name_key, safe_name
from takecut.values.errors import TakecutError

from .takes import SOURCE, TRUTH

MOVES = edits.with_level(TRUTH, "moves")


def plan(segmentation=TRUTH, chosen=(), **choices):
    return plan_clips(SOURCE, segmentation, ClipSettings(**{"loops": "none", **choices}), chosen)


@pytest.mark.parametrize("rate", [24, 29.97, 60, 144])
def test_a_clip_plays_its_segment_at_true_speed(rate):
    for clip, segment in zip(plan(MOVES, rate=rate), MOVES.segments, strict=True):
        assert clip.frames[0] == segment.start
        assert clip.frames[-1] < segment.end
        assert np.allclose(np.diff(clip.frames[:-3]), 60 / rate)
        assert abs(clip.seconds - (segment.end - segment.start) / 60) <= 1.0001 / rate


def test_leads_overlap_the_neighbours_but_stay_in_the_take():
    first, second, *_, last = plan(rate=30, lead_in=3, lead_out=2)
    squat = TRUTH.actions[1]
    assert (first.frames[0], second.frames[0]) == (0, squat.start - 6)
    assert second.frames[-1] in (squat.end + 2, squat.end + 3)
    assert SOURCE.frames - 2 <= last.frames[-1] < SOURCE.frames


def test_a_segment_of_one_frame_still_makes_a_clip_with_a_length():
    assert len(plan(edits.split(TRUTH, 1), rate=24)[0].frames) == 2


def test_excluded_segments_make_no_clip_even_when_chosen():
    without = edits.exclude(TRUTH, 1)
    assert [clip.index for clip in plan(without)] == [0, 2, 3]
    assert [clip.index for clip in plan(without, {2, 1}, which="chosen")] == [2]
    with pytest.raises(TakecutError, match="nothing to make"):
        plan(without, {1}, which="chosen")


def test_the_best_example_is_one_of_typical_length():
    odd = edits.merge(MOVES, 0, 1)
    best = plan(odd, which="best")
    assert [clip.label for clip in best] == list(odd.classes)
    assert best[0].index != 0


def test_only_what_repeats_is_looped_unless_all_are_asked_for():
    assert [bool(clip.loop) for clip in plan(loops="cyclic")] == [True, True, True, False]
    assert all(clip.loop for clip in plan(loops="all"))
    assert plan(loops="cyclic")[0].name == f"{TRUTH.take}_walk_01_loop"


def test_a_loop_is_retimed_by_under_a_frame():
    for clip in plan(MOVES, loops="cyclic", rate=24):
        if clip.loop:
            assert tuple(clip.frames[[0, -1]]) == (clip.loop.start, clip.loop.end)
            assert abs(clip.seconds - (clip.loop.end - clip.loop.start) / 60) <= 0.5001 / 24


def test_a_segmentation_of_a_longer_take_is_refused():
    with pytest.raises(TakecutError, match="longer than the take"):
        plan_clips(replace(SOURCE, frames=50), TRUTH, ClipSettings())


@pytest.mark.parametrize("template", ["", "{tak}", "{take.__class__}", "{class"])
def test_a_bad_template_is_refused(template):
    with pytest.raises(TakecutError, match="name template"):
        ClipSettings(template=template)


def test_long_names_keep_their_number_and_clashes_are_numbered():
    namer = Namer("{take}_{class}_{number}", taken=["X"])
    assert namer.name("t" * 80, "left kick", 7, False).endswith("t_left_kick_07")
    namer = Namer("{class}", taken=["Walk"])
    assert [namer.name("take", "walk", 1, False) for _ in range(2)] == ["walk_2", "walk_3"]


@given(st.text(max_size=90), st.lists(st.text(max_size=90), max_size=6), st.booleans())
@settings(derandomize=True, max_examples=100, deadline=None)
def test_names_are_distinct_short_and_safe(take, labels, bare):
    namer = Namer("{class}" if bare else "{take}/{class}_{number}")
    names = [namer.name(take, label, 1, False) for label in labels * 2]
    names += map(namer.own, labels)
    assert len({name_key(name) for name in names}) == len(names)
    assert all(name == safe_name(name) and len(name.encode()) <= 63 for name in names)
