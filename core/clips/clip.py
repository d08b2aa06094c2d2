"""A clip as it is planned, before any pose is computed."""

from dataclasses import dataclass

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.rig import Poses
from ..values.clip_choice import ClipChoice, RootMotion
from ..values.segment import Kind
from .loops import Loop


@dataclass(frozen=True, eq=False)
class Junction:
    """Where one end of a start, stop or turn meets a loop.

    Attributes:
        loop: The loop's name, and `seconds` how far into it the two meet.
        pose: The loop's one pose there, in place, and `hips` (1, 4, 4) the hips' world matrix.
        place, yaw: Where on the take's ground that pose best covers the captured one.
    """

    loop: str
    seconds: float
    pose: Poses
    hips: Floats
    place: complex
    yaw: float


@dataclass(frozen=True, eq=False)
class Clip:
    """One clip, before any key is written.

    Attributes:
        index: Of the segment in `Segmentation.segments` that it comes from.
        frames: The source frame, perhaps fractional, that each of its frames shows.
        rate: Its frames a second.
        loop: Where it loops, if it does; its last frame then repeats its first.
        phase: A blended loop is closed at its best seam, then turned to begin this far along.
        span: The source frames that it was chosen from.
        choice: What the user decided about it.
        blended: It is a loop whose ends must be made to meet.
        mirrored: It is cut from the take's mirror image.
        direction: A straightened loop travels this many degrees to the left of where it faces.
        turn: The degrees to the left that it is made to turn in all.
        entry, exit: The loops that its first and its last frame meet.
    """

    name: str
    index: int
    label: str
    frames: Floats
    rate: float
    loop: Loop | None = None
    phase: int = 0
    take: str = ""
    kind: Kind = Kind()
    span: tuple[int, int] = (0, 0)
    choice: ClipChoice | None = None
    root_motion: RootMotion = "keep"
    blended: bool = False
    mirrored: bool = False
    direction: float | None = None
    turn: float | None = None
    entry: Junction | None = None
    exit: Junction | None = None

    @property
    def order(self) -> Ints:
        """Which of `frames` each clip frame shows, once a loop is closed and turned."""
        order = np.arange(len(self.frames))
        return (order + self.phase) % (len(order) - 1) if self.phase else order

    @property
    def key(self) -> tuple[int, int]:
        """What `choose` knows the clip by. A mirror image shares its original's."""
        return (self.choice.start, self.choice.end) if self.choice else self.span

    @property
    def nearest(self) -> Ints:
        """The whole source frame nearest to each of `frames`."""
        return self.frames.round().astype(int)

    @property
    def seconds(self) -> float:
        return (len(self.frames) - 1) / self.rate

    @property
    def is_fitted(self) -> bool:
        """Whether it is bent to turn by an exact angle, or to meet a loop."""
        return bool(self.entry or self.exit or self.turn is not None)
