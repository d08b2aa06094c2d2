"""Correcting a segmentation. Each function returns a new one, with its `corrections` added to.

An edit acts on the chosen level, whose segments `index` counts, and changes the other level only
as far as it must. One that is impossible raises `TakecutError`.

Example:
    >>> corrected = edits.rename_class(edits.split(found, 200), "walk", "limp")
    >>> again = takecut.segment("take.bvh", keep=corrected)
"""

from .keeping import keep_corrections, retimed
from .operations import (
    checked_segment,
    exclude,
    from_cuts,
    merge,
    merge_classes,
    move_cut,
    rename_class,
    set_class,
    split,
    with_detail,
    with_level,
)

__all__ = [
    "checked_segment",
    "exclude",
    "from_cuts",
    "keep_corrections",
    "merge",
    "merge_classes",
    "move_cut",
    "rename_class",
    "retimed",
    "set_class",
    "split",
    "with_detail",
    "with_level",
]
