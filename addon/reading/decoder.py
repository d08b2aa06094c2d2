"""The script with which a second Blender decodes a video for `video.py`. It imports no Takecut.

It prints `GREETING` and a JSON list of the rate, frames, width and height, or null for a file that
it cannot decode. It then reads the width and height that are wanted, and writes each frame as that
many grey bytes.
"""

import json
import os
import sys
from collections.abc import Iterator
from typing import BinaryIO

import bpy
import numpy as np

GREETING = b"takecut video "

_LUMA = 255 * np.array([0.299, 0.587, 0.114, 0], np.float32)
# Blender keeps every frame that was scaled. Freeing them reopens the file, so it is done seldom.
_FRAMES_KEPT = 500


def decode(path: str, pipe: BinaryIO) -> None:
    try:
        clip, image = bpy.data.movieclips.load(path), bpy.data.images.load(path)
        # Otherwise frames of more than 8 bits would arrive in linear light.
        image.colorspace_settings.is_data = True
        facts = [clip.fps, clip.frame_duration, *image.size]
    except RuntimeError:
        facts = [0]
    pipe.write(GREETING + json.dumps(facts if min(facts) > 0 else None).encode() + b"\n")
    pipe.flush()
    if wanted := sys.stdin.readline():
        pipe.writelines(_grey_frames(image, clip.frame_duration, *json.loads(wanted)))


def _grey_frames(image: bpy.types.Image, frames: int, width: int, height: int) -> Iterator[bytes]:
    """Blender finds a frame by its time, so a variable rate comes out even, as a strip plays it."""
    pixels = np.empty((height, width, 4), np.float32)
    for frame in range(1, frames + 1):
        image.scale(width, height, frame=frame)  # It also makes this the frame that `pixels` gives.
        image.pixels.foreach_get(pixels.ravel())
        yield np.rint(pixels[::-1] @ _LUMA).clip(0, 255).astype(np.uint8).tobytes()
        if not frame % _FRAMES_KEPT:
            image.buffers_free()


if __name__ == "__main__":
    try:
        with os.fdopen(os.dup(1), "wb") as output:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Blender's messages are no pixels.
            decode(sys.argv[-1], output)
    finally:
        os._exit(0)  # There is nothing to save, and the bpy module may hang in its teardown.
