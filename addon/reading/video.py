"""A video file as a take, decoded by Blender's own FFmpeg.

Only Blender's main thread may decode, and a large frame would stall it. So a second Blender runs
`decoder.py`, and the open file is not touched.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import core
from ...core.formats import frame_size, reading, video_take
from ...core.values import Progress, TakecutError
from . import decoder

# How MP4 or MOV, AVI, and Matroska or WebM begin. FFmpeg goes by a file's content, and some other
# kinds, such as playlists, make it open other files.
_CONTAINER = re.compile(
    rb"....(ftyp|moov|mdat|wide|free|skip|pnot)|RIFF....AVI |\x1aE\xdf\xa3", re.S
)
# The bpy module has no executable.
_BLENDER = (
    (bpy.app.binary_path, "--background", "--factory-startup", "--python", decoder.__file__, "--")
    if bpy.app.binary_path
    else (sys.executable, "-P", decoder.__file__)
)


def read_video(path: Path, progress: Progress) -> "core.Take":
    """Return a series with a row for each frame that a strip of the video has. Any thread may call.

    Raises:
        TakecutError: The file is missing, is no video, or shows no motion.
    """
    with reading(path):
        with path.open("rb") as file:
            if not _CONTAINER.match(file.read(12)):
                raise TakecutError("not a video: it must be MP4, MOV, AVI, Matroska or WebM")
        with _decoding(path) as (requests, replies):
            fps, frames, width, height = _facts(replies)
            size = frame_size(frames, width, height)
            requests.write(json.dumps(size).encode() + b"\n")
            requests.flush()
            return video_take(path.stem, _frames(replies, frames, size, progress), fps)


@contextmanager
def _decoding(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Give the decoder's input and output. It is gone when the block ends, for whatever reason."""
    # In the user's profile, a Blender with no add-ons enabled might remove their wheels.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("BLENDER_USER_")}
        environment |= dict.fromkeys(("BLENDER_USER_RESOURCES", "TMPDIR", "TEMP"), profile)
        process = subprocess.Popen(
            [*_BLENDER, path.absolute()],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert process.stdin and process.stdout
        try:
            yield process.stdin, process.stdout
        finally:
            with suppress(OSError), process:
                process.kill()


def _facts(replies: IO[bytes]) -> tuple[float, int, int, int]:
    """Return the video's rate, frames, width and height, which follow whatever Blender prints."""
    for line in replies:
        if decoder.GREETING in line:
            if not (facts := json.loads(line.partition(decoder.GREETING)[2])):
                raise TakecutError("not a video that Blender can decode")
            fps, frames, width, height = facts
            return round(fps, 5), frames, width, height
    raise TakecutError("the second Blender, which decodes video, stopped before the first frame")


def _frames(
    replies: IO[bytes], frames: int, size: tuple[int, int], progress: Progress
) -> Iterator[NDArray[np.uint8]]:
    width, height = size
    for number in range(frames):
        progress(number / frames)
        pixels = replies.read(width * height)
        if len(pixels) < width * height:
            raise TakecutError(f"Blender cannot decode frame {number + 1} of {frames}")
        yield np.frombuffer(pixels, np.uint8).reshape(height, width)
