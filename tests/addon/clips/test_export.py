import json
import struct

import bpy
import numpy as np
import pytest

from tests.addon import scenes
from tests.real_data import DATA, needs_real_data
from tests.working_tree import module

from . import setups
from .playing import clips, expected, height, played, versions

edits = module("core.edits")


def animations_in(path):
    """Return each animation's (times, values) by the name of a node and the kind of channel."""
    data = path.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    document = json.loads(data[20 : 20 + length])

    def numbers(index):
        accessor = document["accessors"][index]
        view = document["bufferViews"][accessor["bufferView"]]
        start = 28 + length + view["byteOffset"]
        return np.frombuffer(data[start:][: view["byteLength"]], "<f4").reshape(
            accessor["count"], -1
        )

    def channels(animation):
        for channel in animation["channels"]:
            target, sampler = channel["target"], animation["samplers"][channel["sampler"]]
            key = document["nodes"][target["node"]]["name"], target["path"]
            yield key, (numbers(sampler["input"]), numbers(sampler["output"]))

    return {animation["name"]: dict(channels(animation)) for animation in document["animations"]}


def import_file(path):
    """Import with default settings, and return the armature."""
    importers = {
        ".glb": bpy.ops.import_scene.gltf,
        ".fbx": bpy.ops.import_scene.fbx,
        ".bvh": bpy.ops.import_anim.bvh,
    }
    before = set(bpy.data.objects)
    importers[path.suffix](filepath=str(path))
    return next(new for new in set(bpy.data.objects) - before if new.type == "ARMATURE")


def cut_evenly(rig, pieces, frames):
    """Segment the first `frames` of whatever the rig plays."""
    reading, scene = scenes.read(rig), bpy.context.scene
    frames = min(frames, reading.take.frames)
    cuts = {frames * piece // pieces: "part" for piece in range(pieces)}
    fps = reading.take.fps or scene.render.fps / scene.render.fps_base
    scenes.activate(rig)
    scenes.show(rig, edits.from_cuts("take", fps, frames, cuts))


def assert_round_trips(rig, folder, kinds=("glb", "fbx", "bvh"), **options):
    """Every clip comes back once, with its name, its length and the take's joint positions."""
    # FBX's leaf bones become End Sites in BVH.
    bones = [b.name for b in rig.data.bones if b.use_deform and not b.name.endswith("_end")]
    columns = [rig.pose.bones.find(name) for name in bones]
    wanted = {action.name: expected(rig, action)[:, columns] for action in clips(rig)}
    rate, tolerance = clips(rig)[0].takecut_clip.rate, 1e-3 * height(rig)
    for kind in kinds:
        bpy.ops.takecut.export_clips(directory=str(folder / kind), kind=kind, **options)
    for kind in kinds:
        found = []
        for path in sorted((folder / kind).glob(f"*.{kind}")):
            bpy.ops.wm.read_homefile(use_empty=True)
            bpy.context.scene.render.fps = round(rate)
            imported = import_file(path)
            assert bpy.context.scene.render.fps == round(rate)
            for action in list(bpy.data.actions):
                (name,) = (name for name in wanted if name in action.name)
                heads = played(
                    imported, action, ["_".join(b.split()) if kind == "bvh" else b for b in bones]
                )
                assert heads.shape == wanted[name].shape, (kind, name)
                assert np.linalg.norm(heads - wanted[name], axis=2).max() < tolerance, (kind, name)
                found.append(name)
        assert sorted(found) == sorted(wanted), kind


def unsegmented_rig(object_moves):
    rig = scenes.sample_rig()
    for frame in (60, 1) if object_moves else ():
        rig.location.y = frame / 10
        rig.keyframe_insert("location", frame=frame)
    return rig


@pytest.fixture
def short(rig):
    cut_evenly(rig, 3, 60)
    return rig


@pytest.mark.parametrize("armatures", [1, 2])
def test_blenders_own_gltf_export_holds_every_clip(short, armatures, tmp_path):
    bpy.ops.takecut.make_clips()
    if armatures == 2:
        bpy.ops.object.armature_add()
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "all.glb"))
    assert {clip.name for clip in clips(short)} <= set(animations_in(tmp_path / "all.glb"))


@pytest.mark.parametrize(("one_file", "rate"), [(True, 0), (False, 50)])
def test_exports_come_back_as_they_were(short, tmp_path, one_file, rate):
    short.location, short.rotation_euler, short.scale = (1, 2, 0), (0, 0, 0.5), (2, 2, 2)
    bpy.ops.takecut.make_clips(rate=rate)
    assert_round_trips(short, tmp_path, one_file=one_file)
    assert len(list((tmp_path / "glb").glob("*.glb"))) == (1 if one_file else 3)


