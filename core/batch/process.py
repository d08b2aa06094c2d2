"""Starting and tuning a process that does nothing but run Takecut."""

import atexit
import gc
import os
import sys

ONE_BLAS_THREAD = {
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}
"""Takecut fills the cores by itself. Numpy reads these when it loads."""


def tune_process() -> None:
    """Set the process up for a batch. Call it before numpy loads, and never inside a host."""
    for name, value in ONE_BLAS_THREAD.items():
        os.environ.setdefault(name, value)
    # Numba loads a great many objects that live until the end. Searching them for garbage as they
    # arrive, and again at exit, would be a third of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def python_worker() -> tuple[str, ...]:
    """Return the command for a Python that finds the same modules as this one."""
    setup = f"import sys; sys.path[:] = {sys.path!a}"
    return sys.executable, "-c", f"{setup}; from {__package__}.workers import serve; serve()"
