"""Whatever moves a character, an exported clip shows what the scene plays."""

import bpy
import numpy as np
import pytest

from tests.addon import scenes
from tests.real_data import needs_real_data
from tests.working_tree import module

from . import setups
from .playing import clips, played, versions
from .test_export import edits, import_file

TOLERANCE = 1e-3
"""In body heights."""
CUTS = {0: "plain", 8: "loop", 66: "rest"}
SETUPS = [
    (setups.keyed, None),
    (setups.foot_ik_on_an_empty, None),
    (setups.copy_transforms_and_no_action, None),
    (setups.copy_transforms_and_no_action, setups.key_set_after_segment),
    (setups.animated_parent, None),
    (setups.driver, None),
    (setups.bones_that_do_not_inherit, None),
    (setups.additive_strip, None),
    (setups.keyed, setups.key_set_after_segment),
    (setups.keyed, setups.additive_layer_after_segment),
    (setups.faded_and_warped_strip, None),
    (setups.everything_at_once, setups.parent_after_segment),
    (setups.noise_modifiers, None),
    (setups.noise_modifiers, setups.parent_after_segment),
    (setups.no_slot_assigned, None),
    (setups.time_stretching, None),
    (setups.shape_keys_under_a_mirror, None),
    (setups.parented_and_constrained_props, None),
    (setups.prop_on_a_second_armature, None),
    pytest.param(setups.rigify, None, marks=needs_real_data),
    pytest.param(setups.player_with_a_gun, None, marks=needs_real_data),
]


def cut(rig):
    reading = scenes.read(scenes.activate(rig))
    fps = setups.FPS / reading.grid.step
    return scenes.show(rig, edits.from_cuts("take", fps, reading.take.frames, CUTS))


def make(segmented, index, **settings):
    """Make the clip of one segment, and return it."""
    scene, before = bpy.context.scene, set(clips(segmented.source.armature))
    scene.frame_current = segmented.scene_range(index)[0]
    bpy.ops.takecut.make_clips(which="chosen", **{"loops": "none", **settings})
    (clip,) = set(clips(segmented.source.armature)) - before
    return clip


def mesh_named(name):
    """The glTF importer moves a skinned mesh that morphs to an object of its own."""
    found = bpy.data.objects[name]
    return found if found.data else bpy.data.objects[f"{name}.001"]


def look(rig, bones, meshes, frames):
    """Return the bones' heads and each mesh's vertices, all (frames, points, 3) in the world."""
    seen = []
    for frame in frames:
        bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
        graph = bpy.context.evaluated_depsgraph_get()
        seen.append([[rig.matrix_world @ rig.pose.bones[name].head for name in bones]])
        for mesh in (mesh_named(name).evaluated_get(graph) for name in meshes):
            places = np.empty((len(mesh.data.vertices), 3), np.float32)
            mesh.data.vertices.foreach_get("co", places.ravel())
            matrix = np.array(mesh.matrix_world)
            seen[-1].append(places @ matrix[:3, :3].T + matrix[:3, 3])
    return [np.array(part) for part in zip(*seen, strict=True)]


def play(name):
    """Have all that was imported play one clip, and return the clip's first frame."""
    keys = list(bpy.data.shape_keys)
    for owner in (*(o for o in bpy.data.objects if o.type == "ARMATURE"), *keys):
        choices = [
            (action, slot)
            for action in bpy.data.actions
            for slot in versions.slots(action)
            if name in action.name
            and any(
                f.data_path.startswith("key_blocks" if owner in keys else "pose")
                for f in versions.fcurves(action, slot)
            )
        ]
        owner.animation_data_create().use_nla = False
        versions.assign(owner.animation_data, *choices[0])
    return choices[0][0].frame_range[0]


def furthest(found, wanted):
    """Return how far any point is from the other set. Formats reorder and split vertices."""
    gaps = np.linalg.norm(found[0][:, None] - wanted[0], axis=2)
    near = np.linalg.norm(found[-1][:, None] - wanted[-1], axis=2) + gaps
    pairs = (found - wanted[:, near.argmin(axis=1)], found[:, near.argmin(axis=0)] - wanted)
    return max(np.linalg.norm(pair, axis=2).max() for pair in pairs)


def moved_onto(wanted, found):
    """Turn and shift the scene's points over the ground as its first joints are in the clip."""
    a, b = (points[0][0, :, :2] @ [1, 1j] for points in (wanted, found))
    turn = np.exp(1j * np.angle(np.vdot(a - a.mean(), b - b.mean())))
    flat = [(points[..., :2] @ [1, 1j] - a.mean()) * turn + b.mean() for points in wanted]
    return [np.dstack([f.real, f.imag, p[..., 2]]) for f, p in zip(flat, wanted, strict=True)]


