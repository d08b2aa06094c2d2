import numpy as np
import pytest

from takecut.clips.loops import find_loop, seam_error

from .takes import SOURCE, TRUTH

STRIDE = TRUTH.moves[2].end - TRUTH.moves[2].start


def test_a_walk_loops_after_whole_strides():
    loop = find_loop(SOURCE, np.arange(300), range(18, 300), TRUTH.actions[0].end)
    strides = (loop.end - loop.start) / STRIDE
    assert round(strides) >= 1
    assert strides == pytest.approx(round(strides), abs=0.1)
    assert min(loop.score, loop.repeats) > 0.85


def test_the_search_agrees_with_trying_every_end():
    loop = find_loop(SOURCE, np.array([100]), range(40, 100), 300)
    errors = [seam_error(SOURCE, 100, end) for end in range(140, 200)]
    assert loop.end == 140 + np.argmin(errors)
    assert loop.error == pytest.approx(min(errors), abs=1e-3)


def test_half_a_stride_scores_badly():
    assert find_loop(SOURCE, np.arange(100, 200), range(20, STRIDE // 2), 300).score < 0.5


def test_there_is_no_loop_where_none_fits():
    assert find_loop(SOURCE, np.arange(10), range(20, 40), 15) is None
