"""The examples that the model learns from: labelled spans of real takes, and generated moves."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from takecut.formats import read_take
from takecut.motion.features import SAMPLE_RATE, Motion
from takecut.motion.limbs import FEET, KNEES, STANDING, points
from takecut.motion.repair import repaired
from takecut.naming.model import OTHER
from takecut.numeric.arrays import Floats
from takecut.numeric.smoothing import smoothed

from .mime import LEAD_SECONDS, Mime
from .recipes import RECIPES

LABELS = Path(__file__).with_name("labels")

GENERATED = 0
"""Stands for the subject of a generated example."""

_GENERATED_PER_KIND = 500
_SAME_SUBJECT = {64: 63, 73: 70, 123: 70, 84: 74, 139: 77, 102: 78, 122: 83, 117: 85, 121: 90}
_SAME_SUBJECT |= {105: 91, 103: 93, 106: 141, 34: 33, 61: 60} | dict.fromkeys(range(19, 24), 18)
"""These repeat another subject's trials, or share a scene with them."""
_PLAYED_BACKWARDS = {
    "get up": "lie down",
    "lie down": "get up",
    "sit down": "stand up",
    "stand up": "sit down",
} | {kind: kind for kind in ("bow", "squat", "lunge", "pick up", "reach", "wave", "drink")}


@dataclass(frozen=True, eq=False)
class Example:
    """Samples `first` up to `last` of a "limbs" curve, which has `rate` samples a second.

    Attributes:
        ongoing: The span is a stretch of its kind, of which any few seconds are an example.
    """

    kind: str
    subject: int
    limbs: Floats
    rate: float
    first: int
    last: int
    ongoing: bool = False


def subject_of(take: str) -> int:
    """Return who performs a CMU trial such as "13_01"."""
    number = int(take.partition("_")[0])
    return _SAME_SUBJECT.get(number, number)


def captured_examples(data: Path) -> list[Example]:
    """Return the labelled spans of the takes in `corpus` and `shoots`."""

    @cache
    def sampled(take: str) -> tuple[Floats, float, float]:
        motion = Motion.of(repaired(read_take(data / "corpus" / f"{take}.bvh"), 0))
        return motion.limbs.astype(np.float32), motion.rate, motion.step

    examples = []
    for row, ongoing in _rows(data):
        limbs, rate, step = sampled(row["take"])
        first, last = (min(round(int(row[edge]) / step), len(limbs)) for edge in ("start", "end"))
        subject = subject_of(row["take"])
        examples.append(Example(row["label"], subject, limbs, rate, first, last, ongoing))
    return examples


def generated_examples(random: np.random.Generator) -> list[Example]:
    """Return some hundreds of examples from each recipe."""
    kinds = [*RECIPES, OTHER, OTHER] * _GENERATED_PER_KIND
    return [generated_example(kind, random) for kind in kinds]


def generated_example(kind: str, random: np.random.Generator) -> Example:
    """Act out a recipe, which differs every time."""
    mime, lead = Mime(random), round(LEAD_SECONDS * SAMPLE_RATE)
    RECIPES[kind](mime)
    limbs = mime.limbs().astype(np.float32)
    return Example(kind, GENERATED, limbs, SAMPLE_RATE, lead, len(limbs) - lead + 1)


def played_backwards(examples: list[Example]) -> Iterator[Example]:
    """Yield the examples that still have a name when reversed: getting up becomes lying down."""
    for example in examples:
        if kind := _PLAYED_BACKWARDS.get(example.kind):
            limbs, samples = example.limbs[::-1].copy(), len(example.limbs)
            limbs[:, len(STANDING) :] *= -1
            first, last = samples - example.last, samples - example.first
            yield replace(example, kind=kind, limbs=limbs, first=first, last=last)


def on_the_spot(examples: list[Example]) -> Iterator[Example]:
    """Yield each run, walk and climb without its travel: running in place, and marking time."""
    for example in examples:
        if kind := {"run": "run in place", "walk": OTHER}.get(example.kind):
            limbs = example.limbs.copy()
            legs, inside = (
                points(limbs)[:, FEET.start : KNEES.stop],
                slice(example.first, example.last),
            )
            usual = legs[inside].mean(axis=0)
            lift = legs[..., 2] - legs[inside, :, 2].min(axis=0)
            legs[..., 1] = 0.15 * (legs[..., 1] - usual[:, 1]) + [0, 0, 0.12, 0.12]
            legs[:, 2:, 1] += 0.6 * lift[:, :2]  # the knee comes forward as the foot rises
            limbs[:, len(STANDING) : -2] = 0
            yield replace(example, kind=kind, limbs=limbs)
        elif example.kind == "climb":
            limbs = example.limbs.copy()
            rise = limbs[:, -2]
            rise -= smoothed(rise, example.rate / 2)
            yield replace(example, kind=OTHER, limbs=limbs)


def _rows(data: Path) -> Iterator[tuple[dict[str, str], bool]]:
    def read(path: Path) -> Iterator[dict[str, str]]:
        return csv.DictReader(path.read_text("utf-8").splitlines())

    yield from ((row, False) for row in read(LABELS / "spans.csv"))
    yield from ((row, True) for row in read(LABELS / "stretches.csv"))
    for path in sorted((data / "shoots").glob("*.clips.csv")):
        take = path.name.partition(".")[0]
        # There, "other" marks motion that was not judged.
        yield from ((row | {"take": take}, False) for row in read(path) if row["label"] != OTHER)
