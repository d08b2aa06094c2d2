"""Build, try or test Takecut, with nothing but Python and pip.

python build.py         the extension zip for this platform and Python, in dist/
python build.py demo    segment the sample take in Blender, and save out/sample.blend
python build.py test    run the tests; further arguments go to pytest
"""

from __future__ import annotations  # An old Python must get as far as being told so.

import argparse
import json
import platform
import re
import subprocess
import sys
import tempfile
import venv
import zipfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parent

ENTRY_POINT = 'from .addon import register, unregister\n\n__all__ = ["register", "unregister"]\n'
"""The zip's __init__.py. In the checkout it would make a package of everything, tests included."""

PYTHONS = {"3.11": "Blender 4.2 to 5.0", "3.13": "Blender 5.1 and later"}
THIS_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
BPY = {"3.11": ["bpy==4.5.*", "numpy==1.26.*"], "3.13": ["bpy==5.*", "numpy==2.3.*"]}

# Blender's name for each platform, and the wheel tags that suit it, oldest system first.
PLATFORMS = {
    "linux-x64": ["manylinux2014_x86_64", "manylinux_2_27_x86_64", "manylinux_2_28_x86_64"],
    "windows-x64": ["win_amd64"],
    "windows-arm64": ["win_arm64"],
    "macos-arm64": ["macosx_12_0_arm64", "macosx_14_0_arm64"],
    "macos-x64": ["macosx_11_0_x86_64", "macosx_14_0_x86_64"],
}
UNSUPPORTED = {("windows-arm64", "3.11")}  # numba has no wheel for it.


def requirements(target: str, python: str) -> list[str]:
    """Return the wheels to bundle. Never numpy: Blender has its own."""
    intel_mac = target == "macos-x64"  # numba's last release for it is 0.62.
    numba, llvmlite = ("0.62.1", "0.45.1") if intel_mac else ("0.68.1", "0.50.0")
    scipy = {"3.11": "1.15.3", "3.13": "1.18.1"}[python]  # Blender 4.2 has numpy 1.24.
    console = ["colorama"] if target.startswith("windows") else []
    kernels = [f"numba=={numba}", f"llvmlite=={llvmlite}", f"scipy=={scipy}"]
    return [*kernels, "av==18.*", "tqdm==4.*", *console]


def build(target: str, python: str, folder: Path) -> Path:
    """Write one zip into `folder` and return its path."""
    manifest = (ROOT / "blender_manifest.toml").read_text(encoding="utf-8")
    version = re.findall(r'^version = "(.+)"', manifest, re.MULTILINE)[0]
    path = folder / f"takecut-{version}-{target}-py{python}.zip"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        wheels = download(target, python, Path(temporary))
        manifest += f"platforms = {json.dumps([target])}\n"
        manifest += f"wheels = {json.dumps([f'./wheels/{wheel.name}' for wheel in wheels])}\n"
        if python == "3.11":
            manifest += 'blender_version_max = "5.1.0"\n'
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr("blender_manifest.toml", manifest)
            archive.writestr("__init__.py", ENTRY_POINT)
            for source in sources():
                archive.write(source, source.relative_to(ROOT))
            for wheel in wheels:
                archive.write(wheel, f"wheels/{wheel.name}", zipfile.ZIP_STORED)
    return path


def sources() -> Iterator[Path]:
    yield ROOT / "LICENSE"
    for package in ("addon", "core"):
        files = (path for path in (ROOT / package).rglob("*") if path.is_file())
        yield from sorted(p for p in files if "__pycache__" not in p.parts and p.name[0] != ".")


def download(target: str, python: str, folder: Path) -> list[Path]:
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
    command += ["--only-binary=:all:", f"--python-version={python}", f"--dest={folder}"]
    command += [f"--platform={tag}" for tag in PLATFORMS[target]]
    if subprocess.run([*command, *requirements(target, python)]).returncode:
        sys.exit(f"pip could not download the wheels for {target} and Python {python}")
    return sorted(folder.glob("*.whl"))


def this_platform() -> str:
    system = {"Darwin": "macos"}.get(platform.system(), platform.system().lower())
    return f"{system}-{'arm64' if platform.machine().lower() in ('arm64', 'aarch64') else 'x64'}"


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
    parser.add_argument("--all", action="store_true", help="a zip for every platform and Python")
    parser.add_argument("--platform", choices=PLATFORMS, default=this_platform())
    versions = "; ".join(f"{python} for {blenders}" for python, blenders in PYTHONS.items())
    parser.add_argument("--python", choices=PYTHONS, default=THIS_PYTHON, help=versions)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="where the zips go")
    given = parser.parse_args(["test"] if sys.argv[1:2] == ["test"] else None)

    if given.task != "zip":
        if THIS_PYTHON not in PYTHONS:
            sys.exit(f"Blender's Python module needs Python 3.11 or 3.13, not {THIS_PYTHON}.")
        if given.task == "test":
            return run_with_bpy("-m", "pytest", *sys.argv[2:])
    wanted = [(given.platform, given.python)]
    if given.all:
        wanted = [pair for pair in product(PLATFORMS, PYTHONS) if pair not in UNSUPPORTED]
    for target, python in wanted:
        if python not in PYTHONS:
            sys.exit(f"No Blender has Python {python}. Choose with --python: {versions}.")
        if target not in PLATFORMS or (target, python) in UNSUPPORTED:
            sys.exit(f"There is no zip for {target} with Python {python}.")
        archive = build(target, python, given.out)
        print(archive, flush=True)
    return run_with_bpy("docs/demo.py", archive.resolve(), "out") if given.task == "demo" else 0


if __name__ == "__main__":
    sys.exit(main())
