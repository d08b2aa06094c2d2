from dataclasses import replace

import numpy as np
import pytest

from takecut.clips.bvh import bvh_of, source_of, split_bvh
from takecut.clips.clip import Clip
from takecut.clips.facts import foot_plants, speed_of
from takecut.clips.loops import Loop
from takecut.clips.plan import plan_clips
from takecut.clips.settings import ClipSettings
from takecut.clips.shaping import shape
from takecut.edits import from_cuts, with_level
from takecut.formats.bvh import read_bvh
from takecut.values.errors import TakecutError
from tests.real_data import DATA, needs_real_data

from .takes import BVH, HEIGHT, SOURCE, TRUTH, turned, under_a_root

RIGS = {
    "plain": BVH,
    "Z up": turned([90, 0, 0]),
    "X down": turned([0, 30, 90]),
    "static root": under_a_root(),
    "moving root": under_a_root(moving=True),
}
WALK, SQUAT, RUN = range(3)
PLAIN = ClipSettings(loops="none")


def clip_of(index, source=SOURCE, **choices):
    """Return a clip and its joint positions."""
    settings = replace(PLAIN, which="chosen", **choices)
    (clip,) = plan_clips(source, TRUTH, settings, [index])
    [(_, poses)] = shape(source, [clip], settings)
    return clip, source.rig.positions(poses)


def distances(positions):
    return np.linalg.norm(positions[::9, :, None] - positions[::9, None], axis=-1)


def test_split_clips_are_the_files_own_rows():
    clips = split_bvh(BVH, TRUTH, PLAIN)
    assert all(clip.joints == BVH.joints and clip.fps == BVH.fps for clip in clips.values())
    assert np.array_equal(np.concatenate([clip.values for clip in clips.values()]), BVH.values)


def test_lost_rows_and_a_reference_pose_stay_out_of_clips():
    values = BVH.values.copy()
    values[0], values[100:102] = 0, np.nan
    first = next(iter(split_bvh(replace(BVH, values=values), TRUTH, PLAIN).values()))
    expected = SOURCE.take.values[1 : TRUTH.actions[0].end]
    assert np.abs(first.take().values - expected).max() < 0.01 * HEIGHT


def test_a_reference_pose_stays_out_of_a_very_short_take_too():
    values = BVH.values[100:120].copy()
    values[0] = 0
    found = from_cuts("take", 60, 20, {0: ""})
    (clip,) = split_bvh(replace(BVH, values=values), found, PLAIN).values()
    assert np.array_equal(clip.values, values[1:])


@pytest.mark.parametrize("rig", RIGS)
def test_root_motion_moves_the_body_rigidly_on_any_rig(rig):
    source = source_of(RIGS[rig])
    body, flatten = source.body, source.ground.flatten
    _, kept = clip_of(RUN, source)
    _, moved = clip_of(RUN, source, root_motion="re-origin")
    _, still = clip_of(RUN, source, root_motion="in-place")
    kept, moved, still = (positions[:, body.root :] for positions in (kept, moved, still))
    for positions in (moved, still):
        assert np.allclose(positions @ body.up, kept @ body.up, atol=1e-4)
        assert np.allclose(distances(positions), distances(kept), atol=1e-4)
        assert abs(flatten(positions[0, 0])) < 1e-4
        left, right = (positions[0, leg.base - body.root] for leg in body.legs)
        assert np.angle(flatten(left - right)) == pytest.approx(np.pi / 2, abs=0.01)
    assert np.allclose(distances(moved[None, :, 0]), distances(kept[None, :, 0]), atol=1e-3)
    assert abs(flatten(still[-1, 0])) < 1e-3 * HEIGHT
    assert 0.002 * HEIGHT < np.abs(flatten(still[:, 0])).max() < 0.2 * HEIGHT < np.ptp(kept[:, 0])


