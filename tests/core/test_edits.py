from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from takecut import Segment, Segmentation, TakecutError, edits
from takecut.edits import keep_corrections
from takecut.values import navigation
from takecut.values.corrections import Corrections, LevelCorrections
from takecut.values.segment import index_at
from takecut.values.segmentation import Levels

FPS, FRAMES = 30, 900


def tile(*rows):
    """Segments from (start, label) rows."""
    ends = [start for start, _ in rows[1:]] + [FRAMES]
    return tuple(Segment(s, e, label, 0.9) for (s, label), e in zip(rows, ends, strict=True))


def found(*rows):
    actions = tile(*rows)
    starts = sorted({*range(0, FRAMES, 50), *(action.start for action in actions)})
    moves = tile(*((s, actions[index_at(actions, s)].label) for s in starts))
    return Segmentation("take", FPS, actions, moves)


def with_details(details):
    return replace(details[0], details={d: Levels(s.actions, s.moves) for d, s in details.items()})


def rows(segments):
    return [(s.start, s.label) for s in segments]


def starts(segments):
    return [s.start for s in segments]


TAKE = with_details(
    {
        -2: found((0, "walk"), (600, "jump")),
        0: found((0, "walk"), (200, "jog"), (400, "walk"), (600, "jump")),
        2: found((0, "a"), (100, "a"), (205, "b"), (400, "a"), (600, "c"), (750, "d")),
    }
)
MOVES = edits.with_level(TAKE, "moves")


def test_split_cuts_both_levels():
    result = edits.split(TAKE, 125)
    assert rows(result.actions)[:3] == [(0, "walk"), (125, "walk"), (200, "jog")]
    assert starts(result.moves)[2:5] == [100, 125, 150]


def test_split_draws_a_close_cut_between_moves_rather_than_leave_a_sliver():
    assert starts(edits.split(TAKE, 103).moves)[:4] == [0, 50, 103, 150]


def test_merge_keeps_the_class_of_the_chosen_segment():
    assert rows(edits.merge(TAKE, 1, 0).actions)[:2] == [(0, "jog"), (400, "walk")]
    assert rows(edits.merge(TAKE, 1, 2).actions)[1:] == [(200, "jog"), (600, "jump")]


def test_merging_moves_across_two_actions_moves_their_cut():
    assert starts(edits.merge(MOVES, 3, 4).actions) == [0, 250, 400, 600]


@pytest.mark.parametrize("take", [TAKE, MOVES], ids=["actions", "moves"])
def test_merge_keeps_a_typed_name_over_an_automatic_one(take):
    typed = edits.set_class(take, 2, "limp")
    assert edits.merge(typed, 1, 2).segments[1].label == "limp"
    twice = edits.merge(edits.merge(typed, 0, 1), 0, 1)
    assert twice.segments[0].label == keep_corrections(take, twice).segments[0].label == "limp"
    assert edits.merge(edits.set_class(typed, 1, "hop"), 1, 2).segments[1].label == "hop"


def test_a_cut_moves_at_both_levels():
    for result in (edits.move_cut(TAKE, 1, 215), edits.move_cut(MOVES, 4, 215)):
        assert starts(result.actions)[1] == starts(result.moves)[4] == 215
        assert len(result.moves) == len(TAKE.moves)


def test_class_changes_reach_the_moves():
    assert {m.label for m in edits.set_class(TAKE, 1, " fast\nwalk ").moves[4:8]} == {"fast walk"}
    assert "walk" not in {m.label for m in edits.rename_class(TAKE, "walk", "stroll").moves}
    assert edits.merge_classes(TAKE, "jog", "walk").classes == ("walk", "jump")
    out = edits.exclude(TAKE, 1)
    assert starts(filter(out.corrections.moves.excludes, out.moves)) == [200, 250, 300, 350]
    assert edits.exclude(edits.exclude(TAKE, 1), 1, False) == TAKE


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        (edits.split, (200,), "already"),
        (edits.split, (FRAMES,), "inside the take"),
        (edits.merge, (0, -1), "no neighbour"),
        (edits.move_cut, (0, 5), "not a cut"),
        (edits.move_cut, (1, 400), "cannot reach"),
        (edits.set_class, (9, "x"), "no segment 9"),
        (edits.rename_class, ("walk", " "), "needs a name"),
        (edits.merge_classes, ("walk", "swim"), "no class called 'swim'"),
    ],
)
def test_an_impossible_edit_says_why(edit, arguments, message):
    with pytest.raises(TakecutError, match=message):
        edit(TAKE, *arguments)


