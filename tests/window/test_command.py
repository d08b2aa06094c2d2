"""`blender -c takecut` in the real executable, where it starts more Blenders as its workers."""

import shutil
import signal
import subprocess
import sys

import pytest

from takecut import segment
from takecut.formats.results import read_result


def test_it_gives_the_cuts_of_plain_python_and_saves_a_blend_for_each(blender, take, tmp_path):
    takes, out = [shutil.copy(take, tmp_path / f"{name}.bvh") for name in "ab"], tmp_path / "out"
    flags = "--blend", "--report", "--jobs", 2
    blender.run("-c", "takecut", "segment", *takes, "--out", out, *flags)
    expected = [(s.start, s.label) for s in segment(take).segments]
    for name in "ab":
        assert [(s.start, s.label) for s in read_result(out / f"{name}.json").segments] == expected
        assert (out / f"{name}.blend").stat().st_size > 100_000
    assert "<script>" in (out / "report.html").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="a signal cannot be sent to one process there")
def test_ctrl_c_stops_it(blender, take, tmp_path):
    takes = [shutil.copy(take, tmp_path / f"{number}.bvh") for number in range(20)]
    flags = "--out", tmp_path / "out", "--blend", "--jobs", "1"
    with subprocess.Popen(
        [blender.executable, "-c", "takecut", "segment", *takes, *flags],
        env=blender.environment,
        stdout=subprocess.PIPE,
        text=True,
    ) as run:
        next(line for line in run.stdout if "segments in" in line)
        run.send_signal(signal.SIGINT)
        assert run.wait() == 130
    assert len(list(tmp_path.glob("out/*.csv"))) < len(takes)
