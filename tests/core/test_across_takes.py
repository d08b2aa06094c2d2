"""Linking, vocabularies and Find Similar: all that compares one take's classes with another's."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import takecut
from takecut import Take, TakecutError, Vocabulary, edits
from takecut.formats.vocabulary import read_vocabulary, vocabulary_from_json, vocabulary_to_json
from takecut.matching.linking import link
from takecut.similar import find_similar
from tests.core.samples import labels, sample, segmented

FIRST = (("walk", 6.0), ("jump", 5.0), ("wave", 5.0))
SECOND = (("wave", 5.0), ("squat", 6.0), ("walk", 7.0))


def tones(*hertz):
    """A table in which one channel after another swings, for 8 s each."""
    time = np.arange(240) / 30
    blocks = [np.outer(np.sin(2 * np.pi * rate * time), np.arange(3) == rate - 1) for rate in hertz]
    return Take(np.vstack(blocks) * [1, 50, 1000], 30)


def test_the_same_motion_is_linked_whatever_each_take_called_it():
    first = edits.rename_class(segmented(1, FIRST), "walk", "walk C")
    linked = link([first, segmented(2, SECOND)])
    assert labels(linked[0].actions) == ["walk", "jump", "wave right"]
    assert labels(linked[1].actions) == ["wave right", "squat", "walk"]


def test_tables_are_linked_by_their_motion_not_by_their_names():
    first, second = takecut.segment_together([tones(1, 2), tones(2, 3)])
    assert first.classes[1] == second.classes[0]
    assert len({*first.classes, *second.classes}) == 3


def test_a_class_count_holds_over_all_the_takes():
    found = takecut.segment_together([sample(1, FIRST)[0], sample(2, SECOND)[0]], classes=3)
    assert len({label for one in found for label in one.classes}) == 3


def test_a_large_library_links_as_a_small_one_does():
    pair = [segmented(1, FIRST), segmented(2, SECOND)]
    assert link(pair * 60)[:2] == link(pair)


def vocabulary():
    named = edits.rename_class(segmented(1, FIRST), "wave right", "hello")
    return Vocabulary.learn([edits.rename_class(named, "jump", "squat")])


def test_a_vocabulary_names_what_it_knows_and_lends_no_name_to_the_rest():
    found = takecut.segment(sample(2, SECOND, bones=41)[0], vocabulary=vocabulary())
    hello, squat, walk = labels(found.actions)
    assert (hello, walk) == ("hello", "walk")
    assert squat.startswith("squat ")  # the vocabulary's "squat" is a jump
    assert "hello" in labels(found.moves)
    assert "hello" in labels(edits.with_detail(found, 1).actions)


def test_a_vocabulary_survives_its_file():
    stored = vocabulary_from_json(vocabulary_to_json(vocabulary()))
    assert stored.apply(segmented(2, SECOND)) == vocabulary().apply(segmented(2, SECOND))


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_vocabulary_still_opens(version):
    stored = read_vocabulary(Path(__file__).parent / f"formats/vocabulary-version-{version}.json")
    assert stored.apply(segmented(2, SECOND)).actions[0].label == "hello"


@pytest.mark.parametrize(
    ("change", "message"),
    [({"version": 3}, "newer"), ({"channels": 3}, "damaged"), ({"examples": []}, "no class")],
)
def test_a_bad_vocabulary_is_refused(change, message):
    document = json.loads(vocabulary_to_json(vocabulary())) | change
    with pytest.raises(TakecutError, match=message):
        vocabulary_from_json(json.dumps(document))


def test_a_vocabulary_of_bodies_is_refused_for_a_table():
    with pytest.raises(TakecutError, match="vocabulary is for bodies"):
        takecut.segment(tones(1, 2), vocabulary=vocabulary())


def test_an_action_is_found_again_here_and_in_other_takes():
    here, other = segmented(), segmented(2, SECOND)
    matches = find_similar(here, here.actions[0].start, here.actions[0].end, [other])
    walks = [(0, here.actions[6]), (1, other.actions[2])]
    assert sorted((m.take, m.start, m.end) for m in matches) == [
        (t, a.start, a.end) for t, a in walks
    ]


def test_one_jump_finds_the_other_jumps_and_nothing_else():
    found, truth = segmented(), sample()[1]
    first, *others = [move for move in truth.moves if move.label == "jump"]
    matches = find_similar(found, first.start, first.end)
    assert sorted(m.start for m in matches) == pytest.approx([m.start for m in others], abs=15)


def test_a_vocabulary_learns_nothing_from_excluded_segments():
    assert "jump" not in Vocabulary.learn([edits.exclude(segmented(1, FIRST), 1)]).names


def test_linking_keeps_apart_other_ways_of_travel_and_other_sides():
    def other(segment):
        kind = segment.kind._replace(manner="backward" * (segment.kind.name == "walk"))
        return replace(segment, kind=kind._replace(side="left" * bool(kind.side)))

    first = segmented(1, FIRST)
    second = replace(
        first, actions=tuple(map(other, first.actions)), moves=tuple(map(other, first.moves))
    )
    assert [found.classes for found in link([first, second])] == [
        ("walk", "jump", "wave right"),
        ("walk backward", "jump", "wave left"),
    ]
