"""Real bpy, with the checkout enabled as an extension before any test module imports it."""

import atexit
import shutil
import tempfile

import pytest

from tests import working_tree

PROFILE = tempfile.mkdtemp(prefix="takecut-profile-")
atexit.register(shutil.rmtree, PROFILE, ignore_errors=True)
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
