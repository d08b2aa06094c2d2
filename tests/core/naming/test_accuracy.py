"""The shipped model on other studios' clips, measured as docs/names.md says."""

import names

from tests.real_data import needs


@needs("named")
def test_other_studios_moves_are_mostly_named_right_and_seldom_wrong():
    *kinds, (_, right, wrong) = names.other_studios()
    assert right >= 0.83 and wrong <= 0.07
    assert len(kinds) == 14 and min(share for _, share, _ in kinds) >= 0.35
