"""The three steps of `segment`: prepare a take, find its cuts, and finish the result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from .auto import method as auto
from .draft import Draft, Tiling
from .errors import TakecutError
from .features import Motion
from .formats import read_take
from .gphsmm import method as gphsmm
from .naming import name_classes
from .progress import Progress
from .repair import leading_frames, repaired
from .segmentation import Levels, Segment, Segmentation, Segments
from .settings import Settings
from .take import Take

TakeOrPath = Take | str | PathLike[str]

_FEWEST_FRAMES = 8
_FEWEST_SECONDS = 0.5


@dataclass(frozen=True)
class Prepared:
    """A take from source frame `start` on, without the bulk of its joint positions.

    Its motion begins `lead` frames later, after any reference pose, so that such a pose changes
    nothing else.
    """

    name: str
    motion: Motion
    start: int
    lead: int
    repairs: tuple[str, ...]


def prepare(source: TakeOrPath, settings: Settings, progress: Progress) -> Prepared:
    """Read the take, keep the chosen frames, mend them, and describe their motion."""
    if not isinstance(source, Take | str | PathLike):
        raise TakecutError("give a path or a Take; an array goes in as Take(values, fps)")
    take = source if isinstance(source, Take) else read_take(Path(source), progress, settings.fps)
    start, end = settings.start_frame or 0, settings.end_frame
    try:
        if (start or end) and start >= min(end or take.frames, take.frames):
            raise TakecutError(f"the frame range holds none of the take's {take.frames} frames")
        take = replace(take, values=take.values[start:end], fps=settings.fps or take.fps)
        fewest = max(_FEWEST_FRAMES, round(_FEWEST_SECONDS * (take.fps or 0)))
        if take.frames < fewest:
            raise TakecutError(f"too short to cut: it needs {fewest} frames and has {take.frames}")
        mended = repaired(take, start)
        lead = min(leading_frames(take, mended), take.frames - fewest)
        motion = Motion.of(replace(mended, values=mended.values[lead:]), settings.bones)
        return Prepared(take.name, motion, start, lead, mended.repairs)
    except TakecutError as error:
        name = take.name if isinstance(source, Take) else Path(source).name
        raise TakecutError(f"{name}: {error}") from None


def find(motions: Sequence[Motion], settings: Settings, progress: Progress) -> list[Draft]:
    """Run the chosen method. Only gp-hsmm shares its classes between the motions."""
    if settings.method == "gp-hsmm":
        return gphsmm.find(motions, settings, progress)
    if settings.method == "ts-wmcs":
        from .tswmcs import method as tswmcs

        return [tswmcs.find(motion, settings, progress) for motion in motions]
    return [auto.find(motion, settings, progress) for motion in motions]


def finish(
    takes: Sequence[Prepared], drafts: Sequence[Draft], settings: Settings
) -> list[Segmentation]:
    """Name the classes, which the drafts share, and put everything in source frames."""
    names = name_classes([take.motion for take in takes], drafts)
    results = []
    for take, draft in zip(takes, drafts, strict=True):
        motion, offset = take.motion, take.start + take.lead
        details = {
            detail: Levels(*(_segments(level, names[detail], take) for level in levels))
            for detail, levels in sorted(draft.details.items())
        }
        shown = details[min(details, key=lambda detail: abs(detail - settings.detail))]
        trace = "series" if motion.body is None else "limbs" if motion.body.legs else "pose"
        curves = {trace: motion.curve(motion.limbs), **draft.curves}
        results.append(
            Segmentation(
                take=take.name,
                fps=float(motion.fps),
                actions=shown.actions,
                moves=shown.moves,
                level=settings.level,
                method=settings.method,
                fps_guessed=motion.fps_guessed,
                detail=settings.detail,
                details=details,
                curves={key: replace(c, start=c.start + offset) for key, c in curves.items()},
                repairs=take.repairs,
            )
        )
    return results


def _segments(tiling: Tiling, names: dict[int, str], take: Prepared) -> Segments:
    bounds = [take.start, *(tiling.bounds[1:] + take.start + take.lead).tolist()]
    labels = [names[label] for label in tiling.classes.tolist()]
    return tuple(map(Segment, bounds[:-1], bounds[1:], labels, tiling.confidence.round(3).tolist()))
