from dataclasses import replace

import pytest

from takecut.clips import life_scale
from takecut.formats import read_bvh
from takecut.sample import sample_bvh
from tests.real_data import DATA, needs

PERSON = sample_bvh(0, (("walk", 1.0),), 24)[0]


@pytest.mark.parametrize(
    ("size", "factor"),
    [(1, 1), (0.5, 1), (2, 1), (100, 0.01), (1000, 0.001), (39, 0.0254), (0.01, 100), (400, 1)],
)
def test_a_person_gets_the_standard_factor_that_gives_life_size(size, factor):
    joints = tuple(replace(j, offset=tuple(size * x for x in j.offset)) for j in PERSON.joints)
    assert life_scale(replace(PERSON, joints=joints)) == factor


@needs("rigs")
@pytest.mark.parametrize(
    ("name", "factor"),
    [("dog_D1_007_KAN01_001", 1), ("vicon", 0.01), ("cmu_3dsmax_131_01", 0.056444)],
)
def test_real_rigs(name, factor):
    assert life_scale(read_bvh(DATA / "rigs" / f"{name}.bvh")) == factor
