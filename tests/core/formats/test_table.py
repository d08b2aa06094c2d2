import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from takecut import TakecutError
from takecut.formats import read_take

VALUES = np.random.default_rng(0).normal(0, 20, (300, 3)).round(4)
NAMES = ("hip", "knee", "toe")
ROWS = [",".join(map(str, row)) for row in VALUES]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / "take.csv"

    def read(lines, ending="\n", **options):
        path.write_bytes(ending.join(lines).encode())
        return read_take(path, **options)

    return read


def timed(name, times):
    return [f"{name},hip,knee,toe", *(f"{t},{row}" for t, row in zip(times, ROWS, strict=True))]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    marks=st.sampled_from(
        [
            (",", "."),
            (", ", "."),
            (";", ","),
            (";", "."),
            ("\t", ","),
            ("\t", "."),
            ("  ", "."),
            (" ", ","),
        ]
    ),
    title=st.sampled_from(
        [[], ["Walk, take 3"], ["\ufeffSubject 12", "", "Rate: 120"], ["# made today"]]
    ),
    header=st.booleans(),
    clock=st.sampled_from([None, "time", "Frame"]),
    quoted=st.booleans(),
    empty_rows=st.sets(st.integers(0, 300), max_size=3),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_layout_gives_the_same_series(
    read, marks, title, header, clock, quoted, empty_rows, ending
):
    delimiter, point = marks
    rows = [list(row) for row in VALUES]
    if clock:
        rows = [
            [f"{i / 120:.4f}" if clock == "time" else i + 1, *row] for i, row in enumerate(rows)
        ]
    rows = [[str(cell).replace(".", point) for cell in row] for row in rows]
    if header:
        rows.insert(0, [clock, *NAMES] if clock else NAMES)
    lines = [delimiter.join(f'"{cell}"' if quoted else cell for cell in row) for row in rows]
    for at in empty_rows:
        lines.insert(at, delimiter * (at % 3))
    take = read(title + lines, ending)
    assert_array_equal(take.values, VALUES.astype(np.float32))
    assert take.fps == (120 if header and clock == "time" else None)
    assert not take.repairs
    assert not header or take.names == NAMES


@pytest.mark.parametrize(
    ("name", "times", "fps"),
    [
        ("Time (s)", [f"{5 + i / 120:.3f}" for i in range(300)], 120),
        ("time_ms", [round(i * 1000 / 30) for i in range(300)], 30),
        ("timestamp", [f"{1.7e9 + i / 50:.2f}" for i in range(300)], 50),
        ("time", [f"00:00:{i / 25:05.2f}" for i in range(300)], 25),
        ("time", [40 * i for i in range(300)], None),
        ("", range(300), None),
        ("label", ["walk"] * 300, None),
    ],
)
def test_times_and_text_are_not_motion(read, name, times, fps):
    take = read(timed(name, times))
    assert (take.names, take.fps, take.frames) == (NAMES, fps, 300)


def test_a_given_rate_outranks_the_time_column(read):
    assert read(timed("time", np.arange(300) / 30), fps=60).fps == 60


def test_a_given_rate_rescues_times_that_do_not_rise(read):
    assert_array_equal(read(timed("time", np.arange(300) % 100), fps=50).values, read(ROWS).values)


def test_a_unit_marks_the_time_in_any_language(read):
    assert read(timed("Zeit (s)", np.arange(300) / 50)).fps == 50


def test_dropped_rows_keep_their_place_in_time(read):
    lines = timed("time", np.arange(300) / 30)
    take = read(lines[:51] + lines[54:])
    assert np.flatnonzero(np.isnan(take.values[:, 0])).tolist() == [50, 51, 52]
    assert_array_equal(take.values[53:], VALUES[53:].astype(np.float32))
    assert (take.fps, len(take.repairs)) == (30, 1)


@pytest.mark.parametrize("row", [0, 250])
@pytest.mark.parametrize("cell", ["", "NaN", "NA", "#DIV/0!", "inf"])
def test_a_lost_value_passes_through_and_a_lost_time_is_worked_out(read, row, cell):
    lines = timed("time", np.arange(300) / 30)
    lines[row + 1] = f"{cell},1,{cell},3"
    take = read(lines)
    assert np.argwhere(np.isnan(take.values)).tolist() == [[row, 1]]
    assert (take.frames, take.fps) == (300, 30)


