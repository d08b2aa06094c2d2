"""Starts a real Blender in a profile of its own. The benchmark and the screenshots use it too."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(__file__).parents[2] / "build.py"


@dataclass(frozen=True)
class Blender:
    executable: str
    profile: Path

    @property
    def environment(self):
        inherited = {name: value for name, value in os.environ.items() if name != "TAKECUT_CACHE"}
        return inherited | {"BLENDER_USER_RESOURCES": str(self.profile)}

    def run(self, *arguments, window=None):
        """Return the output. A `window` of (width, height) takes simulated events."""
        command = [self.executable]
        if window:
            command += ["--enable-event-simulate", "--window-geometry", 0, 0, *window]
            if sys.platform == "linux" and "DISPLAY" not in os.environ:
                command[:0] = ["xvfb-run", "-a", "-s", "-screen 0 {}x{}x24".format(*window)]
        done = subprocess.run(
            list(map(str, [*command, *arguments])),
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=400,
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    def install(self, enable=True):
        """Build the zip for this Blender's Python, and install it."""
        ask = "import sys; print('python=%d.%d' % sys.version_info[:2])"
        python = self.run("-b", "--python-expr", ask).split("python=")[1].split()[0]
        build = [sys.executable, BUILD, "--python", python, "--out", self.profile]
        archive = subprocess.check_output(build, text=True).splitlines()[-1]
        options = ["--repo", "user_default", *(["--enable"] if enable else [])]
        self.run("--command", "extension", "install-file", *options, archive)
        return self
