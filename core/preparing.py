"""The pipeline's first step: from a file or a take, and its corrections, to a motion to fit."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np

from .edits import retimed
from .formats import read_take
from .motion.features import Motion
from .motion.joins import with_joins
from .motion.performers import one_performer
from .motion.repair import leading_frames, repaired
from .values.corrections import LevelCorrections
from .values.curve import Curve
from .values.draft import Constraints
from .values.errors import TakecutError
from .values.progress import Progress
from .values.segment import UNLABELLED
from .values.segmentation import Segmentation
from .values.settings import Settings
from .values.take import Take

TakeOrPath = Take | str | PathLike[str]

_FEWEST_FRAMES = 8
_FEWEST_SECONDS = 0.5


@dataclass(frozen=True)
class Input:
    """A take to segment.

    Attributes:
        keep: An earlier result for it, whose corrections must stay.
        check_keep: Refuse a `keep` whose motion is not this take's. Blender stores each result
            with its action, and so knows better.
        performer: Which one, from 1, if the take holds several.
    """

    take: TakeOrPath
    keep: Segmentation | None = None
    check_keep: bool = False
    performer: int | None = None


@dataclass(frozen=True)
class Prepared:
    """A take from source frame `start` on, without the bulk of its joint positions.

    Its motion begins at source frame `offset`, after any reference pose, so that such a pose
    changes nothing else.
    """

    name: str
    motion: Motion
    start: int
    offset: int
    repairs: tuple[str, ...]
    keep: Segmentation | None
    performer: int = 1

    @property
    def curves(self) -> dict[str, Curve]:
        """The motion as a result stores it, in source frames."""
        body, curve = self.motion.body, self.motion.curve(self.motion.limbs)
        name = "series" if body is None else "limbs" if body.legs else "pose"
        return {name: replace(curve, start=curve.start + self.offset)}


def prepare(given: Input, settings: Settings, progress: Progress) -> Prepared:
    """Read the take, keep the chosen frames, repair them, and describe their motion."""
    source = given.take
    if not isinstance(source, Take | str | PathLike):
        raise TakecutError("give a path or a Take; an array goes in as Take(values, fps)")
    take = source if isinstance(source, Take) else read_take(Path(source), progress, settings.fps)
    try:
        take, performer = one_performer(take, given.performer, settings.bones)
        prepared = replace(_prepared(take, given.keep, settings), performer=performer)
        if given.check_keep and given.keep and not _is_same_take(prepared, given.keep):
            raise TakecutError(f"keep= is a result for another take, '{given.keep.take}'")
    except TakecutError as error:
        name = take.name if isinstance(source, Take) else Path(source).name
        raise TakecutError(f"{name}: {error}") from None
    return prepared


def _prepared(whole: Take, keep: Segmentation | None, settings: Settings) -> Prepared:
    start, end = settings.start_frame or 0, settings.end_frame
    if (start or end) and start >= min(end or whole.frames, whole.frames):
        raise TakecutError(f"the frame range holds none of the take's {whole.frames} frames")
    take = replace(whole, values=whole.values[start:end])
    if settings.fps:
        take = replace(take, fps=settings.fps, fps_certainty="sure")
    fewest = max(_FEWEST_FRAMES, round(_FEWEST_SECONDS * (take.fps or 0)))
    if take.frames < fewest:
        raise TakecutError(f"too short to cut: it needs {fewest} frames and has {take.frames}")
    mended = repaired(take, start)
    lead = min(leading_frames(take, mended), take.frames - fewest)
    motion = Motion.of(replace(mended, values=mended.values[lead:]), settings.bones)
    if (settings.method, settings.reading) == ("ts-wmcs", "paper"):
        motion = replace(motion, world=mended.values[lead:].reshape(motion.frames, -1))
    actions = moves = Constraints()
    if keep := keep and retimed(keep, lambda frame: min(frame, whole.frames)):
        actions, moves = (
            _constraints(level, start + lead, motion.frames)
            for level in (keep.corrections.actions, keep.corrections.moves)
        )
    actions, moves = with_joins(motion.joins, actions, moves)
    motion = replace(motion, fixed_actions=actions, fixed_moves=moves)
    return Prepared(take.name, motion, start, start + lead, mended.repairs + motion.notes, keep)


def _constraints(corrections: LevelCorrections, offset: int, frames: int) -> Constraints:
    cuts = sorted(cut - offset for cut in corrections.fixed_cuts if 0 < cut - offset < frames)
    wholes = ((max(s.start - offset, 0), min(s.end - offset, frames)) for s in corrections.wholes)
    return Constraints(tuple(cuts), tuple((start, end) for start, end in wholes if start < end))


def _is_same_take(take: Prepared, result: Segmentation) -> bool:
    """Whether the motions correlate by over a half or, if not comparable, the names agree."""
    [(name, ours)] = take.curves.items()
    theirs = result.curves.get(name) if name != "pose" else None  # Its axes differ between runs.
    frames = ours.source_frames
    shared = (frames >= result.start) & (frames < result.end)
    for gap in (action for action in result.actions if action.label == UNLABELLED):
        shared &= (frames < gap.start) | (frames >= gap.end)  # It may never have been read.
    if theirs is None or theirs.values.shape[1] != ours.values.shape[1] or shared.sum() < 2:
        return result.take == take.name
    a = ours.values[shared]
    b = np.transpose([np.interp(frames[shared], theirs.source_frames, c) for c in theirs.values.T])
    return bool(np.square(a - b).mean() <= (a.var(axis=0) + b.var(axis=0)).mean() / 2)
