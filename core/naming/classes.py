"""A distinct name for each class, from the kind of motion in it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from ..motion.features import Motion
from ..numeric.arrays import Floats
from ..values.draft import HOLD_CLASS, Draft, Tiling
from ..values.segment import HOLD, Kind, Segment, Segments
from ..values.segmentation import Levels
from .cues import cues_of, running_cues, segment_totals
from .gait import class_gaits
from .gestures import grouped
from .recognition import Guesses, chosen, class_kinds, recognised
from .rules import describer
from .splitting import split_by_kind


class _CutTake(NamedTuple):
    """A take at one Detail, with its `running_cues` and the model's guess at each move."""

    motion: Motion
    running: Floats
    actions: Tiling
    moves: Tiling
    guesses: Guesses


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

    def named(detail: int, guesses: Sequence[Guesses], splits: bool) -> list[Levels]:
        takes = []
        for motion, sums, draft, own in zip(motions, running, drafts, guesses, strict=True):
            actions, moves = draft.details[detail]
            if splits:
                actions, moves = split_by_kind(actions, moves, own, motion.fixed_actions)
            moves = grouped(motion, sums, actions, moves, own)
            takes.append(_CutTake(motion, sums, actions, moves, own))
        classes = _named_classes(takes)
        return [Levels(_segments(t.actions, classes), _segments(t.moves, classes)) for t in takes]

    results: list[dict[int, Levels]] = [{} for _ in drafts]
    known: dict[object, list[Levels]] = {}  # In a short take, Detail often changes nothing.
    for detail, *guesses in zip(details, *guessed, strict=True):
        splits = split and detail >= 0
        key = splits, *(tiling.contents for draft in drafts for tiling in draft.details[detail])
        if key not in known:
            known[key] = named(detail, guesses, splits)
        for result, levels in zip(results, known[key], strict=True):
            result[detail] = levels
    return results


def _named_classes(takes: Sequence[_CutTake]) -> dict[int, tuple[str, Kind]]:
    of_actions = _kinds(takes, [take.actions for take in takes], (), events=False)
    names = dict(zip(of_actions, distinct(of_actions.values()), strict=True))
    # A gesture may take the name of an action that gives its name to no move.
    in_moves = {label for take in takes for label in take.moves.classes.tolist()}
    taken = [name for label, name in names.items() if label in in_moves]
    of_moves = _kinds(takes, [take.moves for take in takes], names, events=True)
    names |= zip(of_moves, distinct(of_moves.values(), taken), strict=True)
    classes = {label: (names[label], kind) for label, kind in (of_actions | of_moves).items()}
    return classes | {HOLD_CLASS: (HOLD, Kind(HOLD))}


def _kinds(
    takes: Sequence[_CutTake], tilings: list[Tiling], known: Iterable[int], events: bool
) -> dict[int, Kind]:
    """Describe one level's classes that are not yet known, the one with the most time first."""
    totals = np.zeros((1 + max(t.classes.max() for t in tilings), takes[0].running.shape[1]))
    for take, tiling in zip(takes, tilings, strict=True):
        bounds, moving = take.motion.samples_at(tiling.bounds), tiling.classes != HOLD_CLASS
        each = segment_totals(take.running, bounds[:-1], bounds[1:])
        np.add.at(totals, tiling.classes[moving], each[moving])
    fresh = {label for t in tilings for label in t.classes.tolist()} - {HOLD_CLASS, *known}
    seconds = totals[:, 0].round(6).tolist()
    order = sorted(fresh, key=lambda label: (-seconds[label], label))
    motions = [take.motion for take in takes]
    gaits, describe = class_gaits(motions, tilings, events), describer(motions)
    learned = class_kinds(tilings, [take.moves for take in takes], [take.guesses for take in takes])
    return {
        label: chosen(learned.get(label), gaits.get(label) or describe(cues_of(totals[label])))
        for label in order
    }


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
