"""Fits the networks as a semi-Markov random field, by the likelihood of what the marks allow.

The gradient with respect to a segment's score is its probability among all tilings, less its
probability among those that the marks allow. The search gives both, so torch only has to follow
the few segments where they differ.
"""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import dropout, pad

from takecut.auto import measures, scoring
from takecut.auto.measures import LONGEST, RATE
from takecut.auto.scoring import AS_END, AS_INSIDE, AS_START, DILATIONS, UNITS, Network
from takecut.auto.search import SHORTEST, Spans, chances, hold_scores
from takecut.numeric.arrays import Bools, Floats

from .examples import BUSY, CYCLES, MOVE, OTHER, Example, Mark, Material
from .scenes import Stage
from .variation import body_speed, excerpt, recaptured, retimed

CHANNELS, STEPS = 32, 4000
SHARES = (0.57, 0.34, 0.09)
"""Of labelled takes, made-up scenes, and takes that repeat or never rest."""
LEARNING_RATE, WEIGHT_DECAY, DROPOUT = 6e-3, 0.05, 0.05

_BATCH, _POOL = 4, 250
"""Measuring costs more than a step, so each step adds one lesson to a pool and draws from that."""
_GAP = max(DILATIONS)
_FREE_LENGTHS = {BUSY: (10, 36), OTHER: (6, 60), MOVE: (6, LONGEST)}
"""In moments. `MOVE` stands for one that is cut off by the take's end, or is too long."""
_FASTEST_HOLD = {BUSY: 0.45, OTHER: 0.6, MOVE: 0.6, CYCLES: 0.1}
_FORBIDDEN_NATS = 60
_LEAST_GRADIENT = 0.02
"""Smaller ones are sampled."""


@dataclass(frozen=True, eq=False)
class Lesson:
    """An example as the networks read it, with the moves that may be and the holds that may not."""

    moment_measures: Floats
    span_measures: Floats
    allowed: Bools
    hold_penalties: Floats

    @classmethod
    def of(cls, random: Generator, example: Example) -> "Lesson":
        speed = measures.blurred(body_speed(example.moments), 0.2)
        moments = recaptured(random, example.moments, speed)
        distances = measures.pose_distances(moments.pose)
        allowed = np.zeros(distances.shape[1:], dtype=bool)
        moving = np.zeros(len(moments), dtype=bool)
        for mark in example.marks:
            _allow(mark, speed, allowed, moving)
        return cls(
            measures.moment_measures(moments, distances),
            measures.span_measures(distances),
            allowed,
            hold_scores(0, 0, moving * -_FORBIDDEN_NATS / 2),
        )


def _allow(mark: Mark, speed: Floats, allowed: Bools, moving: Bools) -> None:
    """Set the moves that the mark allows, and the moments at which it allows no hold."""
    last = len(speed) - 1
    start, end = max(round(mark.start), 0), min(round(mark.end), last)
    exact = mark.kind == MOVE and max(-mark.start, mark.end - last) <= 2
    exact &= end - start <= LONGEST - 5
    slack = int(1.5 + 0.04 * (end - start)) if exact else 2
    rows = slice(max(0, start - slack), end + 1)
    starts, lengths = np.arange(last + 1)[rows, None], np.arange(LONGEST + 1)
    ends = starts + lengths
    if exact:
        allowed[rows] |= (starts <= start + slack) & (np.abs(ends - end) <= slack)
        moving[start + slack : max(0, end - slack)] = True
        return
    if mark.kind == CYCLES:
        over = (lengths - mark.period) / max(1.2, 0.12 * mark.period)
        fits = (over <= 1) & ((over >= -1) | (starts <= start + slack) | (ends >= end - slack))
    else:
        least, most = _FREE_LENGTHS[mark.kind]
        fits = (lengths >= min(least, max(end - start, SHORTEST))) & (lengths <= most)
    allowed[rows] |= fits & (ends <= end + slack)
    inside = slice(start + 3, max(0, end - 3))
    moving[inside] = speed[inside] > _FASTEST_HOLD[mark.kind]


def fit(material: Material, seed: int, steps: int = STEPS) -> Network:
    """Train one network. The same material and seed give the same weights."""
    random, stage = np.random.default_rng(seed), Stage(material)
    torch.manual_seed(seed)
    network = random_network()
    optimiser = torch.optim.AdamW(network.values(), betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, steps, pct_start=0.1, cycle_momentum=False
    )
    odds = np.sqrt([0.5 + sum(m.kind == MOVE for m in one.marks) for one in material.labelled])

    def lesson(source: int) -> Lesson:
        if source == 1:
            return Lesson.of(random, excerpt(random, stage.scene(random), 400))
        takes, own = (material.restless, None) if source else (material.labelled, odds / odds.sum())
        example = retimed(random, takes[random.choice(len(takes), p=own)])
        return Lesson.of(random, excerpt(random, example, 200 if source else 400))

    pool = [lesson(source) for source in random.choice(3, 30, p=SHARES)]
    for _ in range(steps):
        pool = [*pool[1 - _POOL :], lesson(random.choice(3, p=SHARES))]
        optimiser.zero_grad()
        lessons = [pool[index] for index in random.integers(len(pool), size=_BATCH)]
        _objective(random, network, lessons).backward()
        torch.nn.utils.clip_grad_norm_(network.values(), 2)
        optimiser.step()
        schedule.step()
    return as_arrays(network)


