"""Which segments become clips, at which source frames, under which names."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..values.errors import TakecutError
from ..values.joins import Joins
from ..values.segment import Segment, index_at
from ..values.segmentation import Segmentation
from .feet import is_gait, plants
from .loops import Loop, find_loop
from .names import Namer
from .ready_loops import ready_loop, seamless_clips
from .settings import ClipSettings, Foot
from .source import ClipSource

_SIDES = ("left", "right")
_LOOP_SECONDS = (0.3, 8.0)
_PLANT_SECONDS = 0.1
"""A gait loop starts within this time after its foot lands..."""
_CALM_SHARE = 0.85
"""...at the first frame whose step is among this share of the loop's smallest."""
_LEAST_REPEATS = 0.7
_LEAST_SCORE = 0.6
"""A class is cyclic if it typically repeats this well; a segment of it loops at this score."""


@dataclass(frozen=True, eq=False)
class Clip:
    """One clip, before any key is written.

    Attributes:
        index: Of its segment in `Segmentation.segments`.
        frames: The source frame, perhaps fractional, that each of its frames shows.
        rate: Its frames a second.
        loop: Where it loops, if it does; its last frame then repeats its first.
        phase: A blended loop is closed at its best seam, then turned to begin this far along.
    """

    name: str
    index: int
    label: str
    frames: Floats
    rate: float
    loop: Loop | None = None
    phase: int = 0

    @property
    def order(self) -> Ints:
        """Which of `frames` each clip frame shows, once a loop is closed and turned."""
        order = np.arange(len(self.frames))
        return (order + self.phase) % (len(order) - 1) if self.phase else order

    def blends(self, settings: ClipSettings) -> bool:
        """Tell whether its seam is to be blended. A loop that is seamless as made is left alone."""
        return bool(self.loop and settings.blend and (self.loop.error or not self.loop.ready))

    @property
    def seconds(self) -> float:
        return (len(self.frames) - 1) / self.rate


def plan_clips(
    source: ClipSource,
    segmentation: Segmentation,
    settings: ClipSettings,
    chosen: Collection[int] = (),
    taken: Iterable[str] = (),
    step: float | None = None,
) -> list[Clip]:
    """Decide on the clips.

    Args:
        source: The take that was segmented.
        segmentation: Its chosen level is what is cut.
        settings: Without a rate, clips have the source's.
        chosen: The segments meant by `which="chosen"`.
        taken: Names that no clip may have.
        step: Source frames a clip frame, if not what plays them at their true speed.
    """
    segments, joins = segmentation.segments, segmentation.joins
    if segmentation.end > source.frames:
        raise TakecutError("the segmentation is longer than the take: segment it again")
    wanted = sorted(chosen) if settings.which == "chosen" else range(len(segments))
    indices = [index for index in wanted if not segmentation.corrected.excludes(segments[index])]
    indices = [i for i in indices if not joins.is_frozen(segments[i].middle)]
    if not indices:
        raise TakecutError("there is nothing to make clips of: no segment is chosen and included")
    loops = _loops(source, segmentation, settings, indices)
    if settings.which == "best":
        indices = sorted(_best(segmentation, c, loops) for c in _by_class(segmentation, indices))
    rate = settings.rate or source.fps
    step = step or source.fps / rate
    namer, numbers = Namer(settings.template, segmentation.take, taken), segmentation.numbers
    clips = []
    for index in indices:
        segment, loop = segments[index], loops.get(index)
        frames = (
            _loop_frames(loop, step) if loop else _frames(source, joins, segment, step, settings)
        )
        name = namer.name(segment.label, numbers[index], bool(loop))
        turns = loop and settings.blend and not loop.ready
        phase = _phase(source, frames, settings.start_foot) if turns else 0
        clips.append(Clip(name, index, segment.label, frames, rate, loop, phase))
    return clips


def _loop_of(source: ClipSource, segmentation: Segmentation, index: int, foot: Foot) -> Loop | None:
    """Search an action for its best loop, or a move and its surroundings for one like it."""
    segment = segmentation.segments[index]
    if ready := ready_loop(source, segment, segmentation.joins):
        return ready
    length = segment.end - segment.start
    shortest, longest = (max(round(seconds * source.fps), 2) for seconds in _LOOP_SECONDS)
    one_cycle = segmentation.level == "moves" and length <= longest
    action = segmentation.actions[index_at(segmentation.actions, segment.start)]
    within = action if one_cycle else segment
    first, end = segmentation.joins.around(int(segment.middle), source.first_frame, source.frames)
    first, last = max(within.start, first), min(within.end, end - 1)
    on_foot = foot != "any" and is_gait(source.planted[segment.start : segment.end])
    if one_cycle:
        reach = length // 2 if on_foot else length // 3
        starts = np.arange(max(first, segment.start - reach), segment.start + reach + 1)
        lengths = range(max(round(0.7 * length), 2), round(1.3 * length) + 1)
    else:
        starts, lengths = np.arange(first, last), range(shortest, longest + 1)
    starts = starts[:: max(int(source.fps / 60), 1)]
    if on_foot:
        landed = _after_plants(source, starts, _SIDES.index(foot))
        if loop := find_loop(source.take, source.body, landed, lengths, last):
            return loop
    return find_loop(source.take, source.body, starts, lengths, last)


