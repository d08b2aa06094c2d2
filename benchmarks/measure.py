"""What the benchmarks share. Importing this lets them import from `tests` too."""

import os
import sys
import time
import timeit
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))

DATA = Path(os.environ.get("TAKECUT_DATA", ROOT.parent / "shared" / "data"))


def timed(job, *arguments, **named):
    """Return the seconds that one call takes."""
    start = time.perf_counter()
    job(*arguments, **named)
    return time.perf_counter() - start


def best_seconds(job, times):
    """Return the least time of several runs, after one that warms up."""
    job()
    return min(timeit.repeat(job, number=1, repeat=times))


def chosen(*parts):
    """Return the parts that the command line names, or else all of them."""
    by_name = {part.__name__: part for part in parts}
    if not by_name.keys() >= set(sys.argv[1:]):
        sys.exit(f"choose from: {' '.join(by_name)}")
    return [by_name[name] for name in sys.argv[1:] or by_name]
