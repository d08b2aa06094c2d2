"""How a model does on performers that it has not seen, and how sure it should therefore be."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from takecut.naming.model import OTHER, Model
from takecut.naming.recognition import SURE
from takecut.numeric.arrays import Floats, Ints
from takecut.values.curve import Curve

from .examples import Example

FOLDS = 4

_BANDS = (0, SURE, 0.7, 0.85, 0.95, 1)


def fold_of(subject: int) -> int:
    """Return which model must not see this subject."""
    return subject % FOLDS


def held_out(models: Sequence[Model], examples: Sequence[Example]) -> tuple[Floats, Ints]:
    """Return each checked span's probabilities from its fold's model, and its true kind's index."""
    checked = [example for example in examples if not example.ongoing]
    readings = [
        models[fold_of(e.subject)].read(Curve(e.limbs, 0, 1), e.rate, [(e.first, e.last)])
        for e in checked
    ]
    truth = [models[0].kinds.index(example.kind) for example in checked]
    return np.vstack([reading.probabilities for reading in readings]), np.array(truth)


def falsely_named(models: Sequence[Model], examples: Sequence[Example]) -> float:
    """Return the share of two-second windows in the stretches of no kind that get a kind."""
    named = []
    for e in (example for example in examples if example.ongoing and example.kind == OTHER):
        length, model = round(2 * e.rate), models[fold_of(e.subject)]
        spans = [(first, first + length) for first in range(e.first, e.last - length, length)]
        probabilities = model.read(Curve(e.limbs, 0, 1), e.rate, spans).probabilities
        named.append(np.delete(probabilities, model.kinds.index(OTHER), axis=1).max(axis=1) >= SURE)
    return float(np.concatenate(named).mean())


def temperature(probabilities: Floats, truth: Ints) -> float:
    """Return what to divide the scores by, so that the true kinds are as likely as they can be."""
    scores = np.log(probabilities)

    def loss(divisor: float) -> float:
        return float(-log_softmax(scores / divisor, axis=1)[np.arange(len(truth)), truth].mean())

    return float(minimize_scalar(loss, bounds=(0.3, 3), method="bounded").x)


def report(kinds: Sequence[str], probabilities: Floats, truth: Ints) -> str:
    """Return two Markdown tables: accuracy by kind, and accuracy by the model's confidence."""
    other, best, sure = kinds.index(OTHER), probabilities.argmax(axis=1), probabilities.max(axis=1)
    said = np.where(sure >= SURE, best, other)
    wrong = (said != truth) & (said != other)
    lines = ["| Kind | Spans | Right | Wrong | Most often taken for |", "|---|---|---|---|---|"]
    for index in np.unique(truth):
        own = truth == index
        mistakes = "".join(kinds[kind] for kind, _ in Counter(said[own & wrong]).most_common(1))
        shares = f"{np.mean(said[own] == index):.2f} | {wrong[own].mean():.2f}"
        lines.append(f"| {kinds[index]} | {own.sum()} | {shares} | {mistakes} |")
    lines += ["", "| Mean probability | Spans | Right |", "|---|---|---|"]
    bands = np.digitize(sure, _BANDS[1:-1])
    for band in (bands == index for index in np.unique(bands)):
        right = np.mean(best[band] == truth[band])
        lines.append(f"| {sure[band].mean():.2f} | {band.sum()} | {right:.2f} |")
    return "\n".join(lines)
