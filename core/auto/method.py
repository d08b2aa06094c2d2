"""Both levels of a take, at every Detail, with nothing to set."""

from collections.abc import Sequence
from functools import cache, partial

from ..motion.features import Motion
from ..motion.joins import clips_apart
from ..numeric.threads import both
from ..values.draft import Draft, Tiling
from ..values.progress import Progress, part
from ..values.settings import Settings
from .actions import find_actions
from .cycles import Cycles, find_cycles
from .gait import gait_actions, gait_moves
from .levels import coarser, finer, following, inside, lengthened
from .measures import Moments
from .moves import find_moves
from .rests import Rests
from .scoring import read_networks, span_scores
from .stillness import Stillness


def find(motions: Sequence[Motion], settings: Settings, progress: Progress) -> list[Draft]:
    """Cut one motion into actions, and those into moves."""
    [motion] = motions
    moments = Moments.of(motion)
    repeats, scores = both(
        partial(_actions_and_cycles, motion, settings, part(progress, 0, 0.85)),
        partial(span_scores, moments, read_networks()),
        at_once=motion.is_long,
    )
    actions, cycles = repeats
    shortest = settings.min_seconds if settings.level == "moves" else None
    whole = find_moves(motion, moments, scores, actions[0], cycles)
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


def _actions_and_cycles(
    motion: Motion, settings: Settings, progress: Progress
) -> tuple[dict[int, Tiling], list[Cycles]]:
    """Return the actions at each Detail, and the cycles in those at 0."""
    rests = Rests.of(motion)
    found = find_actions(motion, rests.cut_scores, settings, part(progress, 0, 0.8))
    limited = settings.classes is not None or (settings.min_seconds and settings.level == "actions")
    stillness = None if limited else Stillness.of(motion, rests)

    @cache  # Several values of Detail often have the very same actions.
    def mended(actions: Tiling) -> Tiling:
        if stillness:
            actions = stillness.applied(actions).constrained(motion.fixed_actions)
            actions = gait_actions(motion, actions)
        actions = actions.constrained(motion.fixed_actions)
        return clips_apart(motion.joins, actions) if settings.classes is None else actions

    actions = {detail: mended(one) for detail, one in found.items()}
    return actions, find_cycles(motion, actions[0], settings.seed, part(progress, 0.8, 1))
