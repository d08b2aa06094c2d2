"""Train the networks that score moves, from the folders `corpus` and `shoots` in $TAKECUT_DATA."""

import argparse
import os
from pathlib import Path

import numpy as np
import torch

from takecut.auto.scoring import WEIGHTS

from .examples import FOLDS, Material, read_material
from .fitting import fit

NETWORKS, STEPS = 3, 4000


def train(material: Material, path: Path, networks: int, steps: int, seed: int = 0) -> None:
    torch.set_num_threads(1)
    fitted = fit(material, networks, steps, seed)
    np.savez(path, **{name: np.float16([one[name] for one in fitted]) for name in fitted[0]})


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.cutting", description=__doc__)
    parser.add_argument("--networks", type=int, default=NETWORKS)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--folds", type=Path, help="write 0.npz, 1.npz... here instead, each without some subjects"
    )
    given = parser.parse_args()
    material = read_material(Path(os.environ["TAKECUT_DATA"]))
    effort = given.networks, given.steps, given.seed
    if given.folds is None:
        train(material, WEIGHTS, *effort)
        return
    given.folds.mkdir(parents=True, exist_ok=True)
    for fold in range(FOLDS):
        train(material.without(fold), given.folds / f"{fold}.npz", *effort)


if __name__ == "__main__":
    main()
