"""Real Godot loads the exported set, and blends its walk into its run by the listed speeds."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.godot import godot, needs_godot
from tests.real_data import needs

pytestmark = [needs("locomotion"), needs_godot]


@pytest.fixture(scope="module")
def seen(game_set, tmp_path_factory):
    project = shutil.copytree(game_set, tmp_path_factory.mktemp("godot") / "project")
    (project / "project.godot").touch()
    shutil.copy(Path(__file__).with_name("blend.gd"), project)
    godot(project, "--import")
    told = godot(project, "--quit-after", "10", "-s", "blend.gd")
    return json.loads(told.partition("RESULT ")[2].splitlines()[0])


def ahead(cycle, bone):
    """Return how far a bone is in front of the hips, at each step of the cycle."""
    return np.subtract(cycle["heads"][bone], cycle["heads"]["Hips"])[:, 2]


def test_every_clip_arrives_and_the_loops_loop(seen, game_set):
    clips = json.loads((game_set / "clips.json").read_text(encoding="utf-8"))["clips"]
    assert seen["clips"] == {clip["name"].removesuffix("_loop"): clip["loop"] for clip in clips}


def test_a_blend_travels_straight_at_the_speed_that_was_asked_for(seen):
    for cycle in seen["cycles"].values():
        hips = np.array(cycle["heads"]["Hips"])
        seconds = cycle["seconds"] * (len(hips) - 1) / len(hips)
        across, _, along = (hips[-1] - hips[0]) / seconds
        assert along == pytest.approx(cycle["speed"], rel=0.02) and abs(across) < 0.01 * along


@pytest.mark.parametrize("foot", ["LeftFoot", "RightFoot"])
def test_the_feet_are_in_phase(seen, foot):
    """A foot is furthest ahead just before it lands. Out of phase, two strides would cancel."""
    walk, *blends, run = (ahead(cycle, foot) for _, cycle in sorted(seen["cycles"].items()))
    lags = np.array([one.argmax() - walk.argmax() for one in (*blends, run)]) / len(walk)
    assert np.abs(lags - lags.round()).max() < 1 / 8
    assert min(map(np.ptp, blends)) > 0.9 * min(np.ptp(walk), np.ptp(run))
