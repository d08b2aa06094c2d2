"""Clips of 0.1.0 at their true speed. They do not record the capture rate that they were cut at."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from bpy.types import Action, Scene

from ...core.clips import step_misfits
from ...core.numeric import Floats
from ..state.timing import scene_fps
from . import library
from .performance import Performance
from .take import ClipTake

_USUAL_RATES = (24, 30, 50, 60, 100, 120, 240)
_CLEARLY = 2
"""A rate gives way only to one whose misfit is this many times smaller."""
_FEWEST_FRAMES = 24
"""Blending takes so much motion out of a shorter loop that it seems to be in slow motion."""


def at_true_speed(
    played: Mapping[Action, Performance], take: ClipTake, scene: Scene
) -> dict[Action, Performance]:
    """Give each clip that was cut at another capture rate the frame rate that makes up for it.

    The unedited clips tell that rate. An edited one is changed only if it agrees with them, since
    its speed may be the user's choice.
    """
    old = [action for action in played if not action.takecut_clip.recipe]
    unedited = list(filter(library.is_unedited, old))
    telling = [a for a in unedited if not a.use_cyclic or len(played[a]) >= _FEWEST_FRAMES]
    retimed = dict(played)
    if not telling:
        return retimed
    fps, step = take.source.fps, abs(take.segmented.clock.step)
    # Without a confirmed rate, they were cut as the take played, usually at the scene's rate.
    playing = sorted({scene_fps(scene), *(played[action].rate for action in old)})
    rates = [fps, *(rate / step for rate in playing), *_USUAL_RATES]
    misfits = {action: _misfits(action, played[action], take, rates) for action in old}
    usual = _best(np.sum([misfits[action] for action in telling], axis=0), 0)
    for action in old:
        is_short = action in unedited and action not in telling
        best = usual if is_short else _best(misfits[action], usual)
        if rates[best] != fps and (best == usual or action in unedited):
            retimed[action] = _faster(played[action], fps / rates[best])
    return retimed


def _best(misfits: Floats, expected: int) -> int:
    return int(misfits.argmin()) if _CLEARLY * misfits.min() < misfits[expected] else expected


def _misfits(action: Action, clip: Performance, take: ClipTake, rates: list[float]) -> Floats:
    source, (start, end) = take.source, action.takecut_clip.span
    reach = round(2 * source.fps)  # for leads, and for a loop that was found beside its move
    frames = np.arange(max(start - reach, 0), min(end + reach, source.frames), dtype=float)
    names = [name for j in np.flatnonzero(source.body.weights) if (name := source.rig.names[j])]
    ours, theirs = (
        np.stack([worlds[name][:, :3, 3] for name in names], axis=1)
        for worlds in (clip.worlds, take.worlds(source.poses(frames)))
    )
    return step_misfits(ours, theirs, [rate / clip.rate for rate in rates])


def _faster(clip: Performance, factor: float) -> Performance:
    rate = round(clip.rate * factor, 3)
    facts = {**clip.facts, "rate": rate, "seconds": round((len(clip) - 1) / rate, 6)}
    if "speed" in facts:
        facts["speed"] *= factor
    return replace(clip, rate=rate, facts=facts)
