"""Starts a real Blender in a profile of its own. The benchmark and the screenshots use it too."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]


def build(*arguments, checkout=ROOT):
    """Run build.py, and return the files that it wrote."""
    printed = subprocess.check_output(
        [sys.executable, checkout / "build.py", *arguments], text=True
    )
    return [Path(line) for line in printed.splitlines()]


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
            encoding="utf-8",
            errors="replace",
            timeout=400,
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    def evaluate(self, expression):
        """Return what an expression prints as, with `sys` and `bpy` at hand."""
        script = f"import sys, bpy; print('answer:', {expression})"
        output = self.run("-b", "--python-exit-code", "1", "--python-expr", script)
        return output.split("answer: ")[1].splitlines()[0]

    def install(self, enable=True, checkout=ROOT):
        """Build the zip for this Blender's Python, and install it."""
        python = self.evaluate("'%d.%d' % sys.version_info[:2]")
        [archive] = build("--python", python, "--out", self.profile, checkout=checkout)
        options = ["--repo", "user_default", *(["--enable"] if enable else [])]
        self.run("--command", "extension", "install-file", *options, archive)
        return self
