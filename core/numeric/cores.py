"""How many things can run at once."""

import os

LIMIT = "TAKECUT_CORES"
"""The environment variable that limits them. A batch gives each of its workers a share."""


def cores() -> int:
    """Return how many cores this process may use."""
    if (limit := os.environ.get(LIMIT, "")).isdecimal() and int(limit):
        return int(limit)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
