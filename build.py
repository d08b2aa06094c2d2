"""Build, try or test Takecut, with nothing but Python and pip.

python build.py         the extension zip for this platform and Python, in dist/
python build.py --all   every zip, and the index that makes dist/ an extension repository
python build.py demo    segment the sample take in Blender, and save out/sample.blend
python build.py test    run the tests; further arguments go to pytest
"""

import argparse
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Takecut needs Python 3.11 or later.")

from distribution.archive import ROOT, write_zip
from distribution.index import write_index
from distribution.wheels import PLATFORMS, PYTHONS, TARGETS, Target, this_platform

THIS_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
BPY = {"3.11": ["bpy==4.5.*", "numpy==1.26.*"], "3.13": ["bpy==5.*", "numpy==2.3.*"]}


def build_repository(folder: Path) -> list[Path]:
    """Write every zip and their index, and return the paths."""
    with ThreadPoolExecutor(4) as pool:  # Most of the time goes to waiting for downloads.
        zips = list(pool.map(partial(write_zip, folder=folder), TARGETS))
    return [*zips, write_index(dict(zip(TARGETS, zips, strict=True)), folder)]


def run_with_bpy(*arguments: object) -> int:
    """Run Python in an environment of the checkout's own that has the bpy module."""
    folder = ROOT / f".venv-{THIS_PYTHON}"
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    stamp, wanted = folder / "installed", f"{ROOT}{BPY}{(ROOT / 'pyproject.toml').read_bytes()!r}"
    if not stamp.exists() or stamp.read_text(encoding="utf-8") != wanted:
        print(f"Installing Blender as a Python module, about 1 GB, into {folder}", flush=True)
        venv.create(folder, with_pip=True, symlinks=sys.platform != "win32")
        install = ["-m", "pip", "install", "--quiet", "--no-compile", *BPY[THIS_PYTHON]]
        if subprocess.run([python, *install, "--editable", ".[test]"], cwd=ROOT).returncode:
            sys.exit("pip could not install what Takecut needs; its reason is above")
        stamp.write_text(wanted, encoding="utf-8")
    return subprocess.run([python, *map(str, arguments)], cwd=ROOT).returncode


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", nargs="?", choices=["zip", "demo", "test"], default="zip")
    parser.add_argument("--all", action="store_true", help="every zip, and a repository's index")
    parser.add_argument("--platform", choices=PLATFORMS, default=this_platform())
    versions = "; ".join(f"{python} for {blenders}" for python, blenders in PYTHONS.items())
    parser.add_argument("--python", choices=PYTHONS, default=THIS_PYTHON, help=versions)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="where the zips go")
    given = parser.parse_args(["test"] if sys.argv[1:2] == ["test"] else None)

    if given.task != "zip":
        if THIS_PYTHON not in BPY:
            sys.exit(f"Blender's Python module needs Python 3.11 or 3.13, not {THIS_PYTHON}.")
        if given.task == "test":
            return run_with_bpy("-m", "pytest", *sys.argv[2:])
    elif given.all:
        print(*build_repository(given.out), sep="\n")
        return 0
    if given.python not in PYTHONS:
        sys.exit(f"No Blender has Python {given.python}. Choose with --python: {versions}.")
    target = Target(given.platform, given.python)
    if target not in TARGETS:
        sys.exit(f"There is no zip for {target.platform} with Python {target.python}.")
    archive = write_zip(target, given.out)
    print(archive, flush=True)
    return run_with_bpy("docs/demo.py", archive.resolve(), "out") if given.task == "demo" else 0


if __name__ == "__main__":
    sys.exit(main())
