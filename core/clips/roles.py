"""What a game needs of each kind of motion."""

from enum import Enum

from ..values.segment import HOLD, Kind


class Role(Enum):
    """How the automatic choice treats a segment."""

    GAIT = "It loops."
    EVENT = "A start, stop or turn keeps its frames, and meets its gait's loop."
    ONE_OFF = "It keeps its frames."
    GESTURE = "A move with only a plain name keeps its frames, perhaps within a longer clip."
    WAITING = "It makes no clip, but for one loop of each posture."
    OPEN = "The kind does not say: it loops if the motion repeats."


T_POSE = "t-pose"

_NAMES = {
    Role.GAIT: "walk, run, crawl",
    Role.WAITING: f"idle, {HOLD}, lie, {T_POSE}",
    Role.GESTURE: "arm action, bend, lean, leg lift, step",
    Role.ONE_OFF: "aim, block, bow, cartwheel, catch, drink, duck, fall, flip, get up, jump, kick, "
    "kneel, lie down, lunge, pick up, punch, push, reach, roll, shake hands, shrug, sidestep, "
    "sit down, squat, stand up, swing, throw, turn, wave",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split(", ")}


def role_of(kind: Kind) -> Role:
    """Return a kind's role. The name that a class is shown by never counts."""
    return Role.EVENT if kind.event else _ROLES.get(kind.name, Role.OPEN)


def named_turn(kind: Kind) -> int:
    """Return the degrees to the left that a kind is named for."""
    return -kind.degrees if kind.side == "right" else kind.degrees
