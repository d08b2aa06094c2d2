import csv
from collections import Counter
from functools import cache

import numpy as np
import pytest

from takecut.formats import read_take
from takecut.motion.features import SAMPLE_RATE, Motion
from takecut.naming.inputs import STEPS, mirrored, span_inputs
from takecut.naming.model import OTHER, WEIGHTS, Model, shipped_model
from takecut.naming.recognition import SURE, kind_named
from takecut.values.curve import Curve
from tests.real_data import DATA, needs
from training.examples import LABELS, generated_example, played_backwards
from training.recipes import RECIPES

REVERSED = {"get up": "lie down", "stand up": "sit down"}
CAPTURED = (
    *("cartwheel", "climb", "dance", "flip", "hop", "push", "roll", "sweep", "wipe"),
    *("run", "walk", "walk backward"),
)


def fresh(kind, count):
    """Generated examples that training, which is seeded with 0, has not seen."""
    random = np.random.default_rng(12345)
    examples = [generated_example(REVERSED.get(kind, kind), random) for _ in range(count)]
    return list(played_backwards(examples)) if kind in REVERSED else examples


def read(example, change=lambda limbs: limbs):
    curve = Curve(change(example.limbs), 0, 1)
    return shipped_model().read(curve, example.rate, [(example.first, example.last)])


def said(reading):
    [row] = reading.probabilities
    return shipped_model().kinds[row.argmax()] if row.max() >= SURE else OTHER


@cache
def labelled():
    return list(csv.DictReader((LABELS / "spans.csv").read_text("utf-8").splitlines()))


def test_every_kind_is_tested_and_there_are_over_forty():
    assert sorted(shipped_model().kinds) == sorted([*RECIPES, *REVERSED, *CAPTURED])
    assert len(shipped_model().kinds) > 40
    assert {row["label"] for row in labelled()} <= set(shipped_model().kinds)


@pytest.mark.parametrize("kind", [*RECIPES, *REVERSED])
def test_a_generated_kind_is_named(kind):
    names = Counter(said(read(example)) for example in fresh(kind, 10))
    assert names[kind] >= 8, names


@needs("corpus")
@pytest.mark.parametrize("kind", CAPTURED)
def test_a_captured_kind_is_named(kind):
    """These spans were trained on, so this guards the code and the file, and measures nothing."""
    rows = [row for row in labelled() if row["label"] == kind]
    names = Counter()
    for row in rows[:: len(rows) // 4][:4]:
        motion = Motion.of(read_take(DATA / "corpus" / f"{row['take']}.bvh"))
        span = int(row["start"]), int(row["end"])
        names[said(shipped_model().read(motion.curve(motion.limbs), motion.fps, [span]))] += 1
    assert names[kind] >= 3, names


@pytest.mark.parametrize("kind", ["kick", "drink"])
def test_the_leading_side_is_named(kind):
    for example in fresh(kind, 5):
        limbs = example.limbs[example.first : example.last]
        assert str(kind_named(kind, limbs)) == f"{kind} right"
        assert str(kind_named(kind, mirrored(limbs))) == f"{kind} left"


def test_no_side_leads_when_both_hands_work():
    [example] = fresh("stretch", 1)
    assert str(kind_named("wave", example.limbs)) == "wave"


def test_a_mirrored_move_reads_the_same():
    [example] = fresh("throw", 1)
    one, other = read(example), read(example, mirrored)
    np.testing.assert_allclose(one.probabilities, other.probabilities, atol=1e-6)
    np.testing.assert_allclose(one.embeddings, other.embeddings, atol=1e-6)


def test_the_nearest_embedding_is_of_the_same_kind():
    kinds = np.repeat(["kick", "bow", "wave", "squat", "throw"], 4)
    examples = [example for kind in kinds[::4] for example in fresh(kind, 4)]
    points = np.vstack([read(example).embeddings for example in examples])
    np.testing.assert_allclose(np.linalg.norm(points, axis=1), 1)
    assert np.mean(kinds[(points @ points.T - np.eye(len(kinds))).argmax(axis=1)] == kinds) >= 0.95


def test_shapeless_motion_gets_no_name():
    [example], random = fresh("shrug", 1), np.random.default_rng(0)
    drift = np.cumsum(random.normal(0, 0.004, (900, 25)), axis=0)
    curve = Curve(example.limbs[0] + drift - drift.mean(axis=0), 0, 1)
    reading = shipped_model().read(curve, SAMPLE_RATE, [(at, at + 30) for at in range(0, 900, 30)])
    named = np.delete(reading.probabilities, shipped_model().kinds.index(OTHER), axis=1)
    assert np.mean(named.max(axis=1) >= SURE) <= 0.1


@pytest.mark.parametrize("samples", [2, 3, 40])
@pytest.mark.parametrize("spans", [[], [(0, 1)], [(0, 10_000), (-5, 2), (9_000, 9_001), (1, 1)]])
def test_any_span_of_any_curve_can_be_read(samples, spans):
    curve = Curve(fresh("bow", 1)[0].limbs[:samples], 3.5, 2.0)
    reading = shipped_model().read(curve, 30, spans)
    assert reading.embeddings.shape == (len(spans), 128)
    np.testing.assert_allclose(reading.probabilities.sum(axis=1), np.ones(len(spans)))


def test_a_span_reads_the_same_alone_as_among_many():
    [example] = fresh("wave", 1)
    curve, spans = Curve(example.limbs, 0, 1), [(at % 30, 31 + at % 17) for at in range(700)]
    many, one = (shipped_model().read(curve, SAMPLE_RATE, some) for some in (spans, spans[-1:]))
    np.testing.assert_allclose(many.probabilities[-1:], one.probabilities, atol=1e-5)


def test_moments_outside_the_take_are_blank():
    limbs = fresh("bow", 1)[0].limbs
    [inputs] = span_inputs(limbs, SAMPLE_RATE, np.array([0]), np.array([20]))
    assert inputs.any(axis=1).tolist() == [True] * STEPS + [False] * 3 + [True] * 3


def test_the_file_is_small_and_plain(tmp_path):
    assert WEIGHTS.stat().st_size <= 3_000_000
    shipped_model().save(tmp_path / "copy.npz")
    assert Model.load(tmp_path / "copy.npz").kinds == shipped_model().kinds
