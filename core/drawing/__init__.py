"""The colours of classes, and the timeline plot. Both take plain labels and numbers."""

from .palette import Colour, class_colours, ink_on

__all__ = ["Colour", "class_colours", "ink_on"]
