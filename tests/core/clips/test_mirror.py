from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from takecut import TakecutError
from takecut.clips import ClipSource, source_of
from takecut.clips.names import mirrored_name, other_side
from takecut.formats.bvh import Bvh, Joint
from takecut.formats.bvh.value import POSITIONS
from takecut.numeric import Poses
from takecut.numeric.kinematics import axis_angle_to_matrix, quaternion_to_matrix
from takecut.sample import sample_bvh

from .takes import turned, under_a_root

BVH, _ = sample_bvh(script=(("wave", 2.0), ("walk", 2.0)), fps=15, bones=31)
FRAMES = np.arange(float(BVH.frames))


def unnamed(source):
    names = tuple(f"bone{joint}" if name else "" for joint, name in enumerate(source.rig.names))
    return replace(source, rig=replace(source.rig, names=names))


def with_axes(axes, in_rests):
    """The sample with other axes for each joint: as a bone's rest, or with no rest pose at all."""
    source, parents = source_of(BVH), list(BVH.parents)
    above = np.swapaxes(np.concatenate([axes, [np.eye(3)]])[parents], 1, 2)
    rests = source.rig.rests.copy()
    if in_rests:
        rests[:, :3, :3] = above @ axes
        rests[:, :3, 3:] = above @ np.array([joint.offset for joint in BVH.joints])[..., None]

    def poses(frames):
        was = source.poses(frames)
        undo = np.swapaxes(rests[:, :3, :3], 1, 2)
        shifts = undo @ (above @ was.translations[..., None] - rests[:, :3, 3:])
        return Poses(undo @ above @ was.rotations @ axes, shifts[..., 0], was.scales)

    return ClipSource(replace(source.rig, rests=rests), BVH.frames, BVH.fps, poses)


def assert_mirrors(source):
    rig, left = source.rig, source.ground.left
    image = unnamed(source).side(True)
    was, now, back = (rig.positions(one.poses(FRAMES)) for one in (source, image, image.side(True)))
    named = [joint for joint, name in enumerate(rig.names) if name]
    partners = [rig.names.index(other_side(rig.names[joint])) for joint in named]
    assert sum(np.not_equal(named, partners)) >= 16
    reflected = (was - 2 * (was @ left)[..., None] * left)[:, partners]
    assert np.abs(now[:, named] - reflected).max() < 1e-3 * source.body.height
    assert np.abs(back - was).max() < 1e-3 * source.body.height
    return image


@pytest.mark.parametrize(
    "bvh", [BVH, turned([90, 0, 40], BVH), under_a_root(BVH), under_a_root(BVH, moving=True)]
)
def test_each_joint_goes_where_its_partners_reflection_is(bvh):
    assert_mirrors(source_of(bvh))


@given(st.integers(0, 10**6), st.booleans())
@settings(derandomize=True, max_examples=8, deadline=None)
def test_bones_may_have_any_axes_and_are_not_twisted(seed, in_rests):
    random = np.random.default_rng(seed)
    axes = quaternion_to_matrix(random.normal(size=(len(BVH.joints), 4)))
    if not in_rests:  # conventions differ by quarter turns
        quarters = np.array(
            [[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1], [0, 1, 0, 0], [1, 1, 1, 1.0]]
        )
        axes = quaternion_to_matrix(random.choice(quarters, len(BVH.joints)))
    source, plain = with_axes(axes, in_rests), source_of(BVH).side(True)
    turns = source.rig.worlds(assert_mirrors(source).poses(FRAMES))[..., :3, :3]
    wanted = plain.rig.worlds(plain.poses(FRAMES))[..., :3, :3] @ axes
    named = np.flatnonzero(source.rig.names)
    assert np.allclose(turns[:, named], wanted[:, named], atol=1e-3)


def spider(yaws):
    """Points with no rotations: eight equal legs between a head and a longer tail."""
    joints = [Joint("body", -1, channels=POSITIONS)]
    legs = {f"{n}.{side}": (x, 0, n - 1.5) for n in range(4) for side, x in (("L", 1), ("R", -1))}
    for name, way in {"head": (0, 0, 1), "tail": (0, 0, -1), **legs}.items():
        step = {"head": 0.3, "tail": 0.6}.get(name, 1) * np.array(way) / np.linalg.norm(way)
        for part, drop in enumerate((0, 0.5, -1)):
            offset = np.add(step, (0, drop * (name in legs), 0))
            joints.append(Joint(f"{part} {name}", part and len(joints) - 1, (*offset,), POSITIONS))
    sway = 0.05 * np.sin(np.arange(len(yaws))[:, None, None] / 2 + np.arange(len(joints))[:, None])
    places = [joint.offset for joint in joints] + sway
    places = places @ axis_angle_to_matrix(np.array([0.0, 1, 0]), np.radians(yaws))
    return Bvh(tuple(joints), places.reshape(len(yaws), -1), 30)


@pytest.mark.parametrize("yaws", [np.zeros(40), np.full(40, 45.0), np.linspace(0, 360, 40)])
def test_points_are_paired_whichever_way_they_face(yaws):
    source = source_of(spider(yaws))
    rig, left, frames = source.rig, source.ground.left, np.arange(40.0)
    was, now = (rig.positions(one.poses(frames)) for one in (source, unnamed(source).side(True)))
    partners = [rig.names.index(other_side(name)) for name in rig.names]
    assert np.allclose(now, (was - 2 * (was @ left)[..., None] * left)[:, partners], atol=1e-4)


def test_a_lopsided_rig_is_refused():
    def stretched(joint):
        scale = 3 if other_side(joint.name) < joint.name else 1
        return replace(joint, offset=tuple(scale * np.array(joint.offset)))

    with pytest.raises(TakecutError, match="cannot be mirrored"):
        source_of(replace(BVH, joints=tuple(map(stretched, BVH.joints)))).side(True)


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("walk turn left 90", "walk turn right 90"),
        ("LeftHook_right", "RightHook_left"),
        ("jab.L", "jab.R"),
        ("KICK_RIGHT", "KICK_LEFT"),
        ("upright leftover", "upright leftover mirrored"),
    ],
)
def test_left_and_right_swap_in_a_name(name, other):
    assert mirrored_name(name) == other
