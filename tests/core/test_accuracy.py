"""Each figure of docs/accuracy.md, measured as its benchmark does it and held to a limit."""

import accuracy
import likeness
import pytest

from tests.real_data import needs


def least(*limits):
    return [(limit, float("inf")) for limit in limits]


def most(*limits):
    return [(-float("inf"), limit) for limit in limits]


FAULT = "{}: F within 0.25 s of the clean actions, moves".format
VOCABULARY = "vocabulary of four, on {}: known right, unknown named".format

LIMITS = {
    accuracy.labels: {
        "actions: Hamming, ARI, F 1 s, F 0.5 s": most(0.075) + least(0.86, 0.93, 0.84),
        "actions-other-rig: Hamming, ARI, F 1 s, F 0.5 s": most(0.055) + least(0.89, 0.96, 0.85),
        "four-channel: Hamming, ARI, F 1 s, F 0.5 s": most(0.09) + least(0.86, 0.94, 0.77),
        "actions, only those also on the other rig": most(0.055) + least(0.89, 0.95, 0.85),
        "names: precision, recall": least(0.92, 0.94),
        "cycles: share right, phase spread": least(0.93) + most(0.03),
        "moves: IoU": least(0.65),
        "moves-kinect: IoU": least(0.51),
    },
    accuracy.single_activities: {
        "labelled actions that, segmented alone, stay one action": least(0.95),
    },
    accuracy.confidence: {
        "confidence of wrong action cuts: AUC": least(0.80),
        "flagged as doubtful: of wrong, of right": least(0.39) + most(0.18),
    },
    accuracy.invariance: {
        "scaled, turned, moved, Z up, unnamed: cuts within 0.1 s": least(0.99),
    },
    accuracy.faults: {
        FAULT("a stray pose put first"): least(0.995, 0.995),
        FAULT("a few frames of NaN"): least(0.995, 0.995),
        FAULT("a spike"): least(0.995, 0.995),
        FAULT("the last row cut off"): least(0.97, 0.98),
        FAULT("a few rows deleted"): least(0.97, 0.97),
    },
    accuracy.unknown_rate: {
        "rate unknown: guess within a factor of 2, F 1 s": least(0.95, 0.89),
    },
    accuracy.across_takes: {
        "together, exercise takes: pooled Hamming": most(0.07),
        "together, subject 86: pooled Hamming": most(0.12),
        VOCABULARY("the fifth"): least(0.84) + most(0.03),
        VOCABULARY("the other rig"): least(0.83) + most(0.04),
    },
}


@needs("actions", "actions-other-rig", "four-channel", "moves", "moves-kinect", "unlabelled")
@pytest.mark.parametrize("measure", LIMITS, ids=lambda measure: measure.__name__)
def test_the_figures_keep_within_their_limits(measure):
    check(measure(), LIMITS[measure])


def check(rows, limits):
    figures = {title: values for title, *values in rows}
    assert figures.keys() == limits.keys()
    misses = [
        (title, round(value, 3), limit)
        for title, values in figures.items()
        for value, limit in zip(values, limits[title], strict=True)
        if not limit[0] <= value <= limit[1]
    ]
    assert not misses


@needs("named")
def test_three_examples_name_other_performers_moves():
    limits = {"a vocabulary of three examples a kind: right, wrong": least(0.80) + most(0.07)}
    check(likeness.three_examples(), limits)
