"""Reading an armature's action, or a video, as a take. The names here load numpy on first use."""

from typing import TYPE_CHECKING

from ...core.values import lazy_names

if TYPE_CHECKING:
    from .keys import read_keys
    from .take import Reading, known_rate, read
    from .video import read_video

__getattr__ = lazy_names(
    __name__, {".keys": "read_keys", ".take": "Reading known_rate read", ".video": "read_video"}
)
__all__ = ["Reading", "known_rate", "read", "read_keys", "read_video"]