def test_a_squat_in_place_does_not_slide_its_feet():
    def wander(positions):
        feet = SOURCE.ground.flatten(positions[30:-30, SOURCE.body.feet])
        return np.abs(np.diff(feet, axis=0)).sum(axis=0).max()

    clip, kept = clip_of(SQUAT)
    drift = abs(np.subtract(*SOURCE.hips.at(clip.frames[[0, -1]]).places))
    assert wander(clip_of(SQUAT, root_motion="in-place")[1]) < wander(kept) + drift + 0.01 * HEIGHT


@pytest.mark.parametrize("rig", ["static root", "moving root"])
def test_a_root_bone_takes_the_travel_and_leaves_the_body_where_it_was(rig):
    source = source_of(RIGS[rig])
    clip, rooted = clip_of(WALK, source, root_bone="root")
    assert np.allclose(rooted[:, 1:], clip_of(WALK, source)[1][:, 1:], atol=1e-4)
    assert np.allclose(rooted[:, 0, 1], 0)
    assert np.abs(source.ground.flatten(rooted[:, 0] - rooted[:, 1])).max() < 0.1 * HEIGHT
    travelled = np.linalg.norm(np.diff(rooted[:, 0], axis=0), axis=1).sum()
    assert speed_of(source, clip) == pytest.approx(travelled / clip.seconds, rel=1e-3)


def test_a_root_bone_must_be_above_the_hips():
    with pytest.raises(TakecutError, match="above the hips: there is none"):
        clip_of(WALK, root_bone="root")


def limping():
    """The sample with a slow change in every joint, so that no cycle repeats another."""
    rng, seconds = np.random.default_rng(0), np.arange(BVH.frames)[:, None] / BVH.fps
    width = BVH.values.shape[1]
    drift = 3 * np.sin(seconds * rng.uniform(0.5, 1.5, width) + rng.uniform(0, 6, width))
    drift[:, :6] = 0
    return source_of(replace(BVH, values=BVH.values + drift))


@pytest.mark.parametrize("index", [WALK, SQUAT, RUN])
def test_a_blended_loop_has_no_pop(index):
    source, choices = limping(), {"loops": "all", "root_motion": "in-place", "rate": 30}
    _, raw = clip_of(index, source, blend=False, **choices)
    _, loop = clip_of(index, source, **choices)
    assert np.abs(raw[-1] - raw[0]).max() > 0.005 * HEIGHT
    assert np.allclose(loop[-1], loop[0], atol=1e-6)
    steps = loop[:-1] - np.roll(loop[:-1], 1, axis=0)
    for values in (steps, np.roll(steps, -1, axis=0) - steps):
        sizes = np.linalg.norm(values, axis=(1, 2))
        assert sizes[0] <= np.quantile(sizes[1:], 0.95)


@pytest.mark.parametrize("root_motion", ["keep", "re-origin", "in-place"])
def test_clips_shaped_together_are_as_if_shaped_alone(root_motion):
    source, settings = limping(), ClipSettings(loops="cyclic", root_motion=root_motion)
    clips = plan_clips(source, with_level(TRUTH, "moves"), settings)
    together = dict(shape(source, clips, settings))
    assert len(together) == len(clips) > sum(bool(clip.loop) for clip in clips) > 3
    for clip in clips:
        [(_, alone)] = shape(source, [clip], settings)
        assert np.allclose(*map(source.rig.positions, (together[clip], alone)), atol=1e-6)


@needs_real_data
@pytest.mark.parametrize(("start", "end"), [(489, 686), (776, 974)])
def test_blending_an_uneven_real_stride_leaves_the_toes_planted(start, end):
    source = source_of(read_bvh(DATA / "actions" / "86_11.bvh"))
    clip = Clip("walk", 0, "walk", np.arange(start, end + 1.0), 120, Loop(start, end, 0, 0, 0))
    [(_, raw)], [(_, blended)] = (shape(source, [replace(clip, blended=b)], PLAIN) for b in (0, 1))
    shifts = source.ground.flatten(source.rig.positions(blended) - source.rig.positions(raw))
    for leg, down in zip(source.body.legs, source.planted[start : end + 1].T, strict=True):
        for run in np.split(np.arange(len(down)), np.flatnonzero(np.diff(down)) + 1):
            toe = shifts[run, leg.tip] * down[run]
            assert np.abs(toe - toe[:, None]).max() < 0.01 * source.body.height