@pytest.mark.parametrize(("setup", "afterwards"), SETUPS)
def test_exports_show_what_the_scene_plays(setup, afterwards, tmp_path):
    rig = setup()
    # A root that stands still in the take stays behind when the body is moved to the origin.
    bones = [bone.name for bone in rig.data.bones if bone.use_deform and bone.name != "Root"]
    meshes = [o.name for o in bpy.context.scene.objects if o.type == "MESH" and o.visible_get()]
    segmented = cut(rig)
    if afterwards:
        afterwards(rig)
    # The rate puts most of a clip's frames between the keys.
    plain = make(segmented, 0, root_motion="keep", rate=24)
    loop = make(segmented, 1, root_motion="re-origin", rate=24, loops="all", blend=False)
    assert loop.use_cyclic
    wanted = {}
    for clip in (plain, loop):
        frames = np.array(clip.takecut_clip["frames"])
        shown = np.linspace(0, len(frames) - 1, 5).round().astype(int)
        at = map(segmented.clock.scene_frame, frames[shown])
        wanted[clip.name] = shown, look(rig, bones, meshes, at), clip == loop
    height = np.ptp(np.concatenate(wanted[plain.name][1], axis=1)[0, :, 2])
    for kind in ("glb", "fbx"):
        bpy.ops.takecut.export_clips(directory=str(tmp_path), kind=kind)

    for path in sorted(set(tmp_path.iterdir()) - {tmp_path / "clips.json"}):
        bpy.ops.wm.read_homefile(use_empty=True)
        imported = import_file(path)
        assert imported.name == "Armature" and np.allclose(imported.matrix_world.to_scale(), 1)
        for name, (shown, scene, is_moved) in wanted.items():
            found = look(imported, bones, meshes, play(name) + shown)
            scene = moved_onto(scene, found) if is_moved else scene
            errors = [np.linalg.norm(found[0] - scene[0], axis=2).max()]
            errors += map(furthest, found[1:], scene[1:])
            assert max(errors) < TOLERANCE * height, (path.suffix, name, errors)


@pytest.mark.parametrize(
    "setup",
    [
        setups.foot_ik_on_an_empty,
        setups.copy_transforms_and_no_action,
        setups.bones_that_do_not_inherit,
        pytest.param(setups.rigify, marks=needs_real_data),
    ],
)
def test_a_baked_clip_plays_in_blender_and_leaves_the_take_as_it_was(setup):
    rig = setup()
    segmented, bones = cut(rig), [bone.name for bone in rig.data.bones if bone.use_deform]
    clip = make(segmented, 1, root_motion="re-origin")
    frames = [segmented.clock.scene_frame(frame) for frame in clip.takecut_clip["frames"]]
    scene = look(rig, bones, [], frames)
    track = rig.animation_data.nla_tracks[clip.name]
    track.is_solo = True
    watched = look(rig, bones, [], range(len(frames)))
    assert np.abs(watched[0] - moved_onto(scene, watched)[0]).max() < 1e-3
    bpy.context.scene.frame_set(round(frames[0]))
    bpy.ops.takecut.make_clips(which="chosen", loops="none", root_motion="re-origin")
    assert np.abs(played(rig, *clips(rig), bones) - watched[0]).max() < 1e-3
    assert np.abs(look(rig, bones, [], frames)[0] - scene[0]).max() < 1e-3


def test_a_rig_with_no_action_is_segmented_and_cleared(scene):
    rig = scenes.activate(setups.copy_transforms_and_no_action())
    capture = bpy.data.objects["capture"]
    scenes.push_down(capture, start=11, scale=2)
    np.testing.assert_allclose(
        scenes.read(rig).take.values, scenes.read(capture).take.values, 0, 1e-4
    )
    bpy.ops.takecut.segment(fps=setups.FPS)
    assert scenes.markers() == [("walk 01", 11)]
    assert not capture.animation_data.nla_tracks[0].strips[0].action.takecut
    bpy.ops.takecut.clear()
    assert bpy.data.actions.keys() == ["capture"]


def test_markers_follow_time_stretching(segmented, scene):
    rig, cut_at = segmented.source.armature, scenes.TRUTH.actions[1].start + 1
    pose = scenes.poses(rig, [cut_at])
    scene.render.frame_map_new = 300
    watch = module("addon.views.watch")
    watch.tick()
    assert scenes.markers()[1][1] == 3 * cut_at
    np.testing.assert_allclose(scenes.poses(rig, [3 * cut_at]), pose, atol=1e-4)
    scene.frame_current = 3 * 41
    bpy.ops.takecut.split()
    assert scenes.stored(rig).actions[1].start == 40


@needs_real_data
def test_rigify_gets_walks_sound_loops_and_a_clean_skeleton(tmp_path):
    rig = scenes.activate(setups.rigify())
    deforming = {bone.name for bone in rig.data.bones if bone.use_deform}
    bpy.ops.takecut.segment()
    assert {action.label for action in scenes.stored(rig).actions} == {"walk", "walk backward"}
    bpy.ops.takecut.make_clips(which="best", loops="cyclic", root_motion="in-place")
    names = [clip.name for clip in clips(rig) if clip.use_cyclic]
    bpy.ops.takecut.export_clips(directory=str(tmp_path))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = 30
    imported = import_file(*set(tmp_path.iterdir()) - {tmp_path / "clips.json"})
    bones = imported.data.bones
    assert len(names) == 2 and set(bones.keys()) == {"root", *deforming}
    assert [bone.name for bone in bones["root"].children] == ["DEF-spine"]
    assert bones["DEF-upper_arm.L"].parent.parent.name == "DEF-spine.003"
    for name in names:
        [action] = (one for one in bpy.data.actions if name in one.name)  # 4.2 adds a suffix
        heads = played(imported, action, ["DEF-thigh.L", "DEF-thigh.R", *deforming])
        assert np.abs(heads[-1] - heads[0]).max() < 1e-3
        assert np.abs(np.diff(heads, axis=0)).max() < 0.2
        left = (heads[:, 0] - heads[:, 1]).mean(axis=0)
        assert left[0] > 0.99 * np.linalg.norm(left)
