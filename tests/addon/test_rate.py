"""The capture rate is certain only when it is, and clips leave at no other speed."""

from dataclasses import replace

import bpy
import pytest

from tests.working_tree import module

from . import scenes
from .scenes import forget_the_import

read_bvh = module("core.formats").read_bvh
SECONDS = 4.5
WALK = {fps: module("core.sample").sample_bvh(0, (("walk", SECONDS),), fps)[0] for fps in (30, 120)}


def segmented(**options):
    bpy.ops.takecut.segment(**options)
    found = scenes.store.require(scenes.source.find_source(bpy.context.object)).segmentation
    return found.fps, found.fps_guessed


def exported_seconds(folder):
    bpy.ops.takecut.export_clips(directory=str(folder), kind="bvh")
    return sum((clip.frames - 1) / clip.fps for clip in map(read_bvh, folder.glob("*.bvh")))


def make_clips():
    bpy.ops.takecut.make_clips(which="all", loops="none")


@pytest.mark.parametrize("option", ["use_cyclic", "use_fps_scale", "update_scene_fps"])
def test_a_bvh_file_gives_its_rate_whatever_the_scenes_becomes(scene, option, tmp_path):
    scenes.import_bvh(WALK[120], **{option: True})
    scene.render.fps, scene.render.fps_base = 60, 1
    assert segmented() == (120, False)
    make_clips()
    assert exported_seconds(tmp_path) == pytest.approx(SECONDS, abs=0.1)


@pytest.mark.parametrize("kind", ["fbx", "gltf"])
def test_each_imported_file_keeps_its_own_rate(scene, kind, tmp_path):
    paths = {fps: str(tmp_path / f"{fps}.{kind.replace('gltf', 'glb')}") for fps in (30, 60)}
    for fps, path in paths.items():
        scenes.import_bvh(
            WALK[30] if fps == 30 else replace(WALK[120], values=WALK[120].values[::2])
        )
        scene = bpy.context.scene
        scene.render.fps, scene.frame_end = fps, 3 * fps
        getattr(bpy.ops.export_scene, kind)(filepath=path)
        bpy.ops.wm.read_homefile(use_empty=True)
    rigs = {}
    for fps, path in paths.items():
        getattr(bpy.ops.import_scene, kind)(filepath=path)
        [rigs[fps]] = {o for o in bpy.data.objects if o.type == "ARMATURE"} - {*rigs.values()}
    bpy.context.scene.render.fps = 24
    for fps, rig in rigs.items():
        take = scenes.read(rig).take
        assert (take.fps, take.fps_certainty) == (fps, "stated")


@pytest.mark.skipif(bpy.app.version < (4, 5), reason="The compiled importer came with 4.5")
def test_the_compiled_fbx_importer_gives_its_rate_as_the_first_thing_done_in_a_file(
    scene, tmp_path
):
    scenes.import_bvh(WALK[30])
    scene.render.fps, scene.frame_end, path = 30, 60, str(tmp_path / "walk.fbx")
    bpy.ops.export_scene.fbx(filepath=path)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.fbx_import("EXEC_DEFAULT", True, filepath=path)
    bpy.context.view_layer.update()
    bpy.context.scene.render.fps = 24
    take = scenes.read(bpy.data.objects["sample"]).take
    assert (take.fps, take.fps_certainty) == (30, "stated")


def test_the_last_bvh_file_serves_an_import_made_before_takecut_was_on(tmp_path):
    path = scenes.write_bvh(tmp_path / "walk.bvh", WALK[120])
    bpy.ops.import_anim.bvh("EXEC_DEFAULT", True, filepath=str(path))
    forget_the_import()
    assert scenes.read(bpy.context.object).take.fps == 120
    scenes.write_bvh(path, WALK[30])  # Now it is another take.
    assert scenes.read(bpy.context.object).take.fps is None


@pytest.mark.parametrize("scene_fps", [24, 60])
def test_the_scenes_rate_alone_makes_nothing_certain(scene, scene_fps):
    scenes.import_bvh(WALK[120], use_fps_scale=True)
    forget_the_import()
    scene.render.fps = scene_fps
    assert segmented() == (120, True)


def test_a_take_that_plays_at_its_likely_rate_is_exported_as_it_plays(scene, tmp_path):
    scenes.import_bvh(WALK[30]).animation_data.action.name = "Baked"
    forget_the_import()
    scene.render.fps = 30
    assert segmented() == (30, True)
    make_clips()
    assert exported_seconds(tmp_path) == pytest.approx(SECONDS, abs=0.1)


@pytest.mark.parametrize("wrong", ["no rate", "header", "typed"])
def test_a_script_is_refused_an_export_at_a_doubtful_speed(scene, wrong, tmp_path):
    scenes.import_bvh(replace(WALK[120], fps=24) if wrong == "header" else WALK[120])
    if wrong == "no rate":
        forget_the_import()
    segmented(**({"fps": 60} if wrong == "typed" else {}))
    make_clips()
    if wrong == "typed":
        scene.takecut.fps = 120
    with pytest.raises(RuntimeError, match=r"120 fps.*confirm_rate"):
        exported_seconds(tmp_path)
    assert not list(tmp_path.iterdir())
    bpy.ops.takecut.confirm_rate(fps=120)
    assert exported_seconds(tmp_path) == pytest.approx(SECONDS, abs=0.1)
