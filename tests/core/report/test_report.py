import base64
import json
import re
from dataclasses import replace

import numpy as np
import pytest

from takecut import Segment, Segmentation, Take, segment
from takecut.edits import rename_class
from takecut.report.entry import entry_of
from takecut.report.figure import figure_of
from takecut.report.page import page_of
from takecut.sample import sample_bvh

HOSTILE = '</script><img src=x onerror="alert(1)"><!--$data'
TAKE = sample_bvh(script=[("walk", 6), ("jump", 6)], fps=24, bones=60)[0].take()


@pytest.fixture(scope="module")
def found():
    return segment(TAKE)


@pytest.fixture(scope="module")
def page(found):
    named = replace(rename_class(found, found.classes[0], HOSTILE), take=HOSTILE)
    entries = [
        entry_of(s, figure_of(TAKE), [HOSTILE]) for s in (named, segment(TAKE, method="ts-wmcs"))
    ]
    return page_of(entries, [(HOSTILE, HOSTILE)], shared=True)


def poses_of(figure):
    data = np.frombuffer(base64.b64decode(figure["poses"]), np.uint8)
    return data.reshape(-1, len(figure["parents"]), 2)


def test_the_figure_stands_on_the_floor_and_jumps_whatever_the_unit_and_up_axis():
    poses = poses_of(json.loads(figure_of(TAKE)))
    lowest = poses[..., 1].min(axis=1)
    assert poses.shape[:2] <= (144, 24) and np.median(lowest) < 3 and lowest.max() > 15
    turned = replace(TAKE, values=100 * np.roll(TAKE.values, 1, axis=2))
    assert np.abs(poses_of(json.loads(figure_of(turned))) - poses.astype(int)).max() <= 1


def test_a_joint_that_is_never_seen_costs_no_figure():
    lost = replace(TAKE, values=TAKE.values.copy())
    lost.values[:, -1] = np.nan
    assert len(poses_of(json.loads(figure_of(lost)))) == 144


def test_a_series_has_no_figure():
    assert figure_of(Take(TAKE.values[:, 0], 24)) == ""


def test_a_take_in_a_large_library_keeps_an_example_of_each_class(found):
    whole, trimmed = (entry_of(found, figure_of(TAKE), (), n)["figure"] for n in (1, 10**5))
    kept = np.concatenate([first + np.arange(count) for first, count in trimmed["spans"]])
    assert len(kept) < len(poses_of(whole))
    assert np.array_equal(poses_of(trimmed), poses_of(whole)[kept])
    shown = {s.label for s in found.actions for pose in kept if s.start <= 2 * pose < s.end}
    assert shown == set(found.classes)


def test_a_take_in_a_large_library_keeps_its_least_confident_cuts_while_they_fit(monkeypatch):
    cuts = {0: 1, 30: 0.4, 60: 0.1, 90: 0.9, 120: 1}
    ends = [*list(cuts)[1:], 288]
    row = tuple(Segment(s, e, "walk", cuts[s]) for s, e in zip(cuts, ends, strict=True))
    whole = poses_of(json.loads(figure_of(TAKE)))
    monkeypatch.setattr("takecut.report.entry._POSE_BYTES", 60 * whole[0].size)
    figure = entry_of(Segmentation("a", 24, row, row), figure_of(TAKE), ())["figure"]
    assert figure["spans"] == [(17, 27), (87, 30)]  # frame 60, and the longest segment


def test_the_page_needs_no_other_file_and_names_stay_data(page):
    assert "<img" not in page and page.count("</script>") == 2
    assert not re.search(r"(src|href)=\"|@import|url\(", page)
    data = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])
    assert data["failures"] == [[HOSTILE, HOSTILE]]
    assert data["takes"][0]["bands"] and "warp" in data["takes"][1]["curves"]


def test_no_take_shows_two_classes_in_one_colour_when_the_library_has_many():
    takes = [[f"{take}.{index}" for index in range(10)] for take in range(6)]
    rows = [[(0, 99 - index, name, 1) for index, name in enumerate(names)] for names in takes]
    page = page_of([{"actions": r, "moves": [], "fps": 1} for r in rows], [], shared=False)
    data = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])
    colours = {label: colour for label, colour, _ in data["colours"]}
    assert [len({colours[name] for name in names}) for names in takes] == [10] * 6
