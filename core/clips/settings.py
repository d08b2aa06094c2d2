"""Every setting of Make Clips, declared once. The command line and the panel derive from it."""

from dataclasses import dataclass
from typing import Literal

from ..values.clip_choice import RootMotion
from ..values.options import check_values, options_of, setting
from .names import DEFAULT_TEMPLATE, check_template

Foot = Literal["left", "right", "any"]


@dataclass(frozen=True)
class ClipSettings:
    """How segments become clips. The defaults give a set for a game.

    With `loops="none"`, the other defaults copy every segment's motion unchanged.
    """

    # A .blend stores a choice by its place in the list, so new ones go last.
    which: Literal["auto", "all", "chosen", "best", "best-overall"] = setting(
        "auto",
        "Segments",
        "Which segments become clips",
        str,
        choices={
            "all": "Every segment that is not excluded",
            "chosen": "The segments whose markers or strips are selected, or else the current one",
            "best": "The best loop or the most typical example of each class, in each take",
            "best-overall": "The same, but one over all the takes on a skeleton",
            "auto": "With Loops on Auto: each move, start, stop and turn, and a loop of each gait "
            "and of each idle posture. Otherwise every segment",
        },
    )
    template: str = setting(
        DEFAULT_TEMPLATE,
        "Names",
        "Made of {take}, {class}, {number} and {loop}, which is _loop for a loop",
        str,
    )
    rate: float | None = setting(
        None, "Clip Rate", "Frames a second in the clips", float, "fps", (1, 1000)
    )
    lead_in: int = setting(
        0, "Lead In", "Clip frames to add before each segment", int, "frames", (0, 10_000)
    )
    lead_out: int = setting(
        0, "Lead Out", "Clip frames to add after each segment", int, "frames", (0, 10_000)
    )
    root_motion: Literal["auto"] | RootMotion = setting(
        "auto",
        "Root Motion",
        "What becomes of the body's travel and turning",
        str,
        choices={
            "keep": "Leave each clip where it was captured",
            "re-origin": "Start each clip at the origin, facing forward",
            "in-place": "Remove travel and turning, and keep bob and sway",
            "auto": "With Loops on Auto, re-origin all but ready-made clips. Otherwise keep",
        },
    )
    root_bone: str = setting(
        "", "Root Bone", "Move ground travel and yaw to this bone, above the hips", str
    )
    loops: Literal["auto", "none", "cyclic", "all"] = setting(
        "auto",
        "Loops",
        "Which clips to trim to the start and end that match best",
        str,
        choices={
            "none": "Every clip spans its whole segment",
            "cyclic": "Loop the classes that repeat, such as walks and jumping jacks",
            "all": "Loop every segment as well as it allows, idles too",
            "auto": "Loop steady gaits, idles and what else repeats, but no one-off move",
        },
    )
    blend: bool = setting(
        True, "Blend", "Spread what differs between a loop's ends over the clip", bool
    )
    start_foot: Foot = setting(
        "left",
        "Start On",
        "The foot whose plant starts a walking or running loop",
        str,
        choices={
            "left": "Start as the left foot lands",
            "right": "Start as the right foot lands",
            "any": "Start wherever the ends match best",
        },
    )
    snap_turns: bool = setting(
        True,
        "Snap Turns",
        "Make each turn, start and stop turn by exactly its named angle, unless it is kept where "
        "it was captured",
        bool,
    )
    mirror: bool = setting(
        False, "Mirror", "Also make the other side's clip of each left or right move", bool
    )

    @property
    def is_automatic(self) -> bool:
        """Whether clips are the moves that a game needs, rather than one for each segment."""
        return self.loops == "auto" and self.which != "all"

    def __post_init__(self) -> None:
        check_values(self)
        check_template(self.template)


CLIP_OPTIONS = options_of(ClipSettings)
