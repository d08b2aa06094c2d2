import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from takecut import Kind, Segment, Segmentation, TakecutError, edits
from takecut.formats.labels import follow_csv, from_csv, read_labels
from takecut.formats.results import from_json, read_result, to_csv, to_json
from takecut.values.clip_choice import ClipChoice
from takecut.values.corrections import Corrections, LevelCorrections
from takecut.values.curve import Curve
from takecut.values.joins import Joins
from takecut.values.segment import UNLABELLED
from takecut.values.segmentation import Levels

WALK, KICK = Kind("walk"), (Segment(60, 90, "kick"),)
DECIDED = LevelCorrections(frozenset({60}), KICK, KICK, (Segment(60, 90),))
ACTIONS = (Segment(5, 60, "walk", 1, WALK), Segment(60, 90, "kick", 0.25, Kind("kick")))
MOVES = (Segment(5, 30, "walk", 1, WALK), Segment(30, 60, "walk", 0.75, WALK), ACTIONS[1])
WHOLE = Segmentation(
    "跨栏",
    29.97,
    ACTIONS,
    MOVES,
    level="moves",
    method="ts-wmcs",
    fps_guessed=True,
    detail=-1,
    details={-1: Levels(ACTIONS, ACTIONS), 0: Levels(ACTIONS, MOVES)},
    curves={"limbs": Curve(np.arange(6).reshape(3, 2) / 7, 5.5, 2.0)},
    repairs=("Bridged spikes in frame 7.",),
    corrections=Corrections(DECIDED, DECIDED),
)


def spans(segmentation):
    return [(s.start, s.end, s.label) for s in segmentation.segments]


def test_a_version_1_file_still_opens():
    assert read_result(Path(__file__).with_name("result-version-1.json")) == WHOLE


WHOLE_2 = replace(
    WHOLE,
    performer=2,
    joins=Joins((30, 40), ((30, 40),), ((40, 90),)),
    corrections=Corrections(
        DECIDED, DECIDED, (ClipChoice(5, 60, True, "keep", True, (9, 50), "a"),)
    ),
)


def test_a_version_2_file_still_opens():
    assert read_result(Path(__file__).with_name("result-version-2.json")) == WHOLE_2


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.integers(1, 99),
            st.text(),
            st.floats(0, 1),
            st.builds(Kind, st.text(), degrees=st.integers()),
        ),
        min_size=1,
    )
)
def test_json_keeps_everything(rows):
    ends = np.cumsum([row[0] for row in rows])
    segments = tuple(
        Segment(end - row[0], end, *row[1:]) for end, row in zip(ends, rows, strict=True)
    )
    segmentation = replace(WHOLE, actions=segments, moves=segments)
    assert from_json(to_json(segmentation)) == segmentation


def test_a_newer_version_is_refused():
    with pytest.raises(TakecutError, match="newer Takecut"):
        from_json(to_json(WHOLE).replace('"version":2', '"version":3'))


@pytest.mark.parametrize(
    "key",
    ["format", "version", "fps", "level", "detail", "actions", "details", "curves", "corrections"],
)
@pytest.mark.parametrize("value", [None, "x", [[]], {"0": {}}])
def test_damaged_json_is_a_clear_error(key, value):
    with pytest.raises(TakecutError):
        from_json(json.dumps(json.loads(to_json(WHOLE)) | {key: value}))


@pytest.mark.parametrize("text", ["", "[]", "[" * 100_000, to_json(WHOLE)[:-20]], ids=len)
def test_other_text_is_a_clear_error(text):
    with pytest.raises(TakecutError, match="not a takecut-segmentation"):
        from_json(text)


def test_csv_holds_the_chosen_level():
    assert to_csv(replace(WHOLE, corrections=Corrections())).splitlines()[:3:2] == [
        "start,end,label,start_seconds,end_seconds,confidence",
        "30,60,walk,1.001,2.002,0.750",
    ]
    assert spans(from_csv(to_csv(WHOLE), "take", 30)) == spans(WHOLE)


@pytest.mark.parametrize(
    "label", ["=1+1", "+x", "-x", "@SUM(A1)", "'=x", "'tis", 'a,"b"\nc', "a\rb"]
)
def test_a_label_stays_text_in_a_spreadsheet_and_comes_back(label):
    segments = (Segment(0, 9, label),)
    text = to_csv(Segmentation("take", 30, segments, segments))
    [row] = csv.DictReader(io.StringIO(text, newline=""))
    assert row["label"][0] not in "=+-@"
    assert from_csv(text, "take", 30).actions == segments


