import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from takecut import Segment, Segmentation, TakecutError
from takecut.formats.labels import read_labels
from takecut.formats.results import from_csv, from_json, read_result, to_csv, to_json
from takecut.segmentation import UNLABELLED, Curve, Levels

ACTIONS = (Segment(5, 60, "walk"), Segment(60, 90, "kick", 0.25, True, True, True, True))
MOVES = (Segment(5, 30, "walk"), Segment(30, 60, "walk", 0.75), ACTIONS[1])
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
)


def spans(segmentation):
    return [(s.start, s.end, s.label) for s in segmentation.segments]


def test_a_version_1_file_still_opens():
    assert read_result(Path(__file__).with_name("result-version-1.json")) == WHOLE


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(1, 99), st.text(), st.floats(0, 1), *[st.booleans()] * 4), min_size=1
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
        from_json(to_json(WHOLE).replace('"version":1', '"version":2'))


@pytest.mark.parametrize(
    "key", ["format", "version", "fps", "level", "detail", "actions", "details", "curves"]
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
    assert to_csv(WHOLE).splitlines()[:3:2] == [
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
