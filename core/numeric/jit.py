"""How every kernel is compiled, and where the result is kept.

Numba's cache notices changes to a kernel's own file only, so a kernel calls no kernel from
another file.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])

# Not `fastmath=True`: that assumes no infinities, and log-probabilities have them.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and release the GIL while running.

    The result goes under the folder that `TAKECUT_CACHE` names, or else where numba puts it.
    """
    config: Any = numba.config
    usual = config.CACHE_DIR
    if folder := os.environ.get("TAKECUT_CACHE"):
        # Code cached under one import name fails under another, such as the add-on's.
        config.CACHE_DIR = str(Path(folder, __package__))
    try:
        compiled = numba.njit(nogil=True, cache=True, fastmath=_FAST_MATH, error_model="numpy")
        return cast(Function, compiled(function))
    finally:
        config.CACHE_DIR = usual
