"""Blender's importer, given the whole file, is the slow twin."""

from dataclasses import replace

import bpy
import numpy as np
import pytest

from tests.real_data import DATA, needs_real_data
from tests.working_tree import module

from . import scenes
from .scenes import SAMPLE

import_bvh = module("addon.tasks.bvh_import").import_bvh
formats = module("core.formats.bvh")


def channels(rig):
    fcurves = scenes.source.find_source(rig).fcurves
    return [(f.data_path, f.array_index, f.group.name, len(f.keyframe_points)) for f in fcurves]


def matrices(rig, frames):
    found = []
    for frame in frames:
        bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
        found.append([np.array(rig.matrix_world @ bone.matrix) for bone in rig.pose.bones])
    return np.array(found)


def assert_imported_as_blender_does(bvh, **options):
    theirs = scenes.import_bvh(bvh, "theirs", use_fps_scale=True, **options)
    ours = import_bvh(bvh, bpy.context.scene, **options).armature
    assert channels(ours) == channels(theirs)
    step = bpy.context.scene.render.fps / bvh.fps
    frames = 1 + step * np.linspace(0, bvh.frames - 1, 9).round()
    found, expected = matrices(ours, frames), matrices(theirs, frames)
    np.testing.assert_allclose(found[..., :3], expected[..., :3], atol=2e-3)
    size = np.ptp(expected[0, :, :3, 3], axis=0).max()
    np.testing.assert_allclose(found[..., 3], expected[..., 3], atol=1e-3 * size)


@pytest.mark.parametrize("options", [{}, {"global_scale": 3, "axis_forward": "Y", "axis_up": "X"}])
def test_the_sample(options):
    assert_imported_as_blender_does(replace(SAMPLE, values=SAMPLE.values[:200]), **options)


@pytest.mark.parametrize("seed", range(4))
def test_any_channels_in_any_order(seed):
    random = np.random.default_rng(seed)
    kinds = formats.value.POSITIONS + formats.value.ROTATIONS
    joints = tuple(
        replace(j, channels=tuple(map(str, random.permutation(kinds)[: random.integers(7)])))
        if j.name
        else j
        for j in SAMPLE.joints
    )
    values = random.uniform(-180, 180, (9, sum(len(joint.channels) for joint in joints)))
    assert_imported_as_blender_does(replace(SAMPLE, joints=joints, values=values))


@needs_real_data
@pytest.mark.parametrize("path", sorted(DATA.glob("rigs/*.bvh")), ids=lambda path: path.stem)
def test_files_from_many_exporters(path):
    bvh = formats.read_bvh(path)
    assert_imported_as_blender_does(replace(bvh, values=bvh.values[:40]))


def test_angles_run_on_where_the_file_wraps(scene):
    values = SAMPLE.values[:100].copy()
    values[:, 3:6] = 0
    values[:, 4] = (np.arange(100) * 20 + 180) % 360 - 180
    for fcurve in import_bvh(replace(SAMPLE, values=values), scene).fcurves[3:6]:
        assert np.abs(np.diff([key.co.y for key in fcurve.keyframe_points])).max() < 0.5


def test_a_quote_in_a_name_leaves_its_bone_moving(scene):
    joints = (replace(SAMPLE.joints[0], name='the"hips'), *SAMPLE.joints[1:])
    rig = import_bvh(replace(SAMPLE, joints=joints), scene).armature
    assert np.ptp(scenes.poses(rig, [1, 100])[:, 0], axis=0).max() > 1


def test_two_performers_in_one_file_become_two_takes(tmp_path):
    first, second = scenes.SAMPLE, replace(scenes.SAMPLE, values=scenes.SAMPLE.values[::-1])
    count = len(first.joints)
    more = (replace(j, parent=j.parent + count * (j.parent >= 0)) for j in second.joints)
    values = np.hstack([first.values, second.values])
    path = scenes.write_bvh(
        tmp_path / "duo.bvh", replace(first, joints=(*first.joints, *more), values=values)
    )
    path.write_bytes(path.read_bytes().replace(b"Neck", "Hälschen".encode("cp1252")))
    bpy.ops.takecut.import_and_segment(filepath=str(path))
    for name, alone in (("duo", first), ("duo-2", second)):
        rig = bpy.data.objects[name]
        assert "Hälschen" in rig.data.bones and scenes.store.load(scenes.source.find_source(rig))
        z_up = alone.take().values[..., [0, 2, 1]] * [1, -1, 1]
        np.testing.assert_allclose(scenes.read(rig).take.values, z_up, atol=1e-4)


@pytest.mark.parametrize("fps", [24, 120])
def test_the_keys_that_were_written_are_those_that_blender_holds(fps):
    importing, scene = module("addon.tasks.bvh_import"), bpy.context.scene
    bpy.data.actions.new("so that the scene keeps its rate")
    bvh, options = replace(SAMPLE, values=SAMPLE.values[:300], fps=fps), importing.ImportOptions()
    source = importing.make_armature(bvh, scene, options)
    written = scenes.jobs.finish(importing.write_keys(source, bvh, scene, options))
    read = scenes.jobs.finish(scenes.reading.read_keys(source))
    assert (written.fingerprint, written.grid) == (read.fingerprint, read.grid)


def imported(folder, height, **options):
    path = scenes.write_bvh(folder / "a.bvh", scenes.sized(height))
    bpy.ops.takecut.import_and_segment(filepath=str(path), **options)
    return bpy.context.object


def test_a_person_comes_in_at_life_size_unless_a_scale_is_given(tmp_path, capfd):
    assert 1.4 < scenes.height(imported(tmp_path, 170)) < 2
    assert "scaled by 0.01" in capfd.readouterr().out
    assert scenes.height(imported(tmp_path, 170, global_scale=1)) > 140


@pytest.mark.parametrize(("bones", "whole"), [(1, 1), (0.02, 1), (1, 0.01)])
def test_a_take_matches_a_character_with_its_skeleton(tmp_path, bones, whole):
    character = scenes.import_bvh(scenes.sized(170), global_scale=bones)
    character.scale *= whole
    take = imported(tmp_path, 170)
    assert take.data.bones[1].length == pytest.approx(character.data.bones[1].length, rel=1e-3)
    assert scenes.height(take) == pytest.approx(scenes.height(character), rel=1e-3)


def test_centimetres_are_life_size_in_a_scene_of_that_unit(tmp_path, scene):
    scene.unit_settings.scale_length = 0.01
    assert scenes.height(imported(tmp_path, 170)) > 140
