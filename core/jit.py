"""How every kernel is compiled.

Numba's cache notices changes to a kernel's own file only, so a kernel calls no kernel from
another file.
"""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])

# Not `fastmath=True`: that assumes no infinities, and log-probabilities have them.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and release the GIL while running."""
    compiled = numba.njit(nogil=True, cache=True, fastmath=_FAST_MATH, error_model="numpy")
    return cast(Function, compiled(function))
