"""The ways in which people rig and animate a character. Each returns the armature to segment."""

from functools import cache

import bpy
import numpy as np
from mathutils import Matrix

from tests.addon import scenes
from tests.real_data import DATA
from tests.working_tree import module

FPS = 30
FRAMES = 90


@cache
def _walk():
    return module("core.sample").sample_bvh(script=(("walk", FRAMES / FPS),), fps=FPS)[0]


def walker(name="walker"):
    bpy.context.scene.render.fps = FPS
    return scenes.import_bvh(_walk(), name)


def linked(name, data=None):
    new = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(new)
    return new


def key(owner, path, values):
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def mesh_of(name, places, size=0.03):
    """A small triangle at each place."""
    corners = np.array(places)[:, None] + size * np.array([[1, 0, 0], [0, 1, 0.5], [0, -0.5, 1]])
    data = bpy.data.meshes.new(name)
    data.from_pydata(corners.reshape(-1, 3), [], np.arange(3 * len(places)).reshape(-1, 3).tolist())
    return linked(name, data)


def dress(rig, name="Skin", which=lambda bone: bone.use_deform, size=0.03):
    """Skin a triangle to each bone."""
    bones = list(filter(which, rig.data.bones))
    skin = mesh_of(name, [bone.head_local for bone in bones], size)
    for number, bone in enumerate(bones):
        skin.vertex_groups.new(name=bone.name).add(range(3 * number, 3 * number + 3), 1, "REPLACE")
    skin.parent, skin.modifiers.new("Skin", "ARMATURE").object = rig, rig
    return skin


def character():
    rig = walker()
    dress(rig)
    return rig


def on_bone(prop, rig, bone="RightHand"):
    prop.parent, prop.parent_type, prop.parent_bone = rig, "BONE", bone
    return prop


def keyed():
    return character()


def foot_ik_on_an_empty():
    rig, target = character(), linked("target")
    frames = range(1, FRAMES + 1, 4)
    ankles = scenes.poses(rig, frames)[:, rig.pose.bones.find("LeftFoot")]
    key(target, "location", dict(zip(frames, np.add(ankles, (0.05, 0, 0.12)), strict=True)))
    ik = rig.pose.bones["LeftLeg"].constraints.new("IK")
    ik.target, ik.chain_count = target, 2
    return rig


def copy_transforms_and_no_action():
    capture = walker("capture")
    rig = linked("hero", capture.data.copy())
    bpy.context.view_layer.update()
    for bone in rig.pose.bones:
        constraint = bone.constraints.new("COPY_TRANSFORMS")
        constraint.target, constraint.subtarget = capture, bone.name
    dress(rig)
    return rig


def animated_parent():
    rig = character()
    rig.parent = linked("raft")
    key(rig.parent, "location", {1: (1, 0, 0), FRAMES: (2, -1, 0)})
    key(rig.parent, "rotation_euler", {1: (0, 0, 0.3), FRAMES: (0, 0, 0.6)})
    return rig


def driver():
    rig = character()
    rig.pose.bones["Spine"].driver_add("scale", 1).driver.expression = "1 + frame / 500"
    return rig


def bones_that_do_not_inherit():
    rig = character()
    rig.data.bones["LeftArm"].use_inherit_rotation = False
    rig.data.bones["Hips"].use_local_location = False
    return rig


def additive_strip():
    rig = character()
    scenes.push_down(rig, 1)
    key(rig.pose.bones["LeftArm"], "rotation_euler", {1: (0.5, 0, 0), FRAMES: (0, 0, 0.7)})
    scenes.push_down(rig, 1).blend_type = "COMBINE"
    return rig


def faded_and_warped_strip():
    rig = character()
    strip = scenes.push_down(rig, 1)
    strip.blend_in, strip.use_animated_time = 40, True
    key(strip, "strip_time", {1: 1, 30: 50, FRAMES: FRAMES})
    return rig


def everything_at_once():
    rig = shape_keys_under_a_mirror()
    rig.location, rig.rotation_euler, rig.scale = (1, 2, 0), (0, 0, 1), (0.5, 0.5, 0.5)
    on_bone(mesh_of("Hat", [(0, 0.1, 0)]), rig, "Head")
    scenes.push_down(rig, 11, scale=2)
    bpy.context.scene.render.frame_map_new = 200
    return rig


