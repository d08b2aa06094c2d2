"""Reading an armature's action, or a video, as a take. The names here load numpy on first use."""

from typing import TYPE_CHECKING

from ...core.values import lazy_names

if TYPE_CHECKING:
    from .keys import read_keys
    from .rate import capture_rate, note_import
    from .take import Reading, read
    from .video import read_video

__getattr__ = lazy_names(
    __name__,
    {
        ".keys": "read_keys",
        ".rate": "capture_rate note_import",
        ".take": "Reading read",
        ".video": "read_video",
    },
)
__all__ = ["Reading", "capture_rate", "note_import", "read", "read_keys", "read_video"]