def random_network() -> dict[str, Tensor]:
    def drawn(gain: float, *shape: int) -> Tensor:
        return torch.randn(shape) * gain / shape[-2] ** 0.5

    outputs = scoring.HOLD_STEP + 1
    network = {
        "input": drawn(1, measures.MOMENT_MEASURES, CHANNELS),
        "input_bias": torch.zeros(CHANNELS),
        "layers": drawn(0.6, len(DILATIONS), 3 * CHANNELS, CHANNELS),
        "layer_biases": torch.zeros(len(DILATIONS), CHANNELS),
        "output": drawn(0.3, CHANNELS, outputs),
        "output_bias": -3.0 * (torch.arange(outputs) == scoring.MOVE_START),
        "span": drawn(1, measures.SPAN_MEASURES, UNITS),
        "score": drawn(0.5, UNITS, 1).flatten(),
    }
    return {name: array.requires_grad_() for name, array in network.items()}


def as_arrays(network: dict[str, Tensor]) -> Network:
    return {name: array.detach().numpy() for name, array in network.items()}


def describe(network: dict[str, Tensor], inputs: Tensor, present: Tensor) -> Tensor:
    """As `scoring.describe`, for several takes with gaps between, where `present` is zero."""
    hidden = (inputs @ network["input"] + network["input_bias"]) * present
    layers = zip(DILATIONS, network["layers"], network["layer_biases"], strict=True)
    for reach, weights, bias in layers:
        padded = pad(hidden.relu(), (0, 0, reach, reach))
        around = torch.hstack([padded[: -2 * reach], padded[reach:-reach], padded[2 * reach :]])
        hidden = (hidden + around @ weights + bias) * present
    return hidden.relu() @ network["output"] + network["output_bias"]


def move_scores(
    network: dict[str, Tensor], described: Tensor, starts: Tensor, lengths: Tensor, spans: Tensor
) -> Tensor:
    """As `scoring.move_scores`, for the listed moves alone."""
    both = torch.hstack([described, described[:, AS_INSIDE].cumsum(0)])
    first, last = both.index_select(0, starts), both.index_select(0, starts + lengths)
    inside = (last[:, -UNITS:] - first[:, -UNITS:]) / lengths[:, None]
    hidden = first[:, AS_START] + last[:, AS_END] + inside + spans @ network["span"]
    ends = first[:, scoring.MOVE_START] + last[:, scoring.MOVE_END]
    return hidden.relu() @ network["score"] + ends


def _objective(random: Generator, network: dict[str, Tensor], lessons: list[Lesson]) -> Tensor:
    """Return a value whose gradient is that of the negative log likelihood, a second."""
    inputs = [np.pad(lesson.moment_measures, ((0, _GAP), (0, 0))) for lesson in lessons]
    joined = torch.from_numpy(np.concatenate(inputs))
    described = describe(network, dropout(joined, DROPOUT), joined.any(dim=1, keepdim=True))
    arrays, values = as_arrays(network), described.detach().numpy()
    of_holds, of_moves, first = np.zeros((len(joined), 3), dtype=np.float32), [], 0
    for lesson in lessons:
        rows = slice(first, first + len(lesson.allowed))
        gradient = _gradient(arrays, values[rows], lesson)
        starts, lengths = np.nonzero(np.abs(gradient.moves) > 1e-4)
        sizes = gradient.moves[starts, lengths]
        kept = np.abs(sizes) > _LEAST_GRADIENT * random.random(len(sizes))
        starts, lengths, sizes = starts[kept], lengths[kept], sizes[kept]
        sizes = np.sign(sizes) * np.abs(sizes).clip(_LEAST_GRADIENT)
        of_moves.append(
            (starts + first, lengths, lesson.span_measures[:, starts, lengths].T, sizes)
        )
        of_holds[rows] = np.column_stack(
            [*gradient.holds, scoring.HOLD_STEP_SCALE * gradient.held()]
        )
        first = rows.stop + _GAP
    *moves, sizes = (torch.from_numpy(np.concatenate(part)) for part in zip(*of_moves, strict=True))
    holds = described[:, scoring.HOLD_START :] * torch.from_numpy(of_holds)
    return (move_scores(network, described, *moves) @ sizes + holds.sum()) * RATE / len(joined)


def _gradient(network: Network, described: Floats, lesson: Lesson) -> Spans:
    moves = scoring.move_scores(network, described, lesson.span_measures)
    holds = scoring.described_holds(described)
    free, total = chances(Spans(moves, holds))
    penalised = np.where(lesson.allowed, moves, moves - _FORBIDDEN_NATS)
    marked, allowed = chances(Spans(penalised, holds + lesson.hold_penalties))
    possible = total - allowed < 40 + 0.6 * len(moves)  # or else no tiling fits the marks
    return Spans((free.moves - marked.moves) * possible, (free.holds - marked.holds) * possible)
