import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from takecut import Settings, TakecutError, edits, segment, segment_together
from takecut.batch.catalogue import corrected_result
from takecut.batch.plan import Host, Plan
from takecut.batch.run import run_batch
from takecut.batch.split import SplitBvh
from takecut.clips.settings import ClipSettings
from takecut.formats.bvh import read_bvh
from takecut.formats.labels import read_labels
from takecut.formats.results import read_result, to_csv

from .library import contents, text_of, write_takes

PLAIN = ClipSettings(loops="none")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(out):
    def run(*paths, out=out, **options):
        return run_batch(paths, Plan(out, **{"jobs": 1} | options))

    return run


def names(outcomes):
    return [outcome.source.name for outcome in outcomes]


def never_read(*_):
    raise AssertionError("read again")


def test_a_batch_gives_what_the_library_gives_and_goes_on_past_a_bad_file(tmp_path, out, run):
    paths = write_takes(tmp_path, "a.bvh", "b.bvh", "c.bvh")
    paths[1].write_text("HIERARCHY")
    outcomes = run(*paths, tmp_path / "gone.bvh")
    assert [bool(outcome.error) for outcome in outcomes] == [False, True, False, True]
    assert sorted(contents(out)) == ["a.csv", "a.json", "c.csv", "c.json"]
    assert read_result(out / "c.json") == segment(paths[2])


def test_a_folder_gives_its_takes_and_not_what_lies_beside_them(tmp_path, run):
    write_takes(tmp_path, "a.BVH", "day 2/b.bvh", ".cache/c.bvh", "._a.bvh")
    (tmp_path / "notes.txt").write_text("Shot on Monday")
    for _ in range(2):  # the second time, the results and clips are in the folder too
        outcomes = run(tmp_path, tmp_path / "a.BVH", exports=(SplitBvh(PLAIN),))
        assert names(outcomes) == ["a", "b"]


def test_a_folder_of_tables_leaves_out_labels_and_an_empty_one_is_reported(tmp_path, run):
    (tmp_path / "tables").mkdir()
    (tmp_path / "empty").mkdir()
    np.savetxt(tmp_path / "tables/a.txt", np.sin(np.arange(600).reshape(-1, 2) / 9))
    (tmp_path / "tables/a.actions.csv").write_text("start,end,label\n0,300,sway\n")
    outcomes = run(tmp_path / "tables", tmp_path / "empty", settings=Settings(fps=30))
    assert [outcome.error for outcome in outcomes] == ["", "there are no takes in this folder"]


def test_takes_with_one_stem_get_their_own_names_in_one_run_or_in_several(tmp_path, out, run):
    a, b, c, d = write_takes(tmp_path, "a/walk.bvh", "b/Walk.bvh", "c/walk.bvh", "x/c/walk.bvh")
    assert names(run(a, b)) == ["a-walk", "b-Walk"]
    assert names(run(c)) == ["walk"]
    assert names(run(d)) == ["c-walk"]
    assert names(run(d, c, b, a)) == ["c-walk", "walk", "b-Walk", "a-walk"]
    assert len(set(contents(out).values())) == 8


def test_a_take_that_has_moved_keeps_its_name(tmp_path, run):
    write_takes(tmp_path, "old/a.bvh")
    run(tmp_path / "old")
    shutil.move(tmp_path / "old", tmp_path / "new")
    assert names(run(tmp_path / "new", host=Host(read=never_read))) == ["a"]


