"""Where the real takes are. They cannot be shipped, so tests on them skip where they are absent."""

import os
from pathlib import Path

import pytest

DATA = Path(os.environ.get("TAKECUT_DATA", Path(__file__).parents[2] / "shared" / "data"))

needs_real_data = pytest.mark.skipif(
    not DATA.is_dir(), reason="no real takes: set TAKECUT_DATA to their folder"
)