def noise_modifiers():
    """The noise changes faster than the frames, and is all that moves the object."""
    rig = character()
    key(rig, "rotation_euler", {1: (0, 0, 0)})
    for fcurve in scenes.source.find_source(rig).fcurves:
        if fcurve.data_path in ("rotation_euler", 'pose.bones["Spine"].rotation_euler'):
            fcurve.modifiers.new("NOISE").strength = 3 if "Spine" in fcurve.data_path else 0.2
    return rig


def parent_after_segment(rig):
    rig.parent = linked("raft")
    key(rig.parent, "location", {1: (1, 0, 0), FRAMES: (2, -1, 0)})


def no_slot_assigned():
    rig = character()
    if hasattr(rig.animation_data, "action_slot"):
        rig.animation_data.action_slot = None
    return rig


def time_stretching():
    rig = character()
    bpy.context.scene.render.frame_map_new = 200
    return rig


def shape_keys_under_a_mirror():
    rig = walker()
    skin = dress(rig, which=lambda bone: not bone.name.startswith("Right"))
    for bone in rig.data.bones:
        if bone.name.startswith("Right"):
            skin.vertex_groups.new(name=bone.name)
    skin.modifiers.new("Mirror", "MIRROR").use_mirror_merge = False
    skin.modifiers.move(1, 0)
    skin.shape_key_add(name="Basis")
    smile, bulge = (skin.shape_key_add(name=name, from_mix=False) for name in ("smile", "bulge"))
    smile.data[0].co.z += 0.2
    bulge.data[4].co.y += 0.3
    key(smile, "value", {1: 0, 40: 1, FRAMES: 0.2})
    driven = bulge.driver_add("value").driver
    variable = driven.variables.new()
    variable.type, target = "TRANSFORMS", variable.targets[0]
    target.id, target.bone_target = rig, "LeftLeg"
    target.transform_type, target.transform_space = "ROT_W", "LOCAL_SPACE"
    driven.expression, target.rotation_mode = "5 - 5 * var", "QUATERNION"
    return rig


def parented_and_constrained_props():
    rig = character()
    on_bone(mesh_of("Hat", [(0, 0.1, 0)]), rig, "Head")
    baton = on_bone(mesh_of("Baton", [(0.2, 0, 0)]), rig)
    key(baton, "rotation_euler", {1: (0, 0, 0), FRAMES: (0, 3, 0)})
    shield = mesh_of("Shield", [(0, 0, 0.2)])
    shield.scale, holding = (2, 2, 2), shield.constraints.new("CHILD_OF")
    holding.target, holding.subtarget, holding.inverse_matrix = rig, "LeftHand", Matrix()
    holding.set_inverse_pending = False
    mesh_of("Boss", [(0.1, 0, 0)]).parent = shield
    return rig


def prop_on_a_second_armature():
    """One of its bones has the name of one of the character's."""
    rig, bow = character(), scenes.activate(linked("bow", bpy.data.armatures.new("bow")))
    bpy.ops.object.mode_set(mode="EDIT")
    grip, head = (bow.data.edit_bones.new(name) for name in ("grip", "Head"))
    grip.tail, head.head, head.tail, head.parent = (0, 0, 0.2), (0.1, 0, 0.2), (0.1, 0, 0.4), grip
    bpy.ops.object.mode_set(mode="OBJECT")
    dress(on_bone(bow, rig), "Bow")
    bow.scale = (1.5, 1.5, 1.5)
    key(bow.pose.bones["Head"], "location", {1: (0, 0, 0), FRAMES: (0.2, 0, 0)})
    return rig


def key_set_after_segment(rig):
    key(rig.pose.bones["LeftArm"], "rotation_euler", {10: (1, 0, 0.5)})


def additive_layer_after_segment(rig):
    key(rig.pose.bones["Spine"], "rotation_euler", {1: (0.4, 0, 0), FRAMES: (0, 0.3, 0)})
    rig.animation_data.action_blend_type = "ADD"


def rigify():
    bpy.ops.wm.open_mainfile(filepath=str(DATA / "hard-cases" / "rigify_walk.blend"))
    rig = bpy.data.objects["rig"]
    for bone in rig.data.bones:
        bone.bbone_segments = 1  # No format has bendy bones.
    dress(rig, size=0.01)  # Nor has any the shear of a stretched limb, which grows off its axis.
    return rig


def player_with_a_gun():
    bpy.ops.import_scene.fbx(filepath=str(DATA / "hard-cases" / "Player.fbx"))
    return bpy.data.objects["Armature"]
