from pathlib import Path
from zlib import crc32

import numba
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from takecut.auto import scoring
from takecut.gphsmm import kernels
from takecut.numeric import product, simd
from takecut.numeric.simd import LANES, exp, highest, load, log, store, where_above


@numba.njit(fastmath={"reassoc", "contract"})
def apply_each(table):
    for k in range(0, table.shape[1], LANES):
        x = load(table, (0, k))
        store(table, (1, k), exp(x))
        store(table, (2, k), log(load(table, (1, k))))
        store(table, (3, k), where_above(x, 0, 2 * x - 1, x * x + x))
        store(table, (4, k), highest(x))


def test_lanes_agree_with_numpy():
    table = np.zeros((5, 100 * LANES), np.float32)
    x = table[0] = np.random.default_rng(0).uniform(-80, 80, table.shape[1]).astype(np.float32)
    apply_each(table)
    np.testing.assert_allclose(table[1], np.exp(x, dtype=float), rtol=1e-5)
    np.testing.assert_allclose(table[2], np.log(table[1], dtype=float), rtol=3e-7, atol=3e-7)
    np.testing.assert_allclose(table[3], np.where(x > 0, 2 * x - 1, x * x + x), 1e-6, 1e-6)
    np.testing.assert_array_equal(table[4], x.reshape(-1, LANES).max(axis=1).repeat(LANES))


def test_cached_kernels_go_stale_when_the_lanes_change():
    checksum = f"{crc32(Path(simd.__file__).read_text(encoding='utf-8').encode()):08x}"
    for user in (kernels, product, scoring):
        assert checksum == user.SIMD_CHECKSUM, f"set SIMD_CHECKSUM to {checksum}"


@given(st.integers(0, 9), st.integers(0, 20), st.integers(1, 40))
@settings(max_examples=40, deadline=None, derandomize=True)
def test_the_compiled_product_is_numpys(rows, inner, columns):
    random = np.random.default_rng(rows)
    left, right = random.normal(size=(rows, inner)), random.normal(size=(columns, inner)).T
    np.testing.assert_allclose(product.product(left, right), left @ right, atol=1e-5)
