"""Where a take is not one continuous recording: joins between clips, and frozen frames."""

from .fitting import clips_apart, holding_frozen, with_joins
from .search import find_joins

__all__ = ["clips_apart", "find_joins", "holding_frozen", "with_joins"]
