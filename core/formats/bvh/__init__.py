"""Biovision Hierarchy files: a skeleton, then a row of channel values for each frame."""

from .performers import split_performers
from .reader import bvh_timing, read_bvh
from .value import Bvh, Joint
from .writer import bvh_bytes, bvh_text

__all__ = ["Bvh", "Joint", "bvh_bytes", "bvh_text", "bvh_timing", "read_bvh", "split_performers"]
