"""The built zip in the real executable: under -b, and in the window with simulated events."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.core.video import films

from .executable import build

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    frames, _ = films.puppet([("walk", 5.0), ("squat", 5.0)])
    return films.write(tmp_path_factory.mktemp("film") / "歩く.mp4", frames)


def test_it_segments_in_the_background_with_its_own_wheels(blender, take, film):
    script = "--python-exit-code", "1", "--python", HERE / "installed.py"
    assert "all is well" in blender.run("-b", *script, "--", take, film, "auto")


def test_the_windows_zip_works_for_a_user_with_a_japanese_name(take, film, tmp_path):
    """TAKECUT_WINE names a Windows Python 3.11 under Wine, with bpy and numpy only."""
    if "TAKECUT_WINE" not in os.environ:
        pytest.skip("`.ci/platforms wine-zip` runs this")
    [archive] = build("--platform", "windows-x64", "--python", "3.11", "--out", tmp_path)
    profile = tmp_path / "山田 太郎"
    profile.mkdir()
    arguments = "--zip", f"Z:{archive}", f"Z:{take}", f"Z:{film}", "auto", "gp-hsmm", "ts-wmcs"
    inherited = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "TAKECUT_CACHE")}
    done = subprocess.run(
        [os.environ["TAKECUT_WINE"], f"Z:{HERE / 'installed.py'}", "--", *arguments],
        env=inherited | {"BLENDER_USER_RESOURCES": f"Z:{profile}"},
        input=b"",
        capture_output=True,
    )
    assert b"all is well" in done.stdout, (done.stdout + done.stderr).decode(errors="replace")
    assert f"{film.name}: ".encode() in done.stdout


@pytest.fixture(scope="module")
def told(blender, take, tmp_path_factory):
    """All the stories share one window, since starting it is slow. One failing stops the rest."""
    folder = tmp_path_factory.mktemp("stories")
    return blender.run("-P", HERE / "stories.py", "--", take, folder, window=(1200, 700))


@pytest.mark.parametrize(
    "story",
    [
        "from_import_to_reopening",
        "dragging_a_marker_is_one_undo_step",
        "markers_follow_slid_strips_through_undo",
        "changed_keys_make_it_out_of_date",
        "import_and_segment",
        "escape_cancels_an_import_half_way",
        "a_library_shows_one_take_and_edits_all",
        "escape_cancels_a_job",
        "deleting_the_armature_during_a_job",
        "undoing_during_a_job",
        "loading_a_file_during_a_job",
        "segment_again_and_another_selection_during_a_job",
        "disabling_during_a_job",
        "every_panel_and_band_draws",
        "quitting_during_a_job",
    ],
)
def test_in_the_window(told, story):
    assert f"story holds: {story}\n" in told


def test_the_window_printed_no_error(told):
    assert not [line for line in told.splitlines() if "Traceback" in line or "rna_ui" in line], told
