"""Whole moves on made-up takes, and the two levels that follow from them."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import takecut
from takecut import Take
from takecut.auto import levels
from takecut.motion.features import Motion
from takecut.values.draft import HOLD_CLASS, ONE_OFF_CLASS, Constraints, Tiling
from takecut.values.segment import HOLD
from tests.core.samples import sample

FPS = 60


@cache
def paused_squats(pause=FPS):
    """Three squats that each stay down for so many frames, between waits; and their frames."""
    take, truth = sample(0, (("squat", 6.6),), fps=FPS)
    frames, spans = [0] * 90, []
    for move in truth.moves:
        middle = (move.start + move.end) // 2
        own = [*range(move.start, middle), *[middle] * pause, *range(middle, move.end)]
        spans.append((len(frames), len(frames) + len(own)))
        frames += own + own[-1:] * 90
    sway = 0.001 * np.sin(np.arange(len(frames)) / 9)[:, None, None] * take.values[0]
    return replace(take, values=take.values[frames] + sway), spans


def moving(segments):
    return [(s.start, s.end) for s in segments if s.kind.name not in (HOLD, "idle")]


def without_arms(take):
    arms = range(take.names.index("LeftShoulder"), take.names.index("LeftUpLeg"))
    kept = [joint for joint in range(len(take.names)) if joint not in arms]
    parents = [kept.index(take.parents[j]) if take.parents[j] >= 0 else -1 for j in kept]
    return Take(take.values[:, kept], take.fps, parents=tuple(parents))


# Without limbs to tell them apart, a long squat is as likely to be sitting down and standing up.
@pytest.mark.parametrize(("rig", "pause"), [(replace, FPS), (without_arms, FPS // 4)])
def test_a_pause_at_the_top_is_inside_the_move(rig, pause):
    take, spans = paused_squats(pause)
    found = takecut.segment(rig(take))
    assert np.array(moving(found.moves)) == pytest.approx(np.array(spans), abs=0.4 * FPS)
    assert len({move.label for move in found.moves} - {HOLD}) == 1
    for action in found.actions:
        assert not any(start + 0.4 * FPS < action.start < end - 0.4 * FPS for start, end in spans)


def test_a_finer_detail_parts_each_move_at_its_top():
    take, spans = paused_squats()
    halves = moving(takecut.segment(take, detail=2).moves)
    assert len(halves) == 2 * len(spans)
    for (_, top), span in zip(halves[::2], spans, strict=True):
        assert top == pytest.approx(np.mean(span), abs=0.6 * FPS)


@pytest.mark.parametrize(("seconds", "counts"), [(3.5, [1]), (20, range(24, 29))])
def test_a_wave_is_one_move_unless_it_goes_on(seconds, counts):
    take, _ = sample(0, (("idle", 2.0), ("wave", seconds), ("idle", 2.0)))
    assert len(moving(takecut.segment(take).moves)) in counts


def test_a_table_is_cut_at_its_excursions():
    times = np.arange(600) / 30
    bumps = [np.exp(-(((times - top) / 0.6) ** 4)) for top in (3, 7.5, 11, 16.5)]
    noise = np.random.default_rng(0).normal(size=(600, 3)) / 200
    values = np.transpose(bumps) @ [[1, 0, 1], [0, 1, -1], [1, 0, 1], [-1, 1, 0]] + noise
    middles = np.mean(moving(takecut.segment(Take(values, 30)).moves), axis=1)
    assert middles / 30 == pytest.approx([3, 7.5, 11, 16.5], abs=0.3)


def random_tiling(random, count, classes):
    bounds = np.r_[0, np.sort(random.choice(np.arange(1, 300), count, replace=False)), 300]
    return Tiling(bounds, random.choice(classes, count + 1), random.random(count + 1))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 9999), st.integers(0, 30), st.integers(0, 12), st.integers(-3, 3))
def test_actions_follow_the_moves_and_fixed_cuts_stay(seed, move_cuts, action_cuts, detail):
    random = np.random.default_rng(seed)
    fixed = Constraints((int(random.integers(1, 300)),))
    motion = replace(Motion.of(Take(random.normal(size=(300, 2)), 10)), fixed_actions=fixed)
    whole = random_tiling(random, move_cuts, [HOLD_CLASS, ONE_OFF_CLASS, 0]).constrained(fixed)
    actions = random_tiling(random, action_cuts, [0, 1, 2]).constrained(fixed)

    moves = levels.finer(motion, whole, detail)
    followed = levels.following(motion, actions, moves)
    assert set(whole.bounds) <= set(moves.bounds)
    assert {0, *fixed.cuts, 300} <= set(followed.bounds)
    shown = levels.inside(followed, levels.coarser(motion, moves, detail, followed))
    assert set(followed.bounds) <= set(shown.bounds)
    assert min(np.diff(t.bounds).min() for t in (moves, followed, shown)) > 0
    for (start, end), label in zip(pairwise(moves.bounds), moves.classes, strict=True):
        assert label == HOLD_CLASS or not any(start < cut < end for cut in shown.bounds)

    for start, end in pairwise(levels.lengthened(motion, moves, 2).bounds):
        assert end - start >= 20 or {start, end} <= {0, *fixed.cuts, 300}


def test_a_repeat_that_is_out_of_step_keeps_the_class_of_the_others():
    take, truth = sample(0, (("squat", 15.4),), fps=FPS)
    last = truth.moves[-1].start
    slowed = np.arange(last, take.frames - 1, 0.6).round().astype(int)
    found = takecut.segment(replace(take, values=take.values[np.r_[:last, slowed]]))
    assert [move.label for move in found.moves if move.label != HOLD] == ["squat"] * 7
