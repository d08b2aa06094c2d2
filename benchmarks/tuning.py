"""How much of `auto`'s accuracy is owed to tuning: its plateau, and leave-one-take-out figures.

    TAKECUT_DATA=... python benchmarks/tuning.py

Each tuned constant is varied alone. Each take is then scored with the variant that does best on the
other takes.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import numpy as np
from labelled import action_scores, show, takes

import takecut
from takecut import Segmentation
from takecut.auto import actions, levels, moves, rests
from takecut.grouping import features, gaussians, merging

MODULES = (actions, features, gaussians, levels, merging, moves, rests)
ACTION_CONSTANTS = {
    "CLASS_COST": (11.5, 13, 16, 18),
    "STARTING_SECONDS": ((1.7, 2.3), (2.0, 3.0)),
    "CUT_COST": (3, 5),
    "FLOOR": (0.013, 0.02),
    "SHARED_VARIANCE": (0.04, 0.09),
    "DIMENSIONS": (12, 20),
    "VELOCITY_WEIGHT": (0.35, 0.7),
    "REST_WEIGHT": (2, 7),
    "ACTION_NATS": (4, 8),
    "LEAD_IN": (0.5, 0.8),
}
Scorer = Callable[[Path, Segmentation], list[float]]


def variants(constants: dict[str, tuple[float, ...]]) -> Iterator[str]:
    """Yield each variant's name while it is in force."""
    yield "defaults"
    for name, values in constants.items():
        for value in values:
            with ExitStack() as stack:
                for module in MODULES:
                    if hasattr(module, name):
                        stack.enter_context(patch.object(module, name, value))
                yield f"{name} = {value}"


def scored(folders: list[str], score: Scorer) -> list[list[float]]:
    some = [pair for folder in folders for pair in takes(folder).items()]
    return [score(path, takecut.segment(take)) for path, take in some]


def left_out(table: np.ndarray, merit: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """From (variants, takes, figures), return each take's figures under the others' favourite."""
    count = table.shape[1]
    others = (table * (np.arange(count) != take)[:, None] for take in range(count))
    return table[[merit(rest).argmax() for rest in others], np.arange(count)]


def tune_actions() -> None:
    table = []
    for name in variants(ACTION_CONSTANTS):
        table.append(scored(["actions"], lambda path, found: action_scores(path, found.actions)))
        show(f"{name}: Hamming, ARI, F 1 s, F 0.5 s", *np.mean(table[-1], axis=0))
    held_out = left_out(np.array(table), lambda rest: -rest[:, :, 0].sum(axis=1))
    show("LEAVE ONE OUT: Hamming, ARI, F 1 s, F 0.5 s", *held_out.mean(axis=0))


if __name__ == "__main__":
    tune_actions()
