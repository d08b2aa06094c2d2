"""What Make Clips was asked for, kept on each clip so that Export can cut the take again."""

import json
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

from bpy.types import Scene

from ...core.clips import Clip, ClipSettings, plan_clips
from ...core.values import index_at
from ..state.timing import scene_fps
from .take import ClipTake


@dataclass(frozen=True, eq=False)
class Planned:
    """A clip to make.

    Attributes:
        span: The source frames that it was chosen from.
        origin: Changes with its cuts, name, choices or keys, and with the capture rate.
    """

    clip: Clip
    span: tuple[int, int]
    origin: str


@dataclass(frozen=True)
class Recipe:
    """Settings with their rate and root bone worked out, and a frame of each chosen segment."""

    settings: ClipSettings
    chosen: tuple[int, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Recipe":
        stored = json.loads(text)
        return cls(ClipSettings(**stored["settings"]), tuple(stored["chosen"]))

    @property
    def text(self) -> str:
        return json.dumps(asdict(self))

    def plan(self, take: ClipTake, scene: Scene, taken: Iterable[str]) -> list[Planned]:
        """Decide on the clips of the take as it is now, with none of the `taken` names."""
        segmentation, settings = take.segmented.segmentation, self.settings
        assert settings.rate
        # Until a guessed capture rate is confirmed, clips play as fast as the take does now.
        playing = scene_fps(scene) / abs(take.segmented.clock.step)
        step = playing / settings.rate if segmentation.fps_guessed else None
        segments = segmentation.segments
        inside = (frame for frame in self.chosen if segmentation.start <= frame < segmentation.end)
        chosen = {index_at(segments, frame) for frame in inside}
        if settings.which == "chosen" and self.chosen:
            excluded = segmentation.corrected.excludes
            if all(excluded(segments[index]) for index in chosen):
                return []
        clips = plan_clips(take.source, segmentation, settings, chosen, taken, step)
        spans = [clip.span for clip in clips]
        return [
            Planned(
                clip, span, f"{clip.label} {span} {clip.choice} {segmentation.fps:g} {checksum}"
            )
            for clip, span, checksum in zip(clips, spans, take.checksums(spans), strict=True)
        ]


def digest(plan: Sequence[Planned]) -> str:
    """Return a text that differs if any clip of a plan is added, dropped or out of date."""
    return str(zlib.crc32(repr([planned.origin for planned in plan]).encode()))
