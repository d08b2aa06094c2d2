from pathlib import PureWindowsPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from takecut import TakecutError
from takecut.formats import read_take
from takecut.formats.files import MAX_NAME_BYTES, replacing, safe_name, write_atomically


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("walk 01", "walk 01"),
        ("跨栏.v2", "跨栏.v2"),
        ("../../etc/x", "_.._etc_x"),
        ("C:\\x", "C__x"),
        ("nul.txt", "_nul.txt"),
        ("-rf", "_-rf"),
        ("..", "_"),
        ("a\nb. ", "a_b"),
    ],
)
def test_safe_names(name, safe):
    assert safe_name(name) == safe


@settings(derandomize=True)
@given(st.text(st.characters(exclude_categories=())), st.integers(1, 99))
def test_any_name_becomes_one_visible_file(text, repeats):
    name = safe_name(text * repeats)
    assert PureWindowsPath(name).parts == (name,)
    assert name[0] != "." and len(name.encode()) <= MAX_NAME_BYTES + 1


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "new folder" / "a.csv"
    write_atomically(path, "old\n")
    with pytest.raises(KeyboardInterrupt), replacing(path) as partial:
        partial.write_text("half")
        raise KeyboardInterrupt
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == b"old\n"


def test_an_unwritable_place_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(TakecutError, match=r"cannot write .*a\.csv: a file is in the way"):
        write_atomically(tmp_path / "file" / "a.csv", "")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.bvh", "No such file"), ("a.fbx", "blender -c"), ("a.doc", "not a kind of take")],
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, name, cause):
    with pytest.raises(TakecutError, match=f"^{name}: .*{cause}"):
        read_take(tmp_path / name)
