import bpy
import numpy as np
import pytest

from tests.real_data import DATA, needs_real_data
from tests.working_tree import module

from . import scenes
from .scenes import SAMPLE, poses, read

TakecutError = module("core.values.errors").TakecutError
versions = module("addon.blender.versions")


def assert_read_as_played(rig, by_keys=True):
    """Compare with Blender's own evaluation, and check which way the take was read."""
    found = scenes.source.find_source(rig)
    keys = scenes.jobs.finish(scenes.reading.read_keys(found))
    assert (
        module("addon.reading.keyed").keys_suffice(
            found, keys, module("addon.reading.joints").find_joints(rig).bones
        )
        == by_keys
    )
    reading = read(rig)
    take, clock = reading.take, module("addon.state.timing").Clock(reading.grid, found.placement)
    frames = np.unique(np.linspace(0, take.frames - 1, 12).astype(int))
    heads = [joint for joint, name in enumerate(take.names) if name]
    bones = [rig.pose.bones.find(take.names[joint]) for joint in heads]
    played = poses(rig, [clock.scene_frame(frame) for frame in frames])[:, bones]
    size = np.ptp(played[0], axis=0).max()
    np.testing.assert_allclose(take.values[frames][:, heads], played, atol=5e-4 * size)
    return reading


def test_a_default_import_gives_the_joints_of_the_file(rig):
    take, expected = read(rig).take, SAMPLE.take()
    assert (take.names, take.parents, take.fps) == (expected.names, expected.parents, 30)
    z_up = expected.values[..., [0, 2, 1]] * [1, -1, 1]
    np.testing.assert_allclose(take.values, z_up, atol=1e-4)


@pytest.mark.parametrize("mode", ["QUATERNION", "AXIS_ANGLE", "XYZ", "XZY", "YXZ", "YZX", "ZYX"])
def test_every_rotation_mode_with_sparse_keys_and_scale(rig, mode):
    random = np.random.default_rng(0)
    rig.animation_data.action = None
    rotation = module("addon.blender.keying").rotation_property(mode)
    for owner in (rig, *rig.pose.bones[:5]):
        owner.rotation_mode = mode
        for name in ("location", rotation, "scale"):
            for frame in (3, 10, 24):
                setattr(owner, name, random.uniform(0.5, 1.5, len(getattr(owner, name))))
                owner.keyframe_insert(name, frame=frame)
    reading = assert_read_as_played(rig)
    assert (reading.grid.first, reading.grid.step, reading.grid.frames) == (3, 1, 22)


@pytest.mark.parametrize("scene_fps", [24, 60])
def test_keys_spread_by_the_importer_give_the_capture_rate(scene, scene_fps):
    scene.render.fps = scene_fps
    take = assert_read_as_played(scenes.import_bvh(use_fps_scale=True)).take
    assert (take.frames, take.fps) == (SAMPLE.frames, 30)


def test_the_object_and_a_still_parent_place_the_take(rig, scene):
    rig.location, rig.rotation_euler, rig.scale = (1, 2, 3), (0.3, 0, 1), (2, 2, 2)
    rig.parent = bpy.data.objects.new("parent", None)
    scene.collection.objects.link(rig.parent)
    rig.parent.rotation_euler.y = 0.5
    assert_read_as_played(rig)


def test_ik_on_a_control_moves_the_body(rig, scene):
    bpy.ops.object.mode_set(mode="EDIT")
    hand, control = rig.data.edit_bones["LeftHand"], rig.data.edit_bones.new("control")
    control.head, control.tail = hand.tail, 2 * hand.tail - hand.head
    control.parent, control.use_deform = hand, False
    bpy.ops.object.mode_set(mode="OBJECT")
    ik = rig.pose.bones["control"].constraints.new("IK")
    ik.target, ik.chain_count = bpy.data.objects.new("target", None), 4
    scene.collection.objects.link(ik.target)
    assert_read_as_played(rig, by_keys=False)


def test_a_constrained_rig_is_read_in_rest_position_too(rig):
    rig.pose.bones[2].constraints.new("LIMIT_ROTATION")
    posed = read(rig).take.values
    rig.data.pose_position = "REST"
    np.testing.assert_array_equal(read(rig).take.values, posed)
    assert rig.data.pose_position == "REST"


