from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import takecut
from takecut import Take
from takecut.formats import read_take
from takecut.motion.body import find_body
from takecut.motion.features import Motion
from takecut.motion.repair import repaired
from tests.core.samples import labels, sample, segmented, starts
from tests.real_data import DATA, needs, needs_real_data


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


def with_invented_tips(take, scale):
    """As glTF and FBX importers do: each last bone is as long as the one before, or far longer."""
    values, parents = take.values.copy(), take.parents
    for tip in set(range(len(parents))) - set(parents):
        head, before = values[:, parents[tip]], values[:, parents[parents[tip]]]
        bone = values[:, tip] - head
        length = scale * np.linalg.norm(head - before, axis=1) / np.linalg.norm(bone, axis=1)
        values[:, tip] = head + bone * length[:, None]
    return replace(take, values=values)


def without(take, *firsts):
    """Leave out these joints and all below them."""
    gone = set(firsts)
    for joint, parent in enumerate(take.parents):
        if parent in gone:
            gone.add(joint)
    return take.of_joints([joint for joint in range(len(take.parents)) if joint not in gone])


def hinges(take):
    body = find_body(take)
    limbs = (*(body.legs or (None, None)), *body.arms)
    return [limb and [take.names[j] for j in (limb.base, limb.middle, limb.end)] for limb in limbs]


@pytest.mark.parametrize("scale", [1, 100])
@pytest.mark.parametrize("toes", [True, False])
def test_invented_tips_change_neither_the_limbs_nor_the_pose(toes, scale):
    take = sample()[0]
    if not toes:
        take = without(take, *(leg.tip for leg in find_body(take).legs))
    invented = with_invented_tips(take, scale)
    assert hinges(invented) == hinges(take) == hinges(sample()[0])
    usual, found = Motion.of(take), Motion.of(invented)
    # Poses are as far from the first one, within a fiftieth of a leg.
    distances = (np.linalg.norm(m.path - m.path[0], axis=1) for m in (found, usual))
    assert np.abs(np.subtract(*distances)).max() < 0.02
    assert found.limbs == pytest.approx(usual.limbs, abs=1e-4)


def circling(take):
    """Bend the take's path, so that it faces every way in turn."""
    turns = Rotation.from_euler("y", np.linspace(0, 4 * np.pi, take.frames)[:, None]).as_matrix()
    hips = take.values[:, :1] * [1, 0, 1]
    path = np.cumsum(np.gradient(hips, axis=0) @ turns.swapaxes(1, 2), axis=0)
    return replace(take, values=(take.values - hips) @ turns.swapaxes(1, 2) + path)


PARTS = {"left arm": [2], "right arm": [3], "arms": [2, 3], "legs": [0, 1], "one leg": [0]}


@pytest.mark.parametrize("missing", PARTS)
def test_a_body_with_parts_missing_has_its_heading_removed(missing):
    whole = circling(sample(0, (("walk", 20.0),))[0])
    body = find_body(whole)
    limbs = (*body.legs, *body.arms)
    take = without(whole, *(limbs[index].base for index in PARTS[missing]))
    gone = [0, 1] if "leg" in missing else PARTS[missing]
    assert hinges(take) == [None if i in gone else limb for i, limb in enumerate(hinges(whole))]
    assert np.sum(find_body(take).forward * body.forward, axis=1).min() > 0.9
    [action] = takecut.segment(take).actions
    assert action.label.startswith("motion" if "leg" in missing else "walk")


def test_a_rig_without_branches_is_a_body_from_end_to_end():
    wave = np.sin(np.arange(90)[:, None] / 5 + np.arange(20)) / 2
    chain = np.stack([np.sin(wave), np.cos(wave), 0 * wave], axis=2).cumsum(axis=1)
    assert find_body(Take(chain, 30, tuple(range(-1, 19)))).root == 0


@pytest.mark.parametrize("z_up", [False, True])
@pytest.mark.parametrize("heading", [0, 40, 90, 180, 270])
@pytest.mark.parametrize("side", [-90, 90], ids=["back", "front"])
def test_a_take_that_lies_down_throughout_keeps_its_up_axis(side, heading, z_up):
    take = turned(turned(sample(0, (("idle", 4.0),))[0], "x", side), "y", heading)
    values = take.values - take.values[0, 0] * [1, 0, 1]
    values[..., 1] -= np.median(values[..., 1].min(axis=1))
    body = find_body(turned(replace(take, values=values, rest_axis=1 + z_up), "x", 90 * z_up))
    assert body.up.tolist() == [0, not z_up, z_up]
    assert body.upright


@needs("corpus")
@pytest.mark.parametrize("name", ["111_21", "114_02", "125_01", "126_02", "139_16", "140_01"])
def test_real_takes_on_the_floor_have_their_up_axis_and_sides_found(name):
    take = repaired(read_take(DATA / "corpus" / f"{name}.bvh"))
    body = find_body(take)
    assert (body.up.tolist(), body.upright) == ([0, 1, 0], True)
    assert take.names[body.legs[0].middle] == "lShin"


def test_a_prop_with_no_bones_is_cut_as_a_series():
    time = np.arange(600) / 30
    path = np.column_stack(
        [np.sin(5 * time) * (time < 10), np.sin(9 * time) * (time >= 10), 0 * time]
    )
    assert takecut.segment(Take(path[:, None], 30, (-1,))).cuts == pytest.approx([300], abs=15)


def test_legs_with_no_feet_get_their_sides_though_their_tips_point_anywhere():
    take = sample()[0]
    body, values = find_body(take), take.values.copy()
    for leg in body.legs:  # folded back along the thigh
        values[:, leg.end] = 0.9 * values[:, leg.base] + 0.1 * values[:, leg.middle]
        values[:, leg.end] += 0.02 * body.size * body.forward
    below = [joint for joint, parent in enumerate(take.parents) if parent in body.feet]
    stubs = without(replace(take, values=values), *below)
    assert hinges(stubs) == hinges(take)
