"""Generated examples, for the kinds of which the captured takes hold too few."""

from collections.abc import Callable

from ..mime import Mime
from . import arms, body, floor, unnamed

RECIPES: dict[str, Callable[[Mime], None]] = {
    **arms.RECIPES,
    **body.RECIPES,
    **floor.RECIPES,
    **unnamed.RECIPES,
}
"""By kind. Each poses a figure differently every time."""
