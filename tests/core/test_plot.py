import pytest

from takecut import Segment, Segmentation
from takecut.drawing.palette import RESTING, class_colours, ink_on, to_hex


def test_thirty_classes_have_their_own_colours_and_a_hold_is_grey():
    colours = class_colours(["hold", *map(str, range(30)), "3"])
    assert len(set(map(to_hex, colours.values()))) == 31
    assert colours["hold"] == RESTING
    assert (ink_on((0.1, 0.1, 0.4)), ink_on((0.9, 0.9, 0.2))) == ((1, 1, 1), (0, 0, 0))


def test_the_timeline_shows_both_levels_in_seconds_and_names_as_they_are():
    figure = pytest.importorskip("matplotlib.figure").Figure()
    actions = (Segment(0, 60, "_walk"), Segment(60, 90, r"$\bad{$"))
    moves = (Segment(0, 30, "_walk"), Segment(30, 60, "_walk"), actions[1])
    axes = Segmentation(r"$\x$", 30, actions, moves).plot(figure.add_subplot())
    figure.draw_without_rendering()
    assert [len(row.get_paths()) for row in axes.collections] == [2, 3]
    assert axes.get_xlim() == (0, 3)
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["_walk", r"$\bad{$"]
