import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

from takecut import TakecutError
from takecut.formats import read_take
from takecut.formats.bvh import Bvh, Joint, bvh_text, read_bvh
from takecut.formats.bvh.numbers import LARGEST, format_lines, parse_lines
from takecut.formats.bvh.value import POSITIONS, ROTATIONS
from takecut.sample import sample_bvh
from tests.real_data import DATA, needs_real_data

seeded = settings(derandomize=True, deadline=None, max_examples=100)

BVH = sample_bvh(script=[("walk", 1.0)], fps=30)[0]
TEXT = bvh_text(BVH)
HEAD, ROWS = TEXT.splitlines(keepends=True)[:-30], TEXT.splitlines(keepends=True)[-30:]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("bvh") / "take.BVH"

    def read(text, reader=read_bvh, **options):
        path.write_bytes(text if isinstance(text, bytes) else "".join(text).encode())
        return reader(path, **options)

    return read


def in_rows(change):
    return HEAD + [" ".join(map(change, row.split())) + "\n" for row in ROWS]


SPELLINGS = {
    "byte order mark": "\ufeff" + TEXT,
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "tabs": TEXT.replace(" ", "\t"),
    "blank lines": "\n" + TEXT.replace("\n", " \n\n") + "\n\t\n",
    "no last newline": TEXT.rstrip(),
    "lower case": TEXT.lower(),
    "upper case": TEXT.upper(),
    "brace on the joint's line": re.sub(r"\n\t*\{", " {", TEXT),
    "brace against the name": re.sub(r"\n\t*\{", "{", TEXT),
    "End Site on one line": re.sub(r"End Site\s+\{\s+(.*)\s+\}", r"End Site { \1 }", TEXT),
    "braces with no spaces": re.sub(r"\{\s+", "{", re.sub(r"\s+\}", "}", TEXT)),
    "a short Frame Time": TEXT.replace("0.033333333", "0.033"),
    "colons moved": TEXT.replace("Frames: ", "Frames :").replace("Time: ", "Time:"),
    "no Frames line": TEXT.replace("Frames: 30\n", ""),
    "remarks": "# exported\n" + TEXT + "end of file\n\x1a",
    "scientific notation": in_rows(lambda word: f"{float(word):+.9E}"),
    "decimal commas": TEXT.replace(".", ",") + "made by v1.2, today\n",
    "commas between values": HEAD + [row.replace(" ", ",") for row in ROWS],
    "commas and spaces": in_rows(lambda word: f"{word},"),
    "a remark in Latin-1": (TEXT + "fin de la s\xe9ance\n").encode("latin-1"),
    "a name in Latin-1": TEXT.replace("Neck", "Hals\xe4").encode("latin-1"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_take(read, spelling):
    take = read(SPELLINGS[spelling], read_take)
    assert_array_equal(take.values, BVH.take().values)
    assert (take.fps, take.parents, take.name, take.repairs) == (30, BVH.parents, "take", ())


@pytest.mark.parametrize("name", ["Left Arm", "rig:a.b", "左腕", "Spine", "MOTION", "${x}", "<b>"])
def test_any_name_is_kept(read, name):
    assert read(TEXT.replace("Chest", name)).joints[2].name == name


@pytest.mark.parametrize("claimed", [0, 7, 31, 10**12])
def test_the_rows_outrank_the_frame_count(read, claimed):
    bvh = read(TEXT.replace("Frames: 30", f"Frames: {claimed}"))
    assert bvh.frames == 30
    assert bvh.repairs == (f"The file declares {claimed:,} frames; 30 were read.",)


def test_a_cut_off_last_row_is_left_out(read):
    bvh = read(TEXT[:-100])
    assert_array_equal(bvh.values, BVH.values[:-1])
    assert "cut off" in bvh.repairs[0]


def test_short_rows_are_lost_frames_and_move_no_others(read):
    bvh = read(HEAD + ["1 2\n" if frame in (0, 9, 10) else row for frame, row in enumerate(ROWS)])
    expected = BVH.values.copy()
    expected[[0, 9, 10]] = np.nan
    assert_array_equal(bvh.values, expected)
    assert f"line {len(HEAD) + 1} has 2 values" in bvh.repairs[0]


@pytest.mark.parametrize("word", ["nan", "-nan(ind)", "1.#QNAN", "inf", "1e999", "3.4e38"])
def test_a_lost_value_passes_through(read, word):
    bvh = read([*HEAD, *ROWS[:5], word + ROWS[5][ROWS[5].index(" ") :], *ROWS[6:]])
    assert np.argwhere(np.isnan(bvh.values)).tolist() == [[5, 0]]


@pytest.mark.parametrize(
    ("time", "fps"),
    [(".0083333", 120), ("0.017", 60), ("0.04", 25), ("0.04167", 24), ("0.033367", 29.97)],
)
def test_a_rounded_frame_time_gives_the_rate_that_was_meant(read, time, fps):
    assert read(TEXT.replace("0.033333333", time)).fps == pytest.approx(fps, rel=2e-5)


def test_a_given_rate_rescues_a_frame_time_of_zero(read):
    assert read(TEXT.replace("0.033333333", "0"), fps=50).fps == 50


FAULTS = [
    ("", "empty"),
    ("Dear reader", "not a BVH file"),
    (TEXT.encode("utf-16"), "UTF-8"),
    (TEXT[:500], "line|ends before"),
    (HEAD, "has no frames"),
    (in_rows(lambda word: "x"), "none of its values"),
    (TEXT.replace("0.033333333", "0"), "Frame Time is 0"),
    (TEXT.replace("0.033333333", "30"), "Frame Time is 30"),
    (TEXT.replace("0.033333333", "soon"), "expected a number"),
    (TEXT.replace("}\nMOTION", "MOTION"), "closing brace"),
    (TEXT.replace("{\n", "", 1), "line 2: an opening brace"),
    (TEXT.replace("CHANNELS 6", "CHANNELS 5"), "line 5: expected a count"),
    (TEXT.replace("Xposition", "Xscale"), "only position and rotation"),
    (TEXT.replace("OFFSET 0.000000", "OFFSET nan", 1), "line 4: expected 3 numbers"),
    (HEAD + [row[row.index(" ") :] for row in ROWS], "65 values for 66 channels"),
    ([*HEAD, ROWS[0].replace("\n", " "), *ROWS[1:]], "132 values for 66 channels"),
    (TEXT.replace("JOINT Neck", "JOINT} Neck"), "out of place"),  # found by fuzzing
    (TEXT.replace("ROOT Hips", "ROOT} Hips"), "out of place"),  # found by fuzzing
]


@pytest.mark.parametrize(("text", "cause"), FAULTS, ids=[cause for _, cause in FAULTS])
def test_a_broken_file_gets_one_line_that_names_the_cause(read, text, cause):
    with pytest.raises(TakecutError, match=rf"^take\.BVH: .*({cause}).*\Z"):
        read(text)


@st.composite
def files(draw):
    """Any tree, with any channels in any order, and bones that may have no length."""
    joints, inside = [], []
    for index in range(draw(st.integers(1, 7))):
        inside = inside[: draw(st.integers(0, len(inside)))]
        channels = draw(st.permutations(POSITIONS + ROTATIONS))[: draw(st.integers(not index, 6))]
        offset = draw(st.tuples(*[st.sampled_from([0.0, 1.5, -2.0])] * 3))
        joints.append(Joint(f"j {index}", inside[-1] if inside else -1, offset, tuple(channels)))
        inside.append(index)
    width = sum(len(joint.channels) for joint in joints)
    values = np.random.default_rng(draw(st.integers(0, 99))).uniform(-400, 400, (3, width))
    return Bvh(tuple(joints), values, 25)


def naive_positions(bvh, row):
    values, world = iter(row), []
    for joint in bvh.joints:
        local = np.eye(4)
        local[:3, 3] = 0 if joint.slides else joint.offset
        for channel in joint.channels:
            if channel in POSITIONS:
                local[POSITIONS.index(channel), 3] = next(values)
            else:
                turn = Rotation.from_euler(channel[0], next(values), degrees=True)
                local[:3, :3] = local[:3, :3] @ turn.as_matrix()
        world.append(world[joint.parent] @ local if joint.parent >= 0 else local)
    return [matrix[:3, 3] for matrix in world]


@seeded
@given(files())
def test_any_rig_is_written_read_and_posed_as_the_format_says(read, bvh):
    expected = [naive_positions(bvh, row) for row in bvh.values]
    again = read(bvh_text(bvh))
    assert again.parents == bvh.parents
    assert all(sum(c in ROTATIONS for c in joint.channels) in (0, 3) for joint in again.joints)
    for version in (bvh, again, again.posed(*again.pose())):
        assert_allclose(version.take().values, expected, atol=0.01)


def test_a_long_file_is_read_across_blocks_with_progress(read):
    long, shares = replace(BVH, values=np.tile(BVH.values, (60, 1))), []
    bvh = read(bvh_text(long), progress=shares.append)
    assert bvh.joints == BVH.joints
    assert_array_equal(bvh.take().values, np.tile(BVH.take().values, (60, 1, 1)))
    assert len(shares) > 1 and shares == sorted(shares)


@seeded
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(TEXT)), st.integers(0, 40), st.text("{}\n -e.9JOINT", max_size=6)
        ),
        max_size=3,
    )
)
def test_a_damaged_file_gives_a_take_or_a_clear_error(read, edits):
    text = TEXT
    for at, length, new in edits:
        text = text[:at] + new + text[at + length :]
    try:
        assert not np.isinf(read(text, read_take).values).any()
    except TakecutError as error:
        assert "\n" not in str(error)


