import sys
import wave

import numpy as np
import pytest

import takecut
from takecut import metrics
from takecut.formats import read_take
from takecut.values.errors import Cancelled, TakecutError

from ...real_data import DATA, needs_real_data
from ..video import films

pytest.importorskip("av")


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    frames, truth = films.puppet([("walk", 6.0), ("squat", 7.0), ("run", 5.0)])
    larger = [frame.repeat(2, axis=0).repeat(2, axis=1) for frame in frames]
    return films.write(tmp_path_factory.mktemp("video") / "puppet.mp4", larger), truth


def test_a_video_is_a_take_that_any_method_cuts(film):
    path, truth = film
    seen = []
    take = read_take(path, seen.append)
    assert (take.name, take.frames, take.fps) == (path.stem, truth.end, 25)
    assert seen == sorted(seen)
    assert seen[-1] > 0.99
    for method in ("auto", "ts-wmcs"):
        score = metrics.cuts_within(truth.cuts, takecut.segment(take, method=method).cuts, 25)
        assert score.recall == 1
        assert score.found <= 3


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_a_video_at_a_variable_rate_is_cut_at_the_right_times(suffix, tmp_path):
    frames, truth = films.puppet([("squat", 7.0), ("run", 7.0)], fps=50)
    [cut] = truth.cuts
    kept = [*range(0, cut, 4), *range(cut, truth.end)]
    found = takecut.segment(films.write(tmp_path / f"phone.{suffix}", frames, 50, kept))
    assert found.end / found.fps == pytest.approx(14, abs=0.1)
    assert min(abs(frame / found.fps - 7) for frame in found.cuts) < 0.6


def test_reading_can_be_cancelled(film):
    def cancel(done):
        if done > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_take(film[0], cancel)


def test_a_still_video_is_refused(tmp_path):
    path = films.write(tmp_path / "wall.avi", list(films.noisy([films.backdrop()] * 60)))
    with pytest.raises(TakecutError, match=r"wall\.avi: nothing moves"):
        read_take(path)


@pytest.mark.parametrize("kind", ["empty", "text", "cut short", "sound"])
def test_a_file_that_is_no_video_is_refused(kind, film, tmp_path):
    path = tmp_path / "clip.mp4"
    path.write_bytes(
        {"text": b"hello\n" * 99, "cut short": film[0].read_bytes()[:9999]}.get(kind, b"")
    )
    if kind == "sound":
        with wave.open(str(path), "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(np.zeros(8000, np.int16).tobytes())
    with pytest.raises(TakecutError, match=r"clip\.mp4: not a video"):
        read_take(path)


def test_a_missing_file_or_extra_is_named(film, tmp_path, monkeypatch):
    with pytest.raises(TakecutError, match=r"gone\.mp4: cannot be read"):
        read_take(tmp_path / "gone.mp4")
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(TakecutError, match="pip install av"):
        read_take(film[0])


@needs_real_data
def test_the_splices_of_real_clips_are_found():
    take = read_take(DATA / "video" / "kth_concat.mp4")
    for method in ("auto", "ts-wmcs"):
        score = metrics.cuts_within([328, 570], takecut.segment(take, method=method).cuts, 25)
        assert score.recall == 1
        assert score.found <= 5
