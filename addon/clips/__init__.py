"""Make Clips and Export Clips. The names here load numpy on first use.

takes -> planning (core.clips, over a set) -> making -> library (actions, each with its recipe)
                                           -> gathering -> performances -> writers, on a stage
"""

from typing import TYPE_CHECKING

from ...core.values import lazy_names

if TYPE_CHECKING:
    from .choosing import set_choices
    from .export import Destination, export_clips
    from .making import make_clips

__getattr__ = lazy_names(
    __name__,
    {".choosing": "set_choices", ".export": "Destination export_clips", ".making": "make_clips"},
)
__all__ = ["Destination", "export_clips", "make_clips", "set_choices"]
