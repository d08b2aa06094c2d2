"""The automatic choice, the user's choices, and several takes as one set."""

from dataclasses import replace

import numpy as np
import pytest

import takecut
from takecut import Kind, Segment, Segmentation, TakecutError, edits
from takecut.clips import (
    ClipSettings,
    choose,
    facts_of,
    list_entries,
    list_text,
    packed,
    plan_clips,
    plan_takes,
    reset_choices,
    select_clips,
    shape,
    source_of,
    survey_take,
    unpacked_survey,
)
from takecut.formats.results import from_json, to_json
from takecut.numeric.kinematics import axis_angle_to_matrix
from takecut.values.joins import Joins

from .takes import BVH, HEIGHT, SOURCE, TRUTH, under_a_root

WALK, SQUAT, RUN, IDLE = TRUTH.actions
STRIDES = [move for move in TRUTH.moves if move.end <= WALK.end]


def with_kinds(kinds, take="a"):
    """The sample's true cuts with the kinds of its labels, but for those of some moves by index."""

    def segment(one, kind):
        return replace(one, label=str(kind), kind=kind)

    actions = tuple(segment(one, Kind(one.label)) for one in TRUTH.actions)
    moves = (segment(one, kinds.get(i, Kind(one.label))) for i, one in enumerate(TRUTH.moves))
    return Segmentation(take, TRUTH.fps, actions, tuple(moves))


FOUND = with_kinds({})
STARTING = with_kinds({0: Kind("walk", event="start")}, "b")
SQUATS = [(move.start, move.end) for move in FOUND.moves if move.label == "squat"]


def plan(found=FOUND, source=SOURCE, **settings):
    return plan_clips(source, found, ClipSettings(**settings))


def first(label, *arguments, **settings):
    return next(clip for clip in plan(*arguments, **settings) if clip.label == label)


def joints_of(clip, source=SOURCE):
    [(_, poses)] = shape(source, [clip], ClipSettings())
    return source.rig.positions(poses)


def heading(joints):
    left, right = (joints[..., leg.base, :] for leg in SOURCE.body.legs)
    return np.degrees(np.unwrap(np.angle(SOURCE.ground.flatten(left - right))))


def veering(degrees_a_second, crab=0):
    """The sample with its path bent steadily to the left, and its body turned off that path."""
    rotations, translations = BVH.pose()
    angles = np.radians(degrees_a_second) * np.arange(BVH.frames) / BVH.fps
    angles -= np.polyval(
        np.polyfit(np.arange(WALK.end), SOURCE.hips.yaws[: WALK.end], 2), np.arange(BVH.frames)
    )
    turns = axis_angle_to_matrix(SOURCE.body.up, angles)
    steps = np.einsum("fij,fj->fi", turns[1:], np.diff(translations[:, 0], axis=0))
    translations[1:, 0] = translations[0, 0] + np.cumsum(steps, axis=0)
    rotations[:, 0] = (
        axis_angle_to_matrix(SOURCE.body.up, angles + np.radians(crab)) @ rotations[:, 0]
    )
    return source_of(BVH.posed(rotations, translations))


class TestAutomaticChoice:
    @pytest.mark.parametrize("level", ["actions", "moves"])
    def test_gaits_and_idles_loop_and_one_offs_keep_their_frames(self, level):
        clips = plan(edits.with_level(FOUND, level))
        assert [str(clip.kind) for clip in clips if clip.loop] == ["walk", "run", "idle"]
        assert [(c.frames[0], c.frames[-1] + 1) for c in clips if not c.loop] == SQUATS
        assert {clip.root_motion for clip in clips} == {"re-origin"}

    def test_a_name_changes_nothing_but_the_name(self):
        renamed = edits.rename_class(edits.rename_class(STARTING, "walk", "death"), "squat", "walk")
        for was, now in zip(plan(STARTING), plan(renamed), strict=True):
            assert np.array_equal(was.frames, now.frames) and was.loop == now.loop
        assert [clip.label for clip in plan(renamed)[:3]] == ["death start", "death", "walk"]

    def test_with_no_kinds_the_motion_decides(self):
        assert [bool(clip.loop) for clip in plan(TRUTH)] == [True] * 4
        [whole] = plan(edits.from_cuts("take", BVH.fps, BVH.frames, {0: "walk"}))
        assert not whole.loop and len(whole.frames) == BVH.frames

    def test_many_waits_in_one_posture_make_one_idle(self):
        rows = np.r_[IDLE.start + 20 : IDLE.end, IDLE.end - 1 : IDLE.start + 19 : -1]
        source = source_of(replace(BVH, values=BVH.values[np.tile(rows, 2)[:370]]))
        hold, shrug = Kind("hold"), Kind("shrug")
        spans = [
            (0, 150, hold),
            (150, 200, shrug),
            (200, 230, hold),
            (230, 260, shrug),
            (260, 370, hold),
        ]
        moves = tuple(Segment(a, b, str(kind), kind=kind) for a, b, kind in spans)
        clips = plan(Segmentation("a", 60, (Segment(0, 370, "motion"),), moves), source)
        assert sorted((c.label, bool(c.loop)) for c in clips) == [
            ("idle", True),
            *[("shrug", False)] * 2,
        ]

    def test_frozen_and_excluded_frames_are_in_no_clip(self):
        frozen = replace(FOUND, joins=Joins(SQUATS[1], (SQUATS[1],)))
        clips = plan(edits.exclude(frozen, 2), lead_in=9, lead_out=9)
        assert Kind("run") not in [clip.kind for clip in clips]
        assert not any(
            ((c.frames >= SQUATS[1][0]) & (c.frames < SQUATS[1][1])).any() for c in clips
        )

    def test_other_loops_than_auto_give_a_clip_for_each_segment_where_it_was(self):
        clips = plan(STARTING, loops="cyclic")
        assert [clip.span for clip in clips] == [(s.start, s.end) for s in STARTING.actions]
        assert {clip.root_motion for clip in clips} == {"keep"}


