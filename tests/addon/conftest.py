"""Real bpy, with the checkout enabled as an extension before any test module imports it."""

import atexit
import os
import shutil
import sys
import tempfile

import pytest

from tests import working_tree

PROFILE = tempfile.mkdtemp(prefix="takecut-profile-")
_statuses = []


def pytest_sessionfinish(exitstatus):
    _statuses.append(exitstatus)


@atexit.register
def _leave():
    """Once it has exported glTF and run any numba code, bpy 4.5 hangs in its own teardown."""
    shutil.rmtree(PROFILE, ignore_errors=True)
    if _statuses:
        sys.stdout.flush()
        os._exit(_statuses[0])


working_tree.enable(PROFILE)

import bpy  # noqa: E402

from . import scenes  # noqa: E402


@pytest.fixture(autouse=True)
def scene():
    """Every test starts in an empty file."""
    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy.context.scene


@pytest.fixture
def rig(scene):
    """The active armature: `scenes.SAMPLE` as a default import leaves it, not segmented."""
    return scenes.sample_rig()


@pytest.fixture
def segmented(rig):
    """The same, with the sample's true segmentation stored and shown."""
    return scenes.show(rig, scenes.TRUTH)
