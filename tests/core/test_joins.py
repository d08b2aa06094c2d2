"""Clips laid end to end, splices and dropouts, made from the sample performer."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import takecut
from takecut import Take, Vocabulary, edits
from takecut.clips import ClipSettings, plan_clips
from takecut.clips.bvh import source_of
from takecut.formats.results import from_json, to_json
from takecut.motion.body import find_body
from takecut.motion.joins import find_joins, with_joins
from takecut.sample import sample_bvh
from takecut.values.draft import Constraints
from takecut.values.joins import Joins
from tests.core.samples import labels, sample, starts

FPS = 30
TAKE = sample(fps=FPS)[0]
PIECES = ((40, 100), (420, 480), (560, 630), (240, 275), (100, 165), (830, 900))
CUTS = tuple(np.cumsum([end - start for start, end in PIECES[:-1]]).tolist())
TIMELINE = replace(TAKE, values=np.concatenate([TAKE.values[a:b] for a, b in PIECES]))


def joins_of(take, values=None):
    take = take if values is None else replace(take, values=values)
    return find_joins(take, find_body(take))


def frozen(start=560, end=620):
    values = TAKE.values.copy()
    values[start:end] = values[start - 1]
    return replace(TAKE, values=values)


@pytest.mark.parametrize("seed", range(4))
def test_a_continuous_take_has_no_break(seed):
    assert joins_of(sample(seed, None, (24, 30, 60, 120)[seed])[0]) == Joins()


@pytest.mark.parametrize("method", ["auto", "gp-hsmm", "ts-wmcs"])
def test_the_clips_of_a_timeline_are_its_actions_with_every_method(method):
    found = takecut.segment(TIMELINE, method=method)
    for levels in found.details.values():
        assert tuple(starts(levels.actions)[1:]) == CUTS
        assert set(CUTS) <= set(starts(levels.moves))
    assert from_json(to_json(found)).joins == found.joins
    assert found.joins.cuts == CUTS


def test_each_clip_has_its_own_class_and_no_shared_name_undoes_a_join():
    found = takecut.segment(TIMELINE)
    assert len(found.classes) == len(PIECES)
    alike = replace(found, actions=tuple(replace(s, label="clip") for s in found.actions))
    assert takecut.segment(TIMELINE, vocabulary=Vocabulary.learn([alike])).cuts == CUTS


def test_a_range_counts_its_joins_in_source_frames():
    assert takecut.segment(TIMELINE, start_frame=20).joins.cuts == CUTS


def test_one_splice_is_cut_but_the_actions_beside_it_are_still_found():
    found = takecut.segment(replace(TAKE, values=np.delete(TAKE.values, np.s_[130:300], axis=0)))
    assert found.joins == Joins(cuts=(130,))
    assert 130 in found.cuts
    assert len(found.actions) >= 7


def test_the_user_may_merge_across_a_join_and_cut_inside_a_clip():
    joins = Joins((10, 20, 30), clips=((0, 10), (10, 20), (20, 30), (30, 40)))
    actions, moves = with_joins(joins, Constraints((20, 35), ((0, 20),)), Constraints())
    assert actions == Constraints((20, 30, 35), ((0, 20), (20, 30)))
    assert moves == Constraints((10, 20, 30))
    merged = edits.merge(takecut.segment(TIMELINE), 0, 1)
    assert takecut.segment(TIMELINE, keep=merged).cuts == CUTS[1:]


def test_a_limb_that_flips_or_a_body_that_spins_round_is_a_glitch():
    arm = find_body(TAKE).arms[0]
    flipped, spun = TAKE.values.copy(), TAKE.values.copy()
    flipped[700:, arm.middle : arm.tip + 1] += [0.5, 0.3, 0]
    spun[700:] = spun[700:, :1] + (spun[700:] - spun[700:, :1]) * [-1, 1, -1]
    assert joins_of(TAKE, flipped) == joins_of(TAKE, spun) == Joins()


def test_an_impact_is_no_join():
    values = TAKE.values.copy()
    values[..., 1] += np.maximum(700 - np.arange(TAKE.frames), 0)[:, None] * 0.3
    assert joins_of(TAKE, values) == Joins()


@pytest.mark.parametrize("method", ["auto", "ts-wmcs"])
def test_frozen_frames_are_reported_and_held_at_both_levels(method):
    found = takecut.segment(frozen(), method=method)
    assert found.joins.frozen == ((560, 620),)
    assert "560 to 619" in found.repairs[-1]
    for level in (found.actions, found.moves):
        inside = [s for s in level if s.end > 560 and s.start < 620]
        assert (starts(inside), labels(inside), inside[0].end) == ([560], ["hold"], 620)


def test_a_pose_that_is_eased_into_and_held_is_not_frozen():
    time = np.concatenate(
        [np.arange(400), 400 + 5 * np.sin(np.linspace(0, np.pi / 2, 9)), [405] * 40]
    )
    low, share = time.astype(int), (time % 1)[:, None, None]
    assert joins_of(TAKE, TAKE.values[low] * (1 - share) + TAKE.values[low + 1] * share) == Joins()


def keyed(*clips):
    """A chain of bones, from clips of (frames, its two bends as a function of time from 0 to 1)."""
    bends = np.concatenate([np.transpose(bend(np.linspace(0, 1, n))) for n, bend in clips])
    pitch, yaw = np.moveaxis(bends[:, None] * np.arange(1, 7)[:, None], -1, 0)
    bones = np.stack([np.sin(pitch) * np.cos(yaw), np.cos(pitch), np.sin(pitch) * np.sin(yaw)], -1)
    return Take(np.pad(bones.cumsum(axis=1), ((0, 0), (1, 0), (0, 0))), FPS, range(-1, 6))


def swing(pitch, yaw, rest=0.05):
    return lambda t: (rest + pitch * np.sin(np.pi * t) ** 2, yaw * np.sin(np.pi * t) ** 2)


def test_clips_that_meet_in_a_shared_rest_pose_are_cut_at_the_very_frame():
    clips = (
        (40, swing(0.1, 1, 0.3)),
        (35, swing(0.3, 0)),
        (30, swing(-0.3, 0.4)),
        (45, swing(0, 1, -0.3)),
    )
    assert joins_of(keyed(*clips)).cuts == (40, 75, 105)


def test_clips_with_interpolated_gaps_are_found_by_their_loops():
    def gap(a, b):
        return lambda t: (a + (b - a) * t * t * (3 - 2 * t), 0 * t)

    def idle(rest, reach):
        """It breathes, and looks round once."""
        return lambda t: (rest + np.sin(2 * np.pi * t) / 200, reach * np.exp(-200 * (t - 0.5) ** 2))

    clips = (150, idle(0.05, 1)), (14, gap(0.05, -0.3)), (180, idle(-0.3, -1)), (14, gap(-0.3, 0.3))
    cuts = joins_of(keyed(*clips, (40, lambda t: (0.3 + t * t / 3, t * t)))).cuts
    assert cuts == pytest.approx((150, 164, 344, 358), abs=3)


class TestClips:
    BVH = sample_bvh(0, (("walk", 6.0), ("run", 6.0), ("squat", 5.0), ("jump", 4.0)), FPS)[0]

    def plan(self, rows, **settings):
        bvh = replace(self.BVH, values=self.BVH.values[rows])
        found = takecut.segment(bvh.take())
        return found, plan_clips(source_of(bvh), found, ClipSettings(**settings))

    @pytest.mark.parametrize("loops", ["none", "all"])
    def test_no_clip_holds_a_frame_of_its_neighbour(self, loops):
        rows = np.r_[30:100, 230:290, 400:470, 100:150]
        found, clips = self.plan(rows, loops=loops, lead_in=4, lead_out=4, rate=50)
        assert found.cuts == (70, 130, 200)
        for clip, (start, end) in zip(clips, pairwise((0, *found.cuts, len(rows))), strict=True):
            assert start <= clip.frames.min() < clip.frames.max() <= end - 1

    def test_frozen_frames_are_in_no_clip(self):
        found, clips = self.plan(np.r_[:250, [249] * 50, 300:480], loops="all", lead_out=5)
        assert found.joins.frozen == ((250, 300),)
        assert len(clips) == len(found.actions) - 1
        assert not any(((clip.frames > 249) & (clip.frames < 300)).any() for clip in clips)

    @pytest.mark.parametrize("repeated", [True, False])
    def test_a_clip_that_already_loops_keeps_its_frames(self, repeated):
        there_and_back = np.r_[385:405, 405:384:-1][: None if repeated else -1]
        found, clips = self.plan(np.r_[30:80, there_and_back, 230:255], loops="cyclic")
        own = list(range(50, 50 + len(there_and_back)))
        assert found.cuts == (50, own[-1] + 1)
        assert clips[1].loop.ready
        assert clips[1].frames.tolist() == (own if repeated else [*own, 50])
        assert not clips[1].phase and not clips[1].blended
        assert not (clips[2].loop and clips[2].loop.ready)
