"""`blender -c takecut`, called as Blender calls it."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest

from tests.working_tree import ROOT, module

from . import scenes

command, edits, results = map(module, ("addon.batch", "core.edits", "core.formats.results"))


@pytest.fixture
def takecut(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    return lambda line: (command.execute(f"segment {line} --jobs 1".split()), *capfd.readouterr())


def result(name):
    return results.read_result(Path(f"out/{name}.json"))


def opened(name):
    bpy.ops.wm.open_mainfile(filepath=str(Path(name).absolute()))
    return next(o for o in bpy.data.objects if o.type == "ARMATURE")


def save(name):
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(name).absolute()))


def test_a_bvh_file_gets_cores_cuts_and_a_blend_with_markers_strips_and_clips(takecut):
    path = scenes.write_bvh(Path("a.bvh"))
    assert takecut("a.bvh --out out --blend --export glb")[0] == 0
    assert result("a") == module("core").segment(path)
    assert Path("out/clips/a/a.glb").read_bytes().startswith(b"glTF")
    rig = opened("out/a.blend")
    assert scenes.stored(rig) == result("a")
    scenes.assert_views_agree(rig)
    assert bpy.context.scene.frame_end == scenes.SAMPLE.frames
    assert "done earlier" in takecut("a.bvh --out out --blend --export glb")[1]


@pytest.mark.parametrize("suffix", ["fbx", "glb"])
def test_an_exchange_file_is_cut_at_its_own_rate_and_split(takecut, rig, scene, suffix):
    scene.render.fps, scene.frame_end = 30, scenes.SAMPLE.frames
    if suffix == "fbx":
        bpy.ops.export_scene.fbx(filepath="a.fbx", bake_anim_simplify_factor=0)
    else:
        bpy.ops.export_scene.gltf(filepath="a.glb")
    assert takecut(f"a.{suffix} --out out --split --loops none")[0] == 0
    found = result("a")
    assert (found.fps, found.fps_guessed, found.end) == (30, False, scenes.SAMPLE.frames)
    assert np.allclose(found.cuts, module("core").segment(scenes.SAMPLE.take()).cuts, atol=6)
    assert len(list(Path("out/clips/a").glob("*.bvh"))) == len(found.segments)


def test_a_blend_keeps_its_corrections_and_its_links_and_is_not_changed(takecut, rig, tmp_path):
    scenes.show(rig, edits.set_class(edits.split(scenes.TRUTH, 77), 1, "mine"))
    image = bpy.data.images.new("skin", 1, 1)
    image.source, image.filepath, image.use_fake_user = "FILE", "//skin.png", True
    save("a.blend")
    before = Path("a.blend").read_bytes()
    assert takecut("a.blend --out out --make-clips --loops none")[0] == 0
    assert "is an input" in takecut("a.blend --out . --blend --overwrite")[2]
    assert Path("a.blend").read_bytes() == before
    assert (77, "mine") in [(s.start, s.label) for s in result("a").segments]
    opened("out/a.blend")
    assert len(bpy.data.actions) == 1 + len(result("a").segments)
    assert Path(bpy.path.abspath(bpy.data.images["skin"].filepath)).parent.samefile(tmp_path)


def test_an_action_is_chosen_by_name(takecut, rig):
    other = rig.animation_data.action.copy()
    other.name, other.use_fake_user = "other", True
    save("a.blend")
    assert "Of 2 actions, 'sample'" in takecut("a.blend --out out")[1]
    assert "--action takes other, sample" in takecut("a.blend --out out --action nope")[2]
    assert takecut("a.blend --out out --action other --blend")[0] == 0
    assert opened("out/a.blend").takecut.action.name == "other"


def test_each_broken_file_gets_one_line_and_the_rest_go_on(takecut):
    save("empty.blend")
    for name in ("a.fbx", "b.glb", "c.blend"):
        Path(name).write_text("not motion")
    scenes.write_bvh(Path("d.bvh"))
    code, _, errors = takecut(". --out out")
    failed = [line.split(": ")[1] for line in errors.splitlines() if line.startswith("error: ")]
    assert (code, failed) == (1, ["a.fbx", "b.glb", "c.blend", "empty.blend"])
    assert "unexpected" not in errors and result("d").cuts


def test_the_version_needs_no_installed_package(capfd):
    assert command.execute(["--version"]) == 0
    version = capfd.readouterr().out.removeprefix("takecut ").strip()
    assert f'version = "{version}"' in (ROOT / "pyproject.toml").read_text()


def test_no_blend_is_saved_unless_asked_for_so_a_table_works_too(takecut):
    scenes.write_bvh(Path("a.bvh"))
    np.savetxt("b.txt", np.sin(np.arange(600).reshape(-1, 2) / 9))
    assert takecut("a.bvh b.txt --out out --fps 30")[0] == 0
    assert {path.name for path in Path("out").glob("[ab].*")} == {
        "a.csv",
        "a.json",
        "b.csv",
        "b.json",
    }


def test_saving_a_blend_changes_no_clip(takecut):
    scenes.write_bvh(Path("a.bvh"))
    clips = []
    for out, flag in (("plain", ""), ("saved", "--blend")):
        assert takecut(f"a.bvh --out {out} --split --loops cyclic {flag}")[0] == 0
        clips.append({path.name: path.read_bytes() for path in Path(out).glob("clips/a/*")})
    assert clips[0] and clips[0] == clips[1]


def test_a_set_and_its_takes_own_files_replace_each_other_unless_edited(takecut):
    def files(flags):
        assert takecut(f"a.bvh b.bvh --out out --export glb {flags}")[0] == 0
        listed = json.loads(Path("out/clips/clips.json").read_text())["clips"]
        return {path.name for path in Path("out").rglob("*.glb")}, {one["file"] for one in listed}

    for name in "ab":
        scenes.write_bvh(Path(f"{name}.bvh"), scenes.sized(1.7))
    own = {"a.glb", "b.glb"}, {"a/a.glb", "b/b.glb"}
    assert files("--file-per-take") == own
    assert files("") == ({"a_set.glb"}, {"a_set/a_set.glb"})
    assert files("--file-per-take") == own
    Path("out/clips/b/b.glb").write_text("mine")
    assert files("")[0] == {"a_set.glb", "b.glb"} and not Path("out/clips/a").exists()


def test_a_person_in_centimetres_is_saved_at_life_size_unless_a_scale_is_given(takecut):
    scenes.write_bvh(Path("a.bvh"), scenes.sized(170))
    assert "scaled by 0.01" in takecut("a.bvh --out out --blend")[1]
    assert 1.4 < scenes.height(opened("out/a.blend")) < 2
    assert "scaled" not in takecut("a.bvh --out out --blend --scale 1")[1]
    assert scenes.height(opened("out/a.blend")) > 140


def test_a_blend_whose_clips_were_all_deleted_is_exported(takecut, rig):
    bpy.ops.takecut.segment(fps=30)
    bpy.ops.takecut.make_clips()
    for track, _ in list(module("addon.clips.watching").clip_tracks(rig)):
        rig.animation_data.nla_tracks.remove(track)
    save("a.blend")
    assert takecut("a.blend --out out --export glb")[0] == 0
    assert Path("out/clips/a/a.glb").exists()


def listed_files(folder):
    return {one["file"] for one in json.loads(Path(folder, "clips.json").read_text())["clips"]}


@pytest.fixture
def pair(takecut):
    """Run the command on two takes with one skeleton."""
    for name in "ab":
        scenes.write_bvh(Path(f"{name}.bvh"), scenes.sized(1.7))
    return lambda flags: takecut(f"a.bvh b.bvh --out out {flags}")


def test_a_list_keeps_the_clips_that_a_set_does_not_replace(pair):
    own = "--split --export glb --file-per-take"
    assert pair(own)[0] == pair("--export glb")[0] == 0
    split = {path.name for path in Path("out/clips/a").glob("*.bvh")}
    assert split and listed_files("out/clips/a") == split
    assert {f"a/{name}" for name in split} < listed_files("out/clips")
    assert pair(own)[0] == 0 and listed_files("out/clips/a") == {*split, "a.glb"}


def test_a_list_goes_if_a_killed_run_had_removed_its_file(pair):
    assert pair("--export glb --file-per-take")[0] == 0
    Path("out/clips/a/a.glb").unlink()
    assert pair("--export glb")[0] == 0
    assert listed_files("out/clips") == {"a_set/a_set.glb"} and not Path("out/clips/a").exists()


def test_the_command_says_that_a_set_lacks_a_take_that_failed(pair):
    assert "lacks" not in "".join(pair("--export glb")[1:])
    Path("out/a.json").write_text("mine")
    Path("out/a.csv").unlink()
    code, *said = pair("--export glb --level moves")
    assert code == 1 and "The set lacks the clips of the takes that failed: a\n" in "".join(said)
