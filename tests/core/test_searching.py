from dataclasses import replace

import numpy as np
import pytest

import takecut
from takecut import TakecutError, Vocabulary, edits
from takecut.cli import main
from takecut.formats.bvh import bvh_text, read_bvh
from takecut.formats.vocabulary import vocabulary_from_json, vocabulary_to_json
from takecut.naming.inputs import mirrored
from takecut.sample import sample_bvh
from tests.core.samples import sample, segmented

FIRST = (("walk", 6.0), ("jump", 5.0), ("wave", 5.0))
SECOND = (("wave", 5.0), ("squat", 6.0), ("jump", 4.0))
SCRIPTS = ((1, FIRST), (2, SECOND))


def takes():
    return [segmented(*pair) for pair in SCRIPTS]


def performed(hits):
    """Return each take and true action that the hits lie in."""
    return {
        (hit.take, action.label)
        for hit in hits
        for action in sample(*SCRIPTS[hit.take])[1].actions
        if action.start <= (hit.start + hit.end) / 2 < action.end
    }


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("jump", {(0, "jump"), (1, "jump")}),
        ("Squats", {(1, "squat")}),
        ("right waving", {(0, "wave"), (1, "wave")}),
        ("left wave", set()),
        ("walking", {(0, "walk")}),
        ("cartwheel", set()),
    ],
)
def test_words_find_their_kind_and_the_best_comes_first(words, expected):
    hits = takecut.search(takes(), words)
    assert performed(hits) == expected
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_the_users_names_and_exclusions_overrule_the_model():
    first, second = takes()
    results = [edits.rename_class(first, "jump", "star_leap"), edits.exclude(second, 2)]
    assert takecut.search(results, "jump") == []
    assert {(hit.label, hit.score) for hit in takecut.search(results, "leaps")} == {
        ("star_leap", 1)
    }


def jump_in(result):
    moves = edits.with_level(result, "moves")
    return moves, [move.kind.name for move in moves.segments].index("jump") + 1


def test_an_example_finds_its_kind():
    moves, index = jump_in(takes()[0])
    hits = takecut.search(takes(), (moves, moves.segments[index].start, moves.segments[index].end))
    assert performed(hits) == {(0, "jump"), (1, "jump")}


@pytest.mark.parametrize(("query", "cause"), [(" ? ", "give a word"), ((0, 10**6), "frames 0 to")])
def test_a_bad_query_says_why(query, cause):
    with pytest.raises(TakecutError, match=cause):
        takecut.search(takes(), query if isinstance(query, str) else (takes()[0], *query))


def test_one_name_goes_to_its_look_alikes_but_not_over_a_typed_one():
    (first, index), (second, other) = map(jump_in, takes())
    second = edits.with_level(edits.set_class(second, other, "mine"), "actions")
    first, second = takecut.name_look_alikes([edits.set_class(first, index, "leap"), second], index)
    assert {m.label for m in first.moves if m.kind.name == "jump"} == {"leap"}
    assert {m.label for m in second.moves if m.kind.name == "jump"} == {"leap", "mine"}
    assert {m.kind.name for m in (*first.moves, *second.moves) if m.label == "leap"} == {"jump"}
    assert second.level == "actions"


def test_an_unsure_name_gets_three_guesses_and_a_sure_one_none():
    moves, index = jump_in(takes()[0])
    assert takecut.likeliest_names(moves, index) == []
    plain = tuple(replace(move, kind=takecut.Kind()) for move in moves.moves)
    guesses = takecut.likeliest_names(replace(moves, moves=plain), index)
    assert len(set(guesses)) == 3 and guesses[0] == "jump"


def left_handed(result):
    curve = result.curves["limbs"]
    actions, moves = (
        tuple(replace(s, kind=s.kind._replace(side="left" * bool(s.kind.side))) for s in level)
        for level in (result.actions, result.moves)
    )
    curves = {"limbs": replace(curve, values=mirrored(curve.values))}
    return replace(result, actions=actions, moves=moves, curves=curves)


@pytest.mark.parametrize(("name", "carries"), [("hello", True), ("hello_R", False)])
def test_a_name_carries_to_the_other_side_unless_it_says_its_side(name, carries):
    first = takes()[0]
    learned = Vocabulary.learn([edits.rename_class(first, first.actions[2].label, name)])
    stored = vocabulary_from_json(vocabulary_to_json(learned))
    assert name in stored.apply(first).classes
    assert (name in stored.apply(left_handed(first)).classes) == carries


def test_find_searches_a_folder_follows_its_csvs_and_writes_clips(tmp_path, monkeypatch, capsys):
    def find(*arguments):
        code = main(["find", "found", *arguments])
        out, errors = capsys.readouterr()
        return [line.split()[1] for line in out.splitlines()[:-1]] if code == 0 else errors

    monkeypatch.chdir(tmp_path)
    assert "holds no results" in find("jump")
    for name, pair in zip("ab", SCRIPTS, strict=True):
        (tmp_path / f"{name}.bvh").write_text(bvh_text(sample_bvh(*pair, fps=24)[0]))
    main(["segment", "a.bvh", "b.bvh", "--out", "found", "--level", "moves", "--jobs", "1"])
    capsys.readouterr()
    jumps = find("jumps")
    assert {hit[0] for hit in jumps} == {"a", "b"}
    assert set(find("--like", jumps[0])) >= set(find("jumps")) == set(jumps)

    table = tmp_path / "found" / "a.csv"
    table.write_text(table.read_text().replace("jump", "leap"))
    assert find("jump") == [hit for hit in jumps if hit[0] == "b"]
    [best] = find("leap", "--most", "1", "--clips", "clips")
    start, end = map(int, best[2:].split("-"))
    clip = read_bvh(tmp_path / "clips" / f"a_{start}_leap.bvh")
    np.testing.assert_allclose(clip.values, read_bvh("a.bvh").values[start:end], atol=1e-5)
    (tmp_path / "found" / ".takecut" / "search.npz").write_bytes(b"PK damaged")
    assert best in find("leap")
    assert "either words" in find()
