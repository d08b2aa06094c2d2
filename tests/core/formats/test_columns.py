"""No column of a table silences another, and a jittery clock is no channel."""

import numpy as np
import pytest

import takecut
from takecut import Take
from takecut.formats import read_take
from takecut.motion.features import Motion
from takecut.motion.repair import repaired
from tests.real_data import DATA, needs

TIME = np.arange(600) / 30
SERIES = np.column_stack([np.sin(6 * TIME) * (TIME < 10), np.sin(9 * TIME) * (TIME >= 10)])


@pytest.mark.parametrize("scale", [1e-12, 1e-8, 1e8, 1e12])
def test_a_columns_unit_changes_nothing(scale):
    usual, scaled = (Motion.of(Take(SERIES * [one, 1], 30)).path for one in (1, scale))
    np.testing.assert_allclose(scaled, usual, atol=1e-5)


def test_rounding_is_no_motion():
    noise = np.random.default_rng(0).normal(size=(600, 2)) * [1e-9, 2e-8] + [0, 1]
    assert Motion.of(Take(np.hstack([SERIES, noise]), 30)).path.shape == (600, 2)


def test_a_large_column_hides_no_spike_in_another():
    series = np.column_stack([SERIES, 1e6 * np.sin(TIME)])
    series[100, 0] += 30
    assert repaired(Take(series, 30)).repairs == ("Ignored spikes in frame 100.",)


@pytest.mark.parametrize(("name", "fps"), [("stamp", None), ("timestamp_us", 30), ("t (µs)", 30)])
@pytest.mark.parametrize("place", [0, 2])
def test_a_jittery_clock_is_no_channel(name, fps, place, tmp_path):
    clock = 1.7e15 + np.cumsum(np.random.default_rng(0).uniform(0.4, 1.6, 600)) * 1e6 / 30
    names, path = np.insert(np.array(["a", "b"], object), place, name), tmp_path / "a.csv"
    table = np.insert(SERIES, place, clock, axis=1)
    np.savetxt(path, table, "%f", ",", header=",".join(names), comments="", encoding="utf-8")
    take = read_take(path)
    assert (take.names, take.repairs) == (("a", "b"), ())
    assert take.fps == (fps and pytest.approx(fps, rel=0.03))
    np.testing.assert_allclose(take.values, SERIES, atol=1e-6)


def test_a_walkers_steady_advance_stays_a_channel(tmp_path):
    advance = np.cumsum(1 + 0.6 * np.sin(TIME) + 0.3 * np.sin(11 * TIME))
    np.save(tmp_path / "a.npy", np.column_stack([advance, SERIES]))
    assert read_take(tmp_path / "a.npy").values.shape == (600, 3)


def test_a_header_may_hold_a_row_of_marker_numbers(tmp_path):
    header = "Format Version,1.23\n\n,,Marker,Marker\n,,hip,hip\n,,7,7\n,,Position,Position\n"
    rows = "".join(f"{i},{TIME[i]:.6f},{a:.4f},{b:.4f}\n" for i, (a, b) in enumerate(SERIES))
    wide = header.replace("7,7", "7,7,7").replace("n\n", "n,Position\n") + "Frame,Time,X,Y,Z\n"
    (path := tmp_path / "a.csv").write_text(wide + rows.replace("\n", ",0\n"), encoding="utf-8")
    take = read_take(path)
    assert (take.names, take.fps, take.frames) == (("X", "Y", "Z"), 30, 600)


@needs("hard-cases")
def test_real_tables_with_a_clock_and_with_marker_numbers():
    paths = (DATA / "hard-cases" / f"timestamp_{name}.csv" for name in ("us", "control"))
    with_clock, without = (takecut.segment(path, fps=24) for path in paths)
    assert with_clock.actions == without.actions and len(without.actions) > 1
    take = read_take(DATA / "hard-cases" / "motive_ids.csv")
    assert (take.names, take.fps, take.frames) == (("X", "Y", "Z"), 30, 120)