@pytest.mark.parametrize("object_moves", [False, True])
def test_gltf_clips_hold_the_numbers_of_blenders_own_export(tmp_path, object_moves):
    rig = unsegmented_rig(object_moves)
    rig.rotation_euler = (0.2, 0, 0.5)
    rig.pose.bones[3].constraints.new("LIMIT_ROTATION").use_limit_x = True
    rig.pose.bones[4].scale = (1, 2, -3)
    cut_evenly(rig, 2, 60)
    bpy.ops.takecut.make_clips()
    bpy.ops.takecut.export_clips(directory=str(tmp_path))
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "own.glb"), export_reset_pose_bones=False)
    ours, theirs = (animations_in(tmp_path / f"{name}.glb") for name in ("sample", "own"))
    assert list(ours) == [clip.name for clip in clips(rig)]
    for name, channels in ours.items():
        assert len(theirs[name]) >= 3 * len(rig.data.bones) + object_moves
        for key, (times, values) in theirs[name].items():
            own_times, own = channels[key[0].replace(rig.name, "Armature"), key[1]]
            at_theirs = np.transpose([np.interp(times[:, 0], own_times[:, 0], v) for v in own.T])
            if key[1] == "rotation":
                at_theirs *= np.sign(np.sum(at_theirs * values, axis=1, keepdims=True))
            np.testing.assert_allclose(at_theirs, values, atol=1e-4, err_msg=str(key))
            assert own_times[-1] == pytest.approx(times[-1])


def test_an_edit_to_one_clip_stays_out_of_the_next(short, tmp_path):
    bpy.ops.takecut.make_clips()
    first, second, _ = clips(short)
    path = short.pose.bones[1].path_from_id("scale")
    fcurve = versions.curve_adder(first, versions.slots(first)[0])(path, 0, "mine")
    for frame, value in ((0, 0), (5, 2)):
        fcurve.keyframe_points.insert(frame, value)
    bpy.ops.takecut.export_clips(directory=str(tmp_path))
    found, key = animations_in(tmp_path / "sample.glb"), (short.pose.bones[1].name, "scale")
    assert found[first.name][key][1][[0, -1], 0] == pytest.approx([0, 2], abs=1e-4)
    assert found[second.name][key][1] == pytest.approx(1, abs=1e-4)
    assert max(np.abs(values).max() for _, values in found[first.name].values()) < 100


def test_a_bone_may_share_the_armatures_name(rig, tmp_path):
    rig.data.bones[0].name = rig.name
    cut_evenly(rig, 2, 40)
    bpy.ops.takecut.make_clips()
    assert_round_trips(rig, tmp_path, kinds=["glb"])


@pytest.mark.parametrize("object_moves", [False, True])
def test_a_rig_under_an_empty_is_exported_in_its_place(scene, tmp_path, object_moves):
    rig = unsegmented_rig(object_moves)
    rig.parent = bpy.data.objects.new("holder", None)
    scene.collection.objects.link(rig.parent)
    rig.parent.location.x, rig.parent.rotation_euler.z, rig.parent.scale = 1, 1, (2, 2, 2)
    cut_evenly(rig, 3, 60)
    bpy.ops.takecut.make_clips()
    assert_round_trips(rig, tmp_path)


def test_watching_one_clip_does_not_freeze_the_export(short, tmp_path):
    bpy.ops.takecut.make_clips()
    short.animation_data.nla_tracks[clips(short)[1].name].is_solo = True
    assert_round_trips(short, tmp_path)


def test_export_sees_past_an_assigned_clip_and_the_rest_position(short, tmp_path):
    def exported(folder):
        bpy.ops.takecut.export_clips(directory=str(folder), kind="bvh")
        return {path.name: path.read_text() for path in folder.iterdir()}

    bpy.ops.takecut.make_clips()
    plain, clip = exported(tmp_path / "plain"), clips(short)[1]
    versions.assign(short.animation_data, clip, versions.slots(clip)[0])
    short.data.pose_position = "REST"
    assert exported(tmp_path / "editing") == plain
    assert short.data.pose_position == "REST" and short.animation_data.action == clip


@needs_real_data
def test_a_whole_real_take_comes_back_as_it_was(tmp_path):
    """The low Clip Rate only keeps the exporters and importers quick."""
    rig = import_file(DATA / "actions" / "86_01.bvh")
    bpy.ops.takecut.segment()
    bpy.ops.takecut.confirm_rate()
    bpy.ops.takecut.make_clips(rate=5)
    made = clips(rig)
    assert len(made) > 3
    for clip, action in zip(made, scenes.stored(rig).actions, strict=True):
        assert abs(clip.frame_range[1] - (action.end - action.start) * 5 / 120) <= 1
    assert_round_trips(rig, tmp_path)


