"""A real Blender, named by TAKECUT_BLENDER, with the built zip installed in a clean profile."""

import os
from pathlib import Path

import pytest

from takecut.formats.bvh import bvh_text
from takecut.sample import sample_bvh
from tests.real_data import DATA

from .executable import Blender


@pytest.fixture(scope="session")
def bare_blender(tmp_path_factory):
    if "TAKECUT_BLENDER" not in os.environ:
        pytest.skip("set TAKECUT_BLENDER to a blender executable")
    return Blender(os.environ["TAKECUT_BLENDER"], tmp_path_factory.mktemp("profile"))


@pytest.fixture(scope="session")
def blender(bare_blender):
    return bare_blender.install()


@pytest.fixture(scope="session")
def take(tmp_path_factory):
    """A real take where there is one, and else the sample."""
    real = DATA / "actions" / "86_01.bvh"
    if real.exists():
        return real
    path = tmp_path_factory.mktemp("take") / "sample.bvh"
    path.write_text(bvh_text(sample_bvh(fps=120)[0]), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def game_set(blender, tmp_path_factory):
    """The folder into which one press of Export has written all the takes of `locomotion`."""
    out, script = tmp_path_factory.mktemp("set"), Path(__file__).with_name("game_set.py")
    told = blender.run("-P", script, "--", DATA / "locomotion", out, window=(1000, 600))
    assert "Traceback" not in told, told
    return out
