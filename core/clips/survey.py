"""The clips that one take offers, with what is needed to compare them with other takes'."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..numeric.arrays import Floats
from ..values.clip_choice import RootMotion
from ..values.errors import TakecutError
from ..values.joins import Joins
from ..values.segment import index_at
from ..values.segmentation import Segmentation
from .candidates import PASSING_SECONDS, Candidate, distinct
from .clip import Clip
from .cycles import cycles_of
from .looping import is_idle, loops_of, phase_of
from .loops import Loop
from .names import mirrored_name, other_side
from .pieces import LEAST_WAIT_SECONDS, Piece, pieces_of
from .roles import T_POSE, Role, named_turn
from .root_motion import course_of
from .settings import ClipSettings
from .source import ClipSource
from .timing import Timing

_LEAST_PASSING_SCORE = 0.75
"""Strides that only lead from one move to the next make no clip unless they loop this well."""
_GOOD_IDLE_SECONDS = 4.0
_AT_HOME = 0.5
"""In leg lengths. A ready-made clip that starts this near the origin, or where the others do, was
placed by its animator."""
_SAME_BUILD = 0.02


@dataclass(frozen=True, eq=False)
class Survey:
    """One take's candidates. It is small, and can be sent to another process.

    Attributes:
        joints: Each joint's name and parent.
        build: The up axis, and the bones' lengths and rests; None if nothing depends on them.
    """

    take: str
    candidates: tuple[Candidate, ...]
    timing: Timing
    joints: tuple[tuple[str, int], ...]
    build: Floats | None

    def shares_skeleton(self, other: "Survey") -> bool:
        """Tell whether a pose from one of the two takes is the same pose in the other."""
        if self.joints != other.joints or self.build is None or other.build is None:
            return self is other
        same_size = self.build.shape == other.build.shape
        return same_size and np.allclose(self.build, other.build, 0, _SAME_BUILD)


def survey_take(
    source: ClipSource,
    segmentation: Segmentation,
    settings: ClipSettings,
    chosen: Collection[int] = (),
    step: float | None = None,
    in_set: bool = False,
) -> Survey:
    """Find the loops of one take, and all else that it offers. The arguments are `plan_clips`'.

    With `in_set`, the survey can tell which takes share its skeleton, whatever the settings.
    """
    if segmentation.end > source.frames:
        raise TakecutError("the segmentation is longer than the take: segment it again")
    pieces = pieces_of(source, segmentation, settings, chosen)
    if not pieces:
        raise TakecutError("there is nothing to make clips of: no segment is chosen and included")
    if settings.is_automatic:
        pieces = [piece for piece in pieces if _is_worth_a_clip(source, piece)] or pieces
    rate, joins = settings.rate or source.fps, segmentation.joins
    timing = Timing(rate, step or source.fps / rate, joins, settings.lead_in, settings.lead_out)
    pairs = list(zip(pieces, loops_of(source, pieces, joins, settings), strict=True))
    if settings.is_automatic:
        pairs = [pair for pair in pairs if not _only_leads_on(source, joins, *pair)] or pairs
    numbers = segmentation.numbers
    candidates = [
        _candidate(source.side(clip.mirrored), segmentation, piece, clip, settings)
        for piece, loop in pairs
        for clip in _clips(source, segmentation, piece, loop, settings, timing)
    ]
    if settings.is_automatic:
        candidates = distinct([candidates])[0]
        cycles = cycles_of(source, [one.clip for one in candidates if one.role is Role.GAIT])
        candidates = [replace(one, cycle=cycles.get(one.clip)) for one in candidates]
    else:
        candidates = [replace(one, number=numbers[one.clip.index]) for one in candidates]
    compared = in_set or settings.is_automatic or settings.which == "best-overall"
    build = _build(source) if compared else None
    joints = tuple(zip(source.rig.names, source.rig.parents, strict=True))
    return Survey(segmentation.take, tuple(candidates), timing, joints, build)


def _is_worth_a_clip(source: ClipSource, piece: Piece) -> bool:
    if piece.role is not Role.WAITING or piece.choice or piece.is_ready_made:
        return True
    seconds = (piece.segment.end - piece.segment.start) / source.fps
    return seconds >= LEAST_WAIT_SECONDS and piece.segment.kind.name != T_POSE


def _only_leads_on(source: ClipSource, joins: Joins, piece: Piece, loop: Loop | None) -> bool:
    start, end = piece.segment.start, piece.segment.end
    brief = end - start < PASSING_SECONDS * source.fps and (start, end) not in joins.clips
    loops_well = loop and loop.score >= _LEAST_PASSING_SCORE
    return brief and piece.role is Role.GAIT and not (loops_well or piece.choice or piece.ready)


def _clips(
    source: ClipSource,
    found: Segmentation,
    piece: Piece,
    loop: Loop | None,
    settings: ClipSettings,
    timing: Timing,
) -> Iterator[Clip]:
    """Yield a piece's clip, and then its mirror image if that is wanted."""
    segment, choice = piece.segment, piece.choice
    span = segment.start, segment.end
    if loop:
        frames = timing.loop_frames(loop)
    else:
        no_leads = replace(timing, lead_in=0, lead_out=0)
        frames = (
            no_leads.frames(source, *piece.trim) if piece.trim else timing.frames(source, *span)
        )
    clip = Clip(
        "",
        index_at(found.segments, segment.middle),
        segment.label,
        frames,
        timing.rate,
        loop,
        take=found.take,
        kind=segment.kind,
        span=span,
        choice=choice,
        root_motion=_root_motion(source, found.joins, piece, settings),
        blended=bool(loop and settings.blend and (loop.error or not loop.ready)),
    )
    yield _finished(source, piece, clip, settings)
    has_side = other_side(str(segment.kind)) != str(segment.kind)
    if settings.mirror and has_side if not choice or choice.mirror is None else choice.mirror:
        kind = clip.kind._replace(
            manner=other_side(clip.kind.manner), side=other_side(clip.kind.side)
        )
        twin = replace(clip, label=other_side(clip.label), kind=kind, mirrored=True)
        twin = _finished(source.side(True), piece, twin, settings)
        unsided = twin.label == clip.label
        yield replace(twin, label=mirrored_name(twin.label)) if unsided else twin


