"""Biovision Hierarchy files: a skeleton, then a row of channel values for each frame."""

from typing import TYPE_CHECKING

from ...values.lazy import lazy_names
from .header import bvh_timing
from .performers import split_performers
from .value import Bvh, Joint

if TYPE_CHECKING:
    from .reader import read_bvh
    from .writer import bvh_bytes, bvh_text

# The rows need numba, and the header alone does not.
__getattr__ = lazy_names(__name__, {".reader": "read_bvh", ".writer": "bvh_bytes bvh_text"})
__all__ = ["Bvh", "Joint", "bvh_bytes", "bvh_text", "bvh_timing", "read_bvh", "split_performers"]
