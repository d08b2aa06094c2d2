import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from takecut.tswmcs import (
    bottom_up,
    feature_curves,
    intrinsic_dimension,
    local_warp,
    neighbourhood_reaches,
    select_cuts,
    tangent_bases,
    warp,
)
from takecut.tswmcs.alignment import alignment_band
from takecut.values.errors import TakecutError

from . import naive

quick = settings(max_examples=25, deadline=None, derandomize=True)


@st.composite
def walks(draw, fewest=5):
    random = np.random.default_rng(draw(st.integers(0, 2**31)))
    shape = draw(st.integers(fewest, 40)), draw(st.integers(3, 20))
    return random.normal(size=shape).cumsum(axis=0)


def embedded(points, dimensions=8):
    """The same curve, turned and moved in more dimensions."""
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(dimensions, points.shape[1])))[0]
    return points @ turn.T + 5


def circle(samples, period):
    angles = 2 * np.pi * np.arange(samples) / period
    return np.column_stack([np.cos(angles), np.sin(angles)])


@quick
@given(walks(), st.integers(2, 8), st.integers(1, 3))
def test_the_warp_equals_its_twin(series, reach, dimension):
    expected = naive.local_warp(series, reach, dimension)
    np.testing.assert_allclose(local_warp(series, reach, dimension), expected)


@pytest.mark.parametrize("dimensions", [4, 93])
def test_the_small_matrix_gives_the_large_ones_basis(dimensions):
    points = np.random.default_rng(0).normal(size=(9, dimensions))
    (basis,), expected = tangent_bases(points[None], 3), naive.basis(points.T, 3)
    np.testing.assert_allclose(np.abs(basis.T @ expected), np.eye(3), atol=1e-9)


@pytest.mark.parametrize(("dimension", "flatness"), [(1, 0.5), (2, 1.0)])
def test_the_warp_of_a_whole_circle_is_its_flatness_over_its_radius(dimension, flatness):
    series = embedded(4 * circle(50, period=11))
    np.testing.assert_allclose(local_warp(series, 5, dimension), flatness / 4)


def test_the_warp_stays_finite_where_nothing_moves():
    series = np.concatenate([circle(60, 20), np.full((30, 2), 0.1)])
    found = local_warp(series, 4, 2)
    assert np.isfinite(found).all()
    assert found[-1] == found.max() > 5 * found[0]
    assert (local_warp(np.full((9, 2), 0.1), 2, 1) == 1).all()
    with pytest.raises(TakecutError, match="series"):
        local_warp(np.zeros(9), 2, 1)


def test_batches_change_nothing(monkeypatch):
    series = np.random.default_rng(0).normal(size=(60, 5))

    def parts():
        c = local_warp(series, 4, 2)
        return c, alignment_band(series, c, neighbourhood_reaches(c, 4), 2)

    whole = parts()
    monkeypatch.setattr(warp, "_BATCH_VALUES", 250)
    for batched, expected in zip(parts(), whole, strict=True):
        np.testing.assert_allclose(batched, expected, atol=1e-12)


@quick
@given(walks(), st.integers(2, 8), st.sampled_from([0.7, 0.9, 0.99]))
def test_the_dimension_equals_its_twin(series, reach, share):
    expected = naive.intrinsic_dimension(series, reach, share)
    assert intrinsic_dimension(series, reach, share) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("points", "dimension"),
    [
        (np.zeros((50, 1)), 1),
        (np.arange(50.0)[:, None], 1),
        (circle(50, 11), 2),
        (np.hstack([circle(50, 11), circle(50, 5.5)]), 4),
    ],
)
def test_the_dimension_of_a_point_a_line_a_circle_and_a_knot(points, dimension):
    assert intrinsic_dimension(embedded(points), 5) == dimension


@quick
@given(walks(), st.integers(1, 8))
def test_the_reaches_equal_their_twin(series, reach):
    c = np.exp(series[:, 0])
    assert neighbourhood_reaches(c, reach, 1.5).tolist() == naive.reaches(c, reach, 1.5)


def test_neighbourhoods_contract_at_a_jump_and_expand_at_rest():
    assert neighbourhood_reaches(np.array([1, 1, 1, 1, 9, 9.0]), 4).tolist() == [4, 4, 4, 2, 6, 6]


@quick
@given(walks(fewest=12), st.integers(1, 3))
def test_the_feature_curves_are_the_dense_matrixs_eigenvectors(series, dimension):
    c = local_warp(series, 5, dimension)
    reaches = neighbourhood_reaches(c, 5)
    dense = naive.alignment_matrix(series, c, reaches, dimension)
    band = alignment_band(series, c, reaches, dimension)
    lower = sum(np.diag(row[: len(row) - k], -k) for k, row in enumerate(band))
    np.testing.assert_allclose(lower, np.tril(dense), atol=1e-9)

    curves = feature_curves(series, c, reaches, dimension)
    lowest = np.linalg.eigvalsh(dense)[1 : dimension + 1]
    np.testing.assert_allclose(curves.T @ dense @ curves, np.diag(lowest), atol=1e-6)
    np.testing.assert_allclose(curves.T @ curves, np.eye(dimension), atol=1e-9)
    np.testing.assert_allclose(curves.sum(axis=0), 0, atol=1e-6)
    assert (curves.max(axis=0) >= -curves.min(axis=0) - 1e-9).all()


def test_a_helix_unrolls_to_its_arc_length():
    series = embedded(np.column_stack([circle(300, 80), np.linspace(0, 2, 300)]))
    c = local_warp(series, 3, 1)
    curve = feature_curves(series, c, neighbourhood_reaches(c, 3), 1)[:, 0]
    assert abs(np.corrcoef(curve, np.arange(300))[0, 1]) > 0.999


@quick
@given(walks(), st.integers(1, 25))
def test_bottom_up_equals_its_twin(curves, pieces):
    assert bottom_up(curves, pieces).tolist() == naive.bottom_up(curves, pieces)


def test_bottom_up_finds_the_corners_of_a_polyline():
    line = np.interp(np.arange(101), [0, 19.5, 49.5, 83.5, 100], [0, 3, -2, 4, 4])
    assert bottom_up(line[:, None], 4).tolist() == [0, 20, 50, 84, 101]
    assert bottom_up(line[:1, None], 4).tolist() == [0, 1]


@settings(quick, max_examples=100)
@given(st.integers(0, 2**31), st.floats(0, 70), st.floats(-0.5, 0.5))
def test_selection_equals_its_twin(seed, delta, epsilon):
    random = np.random.default_rng(seed)
    scores, summits = random.random(100).round(1), random.integers(100, size=2)
    candidates = np.flatnonzero(random.random(100) < 0.5)
    expected = naive.select_cuts(scores, candidates, delta, epsilon, summits)
    assert select_cuts(scores, candidates, delta, epsilon, summits).tolist() == expected


def test_selection_drops_peaks_at_the_ends_near_better_ones_and_too_low():
    scores, everywhere = np.zeros(101), np.arange(101)
    scores[[3, 30, 34, 60, 80]] = 1, 0.8, 0.7, 0.5, 0.05
    assert select_cuts(scores, everywhere, 10, 0.05).tolist() == [30, 60]
    assert select_cuts(scores, everywhere, 4, 0.6).tolist() == [3, 30, 34]
    assert select_cuts(scores, everywhere, 10, 0.05, np.array([83])).tolist() == [30, 60, 80]
