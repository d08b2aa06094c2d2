"""Takecut cuts a motion-capture take into named actions and single moves.

    file -> Take -> Motion -> auto | gp-hsmm | ts-wmcs -> Draft -> Segmentation

Importing the package loads no numpy; the names below load on first use.
"""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import Cancelled, TakecutError
from .progress import Progress, ignore, part, parts
from .settings import Settings

if TYPE_CHECKING:
    from .gphsmm import GPHSMM
    from .pipeline import TakeOrPath
    from .segmentation import Segment, Segmentation
    from .take import Take
    from .vocabulary import Vocabulary

__all__ = [
    "GPHSMM",
    "Cancelled",
    "Segment",
    "Segmentation",
    "Settings",
    "Take",
    "TakecutError",
    "Vocabulary",
    "segment",
    "segment_together",
]


def segment(
    source: "TakeOrPath",
    *,
    keep: "Segmentation | None" = None,
    vocabulary: "Vocabulary | None" = None,
    progress: Progress = ignore,
    **settings: Any,
) -> "Segmentation":
    """Cut one take, given as a path or a `Take`.

    Args:
        keep: An earlier result for this take, whose corrections stay.
        vocabulary: Names the classes that it knows.
        settings: The fields of `Settings`.
    """
    from . import corrections, pipeline

    chosen = Settings(**settings)
    take = pipeline.prepare(source, chosen, part(progress, 0, 0.3))
    drafts = pipeline.find([take.motion], chosen, part(progress, 0.3, 1))
    [found] = pipeline.finish([take], drafts, chosen)
    if vocabulary is not None:
        found = vocabulary.apply(found)
    return found if keep is None else corrections.keep_corrections(found, keep)


def segment_together(
    sources: "Sequence[TakeOrPath]",
    *,
    vocabulary: "Vocabulary | None" = None,
    progress: Progress = ignore,
    **settings: Any,
) -> "list[Segmentation]":
    """Cut several takes into one set of classes.

    With gp-hsmm that is one joint fit. The other methods cut each take, then link their classes.
    """
    from . import pipeline

    chosen = Settings(**settings)
    if isinstance(sources, str) or not sources:
        raise TakecutError("give a list of one or more takes")
    if chosen.method == "gp-hsmm":
        takes = [pipeline.prepare(source, chosen, part(progress, 0, 0)) for source in sources]
        drafts = pipeline.find([take.motion for take in takes], chosen, progress)
        found = pipeline.finish(takes, drafts, chosen)
    else:
        from .linking import link

        each, steps = {**settings, "classes": None}, parts(progress, len(sources))
        alone = [segment(s, progress=step, **each) for s, step in zip(sources, steps, strict=True)]
        found = link(alone, chosen.classes)
    return found if vocabulary is None else [vocabulary.apply(one) for one in found]


_HOMES = {
    "GPHSMM": "gphsmm",
    "Segment": "segmentation",
    "Segmentation": "segmentation",
    "Take": "take",
    "Vocabulary": "vocabulary",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
