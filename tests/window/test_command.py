"""`blender -c takecut` in the real executable, where it starts more Blenders as its workers."""

import shutil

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
