"""The immutable data types that all packages share. Importing these loads no numpy."""

from .clip_choice import ClipChoice
from .corrections import LevelCorrections
from .errors import Cancelled, TakecutError
from .lazy import lazy_names
from .navigation import ClassTotal, class_totals, next_doubtful, next_repeat
from .options import Option
from .progress import Progress, ignore, part, parts
from .segment import Segments, index_at
from .segmentation import Segmentation
from .settings import OPTIONS, Settings

__all__ = [
    "OPTIONS",
    "Cancelled",
    "ClassTotal",
    "ClipChoice",
    "LevelCorrections",
    "Option",
    "Progress",
    "Segmentation",
    "Segments",
    "Settings",
    "TakecutError",
    "class_totals",
    "ignore",
    "index_at",
    "lazy_names",
    "next_doubtful",
    "next_repeat",
    "part",
    "parts",
]
