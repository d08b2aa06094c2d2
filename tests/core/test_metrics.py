from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from takecut import metrics
from takecut.metrics import CutScore
from takecut.values.errors import TakecutError
from takecut.values.segment import Segment

FRAMES = 20
quick = settings(max_examples=60, deadline=None, derandomize=True)


@st.composite
def tilings(draw):
    cuts = sorted(draw(st.sets(st.integers(1, FRAMES - 1), max_size=6)))
    return [Segment(*span, draw(st.sampled_from("abc"))) for span in pairwise([0, *cuts, FRAMES])]


def per_frame(segments):
    return [s.label for s in segments for _ in range(s.start, s.end)]


@quick
@given(tilings(), tilings())
def test_hamming_is_the_least_over_all_renamings(true, found):
    frames = list(zip(per_frame(true), per_frame(found), strict=True))
    names = (dict(zip("abc", order, strict=True)) for order in permutations("abc"))
    least = min(np.mean([a != name[b] for a, b in frames]) for name in names)
    assert metrics.hamming(metrics.confusion([(true, found)])) == pytest.approx(least)


@quick
@given(tilings(), tilings())
def test_adjusted_rand_counts_pairs_of_frames(true, found):
    a, b = (np.array([x == y for x, y in combinations(per_frame(s), 2)]) for s in (true, found))
    chance = a.mean() * b.mean()
    best = (a.mean() + b.mean()) / 2
    expected = 1 if (a == b).all() else ((a & b).mean() - chance) / (best - chance)
    assert metrics.adjusted_rand(metrics.confusion([(true, found)])) == pytest.approx(expected)


@quick
@given(tilings(), tilings())
def test_iou_compares_sets_of_frames(true, found):
    ours, theirs = ([set(range(s.start, s.end)) for s in side] for side in (true, found))
    expected = [max(len(a & b) / len(a | b) for b in theirs) for a in ours]
    np.testing.assert_allclose(metrics.segment_iou(true, found), expected)


@quick
@given(
    st.lists(st.tuples(st.integers(0, 30), st.integers(0, 8)), max_size=8),
    st.lists(st.integers(0, 38), max_size=8),
)
def test_cuts_are_matched_one_to_one_and_as_many_as_can_be(spans, cuts):
    ranges = [(first, first + size) for first, size in spans]
    inside = np.array([[a <= cut <= b for cut in cuts] for a, b in ranges])
    inside = inside.reshape(len(ranges), len(cuts))
    most = inside[linear_sum_assignment(inside, maximize=True)].sum()
    assert metrics.cuts_in_ranges(ranges, cuts) == CutScore(most, len(cuts), len(ranges))


def test_cut_scores_pool():
    score = metrics.cuts_within([10, 20], [12, 13, 23], 2) + metrics.cuts_within([5], [5, 9], 2)
    assert (score.precision, score.recall, score.f) == (2 / 5, 2 / 3, 1 / 2)
    assert metrics.cuts_within([], [], 1).f == 1
    assert metrics.cuts_within([3], [], 1).precision == 0


def test_takes_pool_by_time_and_gaps_in_the_truth_do_not_count():
    slow = [Segment(2, 12, "walk")], [Segment(0, 12, "x")]
    fast = [Segment(0, 20, "run")], [Segment(0, 20, "x")]
    assert metrics.confusion([slow, fast], fps=[10, 20]).tolist() == [[10], [10]]


def test_found_segments_must_cover_the_truth():
    with pytest.raises(TakecutError, match="cover"):
        metrics.confusion([([Segment(0, 10, "a")], [Segment(0, 5, "a")])])
