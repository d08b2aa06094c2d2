"""The one way from takes to results. The Python API, batches and the add-on all come through it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Protocol

import numpy as np

from .edits.keeping import as_found, keep_corrections
from .matching.linking import link
from .matching.vocabulary import Vocabulary
from .motion.features import Motion
from .motion.joins import holding_frozen
from .naming.classes import name_classes
from .preparing import Input, Prepared, prepare
from .values.draft import Constraints, Draft
from .values.progress import Progress, ignore, part, parts
from .values.segment import Segment, Segments
from .values.segmentation import Levels, Segmentation
from .values.settings import Settings


class Takes(Protocol):
    """Takes, and a way to run `prepare` and `fit` on them. A batch's way uses every core."""

    def __len__(self) -> int: ...

    def fit_each(self, settings: Settings, progress: Progress) -> list[Segmentation]: ...

    def fit_jointly(self, settings: Settings, progress: Progress) -> list[Segmentation]: ...


def segment_takes(
    takes: Takes,
    settings: Settings,
    vocabulary: Vocabulary | None = None,
    progress: Progress = ignore,
) -> list[Segmentation]:
    """Cut takes into one set of classes, name those, and follow each take's corrections."""
    if len(takes) == 1 or settings.method == "gp-hsmm":
        fitted = takes.fit_jointly(settings, progress)
        found = list(map(as_found, fitted))
    else:
        # The count of classes is for all the takes, not for each.
        fitted = takes.fit_each(replace(settings, classes=None), progress)
        found = link(list(map(as_found, fitted)), settings.classes)
    if vocabulary is not None:
        found = list(map(vocabulary.apply, found))
    return list(map(keep_corrections, found, fitted))


def fit(takes: Sequence[Prepared], settings: Settings, progress: Progress) -> list[Segmentation]:
    """Run the method, which only for gp-hsmm may have several takes, and name what it finds."""
    # Each method loads numba, and ts-wmcs scipy too, so only the chosen one is imported.
    method = import_module(f".{settings.method.replace('-', '')}.method", __package__)
    motions = [take.motion for take in takes]
    drafts = list(map(_cut_at_joins, method.find(motions, settings, progress), motions))
    # A count or a least length of actions would no longer hold, nor a paper's method be its own.
    limited = settings.classes or (settings.min_seconds and settings.level == "actions")
    levels_named = name_classes(motions, drafts, split=settings.method == "auto" and not limited)
    results = []
    for take, draft, named in zip(takes, drafts, levels_named, strict=True):
        details = {
            detail: Levels(_in_source(levels.actions, take), _in_source(levels.moves, take))
            for detail, levels in named.items()
        }
        shown = details[min(details, key=lambda detail: abs(detail - settings.detail))]
        curves = {key: replace(c, start=c.start + take.offset) for key, c in draft.curves.items()}
        joins = take.motion.joins.moved(take.offset.__add__)
        found = Segmentation(
            take=take.name,
            performer=take.performer,
            fps=float(take.motion.fps),
            actions=shown.actions,
            moves=shown.moves,
            level=settings.level,
            method=settings.method,
            fps_guessed=take.motion.fps_guessed,
            detail=settings.detail,
            details=details,
            curves=take.curves | curves,
            repairs=(*take.repairs, *joins.notes),
            joins=joins,
        )
        results.append(keep_corrections(found, take.keep) if take.keep else found)
    return results


@dataclass(frozen=True)
class InTurn:
    """`Takes` that are read and fitted one after another, in this process."""

    inputs: Sequence[Input]

    def __len__(self) -> int:
        return len(self.inputs)

    def fit_each(self, settings: Settings, progress: Progress) -> list[Segmentation]:
        steps = zip(self.inputs, parts(progress, len(self)), strict=True)
        return [InTurn([one]).fit_jointly(settings, step)[0] for one, step in steps]

    def fit_jointly(self, settings: Settings, progress: Progress) -> list[Segmentation]:
        steps = zip(self.inputs, parts(part(progress, 0, 0.3), len(self)), strict=True)
        prepared = [prepare(one, settings, step) for one, step in steps]
        return fit(prepared, settings, part(progress, 0.3, 1))


def _cut_at_joins(draft: Draft, motion: Motion) -> Draft:
    """A method cuts between samples; a join is exact to the frame."""
    if not motion.joins.cuts:
        return draft
    details = {}
    for detail, (actions, moves) in draft.details.items():
        actions = actions.constrained(motion.fixed_actions)
        moves = moves.constrained(motion.fixed_moves)
        moves = moves.constrained(Constraints(tuple(np.setdiff1d(actions.bounds, moves.bounds))))
        details[detail] = holding_frozen(motion.joins, actions), holding_frozen(motion.joins, moves)
    return replace(draft, details=details)


def _in_source(segments: Segments, take: Prepared) -> Segments:
    """Convert from the motion's frames. The first segment also holds any reference pose."""
    offset = take.offset
    return tuple(
        Segment(
            s.start + offset if s.start else take.start,
            s.end + offset,
            s.label,
            s.confidence,
            s.kind,
        )
        for s in segments
    )
