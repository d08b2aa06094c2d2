"""Following a CSV that the user has edited, even after the take's result has changed.

The result that the CSV was written from tells its level, and whether frames or seconds were edited.
So the ledger keeps that result once `NAME.json` is to hold another.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..formats.files import read_with
from ..formats.labels import follow_csv
from ..formats.results import from_json, read_result, to_json
from ..values.errors import TakecutError
from ..values.segmentation import Segmentation
from .ledger import Ledger, recipe_of

_KIND = "origin"


def origin_of(ledger: Ledger, listed: Segmentation | None = None) -> Segmentation | None:
    """Return the result that a take's CSV was written from, if that is still known.

    `listed` is the result in `NAME.json`, if the caller has read it.
    """
    with suppress(TakecutError):
        if kept := ledger.recall(_KIND, _recipe(ledger)):
            return from_json(kept)
        return listed or read_result(ledger.out / f"{ledger.name}.json")
    return None


def keep_origin(ledger: Ledger, origin: Segmentation) -> None:
    """Have `origin_of` return this result until Takecut next writes the CSV."""
    ledger.keep(_KIND, _recipe(ledger), to_json(origin))


def followed(ledger: Ledger, result: Segmentation, origin: Segmentation) -> Segmentation:
    """Return the result as the take's CSV has it; the same object if nothing differs."""
    follow = partial(follow_csv, result, level=origin.level, written=origin.segments)
    edited = read_with(follow, ledger.out / ledger.table)
    return result if edited is result else replace(edited, level=result.level)


def _recipe(ledger: Ledger) -> str:
    return recipe_of(ledger.record().files.get(ledger.table))