@needs_real_data
def test_a_real_walk_does_not_wrap_just_as_its_foot_slaps_down():
    source = source_of(bvh := read_bvh(DATA / "actions" / "86_14.bvh"))
    segmentation = from_cuts("take", bvh.fps, bvh.frames, {4290: "walk", 4510: "other"})
    settings = ClipSettings(which="chosen", loops="all", root_motion="in-place", rate=30)
    [(clip, poses)] = shape(source, plan_clips(source, segmentation, settings, [1]), settings)
    steps = np.linalg.norm(np.diff(source.rig.positions(poses), axis=0), axis=(1, 2))
    assert steps[-1] <= np.quantile(steps[:-1], 0.95)
    assert len(steps) - 3 <= foot_plants(source, clip)[0][-1] < len(steps)


def test_blending_leaves_a_planted_foot_planted():
    source, choices = limping(), {"loops": "all", "start_foot": "any"}
    clip, raw = clip_of(WALK, source, blend=False, **choices)
    shifts = source.ground.flatten(clip_of(WALK, source, **choices)[1] - raw)[:, source.body.feet]
    planted = source.planted[clip.frames.astype(int)]
    steps = np.abs(np.diff(shifts, axis=0))
    down = planted[1:] & planted[:-1]
    assert steps[down].sum() < 0.005 * HEIGHT < steps[~down].sum()


@pytest.mark.parametrize("blend", [True, False])
@pytest.mark.parametrize("foot", ["left", "right"])
def test_a_gait_loop_starts_as_the_chosen_foot_lands(foot, blend):
    clip, positions = clip_of(WALK, loops="cyclic", start_foot=foot, blend=blend)
    side = ("left", "right").index(foot)
    feet = positions[0, SOURCE.body.feet]
    assert (feet[side] - feet[1 - side]) @ (positions[5, 0] - positions[0, 0]) > 0
    assert np.linalg.norm(np.diff(positions[:, 0], axis=0), axis=1).max() < 0.03 * HEIGHT
    if blend:
        assert foot_plants(SOURCE, clip)[side][0] == 0


@pytest.mark.parametrize("index", [WALK, RUN])
def test_the_feet_land_in_turn_once_a_stride_even_on_a_treadmill(index):
    action = TRUTH.actions[index]
    strides = sum(action.start <= move.start < action.end for move in TRUTH.moves)
    clip, _ = clip_of(index)
    treadmill = list(split_bvh(BVH, TRUTH, replace(PLAIN, root_motion="in-place")).values())[index]
    whole = replace(clip, frames=clip.frames - action.start)
    for left, right in (foot_plants(SOURCE, clip), foot_plants(source_of(treadmill), whole)):
        assert abs(len(left) - strides) <= 1
        assert np.diff([frame in left for frame in sorted(left + right)]).all()


def test_a_file_made_from_matrices_puts_the_joints_there():
    rig, frames = SOURCE.rig, np.arange(0.0, 300, 20)
    worlds = np.stack([rig.world(SOURCE.poses(frames), j) for j in range(len(rig.names))], axis=1)
    worlds[5:, 1, :3, 3] += 0.1
    made = bvh_of(rig.names, rig.parents, worlds[0], worlds, 3)
    assert np.allclose(made.take().values, worlds[..., :3, 3], atol=1e-4)


@needs_real_data
def test_real_jumping_jacks_and_jogs_loop_after_one_cycle():
    source = source_of(bvh := read_bvh(DATA / "actions" / "14_14.bvh"))
    cuts = {0: "jack", 480: "jog", 1000: "other"}
    segmentation = from_cuts("take", bvh.fps, bvh.frames, cuts)
    jack, jog, _ = plan_clips(source, segmentation, ClipSettings(loops="cyclic"))
    assert 1.0 < jack.seconds < 1.1
    assert 0.68 < jog.seconds < 0.76
