"""Build the Blender extension: a zip in dist/ for this platform and Python, or for all."""

import argparse
import json
import platform
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parent

ENTRY_POINT = 'from .addon import register, unregister\n\n__all__ = ["register", "unregister"]\n'
"""The zip's __init__.py. In the checkout it would make a package of everything, tests included."""

PYTHONS = {"3.11": "Blender 4.2 to 5.0", "3.13": "Blender 5.1 and later"}

# Blender's name for each platform, and the wheel tags that suit it, oldest system first.
PLATFORMS = {
    "linux-x64": ["manylinux2014_x86_64", "manylinux_2_27_x86_64", "manylinux_2_28_x86_64"],
    "windows-x64": ["win_amd64"],
    "windows-arm64": ["win_arm64"],
    "macos-arm64": ["macosx_12_0_arm64", "macosx_14_0_arm64"],
    "macos-x64": ["macosx_11_0_x86_64", "macosx_14_0_x86_64"],
}
UNSUPPORTED = {("windows-arm64", "3.11"): "numba has no wheel for it"}


def requirements(target: str, python: str) -> list[str]:
    """Return the wheels to bundle. Never numpy: Blender has its own."""
    intel_mac = target == "macos-x64"  # numba's last release for it is 0.62.
    numba, llvmlite = ("0.62.1", "0.45.1") if intel_mac else ("0.68.1", "0.50.0")
    scipy = {"3.11": "1.15.3", "3.13": "1.18.1"}[python]  # Blender 4.2 has numpy 1.24.
    console = ["colorama"] if target.startswith("windows") else []
    return [f"numba=={numba}", f"llvmlite=={llvmlite}", f"scipy=={scipy}", "av", "tqdm", *console]


def build(target: str, python: str, folder: Path) -> Path:
    """Write one zip into `folder` and return its path."""
    manifest = (ROOT / "blender_manifest.toml").read_text(encoding="utf-8")
    version = tomllib.loads(manifest)["version"]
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="every platform and Python")
    parser.add_argument("--platform", choices=PLATFORMS, default=this_platform())
    parser.add_argument(
        "--python",
        choices=PYTHONS,
        default=f"{sys.version_info.major}.{sys.version_info.minor}",
        help="; ".join(f"{python} for {blenders}" for python, blenders in PYTHONS.items()),
    )
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="default: dist")
    given = parser.parse_args()
    wanted = [(given.platform, given.python)]
    if given.all:
        wanted = [pair for pair in product(PLATFORMS, PYTHONS) if pair not in UNSUPPORTED]
    for target, python in wanted:
        if target not in PLATFORMS or python not in PYTHONS:
            parser.error(f"Blender has no {target} build with Python {python}: see --help")
        if reason := UNSUPPORTED.get((target, python)):
            parser.error(f"no zip for {target} with Python {python}: {reason}")
        print(build(target, python, given.out))


if __name__ == "__main__":
    main()
