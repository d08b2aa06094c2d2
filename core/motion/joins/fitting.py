"""Joins as constraints on a fit, and as the last word on its result."""

from dataclasses import replace

import numpy as np

from ...numeric.arrays import Ints
from ...values.draft import HOLD_CLASS, Constraints, Tiling
from ...values.joins import Joins


def with_joins(
    joins: Joins, actions: Constraints, moves: Constraints
) -> tuple[Constraints, Constraints]:
    """Add the joins to the user's constraints on each level. Where they clash, the user's stand."""
    cuts = np.array(joins.cuts, dtype=np.int64)
    cuts = cuts[moves.allow(cuts)]
    return (
        _merged(actions, cuts[actions.allow(cuts)], (*joins.clips, *joins.frozen), actions.cuts),
        _merged(moves, cuts, joins.frozen, tuple(sorted({*actions.cuts, *moves.cuts}))),
    )


def _merged(
    user: Constraints, cuts: Ints, wholes: tuple[tuple[int, int], ...], splits: tuple[int, ...]
) -> Constraints:
    spans = np.array(wholes, dtype=np.int64).reshape(-1, 2)
    uncut = np.searchsorted(splits, spans[:, 0], side="right") == np.searchsorted(
        splits, spans[:, 1]
    )
    kept = spans[uncut & user.allow(spans).all(axis=1)].tolist()
    return Constraints(
        tuple(sorted({*user.cuts, *cuts.tolist()})),
        tuple(sorted({*user.wholes, *map(tuple, kept)})),
    )


def holding_frozen(joins: Joins, tiling: Tiling) -> Tiling:
    """Make every segment of frozen frames a hold."""
    frozen = list(map(joins.is_frozen, (tiling.bounds[:-1] + tiling.bounds[1:]) // 2))
    return replace(tiling, classes=np.where(frozen, HOLD_CLASS, tiling.classes))


def clips_apart(joins: Joins, actions: Tiling) -> Tiling:
    """Give each action that is a clip its own class: an asset holds no animation twice."""
    own = np.isin(actions.bounds[:-1], [start for start, _ in joins.clips])
    classes = np.where(own, actions.classes.max() + np.cumsum(own), actions.classes)
    return replace(actions, classes=np.unique(classes, return_inverse=True)[1])
