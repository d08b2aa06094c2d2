"""A damaged file in the cache of compiled kernels costs one compilation, and nothing else."""

import importlib.util
import sys

import pytest

SOURCE = "from takecut.numeric.jit import kernel\n@kernel\ndef doubled(x):\n    return 2 * x\n"
DAMAGES = {
    "empty": lambda data: b"",
    "cut off": lambda data: data[: len(data) // 2],
    "text": lambda data: b"not a kernel",
    "zeros inside": lambda data: data[:200] + bytes(len(data[200:400])) + data[400:],
}


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_file_is_replaced(suffix, damage, tmp_path, monkeypatch):
    monkeypatch.setenv("TAKECUT_CACHE", str(tmp_path / "cache"))
    (path := tmp_path / "doubling.py").write_text(SOURCE, encoding="utf-8")

    def loads_from_cache():
        spec = importlib.util.spec_from_file_location("doubling", path)
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        monkeypatch.setitem(sys.modules, "doubling", module)
        assert module.doubled(21) == 42
        return bool(module.doubled.stats.cache_hits)

    assert not loads_from_cache()
    [file] = tmp_path.glob(f"cache/**/*.{suffix}")
    file.write_bytes(DAMAGES[damage](file.read_bytes()))
    assert not loads_from_cache()
    assert loads_from_cache()
