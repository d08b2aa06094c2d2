"""Where the real takes are. They cannot be shipped, so tests on them skip where they are absent."""

import os
from pathlib import Path

import pytest

_BESIDE = Path(__file__).parents[2] / "shared" / "data"
DATA = Path(os.environ.get("TAKECUT_DATA", _BESIDE)).absolute()


def needs(*folders):
    """Mark a test that reads these folders of real takes."""
    missing = ", ".join(folder for folder in folders if not (DATA / folder).is_dir())
    return pytest.mark.skipif(bool(missing), reason=f"set TAKECUT_DATA to a folder with {missing}")


needs_real_data = needs("actions")
