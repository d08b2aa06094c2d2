import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation, Slerp

from takecut.numeric import kinematics

ANGLES = np.random.default_rng(0).uniform(-7, 7, (50, 3))
TURNS = Rotation.from_rotvec(np.vstack([ANGLES, np.pi * np.eye(3), np.zeros(3)]))

each_order = pytest.mark.parametrize("order", kinematics.EULER_ORDERS)


@each_order
def test_euler_angles_turn_in_the_order_named(order):
    expected = Rotation.from_euler(order.lower(), ANGLES[:, ["XYZ".index(a) for a in order]])
    assert_allclose(kinematics.euler_to_matrix(ANGLES, order), expected.as_matrix(), atol=1e-12)


@each_order
@pytest.mark.parametrize("middle", [None, np.pi / 2, -np.pi / 2])
def test_euler_angles_are_recovered_even_at_gimbal_lock(order, middle):
    angles = ANGLES.copy()
    if middle:
        angles[:, "XYZ".index(order[1])] = middle
    matrices = kinematics.euler_to_matrix(angles, order).round(14)
    again = kinematics.euler_to_matrix(kinematics.matrix_to_euler(matrices, order), order)
    assert_allclose(again, matrices, atol=1e-9)


@each_order
def test_continuous_euler_follows_a_tumble_through_whole_turns(order):
    path = np.linspace(0, 1, 400)[:, None] * [9, -14, 11]
    wrapped = kinematics.matrix_to_euler(kinematics.euler_to_matrix(path, order), order)
    assert_allclose(kinematics.continuous_euler(wrapped, order), path, atol=1e-8)


def test_quaternions_and_axes_agree_with_scipy():
    matrices = TURNS.as_matrix()
    quaternions = np.roll(TURNS.as_quat(), 1, axis=1)
    assert_allclose(kinematics.quaternion_to_matrix(3 * quaternions), matrices, atol=1e-12)
    assert_allclose(np.abs((kinematics.matrix_to_quaternion(matrices) * quaternions).sum(1)), 1)
    axes, angles = kinematics.matrix_to_axis_angle(matrices)
    assert_allclose(angles, TURNS.magnitude(), atol=1e-12)
    assert_allclose(kinematics.axis_angle_to_matrix(axes, angles), matrices, atol=1e-12)


def test_a_zero_quaternion_or_axis_is_no_rotation():
    assert_allclose(kinematics.quaternion_to_matrix(np.zeros(4)), np.eye(3))
    assert_allclose(kinematics.axis_angle_to_matrix(np.zeros(3), np.array(2.0)), np.eye(3))


def test_slerp_takes_the_short_way():
    shares = np.linspace(0, 1, 5)
    expected = Slerp([0, 1], TURNS[:2])(shares).as_matrix()
    assert_allclose(kinematics.slerp(*TURNS[:2].as_matrix(), shares), expected, atol=1e-12)


def test_forward_kinematics_equals_a_chain_of_matrices():
    parents = (-1, 0, 1, 1, -1, 4)
    local = np.tile(np.eye(4), (8, 6, 1, 1))
    local[..., :3, :] = np.random.default_rng(1).normal(size=(8, 6, 3, 4))
    rotations, positions = kinematics.forward_kinematics(
        parents, local[..., :3, :3], local[..., :3, 3]
    )
    for joint, parent in enumerate(parents):
        if parent >= 0:
            local[:, joint] = local[:, parent] @ local[:, joint]
    assert_allclose(rotations, local[..., :3, :3])
    assert_allclose(positions, local[..., :3, 3])
