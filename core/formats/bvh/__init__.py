"""Biovision Hierarchy files: a skeleton, then a row of channel values for each frame."""

from .reader import read_bvh
from .value import Bvh, Joint
from .writer import bvh_text

__all__ = ["Bvh", "Joint", "bvh_text", "read_bvh"]
