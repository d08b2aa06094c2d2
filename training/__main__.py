"""Train the naming model, measure it on subjects that it has not seen, and write it into core/."""

import argparse
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from takecut.naming.model import WEIGHTS, Model

from .evaluation import FOLDS, falsely_named, fold_of, held_out, report, temperature
from .examples import (
    GENERATED,
    captured_examples,
    generated_examples,
    on_the_spot,
    played_backwards,
)
from .network import fitted
from .variation import calm_motion, chances, varied_inputs

_DRAWS, _DRAWS_AT_ONCE, _EPOCHS = 160_000, 500, 4


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    data = os.environ.get("TAKECUT_DATA")
    parser.add_argument(
        "--data", type=Path, default=data, required=not data, help="default: $TAKECUT_DATA"
    )
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="default: the shipped model")
    parser.add_argument(
        "--folds",
        type=Path,
        default=Path("out/folds"),
        help="a folder for the models that each leave out some subjects; default: %(default)s",
    )
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if not (given.data / "corpus").is_dir():
        parser.error(f"{given.data} holds no folder named corpus")
    torch.set_num_threads(1)  # the result must not depend on the count of cores
    random = np.random.default_rng(given.seed)

    captured = captured_examples(given.data)
    examples = captured + generated_examples(random)
    examples += [*played_backwards(examples), *on_the_spot([e for e in captured if not e.ongoing])]
    kinds = tuple(sorted({example.kind for example in examples}))
    drawn = [examples[index] for index in random.choice(len(examples), _DRAWS, p=chances(examples))]
    batches = (drawn[at : at + _DRAWS_AT_ONCE] for at in range(0, _DRAWS, _DRAWS_AT_ONCE))
    calm = calm_motion(captured)
    inputs = np.concatenate(
        [varied_inputs(batch, calm, random).astype(np.float16) for batch in batches]
    )
    labels = np.array([kinds.index(example.kind) for example in drawn])
    folds = np.array([-1 if e.subject == GENERATED else fold_of(e.subject) for e in drawn])

    def trained(without: int) -> Model:
        rows = np.flatnonzero(folds != without)
        return Model(kinds, fitted(inputs, labels, rows, _EPOCHS, given.seed))

    models = [trained(fold) for fold in range(FOLDS)]
    divisor = temperature(*held_out(models, captured))
    *models, whole = (_cooled(model, divisor) for model in (*models, trained(FOLDS)))
    whole.save(given.out)
    given.folds.mkdir(parents=True, exist_ok=True)
    for fold, model in enumerate(models):
        model.save(given.folds / f"{fold}.npz")
    print(f"Temperature: {divisor:.2f}", report(kinds, *held_out(models, captured)), sep="\n\n")
    print(f"\nMotion of no kind that gets one: {falsely_named(models, captured):.2f}")


def _cooled(model: Model, divisor: float) -> Model:
    last = {name: model.arrays[name] / divisor for name in ("kind.weight", "kind.bias")}
    return replace(model, arrays={**model.arrays, **last})


if __name__ == "__main__":
    main()
