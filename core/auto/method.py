"""Both levels of a take, at every Detail, with nothing to set."""

from collections.abc import Sequence

from ..motion.features import Motion
from ..motion.joins import clips_apart
from ..values.draft import Draft
from ..values.progress import Progress, part
from ..values.settings import Settings
from .actions import find_actions
from .cycles import find_cycles
from .gait import gait_actions, gait_moves
from .levels import coarser, finer, following, inside, lengthened
from .moves import find_moves
from .rests import Rests
from .stillness import Stillness


def find(motions: Sequence[Motion], settings: Settings, progress: Progress) -> list[Draft]:
    """Cut one motion into actions, and those into moves."""
    [motion] = motions
    rests = Rests.of(motion)
    actions = find_actions(motion, rests.cut_scores, settings, part(progress, 0, 0.7))
    min_seconds = settings.min_seconds
    if settings.classes is None and not (min_seconds and settings.level == "actions"):
        stillness = Stillness.of(motion, rests)
        actions = {
            detail: gait_actions(motion, stillness.applied(found).constrained(motion.fixed_actions))
            for detail, found in actions.items()
        }
    actions = {detail: found.constrained(motion.fixed_actions) for detail, found in actions.items()}
    if settings.classes is None:
        actions = {detail: clips_apart(motion.joins, found) for detail, found in actions.items()}
    cycles = find_cycles(motion, actions[0], settings.seed, part(progress, 0.7, 0.85))
    shortest = min_seconds if settings.level == "moves" else None
    whole = find_moves(motion, actions[0], cycles)
    details = {}
    for detail, found in actions.items():
        moves = lengthened(motion, finer(motion, whole, detail), shortest or 0)
        followed = following(motion, found, moves)
        if settings.classes is None or set(followed.classes) == set(found.classes):
            found = followed
        moves = inside(found, coarser(motion, moves, detail, found))
        details[detail] = found, gait_moves(motion, found, moves, detail, shortest)
    progress(1)
    return [Draft(details)]
