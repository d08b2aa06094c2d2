"""Deciding on the clips of several takes as one set, for Make Clips and for Export alike."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

from bpy.types import Scene

from ...core.clips import Clip, ClipSettings, Selection, Survey, select_clips, survey_take
from ...core.values import TakecutError, index_at
from ..blender.jobs import Status, Steps
from ..state.source import TakeSource
from ..state.store import Segmented
from ..state.timing import scene_fps
from .character import Character
from .root_bone import added_root
from .settings import ClipRequest
from .take import ClipTake

NOTHING = "there is nothing to make clips of: no segment is chosen and included"

_ROOT = "root"
_KEPT_POSES = 4_000_000
"""Frames times joints, some 400 MB. Takes beyond these are read again when they are cut."""


@dataclass(frozen=True, eq=False)
class Planned:
    """A clip to make. Its `origin` changes with its cuts, class or keys, and the capture rate."""

    clip: Clip
    origin: str

    @property
    def place(self) -> tuple[int, ...]:
        return (*self.clip.span, self.clip.mirrored)

    @property
    def identity(self) -> tuple[int, ...]:
        """As `library.identity` gives it for the clip's action."""
        return (*self.clip.key, self.clip.mirrored)

    def named(self, name: str) -> "Planned":
        return replace(self, clip=replace(self.clip, name=name))


def digest(plan: Sequence[Planned]) -> str:
    """Return a text that differs if any clip of a plan is added, dropped or out of date."""
    return str(zlib.crc32(repr([(one.origin, one.clip.choice) for one in plan]).encode()))


@contextmanager
def about(take: Segmented) -> Iterator[None]:
    """Have an error say which take it concerns."""
    try:
        yield
    except TakecutError as error:
        raise TakecutError(f"'{take.source.name}': {error}") from None


class Planner(ExitStack):
    """A block in which takes are read once and planned.

    Args:
        export: The kind of file that the clips are for. Root bones are then added only for the
            length of the block. Without one, they stay unless the block fails.
        share: The clips of the one take, where a batch has planned the set.
    """

    def __init__(self, scene: Scene, export: str = "", share: Selection | None = None) -> None:
        super().__init__()
        self.scene, self._export, self._share = scene, export, share
        self.surveys: dict[TakeSource, Survey] = {}
        self._fresh: dict[object, list[Survey]] = {}
        self._takes: dict[TakeSource, ClipTake] = {}
        self._characters: dict[TakeSource, Character] = {}

    def character(self, take: Segmented) -> Character:
        if take.source not in self._characters:
            self._characters[take.source] = Character(take, dressed=self._export != "bvh")
        return self._characters[take.source]

    def read(self, take: Segmented) -> ClipTake:
        if take.source in self._takes:
            return self._takes[take.source]
        read = ClipTake(take, self.character(take).props if self._export else None)
        sources = (one.source for one in self._takes.values())
        if sum(source.frames * len(source.rig.names) for source in sources) < _KEPT_POSES:
            self._takes[take.source] = read
        return read

    def rooted(self, take: Segmented, request: ClipRequest) -> tuple[ClipTake, ClipSettings]:
        """Return the take and its settings, with the root bone named. It is added if need be."""
        settings, armature, read = request.settings, take.source.armature, self.read(take)
        if not request.has_root_bone:
            return read, settings
        rig = read.source.rig
        above = [rig.names[joint] for joint in rig.chain(read.source.body.root)[1:-1]]
        if above or settings.root_bone in armature.data.bones:
            return read, replace(settings, root_bone=settings.root_bone or above[0])
        adding = added_root(armature, settings.root_bone or _ROOT, read.y_up, not self._export)
        root = self.enter_context(adding)
        self._takes.pop(take.source, None)
        self._characters.pop(take.source, None)
        return self.read(take), replace(settings, root_bone=root)

    def select(
        self,
        takes: Sequence[Segmented],
        request: ClipRequest,
        taken: Iterable[str],
        remembered: bool = False,
    ) -> Steps[dict[TakeSource, Selection]]:
        """Share the clips out among the takes. One that offers none is left out.

        With `remembered`, a take whose result is as when it was last surveyed is not read.
        """
        if self._share:
            self.rooted(takes[0], request)
            return {takes[0].source: self._share}
        surveys = {}
        for number, take in enumerate(takes):
            yield Status("Finding clips", number / len(takes))
            with about(take):
                if survey := self.survey(take, request, len(takes) > 1, remembered):
                    surveys[take.source] = self.surveys[take.source] = survey
        selections = select_clips(list(surveys.values()), request.settings, taken)
        return dict(zip(surveys, selections, strict=True))

    def survey(
        self, take: Segmented, request: ClipRequest, in_set: bool, remembered: bool = False
    ) -> Survey | None:
        """Return what a take offers, or None if all that is asked of it is excluded."""
        found, rate = take.segmentation, request.settings.rate
        assert rate
        inside = (frame for frame in request.chosen if found.start <= frame < found.end)
        chosen = {index_at(found.segments, frame) for frame in inside}
        asked = [found.segments[index] for index in chosen] if request.chosen else found.segments
        if all(map(found.corrected.excludes, asked)):
            return None
        # Until a guessed capture rate is confirmed, clips play as fast as the take does now.
        step = scene_fps(self.scene) / abs(take.clock.step) / rate if found.fps_guessed else None
        key = take.revision, request, step, in_set
        box = self._fresh.setdefault((take.source, key), []) if self._export else _surveyed(*key)
        if not (box and (remembered or self._export)):
            source = self.rooted(take, request)[0].source
            box[:] = [survey_take(source, found, request.settings, chosen, step, in_set)]
        return box[0]


def plan_of(take: ClipTake, selection: Selection | None) -> list[Planned]:
    """Finish a take's share of a set."""
    clips, fps = selection.clips(take.source) if selection else [], take.segmented.segmentation.fps
    checksums = take.checksums([clip.span for clip in clips]) if clips else []
    return [
        Planned(clip, f"{clip.label} {clip.span} {fps:g} {checksum}")
        for clip, checksum in zip(clips, checksums, strict=True)
    ]


@lru_cache(maxsize=256)
def _surveyed(*key: object) -> list[Survey]:
    """Return the box for a survey: a choice for one clip must not read the whole library."""
    return []
