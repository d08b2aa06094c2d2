"""The kernel that poses a BVH file, beside plain matrix products."""

import numpy as np
import pytest

from takecut.formats.bvh.value import POSITIONS, ROTATIONS, Bvh, Joint
from takecut.numeric.kinematics import forward_kinematics


@pytest.mark.parametrize(("seed", "frames"), [(0, 1), (1, 7), (2, 256), (3, 257), (4, 9000)])
def test_any_channels_in_any_order_give_the_products_of_their_matrices(seed, frames):
    random = np.random.default_rng(seed)
    joints = tuple(
        Joint(
            f"joint {index}",
            int(random.integers(-1, index)),
            tuple(random.normal(size=3)),
            tuple(random.permutation(POSITIONS + ROTATIONS)[: index % 7].tolist()),
        )
        for index in range(15)
    )
    width = sum(len(joint.channels) for joint in joints)
    bvh = Bvh(joints, random.uniform(-200, 200, (frames, width)), 30)
    expected = forward_kinematics(bvh.parents, *bvh.pose())[1]
    np.testing.assert_allclose(bvh.take().values, expected, atol=1e-3)
