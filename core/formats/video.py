"""A video file as a take: decoded by PyAV, one small grey frame at a time."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING

from ..values.errors import TakecutError
from ..values.progress import Progress, ignore
from ..values.take import Take, check_size
from ..video import PIXELS, video_series
from ..video.points import Image
from ..video.words import WORDS
from .files import reading

if TYPE_CHECKING:
    from av.container import InputContainer
    from av.video.frame import VideoFrame

# FFmpeg goes by a file's content, and some kinds, such as playlists, make it open other files.
_CONTAINERS = {"format_whitelist": "mov,avi,matroska"}


def read_video(path: Path, progress: Progress = ignore) -> Take:
    """Return a series at the video's mean rate, with one row of visual words for each frame."""
    with reading(path):
        try:
            import av
        except ImportError:
            raise TakecutError("reading video needs PyAV: pip install av") from None
        if not path.stat().st_size:
            raise TakecutError("not a video: the file is empty")
        with path.open("rb") as file:
            try:
                with av.open(file, "r", container_options=_CONTAINERS) as container:
                    fps = _rate(container)
                    return video_take(path.stem, _grey_frames(container, fps, progress), fps)
            except av.FFmpegError as error:
                raise TakecutError(f"not a video that can be decoded: {error.strerror}") from None


def frame_size(frames: int, width: int, height: int) -> tuple[int, int]:
    """Return the width and height to which a decoder shrinks a video of this length and size.

    Raises:
        TakecutError: The video is too long.
    """
    check_size(frames, WORDS)
    scale = (PIXELS / (width * height)) ** 0.5
    return max(8, round(width * scale)), max(8, round(height * scale))


def video_take(name: str, frames: Iterable[Image], fps: float) -> Take:
    """Return the take of any decoder's frames: grey, of `frame_size`, and evenly spaced in time."""
    names = tuple(f"word {number + 1}" for number in range(WORDS))
    return Take(video_series(frames, fps), fps, names=names, name=name)


def _rate(container: "InputContainer") -> float:
    if not container.streams.video:
        raise TakecutError("it holds no picture")
    stream = container.streams.video[0]
    if not (rate := stream.average_rate or stream.guessed_rate):
        raise TakecutError("the video does not say its rate")
    return float(rate)


def _grey_frames(container: "InputContainer", fps: float, progress: Progress) -> Iterator[Image]:
    from av.video.reformatter import VideoReformatter

    stream = container.streams.video[0]
    stream.codec_context.thread_type = "AUTO"
    expected = stream.frames or round((container.duration or 0) / 1e6 * fps)
    scaler, size = VideoReformatter(), None
    for number, frame in enumerate(_evenly(container.decode(stream), fps)):
        progress(min(number / expected, 1.0) if expected else 0.0)
        size = size or frame_size(expected, frame.width, frame.height)
        yield scaler.reformat(frame, *size, "gray", interpolation="AREA").to_ndarray()


def _evenly(frames: "Iterator[VideoFrame]", fps: float) -> "Iterator[VideoFrame]":
    """Yield the frame that shows at each tick of `fps`, since a phone's frames come unevenly."""
    if (shown := next(frames, None)) is None:
        return
    start, ticks = shown.time or 0, 0
    for frame in frames:
        due = ticks + 1 if frame.time is None else round((frame.time - start) * fps)
        check_size(due, WORDS)
        yield from repeat(shown, due - ticks)
        shown, ticks = frame, max(due, ticks)
    yield shown
