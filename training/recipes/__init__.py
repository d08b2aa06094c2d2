"""Generated examples, for the kinds of which the captured takes hold too few."""

from collections.abc import Callable

import numpy as np

from takecut.numeric.arrays import Floats

from ..mime import Mime
from . import arms, body, floor, unnamed

RECIPES: dict[str, Callable[[Mime], None]] = (
    arms.RECIPES | body.RECIPES | floor.RECIPES | unnamed.RECIPES
)
"""By kind. Each poses a figure differently every time."""


def generated(kind: str, random: np.random.Generator) -> Floats:
    """Return the "limbs" curve of a new example, with `LEAD_SECONDS` of waiting at each end."""
    mime = Mime(random)
    RECIPES[kind](mime)
    return mime.limbs()
