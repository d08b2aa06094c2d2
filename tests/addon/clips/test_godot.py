"""Real Godot plays clips from two takes on one character."""

import json
import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest

from tests.addon import scenes
from tests.godot import godot, needs_godot
from tests.working_tree import module

from . import setups
from .playing import clips, height, played

pytestmark = needs_godot

EVERY_KEY = '_subresources={"nodes": {"PATH:AnimationPlayer": {"optimizer/enabled": false}}}'
"""By default Godot's importer drops keys, and cuts the corner of a gently curved path by 3 cm."""


def test_two_takes_play_on_one_character_with_loops_and_root_motion(tmp_path, scene):
    """The armatures have different names, and one has the scale that an FBX import leaves."""
    scene.render.fps, wanted = 30, {}
    for name, wait, scale in (("first", 1.0, 0.01), ("second", 2.0, 1)):
        script = (("wave", wait), ("walk", 5.0))
        bvh, truth = module("core.sample").sample_bvh(script=script, fps=30)
        rig = scenes.import_bvh(bvh, name, global_scale=1 / scale)
        rig.scale = (scale,) * 3
        setups.dress(rig)
        scenes.show(scenes.activate(rig), truth)
        scene.frame_current = truth.actions[1].start + 10
        settings = {"loops": "cyclic", "root_motion": "re-origin", "use_root_bone": True}
        bpy.ops.takecut.make_clips(which="chosen", template=name + "{loop}", **settings)
        for kind in ("glb", "fbx"):
            bpy.ops.takecut.export_clips(directory=str(tmp_path), kind=kind)
        (clip,) = clips(rig)
        wanted[name] = played(rig, clip, frames=[12])[0], clip.takecut_clip.speed

    (tmp_path / "project.godot").touch()
    shutil.copy(Path(__file__).with_name("play.gd"), tmp_path)
    godot(tmp_path, "--import")
    for path in tmp_path.glob("*.import"):
        text = path.read_text(encoding="utf-8").replace("_subresources={}", EVERY_KEY)
        path.write_text(text, encoding="utf-8")
    shutil.rmtree(tmp_path / ".godot")
    godot(tmp_path, "--import")
    found = json.loads(
        godot(tmp_path, "--quit-after", "10", "-s", "play.gd")
        .partition("RESULT ")[2]
        .splitlines()[0]
    )
    for kind in ("glb", "fbx"):
        assert set(found[kind]) == set(wanted)
        for name, (heads, speed) in wanted.items():
            seen = found[kind][name]
            theirs = np.array([seen["heads"][bone.name] for bone in rig.pose.bones])
            assert np.linalg.norm(theirs - heads, axis=1).max() < 1e-3 * height(rig), (kind, name)
            assert seen["scale"] == pytest.approx([1, 1, 1], abs=1e-4)
            assert seen["loops"] and seen["speed"] == pytest.approx(speed, rel=0.02)
