"""Enables the checkout as a Blender extension, with no zip to build. Benchmarks use it too."""

import os
import shutil
import sys
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[1]
EXTENSION = "bl_ext.user_default.takecut"


def install(profile):
    """Put a stub that points at the checkout into a Blender profile. Return its environment."""
    folder = Path(profile, "extensions", "user_default", "takecut")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "blender_manifest.toml", folder)
    stub = f"__path__.append({str(ROOT)!r})\nfrom .addon import register, unregister\n"
    (folder / "__init__.py").write_text(stub, encoding="utf-8")
    # Kernels compiled for one run serve the next.
    cache = os.environ.get("TAKECUT_CACHE", str(ROOT / ".cache" / "kernels"))
    return {
        "BLENDER_USER_RESOURCES": str(profile),
        "TAKECUT_CACHE": cache,
    }


def enable(profile):
    """Start the bpy module in a profile of its own, with Takecut enabled."""
    assert "bpy" not in sys.modules, "bpy has chosen its profile already"
    os.environ.update(install(profile))
    import bpy

    bpy.ops.preferences.addon_enable(module=EXTENSION)


def module(name):
    """Return a module of the enabled extension, such as "addon.state.store" or "core.edits"."""
    return import_module(f"{EXTENSION}.{name}")