def test_a_moved_cut_does_not_come_back():
    assert keep_corrections(TAKE, edits.move_cut(TAKE, 1, 330)).cuts == (330, 400, 600)


def test_a_found_cut_leaves_no_sliver_beside_a_pinned_one():
    assert edits.with_detail(edits.split(TAKE, 110), 2).cuts == (110, 205, 400, 600, 750)


def test_a_renamed_class_keeps_its_name_at_other_details_and_on_new_repeats():
    renamed = edits.rename_class(TAKE, "walk", "stroll")
    assert edits.with_detail(renamed, 3).classes == ("stroll", "b", "c", "d")
    again = found((0, "x"), (200, "y"), (400, "x"), (600, "z"), (800, "x"))
    assert rows(keep_corrections(again, renamed).actions)[-1] == (800, "stroll")


def test_one_segments_class_does_not_spread_to_its_repeats():
    changed = edits.set_class(edits.move_cut(TAKE, 1, 390), 0, "run")
    assert keep_corrections(TAKE, changed).classes == ("run", "jog", "walk", "jump")


def test_less_detail_does_not_swallow_a_name_or_an_exclusion():
    for edited in (edits.rename_class(TAKE, "jog", "trot"), edits.exclude(TAKE, 1)):
        assert edits.with_detail(edits.with_detail(edited, -2), 0) == edited


def test_a_result_for_part_of_the_take_keeps_the_corrections_outside_it():
    part = (Segment(300, 500, "x"),)
    corrected = edits.exclude(edits.split(TAKE, 700), 1)
    result = keep_corrections(Segmentation("take", FPS, part, part), corrected)
    assert [(s.start, s.label, result.corrected.excludes(s)) for s in result.actions] == [
        (0, "walk", False),
        (200, "jog", True),
        (300, "x", True),
        (400, "x", False),
        (500, "walk", False),
        (600, "jump", False),
        (700, "jump", False),
    ]
    assert result.corrections == corrected.corrections


def test_markers_become_pinned_cuts_and_classes():
    own = edits.from_cuts("take", FPS, FRAMES, {90: "kick 01", 300: "", 700: "kick.002", 999: "x"})
    assert rows(own.actions) == [(0, "segment"), (90, "kick"), (300, "segment"), (700, "kick")]
    assert rows(keep_corrections(TAKE, own).actions) == [
        (0, "walk"),
        (90, "kick"),
        (300, "jog"),
        (400, "walk"),
        (600, "jump"),
        (700, "kick"),
    ]
    with pytest.raises(TakecutError, match="inside the take"):
        edits.from_cuts("take", FPS, FRAMES, {-4: "x"})


def test_navigation():
    assert [index_at(TAKE.actions, f) for f in (-5, 199.5, 200, 5000)] == [0, 0, 1, 3]
    assert [navigation.next_repeat(TAKE, i) for i in range(3)] == [2, None, 0]
    assert navigation.class_totals(TAKE)[0] == navigation.ClassTotal("walk", 2, 400 / FPS)
    unsure = replace(TAKE, actions=tuple(replace(s, confidence=0.2) for s in TAKE.actions))
    assert navigation.next_doubtful(TAKE, 0) is None
    assert navigation.next_doubtful(unsure, 3) == 1
    assert navigation.next_doubtful(unsure, 1, -1) == 3
    assert navigation.next_doubtful(edits.move_cut(unsure, 1, 200), 0) == 2


def random_result(rng):
    cuts = np.sort(rng.choice(np.arange(1, FRAMES), rng.integers(0, 25), replace=False)).tolist()
    moves = tile(*((s, f"class {rng.integers(4)}") for s in [0, *cuts]))
    actions = tile(*rows(m for m in moves if m.start == 0 or rng.random() < 0.3))
    return Segmentation("take", FPS, actions, moves)


