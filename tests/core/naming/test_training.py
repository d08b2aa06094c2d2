import numpy as np
import pytest

from takecut.motion.features import SAMPLE_RATE
from takecut.naming.inputs import mirrored, span_inputs
from takecut.naming.model import Model, shipped_model
from takecut.values.curve import Curve
from training.evaluation import fold_of, temperature
from training.examples import generated_example, subject_of
from training.variation import chances, varied_inputs

KINDS = ("bow", "kick", "other")


def examples(count, seed):
    random = np.random.default_rng(seed)
    return [generated_example(kind, random) for kind in KINDS * count]


def varied(some, seed):
    calm = np.tile(some[0].limbs[0], (1000, 1))
    return varied_inputs(some, calm, np.random.default_rng(seed))


def test_variations_follow_the_seed():
    some = examples(3, 0)
    assert np.array_equal(varied(some, 1), varied(some, 1))
    assert not np.allclose(varied(some, 1), varied(some, 2), atol=0.1)


def test_a_kind_with_many_examples_is_drawn_no_more_often():
    some = examples(1, 0)
    assert chances([*some, *[some[0]] * 9])[1] == pytest.approx(chances(some)[1])


def test_repeated_trials_are_left_out_together():
    assert fold_of(subject_of("139_16")) == fold_of(subject_of("77_16"))


def test_the_temperature_undoes_too_much_confidence():
    random = np.random.default_rng(0)
    true = random.dirichlet(np.ones(5), 4000)
    truth = (true.cumsum(axis=1) < random.random((4000, 1))).sum(axis=1)
    assert temperature(true**2, truth) == pytest.approx(2, abs=0.15)


def test_numpy_computes_what_pytorch_does():
    torch = pytest.importorskip("torch")
    from training.network import Network

    model, [example, *_] = shipped_model(), examples(1, 0)
    span = np.array([example.first]), np.array([example.last])
    both = [span_inputs(c, SAMPLE_RATE, *span) for c in (example.limbs, mirrored(example.limbs))]
    network = Network(both[0].shape[2], len(model.kinds)).eval()
    network.load_state_dict({name: torch.tensor(array) for name, array in model.arrays.items()})
    expected = network(torch.tensor(np.concatenate(both))).mean(0).softmax(0).detach()
    reading = model.read(Curve(example.limbs, 0, 1), SAMPLE_RATE, [(example.first, example.last)])
    np.testing.assert_allclose(reading.probabilities[0], expected, atol=1e-5)


def test_a_small_model_learns():
    pytest.importorskip("torch")
    from training.network import fitted

    inputs = varied(examples(30, 0) * 3, 0).astype(np.float16)
    rows = np.arange(len(inputs))
    model = Model(KINDS, fitted(inputs, rows % 3, rows, epochs=25, seed=0))
    best = [
        model.read(Curve(e.limbs, 0, 1), e.rate, [(e.first, e.last)]).probabilities.argmax()
        for e in examples(7, 1)
    ]
    assert np.mean(best == np.arange(21) % 3) >= 0.8
