"""This checkout beside another, such as the last release, in one run: time and peak memory.

    python benchmarks/against_release.py OTHER [--blender BLENDER] [--work FOLDER] [--rows ROW...]

Each side has its own compiled kernels and bytecode, made before anything is timed. `--work` keeps
them, and the takes, for the next run; the add-on is always built again. `corpus` needs
TAKECUT_DATA. Figures are medians, with the sides taking turns. Memory is that of the largest
process. All of `corpus` takes minutes, so it runs only if it is named. Needs Linux.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from statistics import median

from measure import DATA, ROOT

from tests.window.executable import Blender

IN_BLENDER = """
import addon_utils, bpy, resource, time
{before}
start, used = time.perf_counter(), time.process_time()
{timed}
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
print("figures:", time.perf_counter() - start, time.process_time() - used, peak)
"""
ENABLE = 'addon_utils.enable("bl_ext.user_default.takecut", default_set=True)'
IMPORT = "bpy.ops.takecut.import_and_segment(filepath={!r})"
EMPTY = "bpy.data.batch_remove([*bpy.data.objects, *bpy.data.actions])"


@dataclass(frozen=True)
class Side:
    """One checkout. Each measure returns seconds, processor seconds and megabytes."""

    checkout: Path
    folder: Path
    executable: str | None

    @cached_property
    def environment(self):
        package = self.folder / "path" / "takecut"
        package.parent.mkdir(parents=True, exist_ok=True)
        package.unlink(missing_ok=True)
        package.symlink_to(self.checkout / "core")
        folders = {"PYTHONPATH": "path", "TAKECUT_CACHE": "kernels", "PYTHONPYCACHEPREFIX": "code"}
        return os.environ | {name: str(self.folder / part) for name, part in folders.items()}

    def takecut(self, *arguments):
        command = [sys.executable, "-m", "takecut", *map(str, arguments)]
        start = time.perf_counter()
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.DEVNULL) as process:
            _, status, used = os.wait4(process.pid, 0)
        if status:
            print(f"{self.checkout}: failed, at least in part: {arguments}", file=sys.stderr)
        return time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1000

    def segment(self, *arguments):
        with tempfile.TemporaryDirectory(dir=self.folder) as out:
            return self.takecut("segment", *arguments, "--out", out)

    @property
    def blender(self):
        return Blender(self.executable, self.folder / "profile")

    def in_blender(self, timed, *before):
        script = IN_BLENDER.format(timed=timed, before="\n".join(before))
        output = self.blender.run("-b", "--python-exit-code", "1", "--python-expr", script)
        return tuple(map(float, re.search("figures:(.*)", output)[1].split()))

    def import_and_segment(self, take):
        warm_up = IMPORT.format(str(sample(self.folder.parent, 60)))
        return self.in_blender(IMPORT.format(str(take)), ENABLE, EMPTY, warm_up, EMPTY)

    def stall(self, take):
        """The processor's time is the main thread's. It leaves out drawing in software."""
        shutil.copy(take, self.folder / "take.bvh")
        script = ROOT / "benchmarks" / "addon.py", "--", self.folder, "constrained"
        output = self.blender.run(
            "--python-expr", f"import addon_utils; {ENABLE}", "-P", *script, window=(480, 360)
        )
        stalls = re.findall(r"Longest stall[^|]*\| ([\d.]+) ms", output)
        return float(stalls[0]) / 1000, float(stalls[1]) / 1000, 0

    def prepare(self, rows):
        self.folder.mkdir(parents=True, exist_ok=True)
        minute = sample(self.folder.parent, 60)
        for name, flags in FLAGS.items():
            if name == "hour" or name in rows:
                self.segment(minute, *flags)
        if {"corpus", "corpus-third"} & set(rows):
            self.segment(*sorted(DATA.glob("corpus/*.bvh"))[::200], "--jobs", 1)
        if NEED_BLENDER & set(rows):
            shutil.rmtree(self.blender.profile, ignore_errors=True)
            self.blender.profile.mkdir()
            self.blender.install(enable=False, checkout=self.checkout)
            self.import_and_segment(minute)


@cache
def sample(work, seconds, bones=30):
    """Return the path of the sample take at 120 fps."""
    path = work / f"{seconds}s.bvh"
    if not path.exists():
        flags = "--seconds", seconds, "--fps", 120, "--bones", bones, "--seed", 7
        Side(ROOT, work / "this", None).takecut("sample", path, *flags)
    return path


FLAGS = {"hour": (), "gp-hsmm": ("--method", "gp-hsmm"), "loops": ("--split", "--loops", "cyclic")}
NEED_BLENDER = {"import", "stall", "enable"}
ROWS = {
    **{
        name: (3, lambda side, work, flags=flags: side.segment(sample(work, 3600), *flags))
        for name, flags in FLAGS.items()
    },
    "corpus-third": (3, lambda side, _: side.segment(*sorted(DATA.glob("corpus/*.bvh"))[::3])),
    "corpus": (3, lambda side, _: side.segment(DATA / "corpus")),
    "import": (3, lambda side, work: side.import_and_segment(sample(work, 600))),
    "minute": (5, lambda side, work: side.segment(sample(work, 60))),
    "help": (11, lambda side, _: side.takecut("--help")),
    "enable": (5, lambda side, _: side.in_blender(ENABLE)),
    "stall": (3, lambda side, work: side.stall(sample(work, 83, bones=31))),
}
"""How often each row is run, and how."""


def compare(sides, rows, work):
    sample(work, 60)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda side: side.prepare(rows), sides))
    print("| Work | Other: s (processor s, MB) | This | Times as fast |\n|---|---|---|---|")
    for name in rows:
        repeats, measure = ROWS[name]
        runs = [[measure(side, work) for side in sides] for _ in range(repeats)]
        other, this = ([*map(median, zip(*own, strict=True))] for own in zip(*runs, strict=True))
        cells = ("{:.3g} ({:.3g}, {:.0f})".format(*figures) for figures in (other, this))
        print(f"| {name} | {' | '.join(cells)} | {other[0] / this[0]:.2f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("--blender")
    parser.add_argument("--work", type=Path)
    parser.add_argument("--rows", nargs="+", choices=ROWS)
    given = parser.parse_args()
    left_out = {"corpus"} | (set() if given.blender else NEED_BLENDER)
    rows = given.rows or [name for name in ROWS if name not in left_out]
    if NEED_BLENDER & set(rows) and not given.blender:
        parser.error("those rows need --blender")
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX"):
        os.environ.pop(name, None)  # Users' Python keeps its bytecode.
    with tempfile.TemporaryDirectory() as temporary:
        work = (given.work or Path(temporary)).resolve()
        checkouts = {"other": given.other.resolve(), "this": ROOT}
        sides = [Side(path, work / name, given.blender) for name, path in checkouts.items()]
        compare(sides, rows, work)


if __name__ == "__main__":
    main()
