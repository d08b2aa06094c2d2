"""A game asset that holds all its animations on one timeline."""

import bpy
import pytest

from tests.real_data import DATA, needs

from . import scenes


@needs("hard-cases")
def test_clips_with_interpolated_gaps_become_the_actions():
    bpy.ops.import_scene.fbx(filepath=str(DATA / "hard-cases" / "Player.fbx"))
    rig = bpy.data.objects["Armature"]
    scenes.activate(rig)
    bpy.ops.takecut.segment()
    # The asset lists Walk as frames 1 to 26, Idle as 137 to 513, and Dead from 525.
    assert scenes.stored(rig).cuts == pytest.approx((26, 136, 513, 524), abs=2)