def test_muted_curves_and_modifiers(rig):
    fcurves = scenes.source.find_source(rig).fcurves
    fcurves[3].mute = True
    fcurves[0].modifiers.new("NOISE")
    assert_read_as_played(rig)


def moving_target(scene):
    target = bpy.data.objects.new("target", None)
    scene.collection.objects.link(target)
    for frame, x in ((1, -1), (400, 2)):
        target.location = (x, 1, 1)
        target.keyframe_insert("location", frame=frame)
    return target


def constrain(rig, scene):
    rig.pose.bones[2].constraints.new("DAMPED_TRACK").target = moving_target(scene)


def constrain_to_itself(rig, scene):
    constraint = rig.pose.bones[2].constraints.new("COPY_ROTATION")
    constraint.target, constraint.subtarget = rig, rig.pose.bones[-2].name


def drive(rig, scene):
    rig.pose.bones[1].driver_add("scale", 1).driver.expression = "1 + frame / 500"


def carry(rig, scene):
    rig.parent = moving_target(scene)


def stop_inheriting(rig, scene):
    rig.data.bones[2].use_inherit_rotation = False


@pytest.mark.parametrize("change", [constrain, constrain_to_itself, drive, carry, stop_inheriting])
def test_rigs_that_keys_alone_would_get_wrong_are_evaluated(rig, scene, change):
    change(rig, scene)
    scene.frame_set(7)
    objects = set(bpy.data.objects)
    read(rig)
    assert (scene.frame_current, set(bpy.data.objects), len(bpy.data.scenes)) == (7, objects, 1)
    assert_read_as_played(rig, by_keys=False)


def test_evaluation_follows_the_action_not_the_rearranged_strips(rig, scene):
    constrain(rig, scene)
    before = read(rig).take.values
    scenes.show(rig, scenes.TRUTH)
    rig.animation_data.nla_tracks[0].strips[-1].frame_start_ui += 50
    rig.animation_data.nla_tracks.new().is_solo = True
    np.testing.assert_allclose(read(rig).take.values, before, atol=1e-4)


def test_evaluation_in_an_offset_and_scaled_strip(rig, scene):
    constrain(rig, scene)
    scenes.push_down(rig, start=40, scale=0.5)
    assert_read_as_played(rig, by_keys=False)


def test_a_cancelled_evaluation_leaves_nothing_behind(rig, scene):
    drive(rig, scene)
    steps = scenes.reading.read(scenes.source.find_source(rig))
    next(status for status in steps if status.text == "Evaluating the rig")
    steps.close()
    assert (list(bpy.data.scenes), list(bpy.data.objects)) == ([scene], [rig])


def test_controls_are_left_out(rig):
    leaf = next(bone for bone in rig.data.bones if not bone.children)
    leaf.use_deform = rig.data.bones[0].use_deform = False
    names = read(rig).take.names
    assert leaf.name not in names
    assert rig.data.bones[0].name in names


@pytest.mark.skipif(not versions.HAS_SLOTS, reason="slots came with Blender 4.4")
def test_only_the_armatures_own_slot_is_read(rig):
    action = rig.animation_data.action
    other = action.slots.new("OBJECT", "other")
    action.layers[0].strips[0].channelbags.new(other)
    assert read(rig).take.frames == SAMPLE.frames
    rig.animation_data.action_slot = other
    with pytest.raises(TakecutError, match="has no keys for"):
        read(rig)


@needs_real_data
@pytest.mark.parametrize(
    "name", ["brekel_kinect.fbx", "cmu_karate_135_01_keijiro.fbx", "mesh2motion_fox.glb"]
)
def test_characters_from_fbx_and_gltf(name):
    importer = bpy.ops.import_scene.fbx if name.endswith("fbx") else bpy.ops.import_scene.gltf
    importer(filepath=str(DATA / "rigs" / name))
    rig = scenes.activate(next(o for o in bpy.data.objects if o.type == "ARMATURE"))
    reading = read(rig)
    assert reading.take.fps == 30 or name.endswith("glb")
    frames = np.linspace(reading.grid.first, reading.grid.last, 9)
    before = poses(rig, frames)
    first = reading.take.names[0]
    np.testing.assert_allclose(
        reading.take.values[-1, 0], before[-1, rig.pose.bones.find(first)], atol=1e-3
    )
    assert bpy.ops.takecut.segment() == {"FINISHED"}
    assert rig.animation_data.action is None
    np.testing.assert_allclose(poses(rig, frames), before, atol=1e-3)
