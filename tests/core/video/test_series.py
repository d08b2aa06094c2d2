import tracemalloc
from itertools import cycle, islice

import numpy as np
import pytest

from takecut.values.errors import TakecutError
from takecut.video import points, video_series, words

from . import films


def bouncing(frames=40, turn=20):
    """A square that goes right, then left from frame `turn`, where its centre is at (60, 100)."""
    for number in range(frames):
        frame = np.full((films.HEIGHT, films.WIDTH), 180, np.uint8)
        centre = 100 - 3 * abs(number % (2 * turn) - turn)
        frame[54:67, centre - 6 : centre + 7] = 40
        yield frame


def test_points_lie_where_and_when_a_corner_turns():
    slopes = points.gradients(np.array(list(bouncing()), np.float32))
    corners = points.cornerness(slopes)
    frame, row, column = np.unravel_index(corners.argmax(), corners.shape)
    assert abs(2 * row - 60) <= 8
    assert abs(2 * column - 100) <= 10
    assert frame + 4 == 20
    assert 20 in points.described_points(bouncing())[0]


def test_points_are_the_local_maxima():
    corners = np.random.default_rng(0).uniform(0, 1000, (6, 7, 8))
    padded = np.pad(corners, ((0, 0), (1, 1), (1, 1)))
    expected = {
        (t, y, x)
        for t, y, x in np.ndindex(4, 7, 8)
        if corners[t + 1, y, x] == padded[t : t + 3, y : y + 3, x : x + 3].max()
    }
    assert set(zip(*points.interest_points(corners).tolist(), strict=True)) == expected != set()


def test_chunks_change_nothing(monkeypatch):
    whole = points.described_points(bouncing(60, turn=6))
    monkeypatch.setattr(points, "_CHUNK", 7)
    for chunked, expected in zip(points.described_points(bouncing(60, turn=6)), whole, strict=True):
        np.testing.assert_array_equal(chunked, expected)
    assert len(whole[0]) >= 8


def test_descriptors_tell_speeds_and_axes_apart_but_not_left_from_right():
    def described(down, across):
        slopes = np.zeros((3, 5, 20, 20), np.float32)
        slopes[:] = np.reshape([-(down**2 + across**2), down, across], (3, 1, 1, 1))
        return points.describe(slopes, np.array([[2], [10], [10]]))[0].astype(int)

    assert (described(0, 2) == described(0, -2)).all()
    for other in ((2, 0), (0, 0.5)):
        assert described(0, 2) @ described(*other) == 0


def test_frames_with_the_same_descriptors_get_the_same_words():
    random = np.random.default_rng(0)
    low, high = random.integers(0, 50, (2, 200, 4), np.uint8) + np.uint8([[[0]], [[200]]])
    times = np.repeat([0, 10, 20], 200)
    first, other, again = words.histograms(times, np.vstack([low, high, low]), 21, 1)[::10]
    np.testing.assert_allclose(first, again)
    assert first @ other == 0 < first @ again


@pytest.mark.parametrize(("fps", "frames"), [(25, 120), (60, 241)])
def test_there_is_a_row_for_every_frame(fps, frames):
    series = video_series(bouncing(frames, turn=frames // 30), fps)
    assert series.shape == (frames, words.WORDS)
    assert 0.5 < np.linalg.norm(series, axis=1).max() <= 1


@pytest.mark.parametrize("noise", [0, 3, 15])
def test_a_still_video_is_refused_however_noisy(noise):
    with pytest.raises(TakecutError, match="nothing moves"):
        video_series(films.noisy([films.backdrop()] * 50, noise), 25)


@pytest.mark.parametrize("frames", [0, 5])
def test_a_few_frames_are_refused(frames):
    with pytest.raises(TakecutError, match="too short"):
        video_series(bouncing(frames), 25)


def test_frames_are_not_kept(monkeypatch):
    # With more threads than one, the peak depends on how they happen to overlap.
    monkeypatch.setattr("takecut.video.points.cores", lambda: 1)

    def peak(frames):
        tracemalloc.start()
        video_series((frame.copy() for frame in islice(cycle(bouncing(12, 6)), frames)), 25)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(600) - peak(200) < 100 * films.HEIGHT * films.WIDTH
