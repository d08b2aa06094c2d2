import bpy

from tests.working_tree import module

from . import scenes

takecut = bpy.ops.takecut
SCRIPT = (("walk", 5.0), ("jump", 5.0), ("squat", 5.0))


def two_takes(scene):
    """Return two segmented armatures, with the playhead on a jump of the second, the active one."""
    rigs = []
    for seed in (1, 2):
        rigs.append(
            scenes.import_bvh(
                module("core.sample").sample_bvh(seed, SCRIPT, fps=30)[0], f"take{seed}"
            )
        )
        takecut.segment(level="moves", fps=30)
    scene.frame_current = 7 * 30
    return rigs


def test_words_list_hits_in_every_take(scene):
    rigs, lists = two_takes(scene), bpy.context.window_manager.takecut
    lists.words = "jumps"
    assert {match.name for match in lists.matches} == {rig.name for rig in rigs}
    assert all(5 * 30 < (match.first + match.last) / 2 < 10 * 30 for match in lists.matches)


def test_one_click_names_the_look_alikes_in_every_take(scene):
    rigs = two_takes(scene)
    takecut.set_class(label="leap")
    takecut.name_look_alikes()
    for rig in rigs:
        moves = scenes.stored(rig).moves
        assert {5 * 30 < m.middle < 10 * 30 for m in moves if m.label == "leap"} == {True}
        assert "jump" not in {move.label for move in moves}
