"""From surveys of takes to their clips: which are made, under which names, meeting which loops.

survey_take (each take)  ->  select_clips (all of them)  ->  Selection.clips (each take)
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from ..values.segmentation import Segmentation
from .candidates import Candidate, best, distinct, ranked
from .clip import Clip
from .cycles import Cycle, meeting
from .names import Namer, mirrored_name
from .roles import Role
from .root_motion import is_near_its_turn
from .settings import ClipSettings
from .source import ClipSource
from .survey import Survey, survey_take
from .timing import Timing


@dataclass(frozen=True, eq=False)
class Selection:
    """One take's named clips, each with its room and any loop that it is to meet.

    Attributes:
        skeleton: The first of the takes that share this one's skeleton, by its place among them.
    """

    named: tuple[tuple[Clip, tuple[int, int], Cycle | None], ...]
    timing: Timing
    skeleton: int

    def clips(self, source: ClipSource) -> list[Clip]:
        """Return the finished plan, given the take that was surveyed."""
        clips = []
        for clip, room, cycle in self.named:
            side = source.side(clip.mirrored)
            met = meeting(side, clip, cycle, room, self.timing) if cycle else clip
            clips.append(met if is_near_its_turn(side, met) else replace(met, turn=None))
        return clips


def plan_clips(
    source: ClipSource,
    segmentation: Segmentation,
    settings: ClipSettings,
    chosen: Collection[int] = (),
    taken: Iterable[str] = (),
    step: float | None = None,
) -> list[Clip]:
    """Decide on one take's clips.

    Args:
        source: The take that was segmented.
        segmentation: Its result, with the user's choices for clips.
        settings: Without a rate, clips have the source's.
        chosen: The segments meant by `which="chosen"`.
        taken: Names that no clip may have.
        step: Source frames a clip frame, if not what plays them at their true speed.

    Returns:
        The clips in the take's order, each mirror image after its original.

    Raises:
        TakecutError: No segment is included, the result is longer than the take, or a mirror
            image is asked of a rig that is not symmetric.

    Example:
        >>> [clip.name for clip in plan_clips(source_of(bvh), found, ClipSettings())]
    """
    survey = survey_take(source, segmentation, settings, chosen, step)
    return select_clips([survey], settings, taken)[0].clips(source)


def plan_takes(
    takes: Sequence[tuple[ClipSource, Segmentation]],
    settings: ClipSettings,
    taken: Iterable[str] = (),
) -> list[list[Clip]]:
    """Decide on the clips of several takes as one set. The rest is as for `plan_clips`.

    Example:
        >>> walks, starts = plan_takes([(walk, found[0]), (start, found[1])], ClipSettings())
    """
    surveys = [survey_take(source, found, settings) for source, found in takes]
    selections = select_clips(surveys, settings, taken)
    return [one.clips(source) for one, (source, _) in zip(selections, takes, strict=True)]


def select_clips(
    surveys: Sequence[Survey], settings: ClipSettings, taken: Iterable[str] = ()
) -> list[Selection]:
    """Choose among the takes' candidates, and name them. It needs no take in memory.

    Args:
        surveys: One from `survey_take` for each take.
        settings: Those that the surveys were made with.
        taken: Names that no clip may have.

    Returns:
        A selection for each survey. With "best-overall" it may hold no clip.
    """
    groups: dict[int, list[int]] = {}
    for index, survey in enumerate(surveys):
        first = next((at for at in groups if surveys[at].shares_skeleton(survey)), index)
        groups.setdefault(first, []).append(index)
    kept: dict[int, list[Candidate]] = {}
    for members in groups.values():
        takes = [surveys[index].candidates for index in members]
        kept.update(zip(members, _kept(takes, settings), strict=True))
    names = _names([kept[index] for index in range(len(surveys))], Namer(settings.template, taken))
    selections = {}
    for first, members in groups.items():
        loops = [one for _, one in ranked([kept[index] for index in members]) if one.cycle]
        for index in members:
            named = []
            for one in kept[index]:
                loop = _loop_to_meet(one, surveys[index].candidates, loops)
                cycle = replace(loop.cycle, name=names[loop]) if loop and loop.cycle else None
                named.append((replace(one.clip, name=names[one]), one.room, cycle))
            selections[index] = Selection(tuple(named), surveys[index].timing, first)
    return [selections[index] for index in range(len(surveys))]


def _kept(takes: Sequence[Sequence[Candidate]], settings: ClipSettings) -> list[list[Candidate]]:
    if settings.which == "best":
        return [best([take])[0] for take in takes]
    return best(takes) if settings.which == "best-overall" else distinct(takes)


def _names(takes: Sequence[Sequence[Candidate]], namer: Namer) -> dict[Candidate, str]:
    """The user's own names go first, so that no template takes them."""
    names = {}
    for one in (one for take in takes for one in take):
        if name := one.clip.choice and one.clip.choice.name:
            names[one] = namer.own(mirrored_name(name, "_") if one.clip.mirrored else name)
    for take in takes:
        counts: Counter[str] = Counter()
        for one in take:
            clip = one.clip
            counts[clip.label] += 1
            if one not in names:
                number = one.number or counts[clip.label]
                names[one] = namer.name(clip.take, clip.label, number, bool(clip.loop))
    return names


def _loop_to_meet(
    event: Candidate, own: Sequence[Candidate], loops: Sequence[Candidate]
) -> Candidate | None:
    """Return the set's loop of an event's gait that is most like the take's own strides."""
    if event.role is not Role.EVENT or event.clip.loop:
        return None
    gait = event.clip.kind[:2]
    options = [loop for loop in loops if loop.clip.kind[:2] == gait]
    strides = (one for one in own if one.cycle and one.clip.kind[:2] == gait)
    nearest = min(strides, key=lambda one: abs(one.clip.span[0] - event.clip.span[0]), default=None)
    return min(options, key=nearest.distance if nearest else options.index, default=None)
