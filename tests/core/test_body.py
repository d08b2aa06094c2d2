from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import takecut
from takecut import Take
from takecut.formats import read_take
from takecut.motion.body import find_body
from takecut.motion.repair import repaired
from tests.core.samples import labels, sample, segmented, starts
from tests.real_data import DATA, needs_real_data


def turned(take, axis, degrees):
    matrix = Rotation.from_euler(axis, degrees, degrees=True).as_matrix()
    return replace(take, values=take.values @ matrix.T)


def under_static_root(take):
    values = np.concatenate([np.zeros((take.frames, 1, 3)), take.values], axis=1)
    return Take(values, take.fps, (-1, *(parent + 1 for parent in take.parents)))


def with_ik_targets(take):
    """As in Unreal's rigs: under a static root, two chains that follow the hands and feet."""
    rig = under_static_root(take)
    body = find_body(take)
    hands, feet = ([limb.end + 1 for limb in pair] for pair in (body.arms, body.legs))
    first = len(rig.parents)
    values = np.concatenate([rig.values, rig.values[:, [0, *feet, 0, hands[0], *hands]]], axis=1)
    parents = (0, first, first, 0, first + 3, first + 4, first + 4)
    return Take(values, take.fps, (*rig.parents, *parents))


def twice_under_one_root(take):
    rig = under_static_root(take)
    again = (parent and parent + len(take.parents) for parent in rig.parents[1:])
    return Take(np.concatenate([rig.values, take.values], axis=1), take.fps, (*rig.parents, *again))


CHANGES = {
    "in centimetres": lambda take: replace(take, values=100 * take.values),
    "moved": lambda take: replace(take, values=take.values + np.array([30, -4, 7])),
    "turned": lambda take: turned(take, "y", 137),
    "z up": lambda take: turned(take, "x", 90),
    "upside down": lambda take: turned(take, "x", 180),
    "nameless": lambda take: replace(take, names=()),
    "static root": under_static_root,
    "IK targets": with_ik_targets,
    "control rig": twice_under_one_root,
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_result_does_not_depend_on_how_the_rig_is_set_up(change):
    found, usual = takecut.segment(CHANGES[change](sample()[0])), segmented()
    assert labels(found.actions) == labels(usual.actions)
    assert starts(found.moves) == pytest.approx(starts(usual.moves), abs=1)


@pytest.mark.parametrize(("bones", "idle_frames"), [(61, 12), (300, 30)])
def test_fingers_do_not_outvote_the_body(bones, idle_frames):
    """The idle is eased into and out of, so its two cuts have more play than the others."""
    found, usual = takecut.segment(sample(bones=bones)[0]).actions, segmented().actions
    assert labels(found) == labels(usual)
    idle = usual[labels(usual).index("idle")]
    for start, expected in zip(starts(found), starts(usual), strict=True):
        assert abs(start - expected) <= (idle_frames if expected in (idle.start, idle.end) else 12)


def test_a_mirrored_take_waves_the_other_arm():
    take = sample()[0]
    assert "wave left" in takecut.segment(replace(take, values=take.values * [-1, 1, 1])).classes


def test_a_walk_on_the_spot_is_still_a_walk():
    take = sample(0, (("walk", 8.0), ("squat", 6.0), ("run", 6.0)))[0]
    in_place = replace(take, values=take.values - take.values[:, :1] * [1, 0, 1])
    assert takecut.segment(in_place).classes == ("walk", "squat", "run")


def test_a_rig_without_limbs_gets_cuts_and_plain_names():
    time = np.arange(600) / 30
    sway = np.where(time < 10, np.sin(5 * time), 0), np.where(time < 10, 0, np.sin(9 * time))
    bone = np.column_stack([sway[0], np.ones(600), sway[1]])
    bone /= np.linalg.norm(bone, axis=1, keepdims=True)
    found = takecut.segment(Take(bone[:, None] * np.arange(4)[:, None], 30, (-1, 0, 1, 2)))
    assert sorted(found.classes) == ["motion", "motion B"]
    assert found.cuts == pytest.approx([300], abs=15)


@needs_real_data
@pytest.mark.parametrize("path", sorted(DATA.glob("rigs/*.bvh")), ids=lambda path: path.stem[:12])
def test_real_rigs_have_their_left_limbs_found(path):
    take = repaired(read_take(path))
    body = find_body(take)
    knee, elbow = (take.names[pair[0].middle].lower() for pair in (body.legs, body.arms))
    assert knee in {"leftleg", "leftknee", "leftlowleg", "lshin"}
    assert elbow in {"leftforearm", "leftelbow", "leftlowarm", "lforearm"}
    assert body.upright == ("dog" not in path.stem)


def test_a_prop_with_no_bones_is_cut_as_a_series():
    time = np.arange(600) / 30
    path = np.column_stack(
        [np.sin(5 * time) * (time < 10), np.sin(9 * time) * (time >= 10), 0 * time]
    )
    assert takecut.segment(Take(path[:, None], 30, (-1,))).cuts == pytest.approx([300], abs=15)
