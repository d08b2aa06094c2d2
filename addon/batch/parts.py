"""One take's clips as a file, from which a batch later puts the set's one file together."""

import json
from collections.abc import Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from ...core.formats import reading, replacing
from ...core.values import TakecutError
from ..clips.performance import Performance


def write_part(path: Path, clips: Sequence[Performance], meshes: int) -> None:
    """Store clips, with the number of meshes that their take's character has."""
    about, arrays = [], []
    for clip in clips:
        keys = {mesh: list(weights) for mesh, weights in clip.weights.items()}
        home = None if clip.home is None else clip.home.tolist()
        about.append([clip.name, clip.rate, list(clip.worlds), keys, clip.facts, home])
        arrays += [list(clip.worlds.values()), *(list(w.values()) for w in clip.weights.values())]
    with replacing(path) as partial:
        np.savez(
            partial,
            *(np.array(one, np.float32) for one in arrays),
            about=json.dumps([meshes, about]),
        )


def read_part(path: Path) -> tuple[list[Performance], int]:
    """Invert `write_part`."""
    try:
        with reading(path), np.load(path, allow_pickle=False) as stored:
            meshes, about = json.loads(str(stored["about"]))
            arrays = (stored[f"arr_{number}"] for number in range(len(stored) - 1))
            clips = []
            for name, rate, bones, keys, facts, home in about:
                worlds = dict(zip(bones, next(arrays).astype(float), strict=True))
                weights = {mesh: dict(zip(keys[mesh], next(arrays), strict=True)) for mesh in keys}
                clips.append(
                    Performance(name, rate, worlds, weights, facts, home and np.array(home))
                )
    except (ValueError, KeyError, EOFError, BadZipFile):
        raise TakecutError(f"{path} is damaged: delete it, and run the command again") from None
    return clips, meshes
