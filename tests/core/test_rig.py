import numpy as np
import pytest

from takecut.numeric import Poses, Rig, inverted, kinematics


def random_matrices(random, *shape):
    turns = kinematics.quaternion_to_matrix(random.normal(size=(*shape, 4)))
    scales = random.uniform(0.5, 2, (*shape, 3)) * random.choice([-1, 1], (*shape, 1))
    return Poses(turns, random.normal(size=(*shape, 3)), scales).matrices


def test_inverted_is_the_inverse_and_survives_a_scale_of_zero():
    random = np.random.default_rng(0)
    matrices = random_matrices(random, 20) @ random_matrices(random, 20)  # with shear
    np.testing.assert_allclose(inverted(matrices), np.linalg.inv(matrices), atol=1e-9)
    flat = np.diag([2.0, 0, 4, 1])[None]
    np.testing.assert_allclose(inverted(flat)[0], np.diag([0.5, 0, 0.25, 1]))


@pytest.mark.parametrize("seed", range(5))
def test_posed_inverts_worlds_and_keeps_heads_and_tails_under_shear(seed):
    random = np.random.default_rng(seed)
    parents = tuple(int(random.integers(-1, joint)) for joint in range(8))
    rig = Rig(parents, ("",) * 8, random_matrices(random, 8), np.ones(8, bool))
    poses = Poses.of(random_matrices(random, 3, 8))
    worlds = rig.worlds(poses)
    np.testing.assert_allclose(worlds[:, 7], rig.world(poses, 7), atol=1e-9)
    np.testing.assert_allclose(rig.posed(worlds).matrices, poses.matrices, atol=1e-7)
    anywhere = random_matrices(random, 3, 8)
    reached = rig.worlds(rig.posed(anywhere))
    np.testing.assert_allclose(reached[..., [1, 3]], anywhere[..., [1, 3]], atol=1e-7)