class TestBlending:
    @pytest.mark.parametrize(("degrees_a_second", "crab"), [(0, 7), (11, -5)])
    def test_a_loop_that_veers_runs_straight(self, degrees_a_second, crab):
        source = veering(degrees_a_second, crab)
        joints = joints_of(first("walk", FOUND, source), source)
        travel = source.ground.flatten(joints[-1, 0] - joints[0, 0])
        assert abs(np.angle(travel, deg=True)) < 0.01 and abs(travel) > HEIGHT / 2
        assert abs(np.subtract(*heading(joints)[[0, -1]])) < 0.01

    def test_a_loop_that_curves_keeps_its_curve_and_says_so(self):
        source = veering(-20)
        clip = first("walk curve right", FOUND, source)
        turn = np.subtract(*heading(joints_of(clip, source))[[-1, 0]])
        assert turn == pytest.approx(-20 * clip.seconds, abs=3)
        assert facts_of(source, clip).turn == pytest.approx(turn, abs=0.1)

    @pytest.mark.parametrize("snap", [True, False])
    def test_a_turn_is_snapped_to_its_angle(self, snap):
        found = with_kinds({2: Kind("turn", side="left", degrees=45)})
        source = veering(30)
        clip = first("turn left 45", found, source, snap_turns=snap)
        turn = np.subtract(*heading(joints_of(clip, source))[[-1, 0]])
        assert turn == pytest.approx(45 if snap else 30 * clip.seconds, abs=0.1 if snap else 3)

    @pytest.mark.parametrize("bvh", [BVH, under_a_root(moving=True)], ids=["hips", "root"])
    def test_a_start_and_a_stop_meet_their_loop(self, bvh):
        source, last = source_of(bvh), len(STRIDES) - 2
        kinds = {0: Kind("walk", event="start"), last: Kind("walk", event="stop")}
        clips = {c.label: c for c in plan(with_kinds(kinds), source, root_motion="in-place")}
        start, loop, stop = (
            joints_of(clips[label], source)[:, source.body.root :]
            for label in ("walk start", "walk", "walk stop")
        )
        assert np.allclose([start[-1], stop[0]], loop[0], atol=1e-4 * HEIGHT)
        assert clips["walk start"].frames[-1] >= STRIDES[0].end - 1
        assert clips["walk stop"].frames[0] <= STRIDES[last].start
        assert np.linalg.norm(np.diff(start, axis=0), axis=2).max() < 0.05 * HEIGHT

    def test_the_facts_are_those_of_the_finished_clip(self):
        clip = first("walk")
        facts, joints = facts_of(SOURCE, clip, unit=100), joints_of(clip)
        travel = np.linalg.norm(joints[-1, 0] - joints[0, 0])
        assert facts.speed == pytest.approx(100 * travel / facts.seconds, rel=1e-3)
        assert (facts.frames, facts.loop, facts.direction, facts.turn) == (len(joints), True, 0, 0)
        assert facts.right_plants[0] / facts.seconds == pytest.approx(0.5, abs=0.1)
        entry = {"file": "walk.bvh", **facts.as_dict()}
        assert list_entries(list_text([entry, entry])) == [entry, entry]


