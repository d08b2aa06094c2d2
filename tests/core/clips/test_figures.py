"""Each figure of docs/clips.md, measured as its benchmark does it and held to a limit."""

import clips as benchmark
import pytest

from tests.core.test_accuracy import check, least, most
from tests.real_data import needs


def exactly(*values):
    return [(value, value) for value in values]


def seam_limits(level, found, seam, slide, sliding):
    return {
        f"{level}: loops found, of": least(found[0]) + exactly(found[1]),
        f"{level}: median seam at the segment's ends, after the search": least(4) + most(seam),
        f"{level}: worst step at the seam in pose, in velocity": most(1, 1),
        f"{level}: worst added slide of an ankle, of a toe": most(*slide),
        f"{level}: loops that slide over 1% at an ankle, at a toe": most(*sliding),
        f"{level}: in place, the hips' worst drift, furthest from the origin": most(0.001, 9),
    }


def course_limits(folder, loops, curves):
    return {
        f"{folder}: gait loops, straight, named as curves": least(*loops) + most(curves),
        f"{folder}: worst degrees off course, of net turn": most(0.5, 0.01),
        f"{folder}: worst added slide of an ankle, of a toe": most(1, 1),
        f"{folder}: share that start on the left foot": least(1),
    }


def event_limits(title, ends, opening):
    return {
        f"{title}: ends, that meet a loop, at its first frame": least(ends, ends, opening),
        f"{title}: worst distance from the loop's pose": most(0.01),
        f"{title}: median, worst added slide": most(0.6, 1),
        f"{title}: worst degrees from the named angle": most(0.1),
    }


LIMITS = {
    benchmark.seams: seam_limits("actions", (19, 19), 2.7, (0.7, 0.75), (0, 0))
    | seam_limits("moves", (54, 55), 3.3, (1.9, 3.6), (1, 2)),
    benchmark.courses: course_limits("actions", (7, 6), 3)
    | course_limits("locomotion", (16, 16), 0),
    benchmark.game_set: {
        "clips, distinct names": most(45) + least(35),
        "loops: idle, walk, run, walk backward, run backward": exactly(1, 1, 1, 1, 1),
        "starts, stops, turns": least(4, 4, 14),
        **event_limits("starts and stops", 14, 14),
        **event_limits("turns", 26, 20),
        "turns from one pose to the same: the hips' worst degrees from the angle": most(0.1),
    },
    benchmark.one_offs: {
        "labelled moves, their mean share of frames in clips that do not loop": least(160, 0.95),
        "labelled moves that are mostly in a loop": most(1),
        "share of the waiting frames in clips that do not loop": most(0.13),
    },
    benchmark.mirrors: {
        "rigs, with a joint over 5% from its named partner's reflection": least(22) + most(0),
        "a rig's mean distance from that reflection: median, worst": most(0.05, 1.1),
        "mirrored twice: the furthest that a joint is from where it was": most(0.1),
    },
}


@needs("actions", "locomotion", "rigs", "shoots")
@pytest.mark.parametrize("measure", LIMITS, ids=lambda measure: measure.__name__)
def test_the_figures_keep_within_their_limits(measure):
    check(measure(), LIMITS[measure])
