import pytest

from tests.addon import scenes


@pytest.fixture(autouse=True)
def scene(scene):
    """Clips are plain copies, which can be compared with the take, unless a test says otherwise."""
    scene.takecut_clips.loops = "none"
    return scene


@pytest.fixture
def rig(rig, scene):
    """The sample, captured at 30 fps, segmented in a 24 fps scene."""
    scenes.show(rig, scenes.TRUTH)
    return rig