def test_a_finished_take_is_redone_only_if_it_or_the_settings_changed(tmp_path, out, run):
    [path] = write_takes(tmp_path, "a.bvh")
    run(path)
    first = contents(out)
    assert run(path, host=Host(read=never_read))[0].resumed
    (out / "a.csv").unlink()
    assert not run(path, host=Host(read=never_read))[0].resumed
    assert contents(out) == first
    run(path, settings=Settings(level="moves"))
    assert contents(out)["a.csv"] != first["a.csv"]
    before = path.stat()
    path.write_text(text_of(1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    run(path, settings=Settings(level="moves"))
    assert read_result(out / "a.json") == segment(path, level="moves")


@pytest.mark.parametrize("level", ["actions", "moves"])
def test_clips_follow_the_corrections_in_the_csv(tmp_path, out, run, level):
    [path] = write_takes(tmp_path, "a.bvh")
    settings, split = Settings(level=level), (SplitBvh(PLAIN),)
    run(path, settings=settings)
    mine = "start;end;label\n0;50;stroll\n200;300;bow\n"
    (out / "a.csv").write_text(mine)
    [outcome] = run(path, settings=settings, exports=split)
    assert outcome.notes == ("Your corrections in a.csv were followed.",)
    clips = {clip.stem: read_bvh(clip).frames for clip in (out / "clips/a").glob("*.bvh")}
    assert clips == {"a_stroll_01": 50, "a_bow_01": 100}
    assert not run(path, settings=settings)[0].error
    assert (out / "a.csv").read_text() == mine
    run(path, settings=settings, exports=split, overwrite=True)
    assert "stroll" not in repr(contents(out))


def test_following_the_csv_keeps_what_the_input_excludes(tmp_path, out, run):
    [path] = write_takes(tmp_path, "a.bvh")
    found = segment(path)
    host = Host(read=lambda *_: (read_bvh(path).take(), edits.exclude(found, 1)))
    options = {"host": host, "exports": (SplitBvh(PLAIN),)}
    run(path, **options)
    (out / "a.csv").write_text((out / "a.csv").read_text().replace("walk", "stroll"))
    run(path, **options)
    assert len(list((out / "clips/a").glob("*.bvh"))) == len(found.segments) - 1


def test_advice_to_overwrite_says_what_else_would_go(tmp_path, out, run):
    [path] = write_takes(tmp_path, "a.bvh")
    run(path)
    (out / "a.csv").write_text("start,end,label\n0,50,stroll\n")
    write_takes(out, "clips/a/a_stroll_01.bvh")
    [outcome] = run(path, exports=(SplitBvh(PLAIN),))
    assert outcome.error.endswith("--overwrite, which also discards your edits to a.csv")


def test_an_edited_output_is_kept_unless_overwriting_is_asked_for(tmp_path, out, run):
    [path] = write_takes(tmp_path, "a.bvh")
    run(path)
    first = contents(out)
    (out / "a.csv").write_text("mine")
    edited = contents(out)
    assert run(path)[0].resumed
    assert "a.csv was edited" in run(path, settings=Settings(end_frame=200))[0].error
    assert contents(out) == edited
    run(path, overwrite=True)
    assert contents(out) == first


def test_a_file_that_takecut_did_not_make_is_kept(tmp_path, run):
    [path] = write_takes(tmp_path, "a.bvh")
    (tmp_path / "a.json").write_text("mine")
    assert "not made by Takecut" in run(path, out=tmp_path)[0].error
    assert contents(tmp_path) == {"a.bvh": text_of(0).encode(), "a.json": b"mine"}


def test_an_input_is_never_replaced(tmp_path, run):
    np.savetxt(tmp_path / "a.csv", np.sin(np.arange(600).reshape(-1, 2) / 9))
    before = contents(tmp_path)
    [outcome] = run(tmp_path / "a.csv", out=tmp_path, settings=Settings(fps=30), overwrite=True)
    assert "is an input" in outcome.error
    assert contents(tmp_path) == before


def test_an_input_is_known_under_another_spelling(tmp_path, run):
    """The link stands in for a disk that ignores case."""
    (tmp_path / "shoot").mkdir()
    np.savetxt(tmp_path / "shoot/Walk.txt", np.sin(np.arange(600).reshape(-1, 2) / 9))
    (tmp_path / "shoot/Walk.csv").hardlink_to(tmp_path / "shoot/Walk.txt")
    options = {"out": tmp_path / "shoot", "settings": Settings(fps=30), "overwrite": True}
    assert "is an input" in run(tmp_path / "shoot/Walk.txt", **options)[0].error


def test_new_clips_replace_the_old_ones_except_those_that_were_edited(tmp_path, out, run):
    [path] = write_takes(tmp_path, "a.bvh")
    [outcome] = run(path, exports=(SplitBvh(PLAIN),))
    old = sorted((out / "clips/a").glob("*.bvh"))
    assert sum(read_bvh(clip).frames for clip in old) == read_bvh(path).frames
    old[0].write_text("mine")
    run(path, exports=(SplitBvh(replace(PLAIN, template="new_{class}_{number}")),))
    assert [clip for clip in old if clip.exists()] == old[:1]
    assert len(list(out.glob("clips/a/new_*.bvh"))) == outcome.segments


def test_an_unwritable_folder_is_named_before_any_work(tmp_path, out, run):
    out.touch()
    with pytest.raises(TakecutError, match=r"cannot write .*out"):
        run(*write_takes(tmp_path, "a.bvh"), host=Host(read=never_read))


@pytest.mark.parametrize(
    "settings", [{}, {"classes": 2}, {"method": "gp-hsmm", "classes": 3, "restarts": 1}]
)
def test_together_gives_what_the_library_gives_in_any_order(tmp_path, out, run, settings):
    *paths, bad = write_takes(tmp_path, "a.bvh", "b.bvh", "bad.bvh")
    bad.write_text("")
    options = {"together": True, "settings": Settings(**settings)}
    assert run(bad, *reversed(paths), **options)[0].error
    assert [read_result(out / f"{name}.json") for name in "ab"] == segment_together(
        paths, **settings
    )
    assert all(outcome.resumed for outcome in run(*paths, **options))


class Killed(BaseException):
    pass


def test_a_run_killed_before_any_one_rename_resumes_to_the_same_outputs(tmp_path, monkeypatch):
    paths = write_takes(tmp_path, "a.bvh")
    earlier = Plan(tmp_path / "earlier", jobs=1)
    run_batch(paths, earlier)
    rename, renames, limit = os.replace, 0, None

    def counted_rename(*arguments):
        nonlocal renames
        renames += 1
        if renames == limit:
            raise Killed
        rename(*arguments)

    def over_the_earlier(name):
        shutil.copytree(earlier.out, tmp_path / name)
        return replace(earlier, out=tmp_path / name, settings=Settings(level="moves"))

    monkeypatch.setattr(type(tmp_path), "replace", counted_rename)
    run_batch(paths, over_the_earlier("unbroken"))
    assert renames >= 5
    for limit in range(1, renames + 1):
        plan, renames = over_the_earlier(f"killed {limit}"), 0
        with pytest.raises(Killed):
            run_batch(paths, plan)
        assert not any(outcome.error for outcome in run_batch(paths, plan))
        assert contents(plan.out) == contents(tmp_path / "unbroken")


@pytest.mark.parametrize("name", ["record.json", "a.csv", "a.json"])
def test_a_first_run_killed_before_a_file_is_in_place_resumes(
    tmp_path, out, run, monkeypatch, name
):
    paths = write_takes(tmp_path, "a.bvh")
    run_batch(paths, Plan(tmp_path / "unbroken", jobs=1))

    moved = type(tmp_path).replace

    def rename(source, target):
        if target.name == name:
            raise Killed
        moved(source, target)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(type(tmp_path), "replace", rename)
        run_batch(paths, Plan(out, jobs=1))
    [outcome] = run(*paths)
    assert not (outcome.error or outcome.resumed)
    assert contents(out) == contents(tmp_path / "unbroken")


def test_seconds_edited_in_the_csv_move_the_clips(tmp_path, out, run):
    [path] = write_takes(tmp_path, "a.bvh")
    run(path)
    cut = read_result(out / "a.json").cuts[0]
    (out / "a.csv").write_text((out / "a.csv").read_text().replace(f"{cut / 24:.3f}", "2.5"))
    run(path, exports=(SplitBvh(PLAIN),))
    assert read_bvh(out / "clips/a/a_walk_01.bvh").frames == 60


def test_a_csv_that_was_only_saved_again_is_not_called_corrected(tmp_path, out, run):
    [path] = write_takes(tmp_path, "a.bvh")
    run(path)
    (out / "a.csv").write_text((out / "a.csv").read_text().replace(",", ";"))
    assert run(path, report=True)[0].notes == ()


def test_rows_deleted_from_the_csv_are_not_in_the_report(tmp_path, out, run):
    [path] = write_takes(tmp_path, "a.bvh")
    run(path)
    (out / "a.csv").write_text("start,end,label\n0,50,stroll\n200,300,bow\n")
    run(path, report=True)
    page = (out / "report.html").read_text(encoding="utf-8")
    assert '"actions":[[0,50,"stroll",1.0],[200,300,"bow",1.0]]' in page


def test_a_version_1_record_still_says_which_files_are_takecuts(tmp_path, out, run):
    shutil.copytree(Path(__file__).with_name("version-1"), out)
    (out / "dot-takecut").rename(out / ".takecut")
    [outcome] = run(*write_takes(tmp_path, "a.bvh"), settings=Settings(level="moves"))
    assert (outcome.source.name, outcome.error) == ("a", "")
    assert len(read_labels(out / "a.csv")) == len(read_result(out / "a.json").moves)


@pytest.mark.parametrize(("name", "encoding"), [("Hälschen", "cp1252"), ("左腕", "shift_jis")])
def test_split_clips_keep_joint_names_that_are_not_utf_8(name, encoding, tmp_path):
    [path] = write_takes(tmp_path, "a.bvh")
    path.write_bytes(path.read_bytes().replace(b"Neck", name.encode(encoding)))
    run_batch([path], Plan(tmp_path / "out", exports=(SplitBvh(ClipSettings()),), report=True))
    clips = list(tmp_path.glob("out/clips/a/*.bvh"))
    assert clips and all(f"JOINT {name}\n".encode(encoding) in clip.read_bytes() for clip in clips)


@pytest.mark.parametrize("change", [{"detail": -3, "min_seconds": 7}, {"level": "moves"}])
def test_an_edited_csv_is_kept_and_followed_when_the_result_changes(tmp_path, out, run, change):
    [path] = write_takes(tmp_path, "a.bvh")
    run(path)
    cut, table = read_result(out / "a.json").cuts[0], out / "a.csv"
    mine = table.read_text().replace(f"{cut / 24:.3f}", "2.5").replace("walk", "stroll")
    table.write_text(mine)
    settings = Settings(**change)
    for exports in ((), (SplitBvh(PLAIN),)):
        [outcome] = run(path, settings=settings, exports=exports)
        assert not outcome.error and "corrections in a.csv were followed" in outcome.notes[0]
        assert table.read_text() == mine and read_result(out / "a.json") == segment(path, **change)
    assert 0 < sum(read_bvh(clip).frames for clip in out.glob("clips/a/a_stroll*")) <= 60
    assert corrected_result(out, "a").actions[0].end == 60
    assert run(path, settings=settings, exports=exports)[0].resumed
    table.unlink()
    run(path, settings=settings)
    assert table.read_bytes().decode() == to_csv(segment(path, **change))


def test_an_edited_csv_is_not_followed_onto_other_motion_of_the_same_length(tmp_path, out, run):
    [path] = write_takes(tmp_path, "a.bvh")
    run(path)
    frames, table = read_bvh(path).frames, out / "a.csv"
    table.write_text(table.read_text().replace("walk", "stroll"))
    before = contents(out)
    path.write_text(text_of(1))
    assert read_bvh(path).frames == frames
    for exports in ((), (SplitBvh(PLAIN),)):
        assert "a.csv was edited, and the input has changed" in run(path, exports=exports)[0].error
        assert contents(out) == before
    table.unlink()
    assert not run(path)[0].error
