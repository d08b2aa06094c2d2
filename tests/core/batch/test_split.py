"""`--split` over a folder makes one set of clips."""

import json

from takecut.batch.plan import Plan
from takecut.batch.run import run_batch
from takecut.batch.split import SplitBvh
from takecut.clips import ClipSettings
from takecut.formats.bvh import bvh_text, read_bvh
from takecut.sample import sample_bvh


def test_a_folder_gives_one_list_of_unique_clips_and_resumes(tmp_path):
    takes, out = tmp_path / "takes", tmp_path / "out"
    takes.mkdir()
    for name, script in (
        ("a", [("walk", 6)]),
        ("b", [("walk", 5), ("squat", 5)]),
        ("c", [("walk", 6)]),
    ):
        text = bvh_text(sample_bvh(script=script, fps=30)[0])
        (takes / f"{name}.bvh").write_text(text, encoding="utf-8")

    def split(**settings):
        export = SplitBvh(ClipSettings(template="{class}", **settings))
        outcomes = run_batch([takes], Plan(out, exports=(export,), jobs=1))
        assert not any(outcome.error for outcome in outcomes)
        listed = json.loads((out / "clips/clips.json").read_bytes())["clips"]
        assert {out / "clips" / clip["file"] for clip in listed} == set(out.glob("clips/*/*.bvh"))
        assert all(read_bvh(out / "clips" / c["file"]).frames == c["frames"] for c in listed)
        assert len({clip["name"] for clip in listed}) == len(listed)
        return [outcome.resumed for outcome in outcomes], listed

    resumed, listed = split()
    [loop] = [clip["name"] for clip in listed if clip["kind"] == "walk"]
    assert [clip["leads_to"] for clip in listed if clip["kind"] == "walk start"] == [loop] * 3
    assert not any(resumed) and split() == ([True] * 3, listed)
    best = [clip["label"] for clip in split(which="best-overall")[1]]
    assert sorted(best) == sorted({clip["label"] for clip in listed})