def _after_plants(source: ClipSource, frames: Ints, side: int) -> Ints:
    landings = np.append(-np.inf, plants(source.planted[:, side]))
    since = frames - landings[np.searchsorted(landings, frames, side="right") - 1]
    return frames[np.flatnonzero(since <= _PLANT_SECONDS * source.fps)]


def _phase(source: ClipSource, frames: Floats, foot: Foot) -> int:
    """Return the frame of a gait loop at which the foot lands; of any other loop, 0."""
    planted = source.planted[frames[:-1].round().astype(int)]
    if foot == "any" or not is_gait(planted):
        return 0
    down = planted[:, _SIDES.index(foot)]
    landings = np.flatnonzero(down & ~np.roll(down, 1))
    # The longest stance is the surest: a scuff is no step.
    landing = max(landings, key=lambda landing: int(np.argmin(np.roll(down, -landing))))
    # A foot that slaps down would look like a pop where the loop wraps, so let it finish.
    moment = _PLANT_SECONDS * source.fps / (frames[1] - frames[0])
    soon = (landing + np.arange(int(moment) + 1)) % len(down)
    joints = source.take.values[frames.round().astype(int)]
    steps = np.linalg.norm(np.diff(joints - joints[:, [source.body.root]], axis=0), axis=(1, 2))
    return int(soon[np.argmin(steps[soon - 1].clip(np.quantile(steps, _CALM_SHARE)))])


def _by_class(segmentation: Segmentation, indices: Iterable[int]) -> Iterable[list[int]]:
    classes = defaultdict(list)
    for index in indices:
        classes[segmentation.segments[index].label].append(index)
    return classes.values()


def _loops(
    source: ClipSource, segmentation: Segmentation, settings: ClipSettings, indices: list[int]
) -> dict[int, Loop]:
    if settings.loops == "none":
        return seamless_clips(source, segmentation, indices)
    foot: Foot = "any" if settings.blend else settings.start_foot  # a blended loop is turned later
    searched = {index: _loop_of(source, segmentation, index, foot) for index in indices}
    loops = {index: loop for index, loop in searched.items() if loop}
    if settings.loops == "all":
        return loops
    return {index: loop for index, loop in loops.items() if loop.ready} | {
        index: loops[index]
        for members in _by_class(segmentation, loops)
        if np.median([loops[index].repeats for index in members]) >= _LEAST_REPEATS
        for index in members
        if loops[index].score >= _LEAST_SCORE
    }


def _best(segmentation: Segmentation, members: list[int], loops: Mapping[int, Loop]) -> int:
    """Return the best loop, or else the segment nearest its class's median in length and pose."""
    if looping := [index for index in members if index in loops]:
        return max(looping, key=lambda index: loops[index].score)
    segments = [segmentation.segments[index] for index in members]
    lengths = np.log([segment.end - segment.start for segment in segments])
    costs = np.abs(lengths - np.median(lengths)) + [(1 - s.confidence) / 4 for s in segments]
    if limbs := segmentation.motion_curve:
        paths = [limbs.between(segment.start, segment.end) for segment in segments]
        shapes = np.array([np.append(path.mean(axis=0), path.std(axis=0)) for path in paths])
        distances = np.linalg.norm(shapes - np.median(shapes, axis=0), axis=1)
        costs += distances / max(2 * distances.mean(), 1e-9)
    return members[int(np.argmin(costs))]


def _frames(
    source: ClipSource, joins: Joins, segment: Segment, step: float, settings: ClipSettings
) -> Floats:
    """Step through a segment at true speed, and through its leads as far as the next join."""
    first = joins.around(segment.start, source.first_frame, source.frames)[0]
    last = joins.around(segment.end - 1, source.first_frame, source.frames)[1] - 1
    start = max(segment.start, first)
    before = min(settings.lead_in, int((start - first) / step + 1e-6))
    inside = max(int(np.ceil((segment.end - start) / step - 1e-6)), 1)
    after = min(settings.lead_out, max(int((last - start) / step + 1e-6) + 1 - inside, 0))
    steps = np.arange(-before, max(inside + after, 2 - before), dtype=np.float64)
    return np.minimum(start + step * steps, last)


def _loop_frames(loop: Loop, step: float) -> Floats:
    """Retime by at most half a clip frame, so that a whole number of them spans the loop."""
    end = loop.end + loop.wraps
    frames = np.linspace(loop.start, end, max(round((end - loop.start) / step), 2) + 1)
    return np.where(frames > loop.end + 0.5, loop.start, frames.clip(max=loop.end))
