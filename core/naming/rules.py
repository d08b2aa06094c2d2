"""Names that need no model: postures, and the plain names that say what moves.

Each number is in its cue's unit, and lies in the gap between real takes of that kind and of others.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ..motion.features import Motion
from ..values.segment import Kind
from .cues import Cues

_STILL, _CALM = 0.08, 0.3
"""Speeds of the pose, in leg lengths a second."""


def describer(motions: Sequence[Motion]) -> Callable[[Cues], Kind]:
    """Return the rules that suit these bodies."""
    bodies = [motion.body for motion in motions]
    limbed = all(body and body.legs for body in bodies)
    people = limbed and any(body and body.upright for body in bodies)
    return _describe_person if people else _describe_anything


def _describe_anything(cues: Cues) -> Kind:
    """For a table, a video, or a rig that is not a person."""
    return Kind("idle" if cues.motion + cues.travel < _STILL else "motion")


def _describe_person(cues: Cues) -> Kind:
    return _posture(cues) or _run_in_place(cues) or _legs_and_trunk(cues) or _rest(cues)


def _posture(cues: Cues) -> Kind | None:
    calm = cues.motion < _CALM and cues.travel < 0.15
    if cues.t_pose > 0.45 and cues.motion < _CALM:
        return Kind("t-pose")
    if cues.lying > 0.6:
        return Kind("idle", "lying") if calm else Kind("motion")
    if cues.seated > 0.6 and calm:
        return Kind("idle", "seated")
    return Kind("idle", "crouched") if cues.low > 0.9 and calm else None


def _run_in_place(cues: Cues) -> Kind | None:
    """The feet go against each other with leaps between, and the planted one stays put."""
    kicks = max(cues.left_kick, cues.right_kick) > 0.05
    alternate = cues.scissor > max(cues.together, 0.05)
    jogs = alternate and cues.leaping > 0.05 and abs(cues.tread) < 0.25 and not kicks
    return Kind("run", "in place") if jogs else None


def _legs_and_trunk(cues: Cues) -> Kind | None:
    if cues.knee_up > 0.2:
        return Kind("climb" if cues.climbing > 0.1 else "leg lift")
    if cues.bent > 0.2:
        return Kind("bend")
    return Kind("lean") if cues.leaning > 0.3 else None


def _rest(cues: Cues) -> Kind:
    hands = max(cues.left_hand, cues.right_hand)
    if hands > 0.15 + 1.5 * max(cues.travel, np.sqrt(cues.scissor)):
        return Kind("arm action", side=_side(cues.left_hand, cues.right_hand))
    if cues.travel > 0.15 and cues.scissor > 0.05:
        return Kind("step")
    return Kind("idle" if cues.motion < 2 * _STILL and cues.travel < 0.15 else "motion")


def _side(left: float, right: float) -> str:
    return "left" if left > 2 * right else "right" if right > 2 * left else ""