@pytest.mark.parametrize(
    "above", [["0,1,2"], ["hip,knee,toe", "-,-,-"], ["hip,knee,toe", "cm,cm,cm"]]
)
def test_numbered_columns_and_units_are_not_frames(read, above):
    assert read(above + ROWS).frames == 300


def test_a_cut_off_last_row_is_left_out(read):
    take = read([*ROWS, "1.5,2"])
    assert take.frames == 300
    assert "cut off" in take.repairs[0]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "empty"),
        (["hip,knee"], "no frames"),
        (["Notes on the shoot", "Take 2 was good", "The rest were not"], "not a table"),
        (["a\0b"], "not UTF-8"),
        (["start,end,label", "0,10,walk", "10,20,run"], "holds segments"),
        ([*ROWS[:9], "1,2", *ROWS], "line 10 has 2 cells"),
        (["about 1,2,3", *ROWS], "line 1: 'about 1'"),
        (["1,(2.5),3"] * 9, r"'\(2.5\)' is not a plain number"),
        (["1,234\t5", "2,345\t6"] * 9, "thousands or decimals"),
        (timed("time", np.arange(300) % 100), "must rise"),
        (timed("frame", [*range(299), 10**12]), "too many frames are missing"),
    ],
)
def test_what_is_in_doubt_is_refused_with_its_cause(read, lines, cause):
    with pytest.raises(TakecutError, match=rf"^take\.csv: .*{cause}"):
        read(lines)


@pytest.mark.parametrize(("shape", "columns"), [((900,), 1), ((300, 3), 3), ((100, 3, 3), 9)])
def test_an_array_has_a_row_for_each_frame(tmp_path, shape, columns):
    np.save(tmp_path / "take.npy", VALUES.reshape(shape))
    take = read_take(tmp_path / "take.npy")
    assert_array_equal(take.values, VALUES.reshape(-1, columns).astype(np.float32))


@pytest.mark.parametrize("array", [np.array([{}]), np.array(["a"]), np.array(1.0), np.ones((0, 3))])
def test_an_array_of_anything_else_is_refused_and_never_unpickled(tmp_path, array):
    np.save(tmp_path / "take.npy", array)
    with pytest.raises(TakecutError, match=r"numbers|no frames"):
        read_take(tmp_path / "take.npy")


JITTER = np.random.default_rng(0).uniform(-0.012, 0.012, 300)


@pytest.mark.parametrize("name", ["time", "Zeit"])
@pytest.mark.parametrize(("fps", "jitter"), [(30, 0), (90, 0), (120, 0), (30, JITTER)])
def test_times_that_are_coarse_or_jitter_are_neither_motion_nor_lost_frames(
    read, name, fps, jitter
):
    take = read(timed(name, np.round(1 + np.arange(300) / fps + np.round(jitter, 4), 2)))
    assert (take.names, take.frames, take.repairs) == (NAMES, 300, ())
    assert take.fps == (pytest.approx(fps, rel=1e-3) if name == "time" else None)


def test_a_counter_is_known_in_any_place_but_a_channel_that_only_rises_stays(read):
    take = read([f"{row},{index**2},{index}" for index, row in enumerate(ROWS)])
    assert_array_equal(take.values[:, 3:].ravel(), np.arange(300) ** 2)


@pytest.mark.parametrize(
    "above",
    [["time,1,2,3"], ["1,2,3,4"], ["Trajectories,,,", "100,,,", "Frame,X,Y,Z", ",mm,mm,mm"]],
)
def test_numbers_in_a_title_or_a_header_are_not_frames(read, above):
    take = read(above + timed("", np.arange(300) / 30)[1:] + ["End of data", "Exported by hand"])
    assert_array_equal(take.values, VALUES.astype(np.float32))


def test_a_marker_hidden_early_on_stays_and_labels_and_notes_go(read):
    lines = ["hip,knee,toe,label,note"]
    for index, (hip, knee, toe) in enumerate(VALUES):
        label, note = "none" if index % 9 else "walk", "slips" if index == 250 else ""
        lines.append(f"{hip},{knee},{'' if 90 <= index < 210 else toe},{label},{note}")
    take = read(lines)
    assert take.names == NAMES
    assert_array_equal(take.values[210:], VALUES[210:].astype(np.float32))
