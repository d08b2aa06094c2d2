"""A name for each class."""

from collections.abc import Sequence

from .draft import Draft
from .features import Motion


def name_classes(motions: Sequence[Motion], drafts: Sequence[Draft]) -> dict[int, dict[int, str]]:
    return {
        detail: {
            int(label): f"motion {label + 1}"
            for draft in drafts
            for level in draft.details[detail]
            for label in level.classes
        }
        for detail in drafts[0].details
    }
