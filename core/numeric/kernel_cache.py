"""Numba's cache of compiled kernels, made to survive a damaged file by compiling again."""

import pickle
from contextlib import suppress
from typing import Any
from zlib import crc32

from numba.core import caching, serialize
from numba.core.runtime.nrt import rtsys

_numba_caching: Any = caching
_numba_runtime: Any = rtsys
_numba_serialize: Any = serialize


class _Checksummed(_numba_caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Damaged machine code still unpickles, and then crashes the process."""

    def reduce(self, compiled: object) -> tuple[int, bytes]:
        data = _numba_serialize.dumps(super().reduce(compiled))
        return crc32(data), data

    def rebuild(self, context: object, stored: tuple[int, bytes]) -> object:
        checksum, data = stored
        if crc32(data) != checksum:
            raise ValueError("the compiled kernel is damaged")
        return super().rebuild(context, pickle.loads(data))


class CheckedCache(_numba_caching.FunctionCache):  # type: ignore[misc]
    """One kernel's cache. What cannot be loaded is replaced, and what cannot be saved is not."""

    _impl_class = _Checksummed

    def load_overload(self, signature: object, context: object) -> object:
        try:
            # Numba would first load its whole compiler, and scipy: a third of a short run.
            _numba_runtime.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # A damaged pickle can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            super().save_overload(signature, compiled)
