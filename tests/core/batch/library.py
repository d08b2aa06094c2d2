"""Small folders of takes for the tests of the batch and the command line."""

from functools import cache

from takecut.formats.bvh import bvh_text
from takecut.sample import sample_bvh

SCRIPT = (("walk", 5.0), ("squat", 6.0), ("wave", 4.0))


@cache
def text_of(seed):
    return bvh_text(sample_bvh(seed, SCRIPT[seed % 3 :] + SCRIPT[: seed % 3], fps=24)[0])


def write_takes(folder, *names):
    """Write a different take under each name, and return the paths."""
    paths = [folder / name for name in names]
    for seed, path in enumerate(paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text_of(seed).encode())
    return paths


def contents(out):
    """Return every visible file in `out`, by its path from there."""
    files = (path.relative_to(out) for path in out.rglob("*") if path.is_file())
    return {f.as_posix(): (out / f).read_bytes() for f in files if ".takecut" not in f.parts}
