"""What Takecut's JSON files share: each names its format and its version."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..values.errors import TakecutError


@contextmanager
def document_of(text: str, kind: str, version: int) -> Iterator[Any]:
    """Parse a file of this kind. Whatever the block finds amiss in it is one clear error."""
    try:
        document = json.loads(text)
        if not isinstance(document, dict) or document.get("format") != kind:
            raise TakecutError(f"not a {kind} file")
        if document["version"] > version:
            raise TakecutError(
                f"made by a newer Takecut (format version {document['version']}); please update"
            )
        yield document
    except TakecutError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise TakecutError(f"not a {kind} file, or a damaged one") from None


def dump(value: object) -> str:
    """Return compact JSON, in which numpy's numbers are numbers too."""
    return json.dumps(value, separators=(",", ":"), default=lambda number: number.item())
