"""Segmenting a library: every take on its own core, resumable, and safe beside the user's files.

`run.run_batch` is the way in. The names here load on first use, so that `--help` need not wait.
"""

from typing import TYPE_CHECKING

from ..values.lazy import lazy_names

if TYPE_CHECKING:
    from .ledger import Ledger, Record, digest_of, real_path, recipe_of
    from .sources import takes_in

__getattr__ = lazy_names(
    __name__, {".ledger": "Ledger Record digest_of real_path recipe_of", ".sources": "takes_in"}
)
__all__ = ["Ledger", "Record", "digest_of", "real_path", "recipe_of", "takes_in"]
