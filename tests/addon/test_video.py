import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import bpy
import numpy as np
import pytest

from tests.working_tree import module

from .scenes import markers, refusal

av = pytest.importorskip("av")
video, pyav, values = map(module, ("addon.reading.video", "core.formats.video", "core.values"))
ignore = module("core.values.progress").ignore

FPS, HALF = 25, 150


def write_square(path, times, codec="mpeg4", pixels="yuv420p", dawn=0):
    """A square that swings sideways, then bounces, on a ground that gains `dawn` levels a frame."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, FPS, width=160, height=120, pix_fmt=pixels)
        if np.ptp(np.diff(times)) > 1e-6:
            stream.codec_context.time_base = Fraction(1, 1000)
        for number, time in enumerate(times):
            swing = round(25 * np.sin(2 * np.pi * time))
            x, y = (56 + swing, 40) if time < HALF / FPS else (56, 40 + swing)
            picture = np.full((120, 160, 3), int(dawn * number), np.uint8)
            picture[y : y + 24, x : x + 24] = 255
            frame = av.VideoFrame.from_ndarray(picture)
            frame.pts, frame.time_base = round(1000 * time), Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return str(path)


@pytest.fixture(scope="module")
def movie(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "square.mp4"
    return write_square(path, np.arange(2 * HALF) / FPS)


def add_strip(scene, movie, start):
    editor = scene.sequence_editor_create()
    strips = editor.strips if hasattr(editor, "strips") else editor.sequences
    editor.active_strip = strips.new_movie("square", movie, 1, start)
    return editor.active_strip


def assert_cut_near(start, cut):
    frames = [frame for _, frame in markers()]
    assert frames[0] == start and min(abs(frame - cut) for frame in frames) <= FPS // 2


def test_a_movie_strip_becomes_markers_that_clear_removes(scene, movie):
    scene.render.fps = FPS
    add_strip(scene, movie, 500)
    bpy.ops.takecut.segment_video()
    first = markers()
    assert_cut_near(500, 500 + HALF)
    bpy.ops.takecut.segment_video()
    assert markers() == first
    scene.timeline_markers.new("mine", frame=3)
    bpy.ops.takecut.clear_video()
    assert markers() == [("mine", 3)]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_only_the_shown_part_of_a_strip_is_cut(scene, movie):
    scene.render.fps = FPS
    add_strip(scene, movie, 500).frame_final_start = 530
    bpy.ops.takecut.segment_video()
    assert_cut_near(530, 500 + HALF)


def test_a_movie_clip(movie):
    clip = bpy.data.movieclips.load(movie)
    clip.frame_start = 41
    with bpy.context.temp_override(edit_movieclip=clip):
        bpy.ops.takecut.segment_video()
    assert_cut_near(41, 41 + HALF)


def test_no_video_and_a_lost_file(scene, movie):
    assert "Select a movie strip" in refusal(bpy.ops.takecut.segment_video)
    add_strip(scene, movie, 1).filepath = movie + ".lost.mp4"
    assert "lost.mp4" in refusal(bpy.ops.takecut.segment_video)


def test_no_pyav_is_needed_and_the_file_is_left_alone(scene, movie, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    add_strip(scene, movie, 1)
    bpy.ops.takecut.segment_video()
    assert len(markers()) > 1
    assert not bpy.data.images and not bpy.data.movieclips


def test_cuts_of_a_variable_rate_lie_where_the_strip_shows_them(scene, tmp_path):
    seconds = HALF / FPS
    times = np.r_[np.arange(0, seconds, 1 / 50), np.arange(seconds, 2 * seconds, 1 / 12.5)]
    scene.render.fps = 50
    add_strip(scene, write_square(tmp_path / "phone.mp4", times, "libx264"), 1)
    bpy.ops.takecut.segment_video()
    assert_cut_near(1, 1 + 50 * seconds)


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv420p10le"])
def test_blender_decodes_the_frames_that_pyav_does(tmp_path, pixels, monkeypatch):
    """The video is longer than the frames that the decoder keeps, and brightens as it goes."""
    path = Path(write_square(tmp_path / "a.mkv", np.arange(520) / FPS, "libx264", pixels, 0.4))
    for reader in (video, pyav):
        monkeypatch.setattr(reader, "video_take", lambda _, frames, fps: (list(frames), fps))
    (ours, fps), (theirs, _) = video.read_video(path, ignore), pyav.read_video(path)
    assert fps == FPS and np.shape(ours) == np.shape(theirs) == (520, 120, 160)
    assert np.abs(np.subtract(ours, theirs, dtype=np.int16)).max() <= 8


@pytest.mark.parametrize("kind", ["empty", "a playlist", "cut short"])
def test_a_file_that_is_no_video_is_refused(movie, kind):
    playlist = f"ffconcat version 1.0\nfile {Path(movie).name}\n".encode()
    content = {"a playlist": playlist, "cut short": Path(movie).read_bytes()[:9999]}
    path = Path(movie).with_name("bad.mp4")
    path.write_bytes(content.get(kind, b""))
    with pytest.raises(values.TakecutError, match=r"bad\.mp4: not a video"):
        video.read_video(path, ignore)


def test_cancelling_ends_the_decoder(movie, monkeypatch):
    started, start = [], subprocess.Popen

    def remembered(*arguments, **options):
        started.append(start(*arguments, **options))
        return started[-1]

    def cancel(done):
        if done > 0.1:
            raise values.Cancelled

    monkeypatch.setattr(subprocess, "Popen", remembered)
    with pytest.raises(values.Cancelled):
        video.read_video(Path(movie), cancel)
    assert [process.returncode is not None for process in started] == [True]
