"""A distinct name for each class, from the kind of motion in it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase

import numpy as np

from .cues import cues_of, running_cues, segment_totals
from .draft import HOLD_CLASS, Draft, Tiling
from .features import Motion
from .kinds import describer
from .segmentation import HOLD


def name_classes(motions: Sequence[Motion], drafts: Sequence[Draft]) -> dict[int, dict[int, str]]:
    """Return each class's name, by Detail. The drafts share their classes."""
    running = [running_cues(motion) for motion in motions]
    describe = describer(motions)

    def kinds(tilings: list[Tiling], known: Iterable[int]) -> dict[int, str]:
        """Describe the classes not yet known, the one with the most time first."""
        totals = np.zeros((1 + max(t.classes.max() for t in tilings), running[0].shape[1]))
        for sums, motion, tiling in zip(running, motions, tilings, strict=True):
            bounds, moving = motion.samples_at(tiling.bounds), tiling.classes != HOLD_CLASS
            each = segment_totals(sums, bounds[:-1], bounds[1:])
            np.add.at(totals, tiling.classes[moving], each[moving])
        fresh = set(np.flatnonzero(totals[:, 0]).tolist()) - set(known)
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
