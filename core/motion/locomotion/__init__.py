"""Walking and running, read from the feet: starts, strides, turns and stops."""

from .events import GaitMove, as_strides
from .search import Locomotion, steady

__all__ = ["GaitMove", "Locomotion", "as_strides", "steady"]