def test_export_changes_nothing_and_overwrites_only_when_asked(short, scene, tmp_path):
    def state():
        data = (bpy.data.objects, bpy.data.scenes, bpy.data.actions)
        tracks = [(track.name, track.mute) for track in short.animation_data.nla_tracks]
        return [some.keys() for some in data], tracks, scene.render.fps, bpy.context.scene

    bpy.ops.takecut.make_clips(rate=30)
    mine, before = tmp_path / "take_part_02.fbx", state()
    mine.write_text("mine")
    options = {"directory": str(tmp_path), "kind": "fbx", "one_file": False}
    with pytest.raises(RuntimeError, match="exists"):
        bpy.ops.takecut.export_clips(**options)
    assert list(tmp_path.iterdir()) == [mine] and mine.read_text() == "mine"
    bpy.ops.takecut.export_clips(**options, overwrite=True)
    assert len(list(tmp_path.glob("*.fbx"))) == 3 and mine.stat().st_size > 1000
    with pytest.raises(RuntimeError, match="Cannot write"):
        bpy.ops.takecut.export_clips(directory=str(mine / "inside"))
    bpy.ops.takecut.export_clips(directory=str(tmp_path))
    assert state() == before


@needs_real_data
@pytest.mark.parametrize(
    "name", ["brekel_kinect.fbx", "cmu_karate_135_01_keijiro.fbx", "mesh2motion_fox.glb"]
)
def test_real_characters_come_back_as_they_were(name, tmp_path):
    rig = import_file(DATA / "rigs" / name)
    cut_evenly(rig, 2, 24)
    bpy.ops.takecut.make_clips()
    assert_round_trips(rig, tmp_path)


@needs_real_data
def test_an_added_root_bone_comes_back_from_fbx_on_a_y_up_rig(tmp_path):
    rig = import_file(DATA / "rigs" / "brekel_kinect.fbx")
    cut_evenly(rig, 1, 12)
    bpy.ops.takecut.make_clips(use_root_bone=True)
    assert_round_trips(rig, tmp_path, kinds=["fbx"])


@pytest.mark.parametrize("kind", ["glb", "fbx"])
def test_the_skinned_mesh_comes_along_and_the_rest_of_the_scene_does_not(short, tmp_path, kind):
    bpy.ops.mesh.primitive_plane_add()
    bpy.ops.mesh.primitive_cube_add()
    skin = bpy.context.object
    skin.parent, skin.modifiers.new("Skin", "ARMATURE").object = short, short
    skin.vertex_groups.new(name="Hips").add(range(8), 1, "REPLACE")
    bpy.ops.takecut.make_clips()
    bpy.ops.takecut.export_clips(directory=str(tmp_path), kind=kind)
    bpy.ops.wm.read_homefile(use_empty=True)
    imported = import_file(*tmp_path.glob(f"*.{kind}"))
    assert imported.name == "Armature" and "Plane" not in bpy.data.objects
    assert bpy.data.objects["Cube"].find_armature() == imported


def test_fbx_is_at_rest_and_holds_its_packed_textures(short, tmp_path):
    """With no skin to say otherwise, the pose in the file is the rest pose."""
    prop = setups.on_bone(setups.mesh_of("Prop", [(0, 0, 0)]), short)
    for name in ("red", "green"):
        image, material = bpy.data.images.new(name, 4, 4), bpy.data.materials.new(name)
        image.pixels = [name == "red", name == "green", 0, 1] * 16
        image.pack()
        material.use_nodes = True
        nodes, texture = material.node_tree, material.node_tree.nodes.new("ShaderNodeTexImage")
        texture.image = image
        nodes.links.new(texture.outputs[0], nodes.nodes["Principled BSDF"].inputs["Base Color"])
        prop.data.materials.append(material)
    short.scale = (0.5, 0.5, 0.5)
    rest = {bone.name: bone.head_local / 2 for bone in short.data.bones}
    bpy.context.scene.frame_set(30)
    bpy.ops.takecut.make_clips(loops="none")
    bpy.ops.takecut.export_clips(directory=str(tmp_path), kind="fbx")
    assert not bpy.data.images["red"].filepath
    bpy.ops.wm.read_homefile(use_empty=True)
    (path,) = set(tmp_path.iterdir()) - {tmp_path / "clips.json"}
    for bone in import_file(path).data.bones:
        assert (bone.head_local - rest[bone.name]).length < 1e-4
    assert sorted(image.pixels[:2] for image in bpy.data.images) == [(0, 1), (1, 0)]
