"""Train the networks that score moves, from the folders `corpus` and `shoots` in $TAKECUT_DATA.

Each network leaves out one group of subjects. Takecut uses their mean, and the benchmark measures
each on the subjects that it never saw. This takes about six minutes on one core.
"""

import os
from pathlib import Path
from typing import Any

import numpy as np
import torch

from takecut.auto.scoring import WEIGHTS

from .examples import FOLDS, read_material
from .fitting import fit

if __name__ == "__main__":
    torch.set_num_threads(1)
    material = read_material(Path(os.environ["TAKECUT_DATA"]))
    networks = []
    for fold in range(FOLDS):
        networks.append(fit(material.without(fold), seed=fold))
        print(f"trained network {fold + 1} of {FOLDS}", flush=True)
    arrays: dict[str, Any] = {
        name: np.array([one[name] for one in networks], np.float16) for name in networks[0]
    }
    np.savez(WEIGHTS, **arrays)
