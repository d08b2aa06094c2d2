"""A name for each class, from what the body does in it. Where unsure, the name is a plain one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase

import numpy as np

from .arrays import Floats
from .cues import Cues, class_totals, cues_of, running_cues
from .draft import HOLD_CLASS, Draft, Tiling
from .features import Motion
from .segmentation import HOLD

PLAIN = "motion"

_STILL, _CALM = 0.08, 0.3
"""Speeds of the pose, in leg lengths a second."""
_FASTEST_WALK = 2.2
"""In leg lengths a second: a Froude number of about a half."""


def name_classes(motions: Sequence[Motion], drafts: Sequence[Draft]) -> dict[int, dict[int, str]]:
    """Return each class's name, by Detail. The drafts share their classes."""
    running = [running_cues(motion) for motion in motions]
    bodies = [motion.body for motion in motions]
    limbed = all(body and body.legs for body in bodies)
    person = limbed and any(body and body.upright for body in bodies)
    describe = describe_person if person else describe_animal if limbed else describe_anything

    def kinds(tilings: list[Tiling], known: Iterable[int]) -> dict[int, str]:
        """Describe the classes not yet known, the one with the most time first."""
        size = 2 + max(tiling.classes.max() for tiling in tilings)  # a hold lands in the last row
        totals: Floats = np.sum(
            [
                class_totals(sums, motion.samples_at(tiling.bounds), tiling.classes % size, size)
                for sums, motion, tiling in zip(running, motions, tilings, strict=True)
            ],
            axis=0,
        )
        fresh = set(np.flatnonzero(totals[:-1, 0]).tolist()) - set(known)
        order = sorted(fresh, key=lambda label: (-round(totals[label, 1], 6), label))
        return {label: describe(cues_of(totals[label])) for label in order}

    names = {}
    for detail in drafts[0].details:
        actions, moves = ([draft.details[detail][level] for draft in drafts] for level in (0, 1))
        of_actions = kinds(actions, ())
        named = dict(zip(of_actions, distinct(of_actions.values()), strict=True))
        # A gesture may take the name of an action that gives its name to no move.
        in_moves = {label for tiling in moves for label in tiling.classes.tolist()}
        taken = [name for label, name in named.items() if label in in_moves]
        of_moves = kinds(moves, named)
        named |= zip(of_moves, distinct(of_moves.values(), taken), strict=True)
        names[detail] = named | {HOLD_CLASS: HOLD}
    return names


def distinct(kinds: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Tell classes of one kind apart by letters, since numbers count segments: walk, walk B."""
    used = {name.casefold() for name in taken}
    supply: dict[str, Iterator[str]] = {}
    names = []
    for kind in kinds:
        variants = supply.setdefault(kind, _variants(kind))
        names.append(next(name for name in variants if name.casefold() not in used))
        used.add(names[-1].casefold())
    return names


def kind_of(name: str) -> str:
    """Return a name without the letters that `distinct` gave it."""
    kind, _, letters = name.rpartition(" ")
    return kind if kind and 0 < len(letters) < 4 and set(letters) <= set(ascii_uppercase) else name


def _variants(kind: str) -> Iterator[str]:
    yield kind
    for length in count(1):
        for letters in map("".join, product(ascii_uppercase, repeat=length)):
            if letters != "A":
                yield f"{kind} {letters}"


def describe_anything(cues: Cues) -> str:
    """For a table, a video, or a rig without four limbs."""
    return "idle" if cues.motion + cues.travel < _STILL else PLAIN


def describe_animal(cues: Cues) -> str:
    return _gait(cues) or _turn(cues) or describe_anything(cues)


def describe_person(cues: Cues) -> str:
    return (
        _posture(cues) or _gait(cues) or _legs(cues) or _trunk(cues) or _turn(cues) or _rest(cues)
    )


def _posture(cues: Cues) -> str | None:
    if cues.t_pose > 0.6 and cues.motion < _CALM:
        return "t-pose"
    if cues.lying > 0.6:
        return "lie" if cues.motion < _CALM and cues.travel < 0.15 else "floor action"
    if (
        abs(sat := cues.each(cues.sitting_down)) > 0.7
        and cues.climb * sat < 0
        and not cues.airborne
    ):
        return "sit down" if sat > 0 else "stand up"
    return "sit" if cues.seated > 0.6 else None


def _gait(cues: Cues) -> str | None:
    """The feet go against each other, and the planted one runs back under the hips."""
    if cues.scissor < cues.together or max(cues.left_kick, cues.right_kick) > 0.05:
        return None
    if cues.leaping > 0.05 and cues.scissor > 0.05 and abs(cues.tread) < 0.25:
        return "run in place"
    if cues.scissor < 0.15 or abs(cues.tread) < max(0.2, 0.35 * np.sqrt(cues.scissor)):
        return None
    way = " backward" if cues.tread < 0 else ""
    if cues.airborne > 0.05 or max(cues.travel, cues.tread) > _FASTEST_WALK:
        return "run" + way
    return "walk" + way if cues.scissor > 3 * cues.together else None


def _legs(cues: Cues) -> str | None:
    if max(cues.left_kick, cues.right_kick) > 0.05 and cues.knee_up < 4 * (
        cues.left_kick + cues.right_kick
    ):
        return "kick" + _side(cues.left_kick, cues.right_kick)
    if cues.leaping > 0.1 or (cues.leaping > 0.05 and cues.together > 0.15):
        return "jump"
    if cues.airborne > 0.12:
        return "hop"
    if cues.low > 0.3 and cues.bent < 0.5:
        return "crouch"
    if abs(cues.climb) > 0.1 and cues.knee_up > 0.15 and abs(cues.each(cues.climb)) > 0.3:
        return "climb up" if cues.climb > 0 else "climb down"
    return "leg lift" if cues.knee_up > 0.2 else None


def _trunk(cues: Cues) -> str | None:
    if cues.bent > 0.2:
        return "bend"
    if cues.leaning > 0.3:
        return "lean"
    return "twist" if cues.twisting > 0.6 and cues.travel < 0.2 else None


def _turn(cues: Cues) -> str | None:
    if abs(cues.each(cues.turn)) < np.radians(70) or abs(cues.turn) < 0.4:
        return None
    return "turn left" if cues.turn > 0 else "turn right"


def _rest(cues: Cues) -> str:
    hands = max(cues.left_hand, cues.right_hand)
    if hands > 0.15 + 1.5 * max(cues.travel, np.sqrt(cues.scissor)):
        return "arm action" + _side(cues.left_hand, cues.right_hand)
    if cues.travel > 0.15 and cues.scissor > 0.05:
        return "step"
    return "idle" if cues.motion < 2 * _STILL and cues.travel < 0.15 else PLAIN


def _side(left: float, right: float) -> str:
    return " left" if left > 2 * right else " right" if right > 2 * left else ""
