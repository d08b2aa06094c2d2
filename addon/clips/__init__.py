"""Make Clips and Export Clips. The names here load numpy on first use.

take (as core sees it) -> recipe -> core.clips -> making -> library (actions)
                                               -> performance -> writers, on a stage
"""

from typing import TYPE_CHECKING

from ...core.values import lazy_names

if TYPE_CHECKING:
    from .export import export_clips
    from .making import make_clips

__getattr__ = lazy_names(__name__, {".export": "export_clips", ".making": "make_clips"})
__all__ = ["export_clips", "make_clips"]
