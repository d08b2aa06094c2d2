"""Starts, strides, turns and stops, on a stick figure that follows a given path."""

from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
import pytest

import takecut
from takecut.motion.features import Motion
from takecut.motion.locomotion import as_strides
from tests.core.samples import labels, sample

FPS = 30
REST = sample(0, (("idle", 2.0),), FPS)[0]
BODY = Motion.of(sample(fps=FPS)[0]).body


def performed(keys, step_seconds=0.55, stance=0.6, bounce=0.02):
    """Act out (seconds, speed, heading, way) keys, in metres a second and degrees to the left."""
    times, *values = np.transpose(keys)
    time = np.arange(0, times[-1], 1 / FPS)
    speed, heading, way = (np.interp(time, times, value) for value in values)
    facing = np.exp(1j * np.radians(heading))
    place = np.cumsum(speed * facing * np.exp(1j * np.radians(way))) / FPS
    rest = REST.values[0]
    sways = bounce * np.cos(2 * np.pi * (time / step_seconds - stance)) * np.minimum(speed, 1)
    flat = place[:, None] + facing[:, None] * (rest[:, 2] + 1j * rest[:, 0])
    heights = rest[:, 1] + sways[:, None]
    for side, leg in enumerate(BODY.legs):
        # Each foot rests where the body passes in mid-stance, and swings on to the next such place.
        stride, phase = np.divmod(time / step_seconds / 2 + side / 2, 1)
        swung = (1 - np.cos(np.pi * ((phase - stance) / (1 - stance)).clip(0))) / 2
        middles = (stride + np.array([[0], [1]]) + stance / 2 - side / 2) * 2 * step_seconds
        here, there = flat[(middles * FPS).astype(int).clip(0, len(time) - 1)]
        foot = np.s_[:, leg.end : leg.tip + 1]
        flat[foot] = (here + (there - here) * swung[:, None])[foot]
        heights[foot] = rest[leg.end : leg.tip + 1, 1]
        flat[:, leg.middle] = (flat[:, leg.base] + flat[:, leg.end]) / 2 + 0.05 * facing
    return replace(REST, values=np.stack([flat.imag, heights, flat.real], axis=-1))


def running(keys):
    return performed(keys, step_seconds=0.35, stance=0.24, bounce=-0.04)


def names(take):
    """The kinds of the take's moves in order, each run once, and without the waiting."""
    kinds = (str(move.kind) for move in takecut.segment(take).moves)
    return [kind for kind, _ in groupby(kinds) if not kind.startswith(("hold", "idle"))]


def bout(speed, way=0, at=0):
    return [
        (at + t, v * speed, 0, way) for t, v in ((0, 0), (1, 0), (2, 1), (6, 1), (7, 0), (8, 0))
    ]


@pytest.mark.parametrize(
    ("way", "manner"), [(0, ""), (180, " backward"), (90, " strafe left"), (-90, " strafe right")]
)
def test_a_bout_has_a_start_strides_and_a_stop_in_its_way_of_travel(way, manner):
    for act, speed, pace in ((performed, 1.0, "walk"), (running, 3.0, "run")):
        assert names(act(bout(speed, way))) == [pace + manner + e for e in (" start", "", " stop")]


@pytest.mark.parametrize("degrees", [45, -90, 135, -180])
def test_a_turn_has_its_side_and_angle(degrees):
    turn = f" turn {'left' if degrees > 0 else 'right'} {abs(degrees)}"
    for act, speed, pace in ((performed, 1.2, "walk"), (running, 3.0, "run")):
        keys = [
            (0, speed, 0, 0),
            (4, speed, 0, 0),
            (5.1, speed, degrees, 0),
            (9, speed, degrees, 0),
        ]
        assert names(act(keys)) == [pace, pace + turn, pace]


def test_a_circle_is_steady_travel():
    assert names(performed([(0, 1.2, 0, 0), (12, 1.2, 400, 0)])) == ["walk"]


def test_a_start_in_a_new_direction_is_one_move():
    keys = [(0, 0, 0, 0), (1, 0, 0, 0), (2, 1.2, 90, 0), (7, 1.2, 90, 0)]
    assert names(performed(keys)) == ["walk start left 90", "walk"]


def test_at_one_speed_the_gait_itself_tells_a_jog_from_a_brisk_walk():
    keys = [(0, 1.7, 0, 0), (6, 1.7, 0, 0)]
    assert (names(performed(keys, step_seconds=0.45)), names(running(keys))) == (["walk"], ["run"])


def test_bouts_are_separate_actions_of_one_class():
    found = takecut.segment(performed(bout(1.2) + bout(1.2, at=7.5)[1:]))
    assert labels(found.actions) == ["walk", "walk"]
    assert labels(found.moves).count("walk start") == labels(found.moves).count("walk stop") == 2


def test_footwork_on_the_spot_is_a_turn_or_a_sidestep():
    turn = performed([(0, 0, 0, 0), (1, 0, 0, 0), (3, 0, -180, 0), (4, 0, -180, 0)])
    aside = performed([(t, v, 0, 90) for t, v in ((0, 0), (1, 0), (1.5, 1), (2, 0), (3, 0))])
    for take, name in ((turn, "turn right 180"), (aside, "sidestep left")):
        locomotion = Motion.of(take).locomotion
        assert not locomotion.bouts
        assert str(locomotion.kind_of(0, take.frames)) == name


def test_jumps_and_squats_are_no_gait():
    take, _ = sample(0, (("jump", 5.0), ("squat", 5.0), ("wave", 3.0)))
    assert not Motion.of(take).locomotion.bouts


@pytest.mark.parametrize("seed", range(12))
def test_on_any_path_the_moves_are_in_order_and_whole_strides_start_on_the_left(seed):
    random = np.random.default_rng(seed)
    speeds = random.choice([0, 0.4, 1.2, 1.2], 14)
    headings = np.cumsum(random.choice([0, 0, 60, -150], 14))
    ways = np.repeat(random.choice([0, 90, 180], 2), 7)
    take = performed(
        np.transpose([np.cumsum(random.uniform(0.4, 2.5, 14)), speeds, headings, ways])
    )
    locomotion = Motion.of(take).locomotion
    edges = [frame for move in locomotion.moves for frame in (move.start, move.end)]
    assert edges == sorted(edges) and edges[0] >= 0 and edges[-1] <= take.frames
    for steps in locomotion.bouts:
        strides = as_strides(steps, 2)
        assert all(a.start < a.end == b.start for a, b in pairwise(strides))
        assert all(
            a.ends_left for a, b in pairwise(strides) if a.kind == b.kind and not a.kind.event
        )
