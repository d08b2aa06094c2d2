"""A real Godot 4, named by TAKECUT_GODOT."""

import os
import subprocess

import pytest

GODOT = os.environ.get("TAKECUT_GODOT")
needs_godot = pytest.mark.skipif(not GODOT, reason="TAKECUT_GODOT does not name a Godot 4 program")


def godot(project, *arguments):
    command = [GODOT, "--headless", "--path", project, *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    return done.stdout
