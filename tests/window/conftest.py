"""A real Blender, named by TAKECUT_BLENDER, with the built zip installed in a clean profile."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from takecut.formats.bvh import bvh_text
from takecut.sample import sample_bvh
from tests.real_data import DATA
from tests.working_tree import ROOT

SCREEN = ["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24"] if sys.platform == "linux" else []
WINDOW = ["--enable-event-simulate", "--window-geometry", "0", "0", "1600", "1000"]


@dataclass(frozen=True)
class Blender:
    executable: str
    profile: Path

    def run(self, *arguments, window=False):
        command = [*SCREEN, self.executable, *WINDOW] if window else [self.executable]
        environment = {**os.environ, "BLENDER_USER_RESOURCES": str(self.profile)}
        environment.pop("TAKECUT_CACHE", None)
        done = subprocess.run(
            [*command, *map(str, arguments)],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stdout
        return done.stdout


@pytest.fixture(scope="session")
def bare_blender(tmp_path_factory):
    if "TAKECUT_BLENDER" not in os.environ:
        pytest.skip("set TAKECUT_BLENDER to a blender executable")
    return Blender(os.environ["TAKECUT_BLENDER"], tmp_path_factory.mktemp("profile"))


@pytest.fixture(scope="session")
def zips(bare_blender, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, ROOT / "build.py", "--all", "--out", folder], check=True)
    yield sorted(folder.iterdir())
    for archive in folder.iterdir():
        archive.unlink()


@pytest.fixture(scope="session")
def blender(bare_blender, zips):
    import build

    ask = "import sys; print('python=%d.%d' % sys.version_info[:2])"
    python = bare_blender.run("-b", "--python-expr", ask).split("python=")[1].split()[0]
    [archive] = (z for z in zips if z.name.endswith(f"-{build.this_platform()}-py{python}.zip"))
    bare_blender.run("-c", "extension", "install-file", "-r", "user_default", "-e", archive)
    return bare_blender


@pytest.fixture(scope="session")
def take(tmp_path_factory):
    """A real take where there is one, and else the sample."""
    real = DATA / "actions" / "86_01.bvh"
    if real.exists():
        return real
    path = tmp_path_factory.mktemp("take") / "sample.bvh"
    path.write_text(bvh_text(sample_bvh(fps=120)[0]), encoding="utf-8")
    return path
