import bpy
import numpy as np
import pytest

from .scenes import markers, refusal

FPS, HALF = 25, 150


@pytest.fixture(scope="module")
def movie(tmp_path_factory):
    """A square that swings sideways, then bounces."""
    av = pytest.importorskip("av")
    path = tmp_path_factory.mktemp("video") / "square.mp4"
    with av.open(str(path), "w") as container:
        stream = container.add_stream("mpeg4", FPS, width=128, height=96)
        for frame in range(2 * HALF):
            swing = round(25 * np.sin(2 * np.pi * frame / FPS))
            x, y = (56 + swing, 40) if frame < HALF else (56, 40 + swing)
            pixels = np.zeros((96, 128, 3), np.uint8)
            pixels[y : y + 16, x : x + 16] = 255
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels)))
        container.mux(stream.encode())
    return str(path)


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
