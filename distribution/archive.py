"""The extension's zip: the manifest, the source and the wheels."""

import json
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path

from .wheels import Target

ROOT = Path(__file__).parents[1]
MANIFEST = "blender_manifest.toml"

ENTRY_POINT = 'from .addon import register, unregister\n\n__all__ = ["register", "unregister"]\n'
"""The zip's __init__.py. In the checkout it would make a package of everything, tests included."""


def write_zip(target: Target, folder: Path) -> Path:
    """Write one zip into `folder` and return its path."""
    manifest = (ROOT / MANIFEST).read_text(encoding="utf-8")
    version = tomllib.loads(manifest)["version"]
    path = folder / f"takecut-{version}-{target.platform}-py{target.python}.zip"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        wheels = target.download(Path(temporary))
        manifest += f"platforms = {json.dumps([target.platform])}\n"
        manifest += f"wheels = {json.dumps([f'./wheels/{wheel.name}' for wheel in wheels])}\n"
        if target.python == "3.11":
            manifest += 'blender_version_max = "5.1.0"\n'
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(MANIFEST, manifest)
            archive.writestr("__init__.py", ENTRY_POINT)
            for source in _sources():
                archive.write(source, source.relative_to(ROOT))
            for wheel in wheels:
                archive.write(wheel, f"wheels/{wheel.name}", zipfile.ZIP_STORED)
    return path


def _sources() -> Iterator[Path]:
    yield ROOT / "LICENSE"
    for package in ("addon", "core"):
        files = (path for path in (ROOT / package).rglob("*") if path.is_file())
        yield from sorted(p for p in files if "__pycache__" not in p.parts and p.name[0] != ".")
