"""The operators: thin, since the work is in core and in the modules beside this package."""

from . import correct, files, navigate, segment, similar, video

CLASSES = tuple(
    cls for module in (segment, navigate, correct, similar, files, video) for cls in module.CLASSES
)
