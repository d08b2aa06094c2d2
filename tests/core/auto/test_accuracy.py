"""Whole moves on real takes: the figures of benchmarks/whole_moves.py."""

import whole_moves

from tests.core.test_accuracy import check, least, most
from tests.real_data import needs


@needs("shoots")
def test_moves_are_cut_whole_on_performers_that_the_network_never_saw():
    limits = {
        "shoots: F of the moves": least(0.85),
        "shoots: AUC of their confidence": least(0.80),
        "shoots: flagged as doubtful, of wrong, of right": least(0.35) + most(0.15),
    }
    check(whole_moves.shoots(whole_moves.unseen), limits)


@needs("whole")
def test_gestures_from_other_studios_are_cut_whole():
    title = "whole: F of the moves, and without the mislabelled takes"
    check(whole_moves.gestures(), {title: least(0.73, 0.90)})
