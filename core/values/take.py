"""The take: what every reader makes and every segmenter is given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..numeric.arrays import Floats
from .errors import TakecutError

MAX_FRAMES = 5_000_000
MAX_JOINTS = 5_000
MAX_VALUES = 400_000_000

Certainty = Literal["likely", "stated", "sure"]


@dataclass(frozen=True, eq=False)
class Take:
    """One recording: joint positions over time, or a plain series of channels.

    Attributes:
        values: World positions (frames, joints, 3) in any unit and with any axis up, or a series
            (frames, channels). NaN marks a value that was lost.
        fps: The capture rate, or None where it is unknown.
        parents: Each joint's parent, which comes before it, or -1. Empty for a series.
        names: Of the joints or channels; may be empty. The far end of a bone that has no child is
            a joint of its own, named "".
        name: What to call the take in results and messages.
        repairs: What the reader mended, a sentence each.
        rest_axis: 1 or 2 if the rest pose stands along Y or Z. It helps to tell which way is up
            for a body that lies down.
        fps_certainty: A "sure" rate is trusted. A "stated" one, as a file's, is checked against a
            person's motion. A "likely" one stays a guess, which the motion may replace.
    """

    values: Floats
    fps: float | None = None
    parents: tuple[int, ...] = ()
    names: tuple[str, ...] = ()
    name: str = "take"
    repairs: tuple[str, ...] = ()
    rest_axis: int | None = None
    fps_certainty: Certainty = "sure"

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", np.asarray(self.values, dtype=np.float32))
        object.__setattr__(self, "parents", tuple(map(int, self.parents)))
        shape = self.values.shape
        if len(shape) < 2 or shape[2:] not in ((), (3,)) or shape[1] == 0:
            raise TakecutError(
                f"values must be (frames, joints, 3) or (frames, channels), not {shape}"
            )
        check_size(*shape[:2])
        if len(self.parents) != (shape[1] if self.has_skeleton else 0):
            raise TakecutError("joint positions need one parent per joint, and a series none")
        if any(not -1 <= parent < joint for joint, parent in enumerate(self.parents)):
            raise TakecutError("each joint's parent must come before it, or be -1")
        if self.names and len(self.names) != shape[1]:
            raise TakecutError(f"{len(self.names)} names for {shape[1]} joints or channels")
        if self.fps is not None and not 0 < self.fps < np.inf:
            raise TakecutError(f"the capture rate must be above zero, not {self.fps}")

    @property
    def frames(self) -> int:
        return len(self.values)

    @property
    def has_skeleton(self) -> bool:
        return self.values.ndim == 3

    def of_joints(self, joints: Sequence[int]) -> "Take":
        """Return the take of some joints, in rising order. Orphans become roots."""
        place = {joint: index for index, joint in enumerate(joints)}
        return replace(
            self,
            values=self.values[:, joints],
            parents=tuple(place.get(self.parents[joint], -1) for joint in joints),
            names=tuple(self.names[joint] for joint in joints if self.names),
        )


def check_size(frames: int, joints: int) -> None:
    """Refuse a take past the limits. Readers call this before they allocate."""
    if frames > MAX_FRAMES:
        raise TakecutError(f"{frames:,} frames is past the limit of {MAX_FRAMES:,}; split the take")
    if joints > MAX_JOINTS:
        raise TakecutError(f"{joints:,} joints or channels is past the limit of {MAX_JOINTS:,}")
    if frames * joints * 3 > MAX_VALUES:
        raise TakecutError(
            f"{frames:,} frames of {joints:,} joints is past the limit of "
            f"{MAX_VALUES:,} values; split the take"
        )
