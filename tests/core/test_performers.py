"""Two performers in one BVH file are two takes."""

from dataclasses import replace

import numpy as np
import pytest

import takecut
from takecut.cli import main
from takecut.formats import bvh_text, read_bvh, read_result, split_performers
from takecut.formats.bvh import Joint
from takecut.sample import sample_bvh
from tests.core.samples import labels

SCRIPTS = (("walk", 4.0), ("squat", 5.0)), (("jump", 4.0), ("run", 5.0))
FIRST, SECOND = (sample_bvh(seed, script, 24)[0] for seed, script in enumerate(SCRIPTS))


def together(first, second, one_root):
    """Each under a root of its own, or both under a static one."""
    joints = [Joint("Stage", -1, channels=("Xposition", "Yposition", "Zposition"))] * one_root
    for bvh in (first, second):
        start = len(joints)
        for joint in bvh.joints:
            parent = joint.parent + start if joint.parent >= 0 else one_root - 1
            joints.append(replace(joint, parent=parent))
    values = np.hstack([np.zeros((first.frames, 3 * one_root)), first.values, second.values])
    return replace(first, joints=tuple(joints), values=values, name="duo")


@pytest.fixture(params=[False, True], ids=["two roots", "one root"])
def duo(request, tmp_path):
    path = tmp_path / "duo.bvh"
    path.write_text(bvh_text(together(FIRST, SECOND, request.param)), encoding="utf-8")
    return path


def test_the_api_gives_either_performer(duo):
    for number, alone in enumerate((FIRST, SECOND), 1):
        found = takecut.segment(duo, performer=number)
        assert labels(found.actions) == labels(takecut.segment(alone.take()).actions)
        assert (found.performer, found.repairs) == (number, ())
    assert "performer 1 of 2" in takecut.segment(duo).repairs[0]
    with pytest.raises(takecut.TakecutError, match="no performer 3: it has 2"):
        takecut.segment(duo, performer=3)


def test_a_batch_writes_a_result_and_clips_for_each(duo, tmp_path, capsys):
    out = tmp_path / "out"
    command = ["segment", str(duo), "-o", str(out), "--split", "--loops", "none", "--jobs", "1"]
    assert main([*command, "--report"]) == 0
    for name, alone in (("duo", FIRST), ("duo-2", SECOND)):
        found = read_result(out / f"{name}.json")
        assert labels(found.actions) == labels(takecut.segment(alone.take()).actions)
        clips = [read_bvh(path) for path in (out / "clips" / name).glob("*.bvh")]
        width = alone.values.shape[1]
        assert {clip.values.shape[1] for clip in clips} <= {width, width + 3}
        misses = [np.abs(clip.values[0, 9 - width :] - alone.values[0, 9:]).max() for clip in clips]
        assert min(misses) < 0.01
    capsys.readouterr()
    assert main(command) == 0
    assert capsys.readouterr().out.count("done earlier") == 2


def test_the_second_performer_takes_no_other_files_name(duo, tmp_path):
    (tmp_path / "duo-2.bvh").write_text(bvh_text(FIRST), encoding="utf-8")
    assert main(["segment", str(tmp_path), "-o", str(tmp_path / "out"), "--jobs", "1"]) == 0
    performers = {path.stem: read_result(path).performer for path in tmp_path.glob("out/*.json")}
    assert performers == {"duo": 1, "duo-2": 1, "duo-2-2": 2}


def test_chosen_bones_choose_their_performer():
    renamed = tuple(
        replace(joint, name=joint.name and f"B:{joint.name}") for joint in SECOND.joints
    )
    take = together(FIRST, replace(SECOND, joints=renamed), one_root=False).take()
    assert takecut.segment(take, bones=("B:LeftLeg", "B:LeftUpLeg")).performer == 2


def test_a_control_rig_or_a_body_with_many_fingers_is_one_performer():
    for bvh in (together(FIRST, FIRST, one_root=True), sample_bvh(0, SCRIPTS[0], 24, bones=90)[0]):
        assert split_performers(bvh) == [bvh]
