"""Each kernel that clips use, against a slow and obvious twin."""

import numpy as np
import pytest

from takecut.clips import legs, loops
from takecut.clips.feet import _raised
from takecut.formats.bvh import Bvh, Joint
from takecut.formats.bvh.value import POSITIONS, ROTATIONS
from takecut.numeric import Poses, Rig
from takecut.numeric.chains import relative, turned
from takecut.numeric.kinematics import axis_angle_to_matrix, forward_kinematics

from .takes import SOURCE

SEEDS = pytest.mark.parametrize("seed", range(4))


def turn(vectors):
    return axis_angle_to_matrix(vectors, np.linalg.norm(vectors, axis=-1))


def random_poses(random, *shape):
    return Poses(turn(random.normal(size=(*shape, 3))), *random.uniform(0.5, 2, (2, *shape, 3)))


@SEEDS
def test_world_matrices_are_the_products_down_each_chain(seed):
    random = np.random.default_rng(seed)
    parents = tuple(int(random.integers(-1, joint)) for joint in range(9))
    rig = Rig(parents, ("",) * 9, random_poses(random, 9).matrices, np.ones(9, bool))
    poses = random_poses(random, 5, 9)
    wanted = rig.rests @ poses.matrices
    for joint, parent in enumerate(parents):
        if parent >= 0:
            wanted[:, joint] = wanted[:, parent] @ wanted[:, joint]
    assert np.allclose(rig.worlds(poses), wanted)
    assert np.allclose(rig.worlds(poses, [7, 2]), wanted[:, [7, 2]])
    assert np.allclose(
        relative(wanted[:, 3], wanted[:, 8]), np.linalg.inv(wanted[:, 3]) @ wanted[:, 8]
    )
    assert np.isfinite(relative(np.zeros((5, 4, 4)), wanted[:, 8])).all()
    vectors = random.normal(size=(5, 9, 3)) * (np.arange(9) > 0)[:, None]
    assert np.allclose(turned(poses.rotations, vectors), poses.rotations @ turn(vectors))


@SEEDS
def test_a_files_positions_follow_its_poses_whatever_its_channels(seed):
    random = np.random.default_rng(seed)
    joints = tuple(
        Joint(
            f"j{joint}",
            int(random.integers(-1, joint)),
            tuple(random.normal(size=3)),
            tuple(map(str, random.permutation(POSITIONS + ROTATIONS)[: joint % 7])),
        )
        for joint in range(14)
    )
    bvh = Bvh(joints, random.uniform(-180, 180, (1000, 42)), 30)
    assert np.allclose(
        bvh.take().values, forward_kinematics(bvh.parents, *bvh.pose())[1], atol=1e-3
    )


def test_a_state_is_pose_feet_and_travel_in_the_bodys_axes():
    take, body, states = SOURCE.take, SOURCE.body, SOURCE.states
    frames = np.array([0, 77, take.frames - 1])
    joints, scales = take.values[frames], states.scales[:, None]
    pose = joints[:, states.joints] - joints[:, [body.root]] * (1 - body.up)
    feet = [(joints[:, [leg.tip]] - joints[:, [leg.end]]) / 2 / body.size for leg in body.legs]
    reach = max(round(take.fps / 40), 1)
    before, after = ((frames + step).clip(0, take.frames - 1) for step in (-reach, reach))
    travel = (take.values[after] - take.values[before])[:, states.joints]
    velocities = travel * take.fps / (after - before)[:, None, None]
    parts = [pose * scales, *feet, velocities * 0.15 * scales]
    wanted = np.concatenate(parts, axis=1) @ body.axes[frames]
    assert np.allclose(states.at(frames), wanted.reshape(3, -1), atol=1e-5)


@SEEDS
def test_the_cheapest_pair_is_the_cheapest_of_all(seed):
    random = np.random.default_rng(seed)
    states = np.cumsum(random.normal(size=(40, 3)), axis=0).astype(np.float32) * (seed > 0)
    yaws, rows = random.normal(size=40), np.arange(0, 30, 2)

    def cost(row, end):
        errors = np.linalg.norm(states[row : end + 1] - states[row], axis=1)
        angle = abs(np.angle(np.exp(1j * (yaws[end] - yaws[row]))))
        return (
            (errors[-1] + 0.01) / (min(errors.max(), 4) + 0.01) + 0.003 * (end - row) + angle / 10
        )

    pairs = [(row, end) for row in rows for end in range(row + 5, min(row + 20, 39) + 1)]
    found = loops._cheapest(states, yaws, rows, (5, 20), (0.003, 4.0, 0.0))
    assert found[:2] == min(pairs, key=lambda pair: cost(*pair))


@SEEDS
def test_a_leg_takes_damped_least_squares_steps(seed):
    random, weights = np.random.default_rng(seed), np.array([1, 0.3, 1])
    thigh = np.array([0, -0.5, 0.1 * seed])  # at first, a straight leg
    shin = thigh * [1, 1, -1]
    target = thigh + shin + random.normal(size=3) / 30
    swings, bends = np.empty((1, 3, 3)), np.empty((1, 3))
    legs._solve(np.array([[thigh, thigh + shin, target]]), weights, swings, bends)
    ankle = swings[0] @ (thigh + turn(bends[0]) @ shin)
    for _ in range(3):
        hinge = np.cross(thigh, shin) / (np.linalg.norm(np.cross(thigh, shin)) + 0.01)
        effects = (
            weights[:, None]
            * np.array([*np.cross(np.eye(3), thigh + shin), np.cross(hinge, shin)]).T
        )
        damped = effects @ effects.T + 0.05**2 * np.eye(3)
        step = effects.T @ np.linalg.solve(damped, weights * (target - thigh - shin))
        thigh, shin = turn(step[:3]) @ thigh, turn(step[:3]) @ turn(hinge * step[3]) @ shin
    assert np.allclose(ankle, thigh + shin, atol=1e-3)


@pytest.mark.parametrize("fps", [2, 12, 30])
def test_a_foot_is_raised_above_the_lowest_before_and_after(fps):
    heights, reach = np.random.default_rng(0).uniform(0, 0.1, (60, 2)), max(round(fps / 4), 1)
    floors = [
        np.maximum(heights[max(f - reach, 0) : f + 1].min(0), heights[f : f + reach + 1].min(0))
        for f in range(60)
    ]
    assert np.array_equal(_raised(heights, fps), (heights - floors).min(axis=1) > 0.02)
