"""A vocabulary as JSON: names and numbers only."""

from os import PathLike
from typing import Any

import numpy as np

from ..matching.descriptions import Excerpt, description_of
from ..matching.signature import Signature
from ..matching.vocabulary import Example, Vocabulary
from ..values.errors import TakecutError
from .documents import document_of, dump
from .files import read_with
from .results import pack_floats, unpack_floats

FORMAT, VERSION = "takecut-vocabulary", 2


def vocabulary_to_json(vocabulary: Vocabulary) -> str:
    """Write a vocabulary as JSON.

    Args:
        vocabulary: From `Vocabulary.learn` or `read_vocabulary`.

    Returns:
        The text of its file.

    Example:
        >>> Path("names.json").write_text(vocabulary_to_json(vocabulary), "utf-8")
    """
    name, channels = vocabulary.space
    examples = []
    for example in vocabulary.examples:
        means, covariances = example.signature.means, example.signature.covariances
        rows, columns = np.triu_indices(means.shape[1])
        examples.append(
            {
                "name": example.name,
                "level": example.level,
                "seconds": round(example.signature.seconds, 2),
                "means": _rounded(means.tolist()),
                "covariances": _rounded(covariances[:, rows, columns].tolist()),
                "typed": example.typed,
                "side": example.side,
                "excerpts": [
                    {"rate": e.rate, "span": e.span, "limbs": pack_floats(e.limbs)}
                    for e in example.signature.excerpts
                ],
            }
        )
    head = {"format": FORMAT, "version": VERSION, "space": name, "channels": channels}
    return dump(head | {"examples": examples}) + "\n"


def vocabulary_from_json(text: str) -> Vocabulary:
    with document_of(text, FORMAT, VERSION) as document:
        name, channels = document["space"], int(document["channels"])
        size = {"limbs": channels - 1, "series": channels}[name]
        examples = []
        for entry in document["examples"]:
            means = np.array(entry["means"], dtype=float).reshape(2, size)
            halves = np.array(entry["covariances"], dtype=float).reshape(2, size * (size + 1) // 2)
            covariances = np.empty((2, size, size))
            rows, columns = np.triu_indices(size)
            covariances[:, rows, columns] = covariances[:, columns, rows] = halves
            sound = np.isfinite(means).all() and np.isfinite(halves).all()
            if not (sound and entry["name"].strip() and entry["level"] in ("actions", "moves")):
                raise ValueError
            # Version 1 has no excerpts, and so goes by the statistics alone.
            excerpts = tuple(_excerpt(one, channels) for one in entry.get("excerpts", ()))
            description = description_of(excerpts) if excerpts else None
            seconds, side = float(entry["seconds"]), str(entry.get("side", ""))
            signature = Signature(seconds, means, covariances, description, excerpts)
            examples.append(
                Example(entry["name"], entry["level"], signature, bool(entry.get("typed")), side)
            )
        if not examples:
            raise TakecutError("the vocabulary holds no class")
        return Vocabulary((name, channels), tuple(examples))


def read_vocabulary(path: str | PathLike[str]) -> Vocabulary:
    """Read a vocabulary, written by this release or an earlier one.

    Args:
        path: A file that `vocabulary_to_json` or `takecut vocabulary` wrote.

    Returns:
        The vocabulary, to pass to `segment`.

    Raises:
        TakecutError: The file is unreadable, damaged, or from a newer release.

    Example:
        >>> takecut.segment("next.bvh", vocabulary=read_vocabulary("names.json"))
    """
    return read_with(vocabulary_from_json, path)


def _excerpt(stored: Any, channels: int) -> Excerpt:
    limbs, rate = unpack_floats(stored["limbs"]).reshape(-1, channels), float(stored["rate"])
    first, last = map(int, stored["span"])
    if not (0 <= first < last <= len(limbs) and 0 < rate < 1000 and np.isfinite(limbs).all()):
        raise ValueError
    return Excerpt(limbs, rate, (first, last))


def _rounded(rows: list[list[float]]) -> list[list[float]]:
    return [[float(f"{value:.5g}") for value in row] for row in rows]
