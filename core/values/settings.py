"""Every setting of a segmentation, declared once. The command line and the panel derive from it."""

from dataclasses import dataclass
from typing import Any, Literal

from .errors import TakecutError
from .options import check_values, options_of, setting

Level = Literal["actions", "moves"]
Method = Literal["auto", "gp-hsmm", "ts-wmcs"]

DETAILS = range(-3, 4)
"""The values of Detail, from the coarsest to the finest."""


def _length(label: str, about: str, *methods: Method) -> Any:
    return setting(None, label, about, float, "seconds", (0.05, 600), methods=methods)


@dataclass(frozen=True)
class Settings:
    """How to segment. `None` means: work it out from the take."""

    method: Method = setting(
        "auto",
        "Method",
        "How to find the cuts",
        str,
        choices={
            "auto": "Actions and the moves inside them, with nothing to set",
            "gp-hsmm": "Gaussian process hidden semi-Markov model, for motion that repeats",
            "ts-wmcs": "Cuts where the motion bends, for dance and acting where nothing repeats",
        },
    )
    level: Level = setting(
        "actions",
        "Level",
        "Which segments to write",
        str,
        choices={
            "actions": "Stretches of one activity, such as walking",
            "moves": "Single repetitions and gestures, such as one stride or one kick",
        },
    )
    detail: int = setting(
        0, "Detail", "Fewer segments below zero, more above", int, limits=(DETAILS[0], DETAILS[-1])
    )
    fps: float | None = setting(
        None, "Capture Rate", "The rate at which the take was captured", float, "fps", (0.1, 10_000)
    )
    bones: tuple[str, ...] = setting(
        (), "Bones", "Look at these bones, or these columns of a table, only", tuple
    )
    start_frame: int | None = setting(
        None, "Start", "First source frame to look at, counted from 0", int, "frames", (0, 10**9)
    )
    end_frame: int | None = setting(
        None, "End", "Source frame to stop before", int, "frames", (1, 10**9)
    )
    classes: int | None = setting(
        None, "Classes", "How many kinds of motion to tell apart", int, limits=(1, 200)
    )
    min_seconds: float | None = _length(
        "Shortest", "Shortest segment; for ts-wmcs, the paper's delta"
    )
    mean_seconds: float | None = _length("Typical", "Mean length of a segment", "gp-hsmm")
    max_seconds: float | None = _length("Longest", "Longest segment", "gp-hsmm")
    epsilon: float = setting(
        0.05,
        "Epsilon",
        "How far above its mean the warp must rise for a cut",
        float,
        limits=(-1, 1),
        methods=("ts-wmcs",),
    )
    reading: Literal["adapted", "paper"] = setting(
        "adapted",
        "Reading",
        "Which form of TS-WMCS to run",
        str,
        choices={
            "adapted": "On the body's own pose and its envelope, which finds better cuts",
            "paper": "As published: on world coordinates, with every cut kept",
        },
        methods=("ts-wmcs",),
    )
    restarts: int | None = setting(
        None,
        "Restarts",
        "Chains to run; the most likely one is kept. 16, or fewer past ten minutes of motion",
        int,
        limits=(1, 10_000),
        methods=("gp-hsmm",),
    )
    seed: int = setting(
        0, "Seed", "The same take and seed give the same result", int, limits=(0, 2**31 - 1)
    )

    def __post_init__(self) -> None:
        if isinstance(self.bones, str):
            raise TakecutError(f"bones must be a list of names: use [{self.bones!r}]")
        object.__setattr__(self, "bones", tuple(self.bones or ()))
        check_values(self)
        given = (self.min_seconds, self.mean_seconds, self.max_seconds)
        lengths = [seconds for seconds in given if seconds is not None]
        if lengths != sorted(lengths):
            raise TakecutError("the lengths must be in order: min <= mean <= max seconds")


OPTIONS = options_of(Settings)
