"""Reading a BVH file, beside the readers on PyPI.

    pip install pybvh bvhio bvhsdk bvhtools bvh
    python benchmarks/reading.py [FILE]

The default file is $TAKECUT_DATA/actions/86_01.bvh or, without that, a minute of the sample. Each
time is the best of five runs in one warm process. A peer that is not installed is skipped.
"""

import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from importlib import import_module
from pathlib import Path

from measure import DATA, best_seconds

from takecut.formats import read_take
from takecut.formats.bvh import bvh_text, read_bvh
from takecut.sample import sample_bvh

Reader = Callable[[str], object]

READERS: dict[str, dict[str, Reader]] = {
    "channels": {
        "takecut": read_bvh,
        "pybvh": lambda path: import_module("pybvh").read_bvh_file(path),
        "bvhio": lambda path: import_module("bvhio").readAsBvh(path),
        "bvhsdk": lambda path: import_module("bvhsdk").ReadFile(path),
        "bvhtools": lambda path: import_module("bvhTools.bvhIO").readBvh(path),
        "bvh (leaves them as text)": lambda path: import_module("bvh").Bvh(Path(path).read_text()),
    },
    "joint positions": {
        "takecut": read_take,
        "pybvh": lambda path: import_module("pybvh").read_bvh_file(path).node_positions(),
    },
}


def seconds_of(reader: Reader, path: Path) -> float:
    with redirect_stdout(None):  # some peers print warnings
        return best_seconds(partial(reader, str(path)), 5)


def main(path: Path) -> None:
    bvh = read_bvh(path)
    megabytes = path.stat().st_size / 1e6
    print(f"{path.name}: {bvh.frames:,} frames, {bvh.values.shape[1]} channels, {megabytes:.1f} MB")
    for job, readers in READERS.items():
        ours = seconds_of(readers["takecut"], path)
        for name, reader in readers.items():
            try:
                seconds = ours if name == "takecut" else seconds_of(reader, path)
            except ImportError:
                print(f"{job:16} {name:26} not installed")
            else:
                print(f"{job:16} {name:26} {1000 * seconds:8.1f} ms {seconds / ours:7.1f} x")


if __name__ == "__main__":
    real = DATA / "actions" / "86_01.bvh"
    if sys.argv[1:] or real.is_file():
        main(Path(sys.argv[1]) if sys.argv[1:] else real)
    else:
        with tempfile.TemporaryDirectory() as folder:
            made = Path(folder, "sample.bvh")
            made.write_text(bvh_text(sample_bvh(seconds=60, fps=120, bones=30)[0]))
            main(made)
