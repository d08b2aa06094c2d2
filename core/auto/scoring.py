"""The learned score of every possible move and hold. `training/cutting` fits the weights.

A convolutional network describes each moment in its surroundings. A span's score as a move comes
from the descriptions at its two ends, their mean over it, and the span's own measures.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ..numeric.arrays import Floats
from ..numeric.jit import kernel
from ..numeric.product import product
from ..numeric.simd import LANES, load, store, where_above
from ..numeric.threads import in_blocks
from .measures import (
    LONGEST,
    SPAN_MEASURES,
    Moments,
    moment_measures,
    pose_distances,
    span_measures,
)
from .search import SHORTEST, Spans, hold_scores

SIMD_CHECKSUM = "8d5519e0"
"""Of `simd.py`. It makes this file change, and so compile again, whenever that one does."""

WEIGHTS = Path(__file__).with_name("scoring.npz")

DILATIONS = (1, 2, 4, 8, 16, 1)
"""Each layer looks this many moments to either side: about two seconds in all."""
UNITS = 16
"""Hidden units in the score of a span."""
AS_START, AS_END, AS_INSIDE = (slice(i * UNITS, (i + 1) * UNITS) for i in range(3))
MOVE_START, MOVE_END, HOLD_START, HOLD_END, HOLD_STEP = range(3 * UNITS, 3 * UNITS + 5)
"""The columns of a moment's description: inputs to those units, and then plain scores."""
HOLD_STEP_SCALE = 0.3

_BLOCK = 2048
"""Spans are measured for this many starts at a time, to bound the memory."""

Network = Mapping[str, Floats]


@cache
def read_networks() -> Sequence[Network]:
    """Return the networks that come with Takecut. Each learnt from two thirds of the performers."""
    with np.load(WEIGHTS, allow_pickle=False) as file:
        arrays = {name: array.astype(np.float32) for name, array in file.items()}
    return [dict(zip(arrays, own, strict=True)) for own in zip(*arrays.values(), strict=True)]


def span_scores(moments: Moments, networks: Sequence[Network]) -> Spans:
    """Return the networks' mean score, in nats, for every move and hold between the moments."""
    distances = pose_distances(moments.pose)
    measures = moment_measures(moments, distances)
    described = [describe(network, measures) for network in networks]
    moves = np.zeros(distances.shape[1:], dtype=np.float32)

    def score(starts: slice) -> None:
        # A span is compared with as long a stretch before it, and after it.
        block = slice(max(0, starts.start - LONGEST), starts.stop + 2 * LONGEST)
        spans = span_measures(np.ascontiguousarray(distances[:, block]))
        for network, own in zip(networks, described, strict=True):
            scores = move_scores(network, own[block], spans)[starts.start - block.start :]
            moves[starts] += scores[:_BLOCK] / len(networks)

    in_blocks(score, len(moments), _BLOCK)
    return Spans(moves, described_holds(np.mean(described, axis=0)))


def describe(network: Network, measures: Floats) -> Floats:
    """Return (moments, HOLD_STEP + 1) from `moment_measures`."""
    hidden = product(measures, network["input"]) + network["input_bias"]
    layers = zip(DILATIONS, network["layers"], network["layer_biases"], strict=True)
    for reach, weights, bias in layers:
        active = np.maximum(hidden, 0)
        around = np.zeros((len(active), 3, len(bias)), np.float32)  # before, here and after
        around[:, 1] = active
        around[reach:, 0], around[:-reach, 2] = active[:-reach], active[reach:]
        hidden += product(around.reshape(len(active), -1), weights) + bias
    return np.asarray(product(np.maximum(hidden, 0), network["output"]) + network["output_bias"])


def described_holds(described: Floats) -> Floats:
    """Return `Spans.holds` from `describe`."""
    starts, ends, steps = described[:, HOLD_START:].T
    return hold_scores(starts, ends, HOLD_STEP_SCALE * steps)


def move_scores(network: Network, described: Floats, spans: Floats) -> Floats:
    """Return `Spans.moves` from `describe` and `span_measures`; -inf where no move can be."""
    rows = np.zeros((described.shape[1], len(described) + LONGEST), np.float32)
    rows[:, : len(described)] = described.T
    rows[AS_INSIDE] = np.cumsum(rows[AS_INSIDE], axis=1)
    scores = np.empty(spans.shape[1:], dtype=np.float32)
    per_step = 1 / np.arange(LONGEST + 1, dtype=np.float32).clip(1)
    _move_scores(rows, spans, network["span"], network["score"], per_step, scores)
    scores[:, :SHORTEST] = -np.inf
    return scores


@kernel
def _move_scores(
    rows: Floats,
    spans: Floats,
    span_weights: Floats,
    unit_weights: Floats,
    per_step: Floats,
    scores: Floats,
) -> None:
    # score = MOVE_START[s] + MOVE_END[e] + unit_weights . relu(hidden), where
    # hidden = AS_START[s] + AS_END[e] + the mean of AS_INSIDE over (s, e] + span_weights . spans.
    # The lengths lie along the vectors' lanes, and the last vector overlaps the one before it.
    for start in range(len(scores)):
        for first in range(0, LONGEST + 1, LANES):
            steps = min(first, LONGEST + 1 - LANES)
            score = rows[MOVE_START, start] + load(rows, (MOVE_END, start + steps))
            for unit in range(UNITS):
                inside = 2 * UNITS + unit
                hidden = load(rows, (inside, start + steps)) - rows[inside, start]
                hidden *= load(per_step, (steps,))
                hidden += rows[unit, start] + load(rows, (UNITS + unit, start + steps))
                for measure in range(SPAN_MEASURES):
                    hidden += span_weights[measure, unit] * load(spans, (measure, start, steps))
                score += unit_weights[unit] * where_above(hidden, 0, hidden, 0)
            store(scores, (start, steps), score)
        for steps in range(len(scores) - start, LONGEST + 1):
            scores[start, steps] = -np.inf
