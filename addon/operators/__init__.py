"""The operators: thin, since the work is in core and in the modules beside this package."""

from . import segment

CLASSES = (*segment.CLASSES,)