@pytest.mark.parametrize(
    "text",
    [
        "start,end,label\n10,20,walk\n25,40,run",
        "\ufeffMy labels\r\n\r\nLabel;Start;End\r\nrun;25,0;40,0\r\n;;\r\nwalk;10;20\r\n",
        '"start"\t"end"\t"label"\t"note"\n10\t20\t walk \tgood\n25\t40\trun\n',
    ],
)
def test_plain_labels_are_read_and_their_gaps_filled(text):
    inner = [(10, 20, "walk"), (20, 25, UNLABELLED), (25, 40, "run")]
    assert spans(from_csv(text, "take", 30)) == inner
    assert spans(from_csv(text, "take", 30, 50)) == [
        (0, 10, UNLABELLED),
        *inner,
        (40, 50, UNLABELLED),
    ]
    assert from_csv(text, "take", 30, 39).end == 39


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,10,walk", "header"),
        ("start,end,label", "no segments"),
        ("start,end,label\n0,1.5,walk", "line 2: expected whole frame"),
        ("start,end,label\n0,9,a\n9,9,b", "line 3"),
        ("start,end,label\n0,9,a\n8,12,b", "overlaps"),
        ("start,end,label\n100,200,a", "the take has 50"),
    ],
)
def test_bad_labels_are_refused_with_the_cause(text, cause):
    with pytest.raises(TakecutError, match=cause):
        from_csv(text, "take", 30, 50)


@pytest.mark.parametrize("encoding", ["cp932", "utf-16"])
def test_labels_in_another_encoding_are_refused(tmp_path, encoding):
    (tmp_path / "a.csv").write_text("start,end,label\n0,5,歩く\n5,9,走る\n", encoding=encoding)
    with pytest.raises(TakecutError, match="CSV UTF-8"):
        read_labels(tmp_path / "a.csv")


def test_version_1_names_become_kinds():
    text = Path(__file__).with_name("result-version-1.json").read_text(encoding="utf-8")
    found = from_json(text.replace("walk", "walk backward B").replace("kick", "kick left"))
    assert [s.kind for s in found.actions] == [Kind("walk", "backward"), Kind("kick", side="left")]


ROWS = (Segment(0, 90, "walk"), Segment(90, 180, "kick", 0.8), Segment(180, 300, "walk", 0.9))
PLAIN = Segmentation("take", 30, ROWS, ROWS)


def test_exclude_survives_a_csv():
    text = to_csv(edits.exclude(PLAIN, 1))
    for found in (from_csv(text, "take", 30), follow_csv(PLAIN, text)):
        assert [spans(replace(found, actions=r, moves=r)) for r in zip(found.included[1])] == [
            [(0, 90, "walk")],
            [(180, 300, "walk")],
        ]
    assert not follow_csv(edits.exclude(PLAIN, 1), text.replace("yes", "")).corrected.excluded


def test_a_deleted_row_is_excluded():
    text = "".join(line for line in to_csv(PLAIN).splitlines(True) if "kick" not in line)
    for found in (from_csv(text, "take", 30), follow_csv(PLAIN, text)):
        assert [found.corrected.excludes(s) for s in found.actions] == [False, True, False]


@pytest.mark.parametrize(
    ("old", "new", "cuts"),
    [
        ("3.000", "3.5", (105, 180)),
        ("3.000", '"3,5"', (105, 180)),
        ("90,", "100,", (100, 180)),
        ("3.000,1.000\r\n90,180,kick,3.000,6.000,0.800", "3.000,1.000", (90, 180)),
    ],
)
def test_whichever_of_frames_and_seconds_was_edited_is_followed(old, new, cuts):
    assert follow_csv(PLAIN, to_csv(PLAIN).replace(old, new)).cuts == cuts


@pytest.mark.parametrize("fps", [30, 24])
@pytest.mark.parametrize(
    ("old", "new", "cuts"),
    [
        ("3.000", "3.000", (90, 180)),
        (".000", "", (90, 180)),
        ("3.000", "3.5", (105, 180)),
        ("3.000", "3.512", (105, 180)),
        ("kick,3.000", "kick,3.500", (90, 105, 180)),
        ("90,180", "100,180", (90, 100, 180)),
    ],
)
def test_a_csv_alone_often_shows_which_were_edited(old, new, cuts, fps):
    assert from_csv(to_csv(PLAIN).replace(old, new), "take", fps).cuts == cuts


def test_a_csv_that_was_only_saved_again_changes_nothing():
    assert follow_csv(PLAIN, to_csv(PLAIN).replace(".000", "")) is PLAIN
    assert follow_csv(PLAIN, to_csv(replace(PLAIN, fps=24))) is PLAIN


def test_frames_that_a_csv_takes_from_an_excluded_row_are_included():
    out = edits.exclude(PLAIN, 1)
    found = follow_csv(out, to_csv(out).replace("90,", "120,"))
    assert [(s.start, s.end) for s in found.included[0]] == [(0, 120), (180, 300)]


def test_a_csv_of_moves_takes_a_move_of_an_excluded_action_back_in():
    out = edits.with_level(edits.exclude(PLAIN, 1), "moves")
    found = follow_csv(out, to_csv(out).replace("yes", ""), "moves")
    assert found.included == (found.actions, found.moves)
