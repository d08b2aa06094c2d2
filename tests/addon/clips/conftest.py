import pytest

from tests.addon import scenes


@pytest.fixture
def rig(rig, scene):
    """The sample, captured at 30 fps, segmented in a 24 fps scene."""
    scenes.show(rig, scenes.TRUTH)
    return rig
