"""How every kernel is compiled, and where the result is kept.

Numba's cache notices changes to a kernel's own file only, so a kernel calls no kernel from
another file.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba

from .kernel_cache import CheckedCache

Function = TypeVar("Function", bound=Callable[..., object])

# Not `fastmath=True`: that assumes no infinities, and log-probabilities have them.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}
_EXTENDED = "\\\\?\\"


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and release the GIL while running.

    The result goes under the folder that `TAKECUT_CACHE` names, or else where numba puts it.
    """
    config: Any = numba.config
    usual = config.CACHE_DIR
    if folder := os.environ.get("TAKECUT_CACHE"):
        config.CACHE_DIR = _cache_folder(folder)
    try:
        compiled: Any = numba.njit(nogil=True, fastmath=_FAST_MATH, error_model="numpy")(function)
        compiled._cache = CheckedCache(function)  # What `cache=True` does, with our class.
        return cast(Function, compiled)
    finally:
        config.CACHE_DIR = usual


def _cache_folder(root: str) -> str:
    """Return the folder for this import name, since code cached under one fails under another.

    Numba adds about 110 characters, and Windows allows a path 260 unless it is in extended form.
    """
    folder = os.path.abspath(Path(root, f"{crc32(__name__.encode()):08x}"))  # noqa: PTH100
    if sys.platform != "win32" or folder.startswith(_EXTENDED):
        return folder
    return _EXTENDED + (f"UNC{folder[1:]}" if folder.startswith("\\") else folder)
