from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import takecut
from takecut.naming.recognition import Guess, chosen, class_kinds
from takecut.naming.splitting import split_by_kind
from takecut.sample import sample_bvh
from takecut.values.draft import HOLD_CLASS, ONE_OFF_CLASS, Constraints, Tiling
from takecut.values.segment import Kind
from tests.real_data import DATA, needs


def moves_of(*names):
    """Moves of ten frames each. "-" is a hold, "?" is unsure, and "kick?" is barely a kick."""
    classes = np.array([HOLD_CLASS if name == "-" else ONE_OFF_CLASS for name in names])
    guesses = []
    for name in names:
        kind, _, side = name.rstrip("?").partition(" ")
        sure = 0.7 if name.endswith("?") else 0.99
        guesses.append(None if name in "-?" else Guess(Kind(kind, side=side), sure))
    return Tiling(10 * np.arange(len(names) + 1), classes, np.full(len(names), 0.7)), guesses


def actions_of(bounds, classes):
    return Tiling(np.array(bounds), np.array(classes), np.ones(len(classes)))


def split(*names, fixed=Constraints()):  # noqa: B008
    actions, _ = split_by_kind(actions_of([0, 10 * len(names)], [0]), *moves_of(*names), fixed)
    return actions.bounds[1:-1].tolist(), actions.classes.tolist()


def test_moves_of_different_kinds_become_different_actions():
    assert split("kick", "-", "kick", "?", "punch", "-", "kick") == ([40, 60], [0, 1, 0])


@pytest.mark.parametrize(
    "names",
    [("kick", "punch?", "kick"), ("kick left", "kick right"), ("throw", "catch"), ("-", "?")],
)
def test_moves_that_are_not_clearly_different_stay_together(names):
    assert split(*names) == ([], [0])


def test_an_action_that_the_user_made_whole_is_not_split():
    assert split("kick", "punch", fixed=Constraints((), ((0, 20),))) == ([], [0])


@pytest.mark.parametrize(("cuts", "bounds"), [((), [0, 20, 50]), ((30,), [0, 20, 30, 50])])
def test_a_piece_joins_the_next_action_of_its_kind_unless_that_cut_is_fixed(cuts, bounds):
    moves = moves_of("kick", "kick", "punch", "punch", "punch")
    actions, _ = split_by_kind(actions_of([0, 30, 50], [0, 1]), *moves, Constraints(cuts))
    assert actions.bounds.tolist() == bounds
    assert set(actions.classes[1:]) == {1}


def test_within_any_action_each_kind_ends_up_in_a_class_of_its_own():
    random = np.random.default_rng(0)
    for _ in range(200):
        moves, guesses = moves_of(*random.choice(["kick", "punch", "bow", "-", "?"], 12))
        bounds = np.unique([0, 120, *10 * random.integers(1, 12, 3)])
        before = actions_of(bounds, np.arange(len(bounds) - 1) % 2)
        after, same = split_by_kind(before, moves, guesses, Constraints())
        assert np.array_equal(same.bounds, moves.bounds)
        assert {0, 120} <= set(after.bounds) <= set(moves.bounds)
        assert np.diff(after.classes).all()
        classes = after.classes[np.searchsorted(after.bounds, moves.bounds[:-1], "right") - 1]
        for start, end in pairwise(bounds // 10):
            pairs = {(guesses[at].kind, classes[at]) for at in range(start, end) if guesses[at]}
            assert len(pairs) == len(dict(pairs)) == len({label for _, label in pairs})


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (("kick left", "-", "-", "-", "?"), "kick left"),
        (("kick left", "kick right", "punch"), "kick"),
        (("kick", "?", "?", "?"), None),
    ],
)
def test_a_class_takes_the_kind_that_its_moves_agree_on(names, expected):
    moves, guesses = moves_of(*names)
    kinds = class_kinds([actions_of([0, 10 * len(names)], [0])], [moves], [guesses])
    assert [str(kind) for kind in kinds.values()] == ([expected] if expected else [])


def test_the_feet_name_a_gait_unless_the_model_sees_another_kind():
    strafe = Kind("run", "strafe left")
    assert chosen(Kind("walk"), strafe) == chosen(None, strafe) == strafe
    assert chosen(Kind("kick"), strafe) == Kind("kick")
    assert chosen(Kind("walk"), Kind("step")) == Kind("walk")


@pytest.mark.parametrize(("fps", "jitter"), [(12, 0), (30, 0.01), (240, 0)])
def test_names_survive_other_rates_and_jitter(fps, jitter):
    take = sample_bvh(1, (("jump", 4.0), ("wave", 4.0), ("squat", 6.0)), fps)[0].take()
    noise = np.random.default_rng(0).normal(0, jitter, take.values.shape)
    found = takecut.segment(replace(take, values=take.values + noise))
    assert [action.kind.name for action in found.actions] == ["jump", "wave", "squat"]


@needs("rigs")
def test_an_animal_gets_none_of_a_persons_kinds():
    [path] = (DATA / "rigs").glob("*dog*.bvh")
    kinds = {move.kind.name for move in takecut.segment(path).moves}
    assert kinds <= {"walk", "run", "turn", "sidestep", "idle", "hold", "motion"}
