"""The index of a static extension repository, from which each Blender picks its own zip.

It is what `blender -c extension server-generate` would write, but needs no Blender.
"""

import hashlib
import json
import tomllib
import zipfile
from collections.abc import Mapping
from pathlib import Path

from .archive import MANIFEST
from .wheels import Target


def write_index(zips: Mapping[Target, Path], folder: Path) -> Path:
    """Write `index.json` beside the zips in `folder`, and return its path."""
    entries = [_entry(target, path) for target, path in zips.items()]
    index = folder / "index.json"
    text = json.dumps({"version": "v1", "blocklist": [], "data": entries}, indent=2)
    index.write_text(text + "\n", encoding="utf-8")
    return index


def _entry(target: Target, path: Path) -> dict[str, object]:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    with zipfile.ZipFile(path) as archive:
        entry = tomllib.loads(archive.read(MANIFEST).decode())
    entry.pop("wheels", None)
    if target.python != "3.11":  # An early 4.2 may not know `python_versions`.
        entry["blender_version_min"] = "4.3.0"
    return entry | {
        "python_versions": [target.python],
        "archive_url": f"./{path.name}",
        "archive_size": path.stat().st_size,
        "archive_hash": f"sha256:{digest}",
    }
