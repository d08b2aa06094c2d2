"""A library through `takecut segment`, each run a whole process. Needs Linux and $TAKECUT_DATA.

    python benchmarks/batch.py [speed] [scale] [kill] [install]

speed    Times real time on 100 takes, with one job and with all cores.
scale    Time a take and peak memory with --together, on 100 and on 1,000 takes (2 GB of disk).
kill     Kills a run at random moments, resumes it, and compares it with an unbroken run.
install  Installs a wheel, and the checkout's git URL, outside the checkout, and segments a take.

The takes are different 20 to 30 s stretches of the 120 fps files in $TAKECUT_DATA/actions.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from measure import DATA, ROOT, chosen

from takecut.formats.bvh import read_bvh
from takecut.numeric.cores import cores

ACTIONS = (DATA / "actions").resolve()
FPS = 120


def make_library(folder: Path, takes: int) -> float:
    """Write the takes, and return their length in seconds."""
    chance, frames = random.Random(0), 0
    sources = [p.read_text() for p in sorted(ACTIONS.glob("*.bvh")) if read_bvh(p).fps == FPS]
    parts = [
        (text.split("Frames:")[0], text.split("Frames:")[1].splitlines()[2:]) for text in sources
    ]
    folder.mkdir()
    for index in range(takes):
        hierarchy, rows = parts[index % len(parts)]
        length = min(chance.randint(20 * FPS, 30 * FPS), len(rows))
        first = chance.randint(0, len(rows) - length)
        timing = [f"Frames: {length}", f"Frame Time: {1 / FPS:.7f}"]
        text = hierarchy + "\n".join([*timing, *rows[first : first + length], ""])
        (folder / f"take{index:04}.bvh").write_text(text)
        frames += length
    return frames / FPS


def start(library: Path, out: Path, *flags: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "takecut", "segment", str(library), "--out", str(out), *flags]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL)


def measure(library: Path, *flags: str) -> tuple[float, float, float]:
    """Return a fresh run's seconds, its CPU seconds, and the sum of its processes' peak MB."""
    out, peaks = library.with_name("out"), {}
    shutil.rmtree(out, ignore_errors=True)
    started, used = time.perf_counter(), sum(os.times()[2:4])
    run = start(library, out, *flags)
    while run.poll() is None:
        with suppress(OSError, IndexError):  # a process may end while it is looked at
            lists = Path(f"/proc/{run.pid}/task").glob("*/children")
            for pid in (str(run.pid), *" ".join(path.read_text() for path in lists).split()):
                status = Path("/proc", pid, "status").read_text()
                peaks[pid] = int(status.split("VmHWM:")[1].split()[0]) / 1000
        with suppress(subprocess.TimeoutExpired):
            run.wait(0.05)
    assert run.returncode == 0
    return time.perf_counter() - started, sum(os.times()[2:4]) - used, sum(peaks.values())


def speed(scratch: Path) -> None:
    motion = make_library(scratch / "library", 100)
    measure(scratch / "library/take0000.bvh")  # compiles
    for jobs in (1, cores()):
        seconds, cpu, _ = measure(scratch / "library", "--jobs", str(jobs))
        print(
            f"{jobs} job(s): {motion / 60:.0f} min of motion in {seconds:.1f} s, "
            f"{motion / seconds:.0f} x real time ({motion / cpu:.0f} x for each CPU second)"
        )


def scale(scratch: Path) -> None:
    for takes in (2, 100, 1000):  # the first compiles
        make_library(scratch / str(takes), takes)
        seconds, cpu, megabytes = measure(scratch / str(takes), "--together")
        if takes > 2:
            print(
                f"{takes:,} takes together: {1000 * seconds / takes:.0f} ms a take "
                f"({1000 * cpu / takes:.0f} ms of CPU), {megabytes:.0f} MB in all processes"
            )


def kill(scratch: Path) -> None:
    def outputs(out: Path) -> dict[Path, bytes]:
        files = (path for path in out.rglob("*") if path.is_file() and ".takecut" not in path.parts)
        return {path.relative_to(out): path.read_bytes() for path in files}

    library, chance = scratch / "library", random.Random(0)
    make_library(library, 16)
    for flags in (("--report", "--split"), ("--report", "--split", "--together")):
        seconds = measure(library, *flags)[0]
        kills = same = 0
        for _ in range(5):
            shutil.rmtree(scratch / "broken", ignore_errors=True)
            for _ in range(3):
                run = start(library, scratch / "broken", *flags)
                with suppress(subprocess.TimeoutExpired):
                    run.wait(chance.uniform(0.1, 0.8) * seconds)
                run.kill()
                kills += run.wait() < 0
            run = start(library, scratch / "broken", *flags)
            run.wait()
            same += run.returncode == 0 and outputs(scratch / "broken") == outputs(scratch / "out")
        print(f"{' '.join(flags)}: {same} of 5 runs equal the unbroken one, after {kills} kills")


def install(scratch: Path) -> None:
    def run(*command: object) -> None:
        subprocess.run(list(map(str, command)), cwd=scratch, check=True)

    run("git", "clone", "--quiet", ROOT, "clone")
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "./clone")
    for kind, source in (("wheel", next(scratch.glob("*.whl"))), ("git", f"git+{ROOT.as_uri()}")):
        run(sys.executable, "-m", "venv", kind)
        run(scratch / kind / "bin/pip", "install", "--quiet", source)
        takes = ACTIONS / "86_01.bvh", ACTIONS / "14_06.bvh"
        run(scratch / kind / "bin/takecut", "segment", *takes, "--out", f"from-{kind}", "--report")


if __name__ == "__main__":
    for part in chosen(speed, scale, kill, install):
        with tempfile.TemporaryDirectory() as folder:
            part(Path(folder))
