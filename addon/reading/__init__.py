"""Reading an armature's action as a take. The names here load numpy on first use."""

from typing import TYPE_CHECKING

from ...core.values import lazy_names

if TYPE_CHECKING:
    from .keys import read_keys
    from .take import Reading, known_rate, read

__getattr__ = lazy_names(__name__, {".keys": "read_keys", ".take": "Reading known_rate read"})
__all__ = ["Reading", "known_rate", "read", "read_keys"]
