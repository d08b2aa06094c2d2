import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

from takecut import segment
from takecut.cli import main
from takecut.formats.bvh import bvh_text, read_bvh
from takecut.formats.labels import read_labels
from takecut.formats.results import read_result
from takecut.sample import sample_bvh
from tests.core.batch.library import contents, text_of, write_takes


@pytest.fixture
def takecut(tmp_path, monkeypatch, capsys):
    """Run a command in a scratch folder; return its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)
    return lambda line, *more: (main([*line.split(), *more]), *capsys.readouterr())


def test_help_loads_no_numpy():
    code = "import sys, takecut.cli as c; c.main(['segment', '-h']); exit('numpy' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "--min-seconds S" in done.stdout


def test_redirected_output_is_utf_8_whatever_the_code_page(tmp_path):
    write_takes(tmp_path, "歩く.bvh")
    (tmp_path / "走る.bvh").write_text("no take")
    code = "import sys, takecut.cli as c\n"
    code += "for stream in sys.stdout, sys.stderr: stream.reconfigure(encoding='cp1252')\n"
    code += "c.main(['segment', '.', '--out', 'out', '--jobs', '1'])"
    unchosen = os.environ | {"PYTHONIOENCODING": ""}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=unchosen, capture_output=True
    )
    assert "歩く.csv" in done.stdout.decode() and "走る.bvh" in done.stderr.decode()


def test_the_version_is_the_packages_and_the_extensions(takecut):
    manifest = (Path(__file__).parents[3] / "blender_manifest.toml").read_text()
    assert takecut("--version") == (0, f"takecut {tomllib.loads(manifest)['version']}\n", "")


def test_no_command_shows_the_commands(takecut):
    code, _, errors = takecut("")
    assert code == 2 and "vocabulary" in errors


@pytest.mark.parametrize("out", [".", "found"])
def test_a_pattern_may_catch_labels_and_earlier_results(takecut, tmp_path, out):
    write_takes(tmp_path, "a.bvh")
    (tmp_path / "a.actions.csv").write_text("start,end,label\n0,120,stroll\n")
    (tmp_path / "fps").write_text("24")
    for _ in range(2):
        caught = sorted(path.name for path in tmp_path.glob("[!.]*"))
        code, printed, errors = takecut(f"segment --out {out} --split --report", *caught)
        assert (code, errors, printed.count("->")) == (0, "", 1)
        assert "not a take: a.actions.csv, " in printed
    assert takecut("vocabulary a.actions.csv a.bvh --out v.json")[1].endswith(": stroll\n")
    assert takecut(f"vocabulary {out}/a.csv --out w.json")[0] == 0
    assert "holds segments" in takecut("segment a.actions.csv --out found")[2]
    assert "holds labels only" in takecut("vocabulary a.actions.csv --out x.json")[2]


def test_a_pattern_that_the_shell_left_alone_is_matched(takecut, tmp_path):
    write_takes(tmp_path, "a1.bvh", "b1.bvh", "b[1].bvh")
    assert takecut("segment a*.bvh b[1].bvh --out out --jobs 1")[0] == 0
    assert sorted(path.stem for path in tmp_path.glob("out/*.csv")) == ["a1", "b[1]"]


def test_what_is_left_unused_is_mentioned(takecut, tmp_path):
    write_takes(tmp_path, "a.bvh", "b.fbx", "c.npy")
    code, printed, _ = takecut("segment . --out found --max-seconds 3")
    assert code == 0 and "only if named: b.fbx, c.npy" in printed
    assert "--max-seconds has no effect without --method gp-hsmm" in printed


def test_sample_segment_score(takecut):
    assert takecut("sample --fps 30")[0] == 0
    assert takecut("segment sample.bvh --out found")[0] == 0
    code, printed, _ = takecut("score . found")
    assert code == 0 and json.loads(printed)["hamming"] < 0.2
    perfect = takecut("score sample.moves.csv sample.moves.csv --fps 30")[1]
    assert list(json.loads(perfect).values()) == [0, 1, 1, 1, 1, 1]


def test_score_by_tolerance_by_transitions_and_pooled(takecut, tmp_path):
    files = {
        "true/a.csv": "0,50,x\n50,100,y",
        "true/a.transitions.csv": "55,65,t",
        "found/a.csv": "0,60,p\n60,100,q",
        "true/b.csv": "0,100,x",
        "found/b.csv": "0,100,q",
    }
    for name, rows in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"start,end,label\n{rows}")

    def score(line):
        return json.loads(takecut(f"score --fps 10 {line}")[1].splitlines()[-1])

    assert score("true found")["hamming"] == 0.05
    assert score("true found --pooled")["hamming"] == 0.45
    assert score("true/a.csv found")["f"] == 1
    assert score("true/a.csv found --tolerance 0.5")["f"] == 0
    assert score("true/a.csv found --tolerance 0.5 --transitions")["f"] == 1


def test_flags_reach_the_settings(takecut, tmp_path):
    [path] = write_takes(tmp_path, "a.bvh")
    takecut("segment a.bvh -o out --level moves --start-frame 24 --fps 30 --bones LeftLeg RightLeg")
    expected = segment(path, level="moves", start_frame=24, fps=30, bones=["LeftLeg", "RightLeg"])
    assert read_result(tmp_path / "out/a.json") == expected


def test_several_workers_write_what_one_does(takecut, tmp_path):
    write_takes(tmp_path, "in/a.bvh", "in/b.bvh", "in/c.bvh")
    for jobs in "12":
        assert takecut(f"segment in --out {jobs} --jobs {jobs} --together --report --split")[0] == 0
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_faults_of_capture_are_reported_and_move_no_cut(takecut, tmp_path):
    [path] = write_takes(tmp_path, "a.bvh")
    bvh = read_bvh(path)
    bvh.values[0, 3:] = 0
    bvh.values[60:63] = np.nan
    bvh.values[180, :3] += 5
    (tmp_path / "b.bvh").write_text(bvh_text(bvh)[:-50])
    code, printed, _ = takecut("segment a.bvh b.bvh --out out --jobs 1")
    assert code == 0
    assert all(word in printed for word in ("cut off", "missing", "reference pose", "spike"))
    clean, mended = (read_result(tmp_path / f"out/{name}.json").cuts for name in "ab")
    assert mended == pytest.approx(clean, abs=2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("segment short.bvh -o out", "short.bvh: too short to cut: it needs 12 frames and has 3"),
        ("segment table.txt -o out", "--fps"),
        ("segment table.txt -o out --fps 30 --split", "BVH files only"),
        ("segment short.bvh -o table.txt", "cannot write"),
        ("segment short.bvh -o out --vocabulary no.json", "error: no.json: cannot be read"),
        ("segment short.bvh -o out --vocabulary table.txt", "table.txt: not a"),
        ("sample short.bvh", "--overwrite"),
        ("score table.txt table.txt", "header"),
        ("vocabulary short.bvh -o v.json", "no labels"),
    ],
)
def test_a_mistake_gets_one_line_and_exit_code_1(takecut, tmp_path, line, cause):
    (tmp_path / "short.bvh").write_text("\n".join(text_of(0).splitlines()[:-357]))
    np.savetxt(tmp_path / "table.txt", np.sin(np.arange(600).reshape(-1, 2) / 9))
    before = contents(tmp_path)
    code, _, errors = takecut(line)
    assert (code, errors.count("\n")) == (1, 1) and cause in errors
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--jobs 0", "must be above zero"),
        ("--classes 0", "classes must be"),
        ("--clip-names {name}", "the name template"),
    ],
)
def test_a_wrong_flag_gets_exit_code_2(takecut, flag, cause):
    code, _, errors = takecut(f"segment a.bvh -o out {flag}")
    assert code == 2 and cause in errors


def test_flags_with_no_effect_are_mentioned(takecut):
    printed = takecut("segment a.bvh -o out --epsilon 0.1 --clip-rate 30")[1]
    assert printed.splitlines() == [
        "--epsilon has no effect without --method ts-wmcs",
        "--clip-rate has no effect without --split",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names")
def test_a_hostile_file_name_stays_text(takecut, tmp_path):
    write_takes(tmp_path, "-<b>\x1b[2J$(x).bvh")
    assert "\x1b" not in takecut("segment . --out out")[1]
    assert sorted(contents(tmp_path / "out")) == ["_-_b__[2J$(x).csv", "_-_b__[2J$(x).json"]


@pytest.mark.parametrize("source", ["a.bvh", "first"])
def test_names_given_once_are_recognised_in_a_new_take(takecut, tmp_path, source):
    write_takes(tmp_path, "a.bvh", "b.bvh")
    takecut("segment a.bvh --out first")
    labels = "start,end,label\n0,120,stroll\n120,264,bob\n264,360,greet\n"
    (tmp_path / ("first/a.csv" if source == "first" else "a.actions.csv")).write_text(labels)
    assert takecut(f"vocabulary {source} --out names.json")[0] == 0
    assert takecut("segment b.bvh --out second --vocabulary names.json")[0] == 0
    rows = read_labels(tmp_path / "second/b.csv")
    assert [row.label for row in rows] == ["bob", "greet", "stroll"]


def test_a_corrected_csv_of_moves_teaches_moves_and_not_its_deleted_rows(takecut, tmp_path):
    script = (("walk", 5.0), ("idle", 5.0), ("squat", 6.0), ("wave", 4.0))
    for seed, name in enumerate(("a.bvh", "b.bvh")):
        (tmp_path / name).write_text(bvh_text(sample_bvh(seed, script, fps=24)[0]))
    takecut("segment a.bvh --level moves --out first")
    found = read_result(tmp_path / "first/a.json")
    waving = found.actions[-1]
    header, *rows = (
        (tmp_path / "first/a.csv").read_text().replace(",walk,", ",stride,").splitlines()
    )
    kept = [row for row in rows if int(row.split(",")[0]) < waving.start]
    (tmp_path / "first/a.csv").write_text("\n".join([header, *kept]))
    assert takecut("vocabulary first --out names.json")[0] == 0
    examples = json.loads((tmp_path / "names.json").read_text())["examples"]
    levels = {example["name"]: example["level"] for example in examples}
    assert levels["stride"] == "moves"
    assert not {"hold", waving.label} & set(levels)
    takecut("segment b.bvh --vocabulary names.json --out second")
    assert read_result(tmp_path / "second/b.json").actions[1].label == "idle"