class TestChoices:
    def test_they_overrule_the_automatic_choice_for_those_clips_alone(self):
        found = choose(FOUND, [first("walk").key], loop=False, name="amble/1", trim=(10, 100))
        found = choose(found, SQUATS[:2], loop=True)
        found = choose(found, SQUATS[1:2], root_motion="keep")
        walk, one, two, three, *_ = plan(found)
        assert (walk.name, walk.loop, walk.frames[0], walk.frames[-1]) == ("amble_1", None, 10, 99)
        assert [(c.loop.start, c.loop.end + 1) for c in (one, two)] == SQUATS[:2] and not three.loop
        assert [c.root_motion for c in (one, two)] == ["re-origin", "keep"]
        assert reset_choices(found, [walk.key, one.key, two.key]) == FOUND

    def test_they_survive_storing_segmenting_detail_and_edits(self):
        found = takecut.segment(BVH.take())
        clip = next(clip for clip in plan(found) if clip.kind == Kind("run"))
        found = choose(found, [clip.key], name="dash", trim=[clip.span[0], clip.span[0] + 50])
        again = takecut.segment(BVH.take(), keep=from_json(to_json(found)), method="ts-wmcs")
        cut_up = edits.split(edits.split(found, clip.span[0] + 61), clip.span[1] - 61)
        for later in (again, edits.with_detail(found, -3), edits.with_detail(found, 3), cut_up):
            assert later.corrections.clips == found.corrections.clips
            [dash] = [one for one in plan(later) if one.name == "dash"]
            assert (dash.frames[0], dash.key) == (clip.span[0], clip.key)

    def test_mirror_adds_the_other_sides_clip(self):
        found = with_kinds({2: Kind("kick", side="left")})
        kick = first("kick left", found)
        found = choose(
            choose(found, [kick.key], mirror=True, name="Kick_L"), SQUATS[:1], mirror=True
        )
        twins = [(clip.name, clip.kind.side) for clip in plan(found) if clip.mirrored]
        assert twins == [("Kick_R", "right"), ("a_squat_mirrored_01", "")]

    def test_a_mirrored_gait_starts_on_the_same_foot(self):
        found = choose(FOUND, [first("walk").key], mirror=True)
        joints = SOURCE.ground.flatten(joints_of(first("walk mirrored", found)))
        left, right = joints[0, SOURCE.body.feet].real
        assert left > right + 0.1 * HEIGHT

    @pytest.mark.parametrize(
        "bad",
        [{"loops": True}, {"loop": "yes"}, {"trim": (9, 9)}, {"trim": (0, 10**6)}, {"name": " "}],
    )
    def test_a_bad_choice_is_refused(self, bad):
        with pytest.raises(TakecutError):
            choose(FOUND, SQUATS[:1], **bad)


class TestSeveralTakes:
    WALKING = Segmentation("c", 60, FOUND.actions[:1], FOUND.moves[: len(STRIDES)])

    def test_a_start_meets_the_loop_of_the_take_that_was_shot_for_it(self):
        other = veering(4, crab=3)
        takes = [(SOURCE, STARTING), (other, self.WALKING)]
        (start, *rest), [loop] = plan_takes(takes, ClipSettings(root_motion="in-place"))
        assert "walk" not in [clip.label for clip in rest]
        assert facts_of(SOURCE, start).leads_to == loop.name == "c_walk_01_loop"
        assert np.allclose(joints_of(start)[-1], joints_of(loop, other)[0], atol=1e-4 * HEIGHT)

    def test_takes_on_other_skeletons_keep_their_own(self):
        takes = [(SOURCE, STARTING), (source_of(under_a_root()), self.WALKING)]
        own, _ = plan_takes(takes, ClipSettings(which="best-overall"))
        assert own[0].exit.loop == own[1].name == "b_walk_01_loop"

    def test_names_are_unique_and_the_best_is_over_all_takes(self):
        takes = [(SOURCE, FOUND), (SOURCE, STARTING)]
        names = [
            c.name for some in plan_takes(takes, ClipSettings(template="{class}")) for c in some
        ]
        assert len(set(names)) == len(names) > 2 * len(SQUATS)
        best = plan_takes(takes, ClipSettings(which="best-overall"))
        labels = sorted(str(clip.kind) for some in best for clip in some)
        assert labels == ["idle", "run", "squat", "walk", "walk start"]

    def test_a_survey_can_be_stored(self):
        settings = ClipSettings()
        survey = survey_take(SOURCE, choose(STARTING, SQUATS[:1], trim=SQUATS[0]), settings)
        stored = unpacked_survey(packed(survey))
        assert packed(stored) == packed(survey)
        [selection] = select_clips([stored], settings)
        assert np.allclose(joints_of(selection.clips(SOURCE)[0]), joints_of(plan(STARTING)[0]))
        with pytest.raises(TakecutError, match="damaged"):
            unpacked_survey('{"type": "Popen", "of": []}')


def test_the_clips_do_not_depend_on_the_number_of_cores(monkeypatch):
    monkeypatch.setattr("takecut.clips.shaping._ROWS_AT_ONCE", 100)
    results = []
    for count in (1, 3):
        for module in ("numeric.threads", "clips.shaping"):
            monkeypatch.setattr(f"takecut.{module}.cores", lambda count=count: count)
        files = takecut.clips.split_bvh(
            BVH, edits.with_level(TRUTH, "moves"), ClipSettings(loops="all")
        )
        results.append({name: file.values.tobytes() for name, file in files.items()})
    assert results[0] == results[1]
