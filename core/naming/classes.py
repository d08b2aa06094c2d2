"""A distinct name for each class, from the kind of motion in it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase

import numpy as np

from ..motion.features import Motion
from ..values.draft import HOLD_CLASS, Draft, Tiling
from ..values.segment import HOLD, Kind, Segment, Segments
from ..values.segmentation import Levels
from .cues import cues_of, running_cues, segment_totals
from .gait import class_gaits
from .gestures import grouped
from .recognition import chosen, class_kinds, recognised
from .rules import describer
from .splitting import split_by_kind


def name_classes(
    motions: Sequence[Motion], drafts: Sequence[Draft], split: bool
) -> list[dict[int, Levels]]:
    """Return each take's named segments by Detail, in frames of its motion.

    The drafts share their classes, so those get the same names in all of them. With `split`,
    actions are cut further where their moves change kind, except at a coarser Detail than 0.
    """
    details = sorted(drafts[0].details)
    guessed = [
        recognised(motion, [draft.details[detail][1] for detail in details])
        for motion, draft in zip(motions, drafts, strict=True)
    ]
    running = [running_cues(motion) for motion in motions]
    describe = describer(motions)

    def kinds(
        tilings: list[Tiling], learned: dict[int, Kind], known: Iterable[int], events: bool
    ) -> dict[int, Kind]:
        """Describe the classes not yet known, the one with the most time first."""
        totals = np.zeros((1 + max(t.classes.max() for t in tilings), running[0].shape[1]))
        for sums, motion, tiling in zip(running, motions, tilings, strict=True):
            bounds, moving = motion.samples_at(tiling.bounds), tiling.classes != HOLD_CLASS
            each = segment_totals(sums, bounds[:-1], bounds[1:])
            np.add.at(totals, tiling.classes[moving], each[moving])
        fresh = set(np.flatnonzero(totals[:, 0]).tolist()) - set(known)
        order = sorted(fresh, key=lambda label: (-round(totals[label, 1], 6), label))
        gaits = class_gaits(motions, tilings, events)
        return {
            label: chosen(learned.get(label), gaits.get(label) or describe(cues_of(totals[label])))
            for label in order
        }

    results: list[dict[int, Levels]] = [{} for _ in drafts]
    for detail, *guesses in zip(details, *guessed, strict=True):
        actions, moves = ([draft.details[detail][level] for draft in drafts] for level in (0, 1))
        if split and detail >= 0:
            fixed = [motion.fixed_actions for motion in motions]
            actions, moves = map(
                list, zip(*map(split_by_kind, actions, moves, guesses, fixed), strict=True)
            )
        moves = list(map(grouped, motions, running, actions, moves, guesses))
        of_actions = kinds(actions, class_kinds(actions, moves, guesses), (), events=False)
        names = dict(zip(of_actions, distinct(of_actions.values()), strict=True))
        # A gesture may take the name of an action that gives its name to no move.
        in_moves = {label for tiling in moves for label in tiling.classes.tolist()}
        taken = [name for label, name in names.items() if label in in_moves]
        of_moves = kinds(moves, class_kinds(moves, moves, guesses), names, events=True)
        names |= zip(of_moves, distinct(of_moves.values(), taken), strict=True)
        classes = {label: (names[label], kind) for label, kind in (of_actions | of_moves).items()}
        classes[HOLD_CLASS] = HOLD, Kind(HOLD)
        for result, *both in zip(results, actions, moves, strict=True):
            result[detail] = Levels(*(_segments(tiling, classes) for tiling in both))
    return results


def _segments(tiling: Tiling, classes: dict[int, tuple[str, Kind]]) -> Segments:
    bounds, confidence = tiling.bounds.tolist(), tiling.confidence.round(3).tolist()
    labels, kinds = zip(*(classes[label] for label in tiling.classes.tolist()), strict=True)
    return tuple(map(Segment, bounds[:-1], bounds[1:], labels, confidence, kinds))


def distinct(kinds: Iterable[Kind], taken: Iterable[str] = ()) -> list[str]:
    """Tell classes of one kind apart by letters, since numbers count segments: walk, walk B."""
    used = {name.casefold() for name in taken}
    supply: dict[Kind, Iterator[str]] = {}
    names = []
    for kind in kinds:
        variants = supply.setdefault(kind, _variants(str(kind)))
        names.append(next(name for name in variants if name.casefold() not in used))
        used.add(names[-1].casefold())
    return names


def _variants(kind: str) -> Iterator[str]:
    yield kind
    for length in count(1):
        for letters in map("".join, product(ascii_uppercase, repeat=length)):
            if letters != "A":
                yield f"{kind} {letters}"
