"""The operators: thin, since the work is in core and in the packages below this one."""

from . import clip_list, clips, correct, files, library, navigate, rate, segment, similar, video

CLASSES = tuple(
    cls
    for module in (
        segment,
        rate,
        navigate,
        correct,
        similar,
        library,
        files,
        video,
        clips,
        clip_list,
    )
    for cls in module.CLASSES
)