def _finished(source: ClipSource, piece: Piece, clip: Clip, settings: ClipSettings) -> Clip:
    """Decide on a loop's first foot and its course, and on the angle of a turn."""
    if clip.blended and not (clip.loop and clip.loop.ready):
        direction, words = course_of(source, clip, piece.room)
        label = f"{clip.label} {words}" if words else clip.label
        phase = phase_of(source, clip.frames, settings.start_foot)
        return replace(clip, label=label, phase=phase, direction=direction)
    turns = clip.kind.event or clip.kind.degrees
    if turns and settings.snap_turns and clip.root_motion != "keep" and not clip.loop:
        return replace(clip, turn=named_turn(clip.kind))
    return clip


def _root_motion(
    source: ClipSource, joins: Joins, piece: Piece, settings: ClipSettings
) -> RootMotion:
    if piece.choice and piece.choice.root_motion:
        return piece.choice.root_motion
    if settings.root_motion != "auto":
        return settings.root_motion
    if settings.loops != "auto":
        return "keep"
    if not piece.is_ready_made:
        return "re-origin"
    starts = source.hips.places[[start for start, _ in joins.clips] or [0]]
    homes = np.array([0, np.median(starts.real) + 1j * np.median(starts.imag)])
    away = np.abs(homes - source.hips.places[piece.segment.start]).min()
    return "keep" if away < _AT_HOME * source.body.size else "re-origin"


def _candidate(
    source: ClipSource, found: Segmentation, piece: Piece, clip: Clip, settings: ClipSettings
) -> Candidate:
    role, quality, signature, outline = piece.role, 0.0, None, None
    if clip.loop:
        quality = clip.loop.score
    if clip.loop and settings.is_automatic and not piece.is_ready_made:
        states = source.states.at(clip.nearest[:-1])
        signature = np.append(states.mean(axis=0), states.std(axis=0))
        if is_idle(source, piece):
            role = Role.WAITING
            quality = min(clip.seconds / _GOOD_IDLE_SECONDS, 1) - 10 * clip.loop.error
    if settings.which.startswith("best") and (limbs := found.motion_curve):
        path = limbs.between(*clip.span)
        outline = np.append(path.mean(axis=0), path.std(axis=0))
    seconds = (clip.span[1] - clip.span[0]) / source.fps
    confidence = piece.segment.confidence
    return Candidate(clip, role, piece.room, seconds, confidence, quality, signature, outline)


def _build(source: ClipSource) -> Floats:
    rig, body = source.rig, source.body
    joints = [j for j in rig.subtree(body.root)[1:] if j < len(source.take.parents)]
    some = source.take.values[:: source.frames // 20 + 1]
    bones = some[:, joints] - some[:, [rig.parents[joint] for joint in joints]]
    lengths = np.median(np.linalg.norm(bones, axis=2), axis=0) / body.size
    return np.concatenate(
        [body.up, [np.log(body.size)], lengths, rig.rests[joints, :3, :3].ravel()]
    )
