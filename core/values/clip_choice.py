"""What the user has decided about one clip, in place of the automatic choice."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Literal, get_args

from .errors import TakecutError

RootMotion = Literal["keep", "re-origin", "in-place"]


@dataclass(frozen=True)
class ClipChoice:
    """The choices for the clip of source frames `start` up to `end`. None leaves one automatic.

    Attributes:
        loop: Whether the clip loops.
        root_motion: As in `ClipSettings`.
        mirror: Whether the other side's clip is made too.
        trim: The source frames that it shows, with the end exclusive.
        name: Its whole name, in place of the template's.
    """

    start: int
    end: int
    loop: bool | None = None
    root_motion: RootMotion | None = None
    mirror: bool | None = None
    trim: tuple[int, int] | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        for span in ((self.start, self.end), *([] if self.trim is None else [self.trim])):
            whole = len(span) == 2 and all(isinstance(frame, Integral) for frame in span)
            if not (whole and 0 <= span[0] < span[1]):
                raise TakecutError(f"a clip needs a first frame and a later end, not {span!r}")
        for field, allowed in (
            ("loop", (True, False)),
            ("mirror", (True, False)),
            ("root_motion", get_args(RootMotion)),
        ):
            if (value := getattr(self, field)) not in (None, *allowed):
                raise TakecutError(
                    f"{field} must be {', '.join(map(str, allowed))} or None, not {value!r}"
                )
        if self.name is not None and not (isinstance(self.name, str) and self.name.strip()):
            raise TakecutError(f"a clip's name must be text or None, not {self.name!r}")

    def __bool__(self) -> bool:
        return self != ClipChoice(self.start, self.end)

    def retimed(self, moved: Callable[[int], int]) -> "ClipChoice | None":
        """Move each frame to the one that `moved` gives. None if the clip has no frame left."""
        start, end = moved(self.start), moved(self.end)
        first, last = map(moved, self.trim) if self.trim else (0, 0)
        trim = (first, last) if first < last else None
        return replace(self, start=start, end=end, trim=trim) if start < end else None
