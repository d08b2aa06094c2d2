"""What the methods' benchmarks share."""

import os
import timeit
from pathlib import Path

DATA = Path(os.environ.get("TAKECUT_DATA", Path(__file__).parents[2] / "shared" / "data"))


def best_seconds(job, times):
    """Return the least time of several runs, after one that warms up."""
    job()
    return min(timeit.repeat(job, number=1, repeat=times))
