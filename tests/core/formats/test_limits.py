"""Past a limit, a reader refuses before it has used much memory."""

import subprocess
import sys

import numpy as np
import pytest

from takecut.values.take import MAX_FRAMES, MAX_JOINTS

CAPPED = """
import pathlib, resource, sys
from takecut import TakecutError
from takecut.formats import read_take, table
from takecut.formats.bvh import numbers, reader

numbers.parse_lines("1")
used = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 200 * 2**20,) * 2)
for path in sys.argv[1:]:
    try:
        print(read_take(path).frames)
    except TakecutError as error:
        print(error)
"""

JOINT = "JOINT j\n{\nOFFSET 0 1 0\n"
ROOT = "HIERARCHY\nROOT r\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n"


def bvh(joints, claimed, rows):
    hierarchy = ROOT + (JOINT + "}\n") * joints
    return f"{hierarchy}}}\nMOTION\nFrames: {claimed}\nFrame Time: 0.01\n" + "1\n" * rows


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on address space")
def test_each_limit_is_named_under_a_memory_cap(tmp_path):
    cases = {
        "frames.bvh": (bvh(0, MAX_FRAMES + 1, MAX_FRAMES + 1), "frames is past the limit"),
        "uncounted.bvh": (bvh(0, 1, MAX_FRAMES + 1), "frames is past the limit"),
        "values.bvh": (bvh(4000, 1, 100_000), "400,000,000 values"),
        "joints.bvh": (bvh(MAX_JOINTS, 1, 1), "joints or channels is past the limit"),
        "deep.bvh": (ROOT + JOINT * 100_000, "nested past the limit"),
        "line.bvh": (ROOT + "JOINT " + "x" * 10**7, "characters"),
        "blank.bvh": (ROOT + "\n" * 10**6, "lines"),
        "memory.bvh": (bvh(4000, 30_000, 30_000), "too large for the memory"),
        "wide.csv": (("1," * 100_000 + "\n") * 20, "joints or channels is past the limit"),
        "line.csv": ("1" * 10**7, "characters"),
        "long.npy": (None, "frames is past the limit"),
    }
    for name, (text, _) in cases.items():
        if text:
            (tmp_path / name).write_text(text)
    np.save(tmp_path / "long.npy", np.zeros(MAX_FRAMES + 1, np.int8))
    command = [sys.executable, "-c", CAPPED, *cases]
    done = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, check=True)
    for (name, (_, cause)), line in zip(cases.items(), done.stdout.splitlines(), strict=True):
        assert line.startswith(name) and cause in line