def random_edit(rng, result):
    index, frame = int(rng.integers(len(result.segments))), int(rng.integers(FRAMES))
    segment = result.segments[index]
    edit, *arguments = [
        (edits.split, frame),
        (edits.merge, index, index + int(rng.choice([-1, 1]))),
        (edits.move_cut, index, segment.start + int(rng.integers(-60, 60))),
        (edits.set_class, index, f"own {rng.integers(3)}"),
        (edits.rename_class, segment.label, f"own {rng.integers(3)}"),
        (edits.exclude, index, not result.corrected.excludes(segment)),
        (edits.with_level, str(rng.choice(["actions", "moves"]))),
    ][rng.integers(7)]
    try:
        return edit(result, *arguments)
    except TakecutError as error:
        assert not str(error).startswith(("every", "segments must", "the moves")), "left invalid"
        return result


def edited_at_random(seed):
    rng = np.random.default_rng(seed)
    result = first = random_result(rng)
    for _ in range(rng.integers(1, 15)):
        result = random_edit(rng, result)
    return first, result, random_result(rng)


@given(st.integers(0, 10**6))
@settings(derandomize=True, max_examples=300, deadline=None)
def test_every_correction_survives_any_fresh_result(seed):
    _, edited, fresh = edited_at_random(seed)
    result = keep_corrections(fresh, edited)
    for level in ("actions", "moves"):
        old, new = (getattr(one.corrections, level) for one in (edited, result))
        segments = getattr(result, level)
        assert old.cuts == new.cuts <= set(starts(segments))
        assert {(s.start, s.end) for s in old.wholes} <= {(s.start, s.end) for s in segments}
        assert old.excluded == new.excluded
        assert {s.label for s in old.names} == {s.label for s in segments if new.name_of(s)}
    assert bool(result.corrections) == bool(edited.corrections)


@given(st.integers(0, 10**6))
@settings(derandomize=True, max_examples=300, deadline=None)
def test_segmenting_again_with_the_same_result_changes_no_action(seed):
    first, edited, _ = edited_at_random(seed)
    assert rows(keep_corrections(first, edited).actions) == rows(edited.actions)


@given(st.integers(0, 10**6))
@settings(derandomize=True, max_examples=200, deadline=None)
def test_no_new_cut_lies_close_to_a_pinned_action_cut(seed):
    _, edited, fresh = edited_at_random(seed)
    seen = {*starts(edited.actions)}
    for left, right in pairwise(keep_corrections(fresh, edited).actions[1:]):
        for pinned, other in ((left, right), (right, left)):
            if pinned.start in edited.corrections.actions.cuts:
                assert other.start in seen or abs(other.start - pinned.start) >= FPS


def test_a_name_leaves_no_sliver_at_the_end_of_a_shorter_range():
    named = edits.from_cuts("take", 30, 600, {0: "walk", 300: "jump"})
    names = LevelCorrections(names=named.corrections.actions.names)
    named = replace(named, corrections=Corrections(names))
    fresh = edits.from_cuts("take", 30, 304, {0: ""})
    assert [(s.end, s.label) for s in keep_corrections(fresh, named).actions] == [
        (304, "walk"),
        (600, "jump"),
    ]


@pytest.mark.parametrize(
    ("edit", "arguments", "start", "end"),
    [
        (edits.move_cut, (1, 290), 290, 400),
        (edits.move_cut, (1, 110), 110, 400),
        (edits.move_cut, (2, 210), 200, 210),
        (edits.merge, (1, 2), 200, 600),
        (edits.merge, (2, 1), 0, 0),
    ],
)
def test_moves_are_excluded_as_long_as_their_action_is(edit, arguments, start, end):
    corrections = edit(edits.exclude(TAKE, 1), *arguments).corrections
    excluded = (Segment(start, end),) * bool(end)
    assert corrections.actions.excluded == corrections.moves.excluded == excluded


def test_one_move_of_an_excluded_action_can_be_taken_back_in():
    moves = edits.with_level(edits.exclude(TAKE, 1), "moves")
    included = edits.exclude(moves, 5, False).included[1]
    assert [move.start for move in included if 200 <= move.start < 400] == [250]