def naive_number(word):
    try:
        value = float(word.replace(",", "."))
    except ValueError:
        return np.nan
    return value if abs(value) < LARGEST else np.nan


@seeded
@given(
    st.lists(
        st.lists(
            st.floats().map(repr)
            | st.floats(-999, 999).map("{:.25f}".format)
            | st.text("0159.,-+eEx", min_size=1, max_size=7)
        ),
        min_size=1,
    )
)
def test_the_kernel_reads_numbers_as_python_does(lines):
    values, counts = parse_lines("".join(" \t".join(words) + "\n" for words in lines))
    assert counts.tolist() == list(map(len, lines))
    expected = [naive_number(word) for words in lines for word in words]
    assert_allclose(values, expected, rtol=2e-7, atol=1e-16)


@seeded
@given(arrays(np.float32, array_shapes(min_dims=2, max_dims=2)))
def test_the_kernel_writes_numbers_as_python_does(values):
    def word(value):
        return f"{value + 0:.6f}" if abs(value) < LARGEST else "nan"

    assert format_lines(values) == "".join(
        " ".join(map(word, row)) + "\n" for row in values.tolist()
    )


@needs_real_data
def test_files_from_many_exporters_need_no_repair():
    takes = [read_take(path) for path in DATA.glob("rigs/*.bvh")]
    assert takes
    assert all(not take.repairs and np.isfinite(take.values).all() for take in takes)
