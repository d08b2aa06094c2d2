"""Takecut cuts a motion-capture take into named actions and single moves.

    file -> Take -> Motion -> auto | gp-hsmm | ts-wmcs -> names -> Segmentation

`pipeline` holds those steps. Importing the package loads no numpy until a name needs it.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .values.corrections import Corrections
from .values.errors import Cancelled, TakecutError
from .values.lazy import lazy_names
from .values.progress import Progress, ignore
from .values.segment import Kind, Segment
from .values.segmentation import Segmentation
from .values.settings import Settings

if TYPE_CHECKING:
    from .gphsmm import GPHSMM
    from .matching.vocabulary import Vocabulary
    from .pipeline import InTurn, segment_takes
    from .preparing import Input, TakeOrPath
    from .searching import search
    from .similar import find_similar, likeliest_names, name_look_alikes
    from .values.curve import Curve
    from .values.take import Certainty, Take, check_size

__getattr__ = lazy_names(
    __name__,
    {
        ".gphsmm": "GPHSMM",
        ".matching.vocabulary": "Vocabulary",
        ".pipeline": "InTurn segment_takes",
        ".preparing": "Input",
        ".searching": "search",
        ".similar": "find_similar likeliest_names name_look_alikes",
        ".values.curve": "Curve",
        ".values.take": "Certainty Take check_size",
    },
)
__all__ = [
    "GPHSMM",
    "Cancelled",
    "Certainty",
    "Corrections",
    "Curve",
    "InTurn",
    "Input",
    "Kind",
    "Segment",
    "Segmentation",
    "Settings",
    "Take",
    "TakecutError",
    "Vocabulary",
    "check_size",
    "find_similar",
    "likeliest_names",
    "name_look_alikes",
    "search",
    "segment",
    "segment_takes",
    "segment_together",
]


def segment(
    source: "TakeOrPath",
    *,
    performer: int | None = None,
    keep: Segmentation | None = None,
    vocabulary: "Vocabulary | None" = None,
    progress: Progress = ignore,
    **settings: Any,
) -> Segmentation:
    """Cut one take into named actions and the moves inside them.

    Args:
        source: The path of a BVH file, a table or a video; or a `Take`.
        performer: Which one, from 1, if the source holds several. The first, if not given.
        keep: An earlier result for this take. Its corrections stay, and the rest is fitted round
            them.
        vocabulary: Names the classes that it knows.
        progress: Called with the share that is done. It may raise `Cancelled`.
        settings: The fields of `Settings`, such as `level="moves"`.

    Returns:
        Both levels, at every Detail.

    Raises:
        TakecutError: The take, a setting or `keep` cannot be used.

    Example:
        >>> takecut.segment("sample.bvh").names[:2]
        ('walk 01', 'jump 01')
    """
    from . import Input, InTurn, segment_takes

    takes = InTurn([Input(source, keep, check_keep=True, performer=performer)])
    return segment_takes(takes, Settings(**settings), vocabulary, progress)[0]


def segment_together(
    sources: "Sequence[TakeOrPath]",
    *,
    vocabulary: "Vocabulary | None" = None,
    progress: Progress = ignore,
    **settings: Any,
) -> list[Segmentation]:
    """Cut several takes into one set of classes.

    With gp-hsmm that is one joint fit. The other methods cut each take, then link their classes.

    Args:
        sources: Paths or `Take`s. The other arguments are those of `segment`.

    Returns:
        A result for each take, in order.

    Raises:
        TakecutError: There are no takes, or one of them or a setting cannot be used.

    Example:
        >>> first, second = takecut.segment_together(["a.bvh", "b.bvh"])
    """
    from . import Input, InTurn, segment_takes

    if isinstance(sources, str) or not sources:
        raise TakecutError("give a list of one or more takes")
    takes = InTurn([Input(source) for source in sources])
    return segment_takes(takes, Settings(**settings), vocabulary, progress)
