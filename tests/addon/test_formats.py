"""A rig is the same body whichever format brings it into Blender."""

from dataclasses import replace

import bpy
import numpy as np
import pytest

from tests.real_data import DATA, needs
from tests.working_tree import module

from . import scenes

core, formats, opening = module("core"), module("core.formats"), module("addon.batch.opening")
import_bvh, find_body = (
    module("addon.tasks.bvh_import").import_bvh,
    module("core.motion.body").find_body,
)

EXPORTS = {
    "glTF.glb": lambda path: bpy.ops.export_scene.gltf(filepath=path, export_frame_range=True),
    "plain.fbx": lambda path: export_fbx(path, add_leaf_bones=False),
    "leaves.fbx": lambda path: export_fbx(path, add_leaf_bones=True),
}


def export_fbx(path, **options):
    only_this = {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False}
    bpy.ops.export_scene.fbx(filepath=path, bake_anim_simplify_factor=0, **only_this, **options)


def through_each_format(path, folder, seconds, fps=24):
    """Return the take as it is in Blender, and then after a round trip through each format."""
    if path.suffix == ".bvh":
        bvh = formats.read_bvh(path)
        values = bvh.values[:: max(1, round(bvh.fps / fps))][: seconds * fps]
        source = import_bvh(replace(bvh, values=values, fps=24), bpy.context.scene)
    else:
        source = opening.open_take(path, None, "")[0]
        bpy.data.batch_remove([a for a in bpy.data.actions if a != source.action])
        bpy.data.batch_remove([o for o in bpy.data.objects if o != source.armature])
    first = scenes.read(source.armature).take
    frames, scene = min(first.frames, seconds * fps), bpy.context.scene
    scene.frame_start = int(source.action.frame_range[0])
    scene.frame_end = scene.frame_start + frames - 1
    for name, export in EXPORTS.items():
        export(str(folder / name))
    takes = [
        scenes.read(opening.open_take(folder / name, None, "")[0].armature).take for name in EXPORTS
    ]
    return [replace(take, values=take.values[:frames], fps=24) for take in (first, *takes)]


def check_same_body(takes):
    def limbs(take, body):
        return [[take.names[j] for j in (b.base, b.middle, b.end)] for b in body.legs + body.arms]

    first, *others = ((take, find_body(take)) for take in takes)
    for take, body in others:
        assert limbs(take, body) == limbs(*first)
        assert (body.up.tolist(), body.upright) == (first[1].up.tolist(), first[1].upright)
        assert np.sum(body.forward * first[1].forward, axis=1).min() > 0.999


def check_same_names(takes):
    first, *others = ([s.label for s in core.segment(take).actions] for take in takes)
    assert others == [first] * len(others)


def test_the_sample_is_the_same_through_each_format(tmp_path):
    takes = through_each_format(scenes.write_bvh(tmp_path / "sample.bvh"), tmp_path, seconds=11)
    check_same_body(takes)
    check_same_names(takes)


@needs("rigs", "actions-other-rig")
@pytest.mark.parametrize(
    "path",
    [DATA / "actions-other-rig/86_01.bvh", *sorted(DATA.glob("rigs/*"))],
    ids=lambda p: p.name[-20:],
)
def test_real_rigs_are_the_same_through_each_format(path, tmp_path):
    takes = through_each_format(path, tmp_path, seconds=3, fps=12)
    check_same_body(takes)
    if takes[0].frames >= 12:
        check_same_names(takes)


@needs("hard-cases")
def test_a_cartoon_with_stubs_for_legs_has_its_sides_found():
    bpy.ops.import_scene.fbx(filepath=str(DATA / "hard-cases" / "Player.fbx"))
    take = scenes.read(scenes.activate(bpy.data.objects["Armature"])).take
    body = find_body(take)
    names = [take.names[limb.base] for limb in (*body.legs, *body.arms)]
    assert names == ["LeftLeg", "RightLeg", "LeftUpperArm", "RightUpperArm"]
