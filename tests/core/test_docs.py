import re

import matplotlib
import pytest

from takecut.cli import main
from tests.manual import PAGES, examples, scripts

SCRIPTS = scripts(in_blender=False)


@pytest.mark.parametrize("page", SCRIPTS)
def test_the_python_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    matplotlib.use("Agg")
    assert main(["sample"]) == 0
    capsys.readouterr()
    exec(SCRIPTS[page], {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p, "sh")], ids=lambda p: p.name)
def test_the_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = "".join(examples(page, "sh")).splitlines()
    assert len(lines) > (5 if page.name == "batch.md" else 0)
    for line in lines:
        one_job = ["--jobs", "1"] if line.startswith("takecut segment") else []
        assert main([*line.split()[1:], *one_job]) == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
