"""The built zip in the real executable: under -b, and in the window with simulated events."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from .executable import BUILD

HERE = Path(__file__).parent

IN_THE_BACKGROUND = """
import sys, bpy
assert not {{"numpy", "numba"}} & set(sys.modules), "enabling must stay quick"
bpy.ops.import_anim.bvh(filepath={take!r})
assert bpy.ops.takecut.segment() == {{"FINISHED"}}
[track] = bpy.context.object.animation_data.nla_tracks
assert len(track.strips) == len(bpy.context.scene.timeline_markers) > 2
print("numba is in", sys.modules["numba"].__file__)
"""


def test_every_platforms_zip_is_valid(bare_blender, tmp_path):
    subprocess.run([sys.executable, BUILD, "--all", "--out", tmp_path], check=True)
    zips = list(tmp_path.iterdir())
    assert len(zips) == 9
    for archive in zips:
        assert "Success" in bare_blender.run("--command", "extension", "validate", archive)
        with zipfile.ZipFile(archive) as opened:
            wheels = {Path(n).name.split("-")[0] for n in opened.namelist() if n.endswith(".whl")}
        assert {"numba", "llvmlite", "scipy"} <= wheels and "numpy" not in wheels
        archive.unlink()


def test_it_segments_in_the_background_with_its_own_wheels(blender, take):
    script = IN_THE_BACKGROUND.format(take=str(take))
    output = blender.run("-b", "--python-exit-code", "1", "--python-expr", script)
    assert f"numba is in {blender.profile}" in output
    kernels = list(blender.profile.rglob("*.nbi"))
    assert kernels and all(".user" in path.parts for path in kernels)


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
