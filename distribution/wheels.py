"""The platforms and Pythons that Blender runs on, and the wheels that each needs."""

import platform
import subprocess
import sys
from dataclasses import dataclass
from itertools import product
from pathlib import Path

PYTHONS = {
    "3.11": "Blender 4.2 to 5.0",
    "3.13": "Blender 5.1 and later, and Debian 13's",
    "3.14": "Debian sid's",
}

# Blender's name for each platform, and the wheel tags that suit it.
# Add no tag for macOS 14: that build of scipy 1.15.3 has modules with a malformed section and no
# SDK version, and macOS 27 refuses them (https://github.com/scipy/scipy/issues/25635). The builds
# for older systems state their SDK, as do those of scipy 1.16, which load.
PLATFORMS = {
    "linux-x64": ["manylinux2014_x86_64", "manylinux_2_27_x86_64", "manylinux_2_28_x86_64"],
    "windows-x64": ["win_amd64"],
    "windows-arm64": ["win_arm64"],
    "macos-arm64": ["macosx_12_0_arm64"],
    "macos-x64": ["macosx_11_0_x86_64"],
}
_WITHOUT_NUMBA = {("windows-arm64", "3.11"), ("macos-x64", "3.14")}


@dataclass(frozen=True)
class Target:
    """The Blenders that one zip serves."""

    platform: str
    python: str

    def requirements(self) -> list[str]:
        """Return the wheels to bundle. Never numpy or PyAV: Blender has numpy and FFmpeg."""
        intel_mac = self.platform == "macos-x64"  # numba's last release for it is 0.62.
        numba, llvmlite = ("0.62.1", "0.45.1") if intel_mac else ("0.68.1", "0.50.0")
        scipy = "1.15.3" if self.python == "3.11" else "1.18.1"  # Blender 4.2 has numpy 1.24.
        console = ["colorama"] if self.platform.startswith("windows") else []
        kernels = [f"numba=={numba}", f"llvmlite=={llvmlite}", f"scipy=={scipy}"]
        return [*kernels, "tqdm==4.*", *console]

    def download(self, folder: Path) -> list[Path]:
        """Download the wheels into an empty folder, and return their paths."""
        command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
        command += ["--only-binary=:all:", f"--python-version={self.python}", f"--dest={folder}"]
        command += [f"--platform={tag}" for tag in PLATFORMS[self.platform]]
        if subprocess.run([*command, *self.requirements()]).returncode:
            sys.exit(f"pip could not download the wheels for {self.platform}, Python {self.python}")
        return sorted(folder.glob("*.whl"))


TARGETS = [Target(*pair) for pair in product(PLATFORMS, PYTHONS) if pair not in _WITHOUT_NUMBA]


def this_platform() -> str:
    system = {"Darwin": "macos"}.get(platform.system(), platform.system().lower())
    return f"{system}-{'arm64' if platform.machine().lower() in ('arm64', 'aarch64') else 'x64'}"
