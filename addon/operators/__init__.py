"""The operators: thin, since the work is in core and in the packages below this one."""

from . import clips, correct, files, library, navigate, rate, segment, similar, video

CLASSES = tuple(
    cls
    for module in (segment, rate, navigate, correct, similar, library, files, video, clips)
    for cls in module.CLASSES
)
